// A story's text as runs, each the writer's own or part of one suggestion. Runs are never changed
// in place. Positions count UTF-16 units, as a text box does.

/**
 * @typedef {{text: string, suggestion?: number}} Run
 * @typedef {{start: number, end: number, text: string}} Edit Puts `text` in place of a range.
 * @typedef {{start: number, end: number, runs: Run[]}} Patch The same, with whose text it is.
 */

/** @param {Run[]} runs */
export function textOf(runs) {
  return runs.map((run) => run.text).join("");
}

/**
 * @param {Run[]} runs
 * @param {number} start
 * @param {number} [end]
 * @returns {Run[]}
 */
export function slice(runs, start, end = Infinity) {
  const part = placed(runs).map(({ run, start: at }) => {
    return { ...run, text: run.text.slice(Math.max(start - at, 0), Math.max(end - at, 0)) };
  });
  return part.filter((run) => run.text);
}

/**
 * Runs end to end, with none empty and no two neighbours alike.
 * @param {...Run[]} parts
 */
export function join(...parts) {
  /** @type {Run[]} */
  const runs = [];
  for (const { text, suggestion } of parts.flat().filter((run) => run.text)) {
    const last = runs.at(-1);
    if (last && last.suggestion === suggestion) last.text += text;
    else runs.push(suggestion === undefined ? { text } : { text, suggestion });
  }
  return runs;
}

/**
 * @param {Run[]} runs
 * @param {number} start
 * @param {number} end
 * @param {Run[]} inserted
 */
export function splice(runs, start, end, inserted) {
  return join(slice(runs, 0, start), inserted, slice(runs, end));
}

/**
 * Each run with its range.
 * @param {Run[]} runs
 */
export function placed(runs) {
  let end = 0;
  return runs.map((run) => {
    end += run.text.length;
    return { run, start: end - run.text.length, end };
  });
}

/**
 * The suggestion that the unit at a position is part of.
 * @param {Run[]} runs
 * @param {number} at
 */
export function ownerAt(runs, at) {
  return slice(runs, at, at + 1)[0]?.suggestion;
}

/**
 * What there is of a suggestion.
 * @param {Run[]} runs
 * @param {number} id
 */
export function presentOf(runs, id) {
  return textOf(runs.filter((run) => run.suggestion === id));
}

/**
 * The one edit that turns a text into another and changes least, with no character split.
 * @param {string} old
 * @param {string} text
 * @param {number} [caret] Where the edit ends in the new text, if that is known. Among equal
 *   letters, nothing else tells where one was added or taken.
 * @returns {Edit}
 */
export function difference(old, text, caret = 0) {
  const shorter = Math.min(old.length, text.length);
  let tail = 0;
  const longestTail = Math.min(shorter, text.length - caret);
  while (tail < longestTail && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  let start = 0;
  while (start < shorter - tail && old[start] === text[start]) start++;
  if (/[\ud800-\udbff]/.test(old.charAt(start - 1))) start--;
  if (/[\udc00-\udfff]/.test(old.charAt(old.length - tail))) tail--;
  return { start, end: old.length - tail, text: text.slice(start, text.length - tail) };
}

/**
 * The one patch that turns some runs into others, or nothing if they are alike.
 * @param {Run[]} old
 * @param {Run[]} runs
 * @returns {Patch | undefined}
 */
export function patch(old, runs) {
  const [oldText, text] = [textOf(old), textOf(runs)];
  const head = alikeOwned(old, runs);
  if (oldText === text && head === text.length) return undefined;
  const edit = difference(oldText, text);
  const start = Math.min(edit.start, head);
  const tail = Math.min(oldText.length - edit.end, alikeOwned(old.toReversed(), runs.toReversed()));
  return { start, end: oldText.length - tail, runs: slice(runs, start, text.length - tail) };
}

/**
 * How many units from the start have the same owner in both.
 * @param {Run[]} first
 * @param {Run[]} second
 */
function alikeOwned(first, second) {
  let units = 0;
  for (const [index, { text, suggestion }] of first.entries()) {
    const other = second[index];
    if (!other || other.suggestion !== suggestion) break;
    units += Math.min(text.length, other.text.length);
    if (text.length !== other.text.length) break;
  }
  return units;
}

/**
 * Where a position is after an edit. It stays before text that is inserted just there.
 * @param {number} at
 * @param {Edit} edit
 */
export function moved(at, { start, end, text }) {
  if (at <= start) return at;
  return at < end ? start : at + text.length - (end - start);
}
