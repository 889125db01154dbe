// Brings together two versions of a story, as from two tabs, and loses nothing that either added.

import { difference, join, slice, splice, textOf } from "./runs.js";

/** @import { Edit, Run } from "./runs.js" */

/**
 * @param {Run[]} base The version that both began from.
 * @param {Run[]} mine
 * @param {Run[]} theirs
 * @returns {{runs: Run[], clashed: boolean}} Where both changed one passage, it is there twice.
 */
export function merge(base, mine, theirs) {
  const [old, myText, theirText] = [textOf(base), textOf(mine), textOf(theirs)];
  if (myText === old || myText === theirText) return { runs: theirs, clashed: false };
  if (theirText === old) return { runs: mine, clashed: false };

  const [my, their] = [difference(old, myText), difference(old, theirText)];
  if (my.end < their.start || their.end < my.start) {
    const shift = their.end < my.start ? theirText.length - old.length : 0;
    const added = slice(mine, my.start, my.start + my.text.length);
    return { runs: splice(theirs, my.start + shift, my.end + shift, added), clashed: false };
  }

  const landmark = sharedSentence([old, myText, theirText]);
  if (landmark) {
    const halves = (/** @type {Run[]} */ runs) => {
      const at = textOf(runs).indexOf(landmark);
      const end = at + landmark.length;
      return { head: slice(runs, 0, at), middle: slice(runs, at, end), tail: slice(runs, end) };
    };
    const [b, m, t] = [halves(base), halves(mine), halves(theirs)];
    const [head, tail] = [merge(b.head, m.head, t.head), merge(b.tail, m.tail, t.tail)];
    return { runs: join(head.runs, t.middle, tail.runs), clashed: head.clashed || tail.clashed };
  }

  const { start, end, text } = inWords(theirText, difference(theirText, myText));
  // A suggestion that is in both is tracked in theirs alone, or it would seem twice as long.
  const taken = new Set(slice(theirs, start, end).map((run) => run.suggestion));
  const added = slice(mine, start, start + text.length).map((run) =>
    taken.has(run.suggestion) ? { text: run.text } : run,
  );
  const clashed = start < end && text !== "";
  const parted = clashed && !/\s$/.test(theirText.slice(0, end)) && !/^\s/.test(text) ? " " : "";
  return { runs: splice(theirs, end, end, join([{ text: parted }], added)), clashed };
}

/**
 * An edit that replaces something, widened to whole words so that both versions can be read.
 * @param {string} old
 * @param {Edit} edit
 * @returns {Edit}
 */
function inWords(old, edit) {
  if (edit.start === edit.end || !edit.text) return edit;
  let { start, end } = edit;
  while (/\S/.test(old.charAt(start - 1))) start--;
  while (/\S/.test(old.charAt(end))) end++;
  return { start, end, text: old.slice(start, edit.start) + edit.text + old.slice(edit.end, end) };
}

/**
 * A sentence from near the middle that is once in each version. What lies before it and what lies
 * after can be merged apart.
 * @param {[string, ...string[]]} texts
 */
function sharedSentence(texts) {
  const all = texts[0].match(/[^.!?\n]{12,}/g) ?? [];
  const half = all.length >> 1;
  return [...all.slice(half), ...all.slice(0, half)].find((sentence) =>
    texts.every((text) => text.split(sentence).length === 2),
  );
}
