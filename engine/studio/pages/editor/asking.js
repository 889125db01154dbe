// Asks for a suggestion, and puts it where it was asked for, however the text has changed since.

import { slice, textOf } from "./runs.js";

/** @import { Surface } from "./surface.js" */

/**
 * @typedef {object} Help The server's answer.
 * @property {{id: number, text: string, spacing: Spacing} | null} suggestion
 * @property {string | null} [note]
 * @property {string[]} [log]
 * @property {{story: string} | null} [source]
 *
 * @typedef {{leading: boolean, trailing: boolean}} Spacing
 * @typedef {{after: string, before: string, replaces?: number}} Ask
 */

const MARKER = "\\help\\";

/**
 * Takes out a `\help\` that the writer has just finished, and says whether there was one.
 * @param {Surface} surface
 */
export function takeMarker(surface) {
  const { value, selectionEnd: end } = surface.box;
  const start = end - MARKER.length;
  if (surface.composing || start < 0 || value.slice(start, end).toLowerCase() !== MARKER)
    return false;
  surface.replace(start, end, [], "same");
  return true;
}

/**
 * The suggestion at the caret or, if none is, the latest that is still in the text.
 * @param {Surface} surface
 */
export function nearestSuggestion({ page: { runs }, box: { selectionEnd: caret } }) {
  const near = slice(runs, caret - 1, caret + 1).find((run) => run.suggestion);
  return near?.suggestion ?? (Math.max(0, ...runs.map((run) => run.suggestion ?? 0)) || undefined);
}

/**
 * @param {Surface} surface
 * @param {(ask: Ask) => Promise<Help>} send
 * @param {number} [replaces] A suggestion to put it in place of. With none, it goes at the caret.
 */
export async function ask(surface, send, replaces) {
  const [first] = replaces ? surface.rangesOf(replaces) : [];
  const anchor = { at: first?.start ?? surface.box.selectionEnd };
  const sides = (/** @type {number} */ at) => {
    const rest = slice(surface.page.runs, at).filter(
      (run) => !replaces || run.suggestion !== replaces,
    );
    return { after: surface.box.value.slice(0, at), before: textOf(rest) };
  };
  const asked = sides(anchor.at);
  surface.anchors.add(anchor);
  surface.paint();
  try {
    const help = await send({ ...asked, replaces });
    await surface.settled();
    if (!help.suggestion) return help;
    const { id, text, spacing } = help.suggestion;
    const old = replaces ? surface.rangesOf(replaces).reverse() : [];
    for (const [index, { start, end }] of old.entries()) {
      surface.replace(start, end, [], index === 0 ? "new" : "same");
    }
    // The server's spacing holds for the neighbours that it saw.
    const now = sides(anchor.at);
    const [left, right] = [now.after.slice(-1), now.before.charAt(0)];
    const leading = left === asked.after.slice(-1) ? spacing.leading : /\S/.test(left);
    const trailing = right === asked.before.charAt(0) ? spacing.trailing : /\S/.test(right);
    surface.originals.set(id, text);
    const runs = [
      { text: leading ? " " : "" },
      { text, suggestion: id },
      { text: trailing ? " " : "" },
    ];
    surface.replace(anchor.at, anchor.at, runs, old.length > 0 ? "same" : "new");
    return help;
  } finally {
    surface.anchors.delete(anchor);
    surface.paint();
  }
}
