// Undo and redo. The browser's own would forget which text was suggested.
//
// A step holds only what it changes, so that a long story's steps fit in the browser's storage.

import { patch, splice } from "./runs.js";

/**
 * @import { Patch, Run } from "./runs.js"
 * @import { Page } from "./tracking.js"
 */

/**
 * @typedef {{page: Page, selection: [number, number]}} Moment
 * @typedef {Patch & {selection: [number, number], loose?: Run[][], headless?: number}} Step
 * @typedef {{undo: Step[], redo: Step[]}} Steps The nearest is last.
 */

const STEPS = 500;

export class History {
  /** Where the step that is under way began. `#steps` lead away from it. */
  #mark;
  #steps;

  /**
   * @param {Moment} now
   * @param {Steps} [steps] Those that led away from the same runs in an earlier page.
   */
  constructor(now, steps = { undo: [], redo: [] }) {
    this.#mark = now;
    this.#steps = steps;
  }

  /**
   * Ends a step, unless it came to nothing, and begins the next.
   * @param {Moment} now
   */
  begin(now) {
    const back = stepTo(this.#mark, now);
    if (back) this.#steps = { undo: [...this.#steps.undo.slice(1 - STEPS), back], redo: [] };
    this.#mark = now;
  }

  /**
   * The moment to go to, if there is one.
   * @param {"undo" | "redo"} way
   * @param {Moment} now
   */
  travel(way, now) {
    this.begin(now);
    const step = this.#steps[way].pop();
    if (!step) return undefined;
    const { start, end, runs, selection, loose = now.page.loose, headless } = step;
    const page = { runs: splice(now.page.runs, start, end, runs), loose, headless };
    this.#mark = { page, selection };
    const back = stepTo(now, this.#mark);
    if (back) this.#steps[way === "undo" ? "redo" : "undo"].push(back);
    return this.#mark;
  }

  /**
   * The steps that lead away from a moment, with the one that is under way.
   * @param {Moment} now
   */
  stepsFrom(now) {
    const copy = new History(this.#mark, this.#steps);
    copy.begin(now);
    return copy.#steps;
  }
}

/**
 * @param {Moment} to
 * @param {Moment} from
 * @returns {Step | undefined}
 */
function stepTo({ page: { runs, loose, headless }, selection }, from) {
  const change = patch(from.page.runs, runs);
  return change && { ...change, selection, headless, ...(loose !== from.page.loose && { loose }) };
}
