// Undo and redo. The browser's own would forget which text was suggested.

/** @import { Page } from "./tracking.js" */

/** @typedef {{page: Page, selection: [number, number]}} Moment */

const STEPS = 500;

export class History {
  /** @type {Moment[]} */
  #past = [];
  /** @type {Moment[]} */
  #future = [];

  /**
   * Begins a step.
   * @param {Moment} before
   */
  push(before) {
    this.#past = [...this.#past.slice(1 - STEPS), before];
    this.#future = [];
  }

  /**
   * The moment to go to, if there is one. A step that came to nothing is passed over.
   * @param {"undo" | "redo"} way
   * @param {Moment} now
   */
  travel(way, now) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const present = JSON.stringify(now.page.runs);
    let moment = from.pop();
    while (moment && JSON.stringify(moment.page.runs) === present) moment = from.pop();
    if (moment) to.push(now);
    return moment;
  }
}
