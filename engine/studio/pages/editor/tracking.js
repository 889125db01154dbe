// Decides whose text each edit adds: the writer's own, or a suggestion's. docs/studio.md has the
// rules.

import { difference, join, ownerAt, placed, presentOf, slice, splice, textOf } from "./runs.js";

/** @import { Edit, Run } from "./runs.js" */

/**
 * @typedef {object} Page A story at one moment.
 * @property {Run[]} runs
 * @property {Run[][]} loose Passages with suggested text that were taken out and not put back, the
 *   latest first.
 * @property {number} [headless] The suggestion whose beginning the last edit deleted.
 */

/** A shorter text could be in a pasted one by chance. */
const DISTINCT = 10;
const LOOSE = 8;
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
  if (how === "insertFromPaste" || how === "insertFromDrop") {
    const passage = loose.find((runs) => textOf(runs).trim() === text.trim());
    inserted = passage
      ? putBack(passage, text)
      : revived(pastedOver(page, edit, originals), page, originals);
    loose = loose.filter((runs) => runs !== passage && !overlap(runs, inserted));
  } else if (!text && removed.some((run) => run.suggestion)) {
    // Copying and then deleting is cutting too.
    const mayReturn = how === "deleteByCut" || how === "deleteByDrag" || end - start >= DISTINCT;
    if (mayReturn) loose = [removed, ...loose.slice(0, LOOSE - 1)];
  }
  const runs = splice(page.runs, start, end, inserted ?? typed(page, edit, originals));
  const next = ownerAt(page.runs, end);
  return { runs, loose, headless: !text && removed.at(-1)?.suggestion === next ? next : undefined };
}

/**
 * Whether some text of one suggestion is in both, and so must not come back a second time.
 * @param {Run[]} first
 * @param {Run[]} second
 */
function overlap(first, second = []) {
  return first.some(({ text, suggestion }) =>
    second.some((run) => suggestion && run.suggestion === suggestion && run.text === text),
  );
}

/**
 * Pasted runs, with each suggestion that had gone from the story and is among them word for word.
 * @param {Run[]} pasted
 * @param {Page} page
 * @param {Map<number, string>} originals
 */
function revived(pasted, { runs }, originals) {
  const story = textOf(runs);
  let found = pasted;
  for (const [suggestion, text] of [...originals].reverse()) {
    const own = placed(found).find(({ run }) => !run.suggestion && run.text.includes(text));
    // If the story has those words, this may be a copy of them.
    if (!own || text.length < DISTINCT || presentOf(runs, suggestion) || story.includes(text))
      continue;
    const at = own.start + own.run.text.indexOf(text);
    found = splice(found, at, at + text.length, [{ text, suggestion }]);
  }
  return found;
}

/**
 * The runs of a passage that was cut and is pasted. Systems may add or drop spaces around it.
 * @param {Run[]} loose
 * @param {string} text
 */
function putBack(loose, text) {
  const cut = textOf(loose);
  const core = cut.trim();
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
