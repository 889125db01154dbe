// Decides whose text each edit adds: the writer's own, or a suggestion's. docs/studio.md has the
// rules.

import { difference, join, ownerAt, presentOf, slice, splice, textOf } from "./runs.js";

/** @import { Edit, Run } from "./runs.js" */

/**
 * @typedef {object} Page A story at one moment.
 * @property {Run[]} runs
 * @property {Run[]} [loose] What was cut or dragged out, and has not been put back.
 * @property {number} [headless] The suggestion whose beginning the last edit deleted.
 */

/** A shorter text could be in a pasted one by chance. */
const DISTINCT = 10;
const CLOSED = /[.!?…。！？]["'”’»)\]]*$/u;
const MORE_CLOSING = /^[.!?…。！？"'”’»)\]]*/u;
const TO_SENTENCE_END = /^[^.!?…。！？\n]*([.!?…。！？]+["'”’»)\]]*)?/u;

/**
 * @param {Page} page
 * @param {Edit} edit
 * @param {string} how The edit's `inputType`.
 * @param {Map<number, string>} originals Each suggestion as it was made.
 * @returns {Page}
 */
export function applyEdit(page, edit, how, originals) {
  const { start, end, text } = edit;
  const removed = slice(page.runs, start, end);
  let { loose } = page;
  /** @type {Run[] | undefined} */
  let inserted;
  if (how === "deleteByCut" || how === "deleteByDrag") {
    loose = removed;
  } else if (how === "insertFromPaste" || how === "insertFromDrop") {
    inserted = loose && putBack(loose, text);
    if (inserted) loose = undefined;
    else inserted = pastedOver(page, edit, originals);
  }
  const runs = splice(page.runs, start, end, inserted ?? typed(page, edit, originals));
  const next = ownerAt(page.runs, end);
  return { runs, loose, headless: !text && removed.at(-1)?.suggestion === next ? next : undefined };
}

/**
 * The runs of a pasted text, if it is what was cut. Systems may add or drop spaces around it.
 * @param {Run[]} loose
 * @param {string} text
 */
function putBack(loose, text) {
  const cut = textOf(loose);
  const core = cut.trim();
  if (text.trim() !== core || !loose.some((run) => run.suggestion)) return undefined;
  const [from, to] = [cut.indexOf(core), text.indexOf(core)];
  return splice([{ text }], to, to + core.length, slice(loose, from, from + core.length));
}

/**
 * The runs of a text that is pasted over another version of itself, if it is.
 * @param {Page} page
 * @param {Edit} edit
 * @param {Map<number, string>} originals
 */
function pastedOver(page, { start, end, text }, originals) {
  const removed = slice(page.runs, start, end);
  const change = difference(textOf(removed), text);
  const isAlike = text.length - change.text.length >= DISTINCT;
  const rest = isAlike ? change : { start: 0, end: end - start, text };

  /** @type {Run[]} */
  let found = [{ text: rest.text }];
  let from = 0;
  for (const run of slice(removed, rest.start, rest.end)) {
    const at =
      run.suggestion && run.text.length >= DISTINCT ? rest.text.indexOf(run.text, from) : -1;
    if (at < 0) continue;
    from = at + run.text.length;
    found = splice(found, at, from, [run]);
  }
  if (from === 0) {
    found = typed(
      page,
      { start: start + rest.start, end: start + rest.end, text: rest.text },
      originals,
    );
  }
  return splice(removed, rest.start, rest.end, found);
}

/**
 * The runs of new text.
 * @param {Page} page
 * @param {Edit} edit
 * @param {Map<number, string>} originals
 * @returns {Run[]}
 */
function typed({ runs, headless }, { start, end, text }, originals) {
  const [left, right] = [ownerAt(runs, start - 1), ownerAt(runs, end)];
  const removed = slice(runs, start, end);
  const replacesHead = removed.length === 1 && removed[0]?.suggestion === right;
  if (right && (left === right || replacesHead || (headless === right && start === end))) {
    return [{ text, suggestion: right }];
  }
  const earlier = slice(runs, 0, start);
  const last = earlier.at(-1)?.text ?? "";
  if (!left || !last.trim()) return [{ text }];

  // At its end, a suggestion takes only what finishes the sentence that the writer has opened up.
  const isWhole = originals.get(left) === presentOf(join(earlier, slice(runs, end)), left);
  const isClosed = CLOSED.test(last);
  const taken = isWhole ? "" : (text.match(isClosed ? MORE_CLOSING : TO_SENTENCE_END)?.[0] ?? "");
  return [{ text: taken, suggestion: left }, { text: text.slice(taken.length) }];
}
