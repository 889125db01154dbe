// The text that the writer types in, and its runs.
//
// It is a plain text box, so that input methods, spelling and screen readers work as anywhere. Its
// mirror shows which words are suggestions.

import { h } from "../common/dom.js";
import { History } from "./history.js";
import { Mirror } from "./mirror.js";
import { difference, moved, patch, placed, splice, textOf } from "./runs.js";
import { applyEdit } from "./tracking.js";

/**
 * @import { Edit, Run } from "./runs.js"
 * @import { Page } from "./tracking.js"
 * @import { Moment, Steps } from "./history.js"
 */

/** Edits of these kinds are one step to undo for as long as each goes on from the last. */
const FLOWING = /^(insertText|deleteContent)/;

/** Sends "change" after the runs have changed, and "typed" after the writer has changed them. */
export class Surface extends EventTarget {
  /** @type {Page} */
  page = { runs: [], loose: [] };
  /** @type {Map<number, string>} Each suggestion as it was made. */
  originals = new Map();
  /** @type {Set<{at: number}>} Places that suggestions are awaited at. They move with the text. */
  anchors = new Set();
  box = h("textarea", { "aria-label": "Story", autocomplete: "off", rows: 1 });
  #mirror = new Mirror();
  element = h("div", { class: "surface prose" }, this.#mirror.element, this.box);
  #history = new History(this.#moment());
  /** @type {[number, number]} */
  #selected = [0, 0];
  /** The last edit's kind, and where it left the caret. */
  #last = { how: "", caret: 0 };
  #composing = false;

  constructor() {
    super();
    const { box } = this;
    box.addEventListener("beforeinput", (event) => {
      this.#selected = this.#selection();
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.travel(event.inputType === "historyUndo" ? "undo" : "redo");
    });
    box.addEventListener("input", (event) => {
      this.#take(event instanceof InputEvent ? event.inputType : "");
    });
    box.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
      // On a keyboard with no Latin letters, shortcuts go by the keys' places.
      const key = /^\p{ASCII}/u.test(event.key) ? event.key.toUpperCase() : event.code.slice(3);
      if (key !== "Z" && !(key === "Y" && event.ctrlKey)) return;
      event.preventDefault();
      this.travel(key === "Y" || event.shiftKey ? "redo" : "undo");
    });
    box.addEventListener("compositionstart", () => {
      this.#composing = true;
      this.#last.how = "";
    });
    box.addEventListener("compositionend", () => {
      this.#composing = false;
      this.dispatchEvent(new Event("typed"));
    });
  }

  /** Whether an input method is in mid-word. Changing the text then would break off its work. */
  get composing() {
    return this.#composing;
  }

  async settled() {
    while (this.#composing) {
      await new Promise((resolve) => this.addEventListener("typed", resolve, { once: true }));
    }
  }

  /**
   * Shows runs that have come from elsewhere. Undo cannot go back past this.
   * @param {Run[]} runs
   */
  load(runs) {
    if (!patch(this.page.runs, runs)) return this.paint();
    const edit = difference(this.box.value, textOf(runs));
    this.#last.how = "";
    this.#write(edit);
    this.#show({ runs, loose: [] }, edit);
    this.#history = new History(this.#moment());
  }

  /** What a reload would lose: the caret, what has been cut, and the steps to undo. */
  memory() {
    return { ...this.#moment(), steps: this.#history.stepsFrom(this.#moment()) };
  }

  /**
   * Goes on from an earlier page's memory, unless the story has been changed since.
   * @param {Moment & {steps: Steps}} memory
   */
  recall({ page, selection, steps }) {
    if (patch(page.runs, this.page.runs)) return;
    this.page = page;
    this.box.setSelectionRange(...selection);
    this.#history = new History({ page, selection }, steps);
  }

  /**
   * Puts runs in place of a range, and keeps the writer's place.
   * @param {number} start
   * @param {number} end
   * @param {Run[]} runs
   * @param {"new" | "same"} step Whether undo stops between this and the last edit.
   */
  replace(start, end, runs, step) {
    if (step === "new") this.#history.begin(this.#moment());
    this.#last.how = "";
    const edit = { start, end, text: textOf(runs) };
    this.#write(edit);
    this.#show({ runs: splice(this.page.runs, start, end, runs), loose: this.page.loose }, edit);
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const moment = this.#history.travel(way, this.#moment());
    if (!moment) return;
    this.#last.how = "";
    const edit = difference(this.box.value, textOf(moment.page.runs));
    this.#write(edit);
    this.box.setSelectionRange(...moment.selection);
    this.#show(moment.page, edit);
  }

  paint() {
    const waits = [...this.anchors].map((anchor) => anchor.at).sort((a, b) => a - b);
    this.#mirror.paint(this.page.runs, this.originals, waits);
  }

  /**
   * The ranges of a suggestion's runs.
   * @param {number} id
   */
  rangesOf(id) {
    return placed(this.page.runs).filter(({ run }) => run.suggestion === id);
  }

  /**
   * Takes in what the browser has done to the box.
   * @param {string} how
   */
  #take(how) {
    const edit = this.#editMade(how);
    const [start, end] = this.#selected;
    const goesOn = how === this.#last.how && end === this.#last.caret && FLOWING.test(how);
    const beginsWord = /^\S/.test(edit.text) && /\s/.test(this.box.value.charAt(edit.start - 1));
    const isSameStep =
      (this.#composing && this.#last.how !== "") ||
      (how === "insertFromDrop" && this.#last.how === "deleteByDrag") ||
      (goesOn && start === end && !beginsWord);
    if (!isSameStep) this.#history.begin({ page: this.page, selection: [start, end] });
    this.#last = { how, caret: this.box.selectionEnd };
    this.#show(applyEdit(this.page, edit, how, this.originals), edit);
    this.dispatchEvent(new Event("typed"));
  }

  /**
   * @param {string} how
   * @returns {Edit}
   */
  #editMade(how) {
    const [old, text] = [textOf(this.page.runs), this.box.value];
    const [start, end] = this.#selected;
    const tail = text.length - (old.length - end);
    const replacesSelection =
      start < end &&
      start <= tail &&
      how !== "insertFromDrop" &&
      text.startsWith(old.slice(0, start)) &&
      text.endsWith(old.slice(end));
    if (replacesSelection) return { start, end, text: text.slice(start, tail) };
    return difference(old, text, this.box.selectionEnd);
  }

  /** @param {Edit} edit */
  #write(edit) {
    const { box } = this;
    // A caret that is just where text arrives goes on after it.
    const follow = (/** @type {number} */ at) =>
      at === edit.end ? edit.start + edit.text.length : moved(at, edit);
    const [[start, end], direction] = [this.#selection(), box.selectionDirection];
    box.setRangeText(edit.text, edit.start, edit.end);
    box.setSelectionRange(follow(start), follow(end), direction);
  }

  /**
   * @param {Page} page
   * @param {Edit} edit The one that led to it.
   */
  #show(page, edit) {
    this.page = page;
    for (const anchor of this.anchors) anchor.at = moved(anchor.at, edit);
    this.paint();
    this.dispatchEvent(new Event("change"));
  }

  /** @returns {[number, number]} */
  #selection() {
    return [this.box.selectionStart, this.box.selectionEnd];
  }

  /** @returns {Moment} */
  #moment() {
    return { page: this.page, selection: this.#selection() };
  }
}
