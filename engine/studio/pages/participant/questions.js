// One question at a time. The next comes only once the server has the choice.

import { call } from "../common/api.js";
import { h } from "../common/dom.js";
import { attempt, button } from "./screen.js";

/** @import { Question } from "./visit.js" */

/** In milliseconds: long enough to see the choice, and to absorb a double click. */
const LINGER = 250;

/**
 * A question, and the answer that is to be rated if it has one.
 * @param {Question} question
 */
export function wording({ question, answer }) {
  const line = (/** @type {string} */ label, /** @type {string} */ text) =>
    h("p", {}, h("span", { class: "eyebrow" }, `${label} `), h("span", {}, text));
  const lines = answer
    ? [line("Question", question), line("Answer", answer)]
    : [h("p", {}, question)];
  return h("div", { class: "pair" }, ...lines);
}

/** @param {string} words */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export class Questions {
  #url;
  #questions;
  #ending;
  #at;
  #isBusy = false;
  element = h("section", { class: "card questions", "aria-label": "Questions" });

  /**
   * @param {string} url The visit's.
   * @param {Question[]} questions
   * @param {() => Node[]} ending Is called when all are answered, and gives what to show then.
   */
  constructor(url, questions, ending) {
    this.#url = url;
    this.#questions = questions;
    this.#ending = ending;
    this.#at = this.#frontier;
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** The first that is unanswered. Nobody can go past it. */
  get #frontier() {
    const at = this.#questions.findIndex((it) => !it.choice);
    return at < 0 ? this.#questions.length : at;
  }

  show() {
    const [question, count] = [this.#questions[this.#at], this.#questions.length];
    const back = button("Back", () => this.#move(-1), "quiet");
    const next = button("Next", () => this.#move(1), "quiet");
    back.disabled = this.#at === 0;
    next.disabled = this.#at === this.#frontier;
    const place = question ? `${this.#at + 1} of ${count}` : `${count} of ${count} answered`;
    const bar = h("progress", { value: this.#frontier, max: count, "aria-label": "Answered" });
    const header = h("header", { class: "row" }, h("p", { class: "hint" }, place), bar, back, next);
    const body = question ? this.#form(question) : this.#ending();
    this.element.replaceChildren(header, ...body);
    /** @type {HTMLElement | null} */ (this.element.querySelector("[tabindex]"))?.focus({
      preventScroll: true,
    });
  }

  /** @param {Question} question */
  #form(question) {
    const choices = question.choices.map((words, index) => {
      const state = {
        "aria-pressed": String(question.choice === index + 1),
        "aria-keyshortcuts": index + 1,
      };
      const key = h("kbd", { "aria-hidden": "true" }, String(index + 1));
      const choice = h("button", { type: "button", ...state }, key, capitalised(words));
      choice.addEventListener("click", () => this.#choose(index + 1));
      return choice;
    });
    const asked = wording(question);
    asked.tabIndex = -1;
    asked.prepend(h("span", { class: "spoken" }, `${this.#at + 1} of ${this.#questions.length}. `));
    const label = question.answer ? "How good is this answer?" : "Choose one";
    const group = h("div", { class: "choices", role: "group", "aria-label": label }, ...choices);
    const keys = h(
      "p",
      { class: "hint keys" },
      `Press 1 to ${choices.length} to choose, and ← to go back.`,
    );
    return [asked, h("p", { class: "ask", "aria-hidden": "true" }, label), group, keys];
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
    if (!isPlain || !this.element.isConnected) return;
    // On some keyboards the digits' keys give other characters.
    const digit = /^[1-9]$/.test(event.key) ? event.key : event.code.match(/^Digit([1-9])$/)?.[1];
    if (digit) this.#choose(Number(digit));
    else if (event.key === "ArrowLeft") this.#move(-1);
    else if (event.key === "ArrowRight") this.#move(1);
  }

  /** @param {number} step */
  #move(step) {
    const to = this.#at + step;
    if (this.#isBusy || to < 0 || to > this.#frontier) return;
    this.#at = to;
    this.show();
  }

  /** @param {number} choice From 1. */
  async #choose(choice) {
    const question = this.#questions[this.#at];
    if (this.#isBusy || !question || choice > question.choices.length) return;
    this.#isBusy = true;
    const buttons = [...this.element.querySelectorAll(".choices button")];
    buttons[choice - 1]?.classList.add("sending");
    await attempt(async () => {
      const lingering = new Promise((resolve) => setTimeout(resolve, LINGER));
      await call("PUT", `${this.#url}/answers/${this.#at + 1}`, { choice });
      question.choice = choice;
      await lingering;
      this.#at++;
    });
    this.#isBusy = false;
    this.show();
  }
}
