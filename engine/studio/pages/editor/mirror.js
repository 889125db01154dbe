// The same words as the text box has, unseen behind it, with the suggestions painted among them.
//
// Each line is a block of its own, so that a keystroke in a long story lays out only one again.

import { h } from "../common/dom.js";
import { slice } from "./runs.js";

/** @import { Run } from "./runs.js" */

/** @typedef {{text: string, look: "own" | "kept" | "edited" | "waiting"}} Piece */

export class Mirror {
  element = h("div", { class: "mirror", "aria-hidden": "true" });
  /** @type {Piece[][]} */
  #lines = [];

  /**
   * @param {Run[]} runs
   * @param {Map<number, string>} originals Each suggestion as it was made.
   * @param {number[]} waits Where suggestions are awaited, in order.
   */
  paint(runs, originals, waits) {
    const [old, lines] = [this.#lines, linesOf(runs, originals, waits)];
    const shorter = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < shorter && areAlike(old[head], lines[head])) head++;
    while (head + tail < shorter && areAlike(old.at(-1 - tail), lines.at(-1 - tail))) tail++;
    const { children } = this.element;
    while (children.length > head + tail) children[head]?.remove();
    const next = children[head] ?? null;
    for (const line of lines.slice(head, lines.length - tail)) {
      this.element.insertBefore(h("div", {}, ...line.map(drawn)), next);
    }
    this.#lines = lines;
  }
}

/** @type {(...story: Parameters<Mirror["paint"]>) => Piece[][]} */
function linesOf(runs, originals, waits) {
  const present = new Map();
  for (const { text, suggestion } of runs) {
    if (suggestion) present.set(suggestion, (present.get(suggestion) ?? "") + text);
  }
  const isKept = (/** @type {number} */ id) => present.get(id).trim() === originals.get(id);
  /** @type {Piece[][]} */
  const lines = [[]];
  for (const [index, start] of [0, ...waits].entries()) {
    if (index > 0) lines.at(-1)?.push({ text: "", look: "waiting" });
    for (const { text, suggestion } of slice(runs, start, waits[index])) {
      const look = !suggestion ? "own" : isKept(suggestion) ? "kept" : "edited";
      for (const [breaks, part] of text.split("\n").entries()) {
        if (breaks > 0) lines.push([]);
        if (part) lines.at(-1)?.push({ text: part, look });
      }
    }
  }
  return lines;
}

/**
 * @param {Piece[]} first
 * @param {Piece[]} second
 */
function areAlike(first = [], second = []) {
  return (
    first.length === second.length &&
    first.every(({ text, look }, at) => text === second[at]?.text && look === second[at].look)
  );
}

/** @param {Piece} piece */
function drawn({ text, look }) {
  return look === "own" ? text : h(look === "waiting" ? "span" : "mark", { class: look }, text);
}
