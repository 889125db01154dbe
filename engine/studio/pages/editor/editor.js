// The Creative Help editor, for any page. It needs editor.css, and knows nothing of generators.
//
// At `url` it reads the story with GET and saves it with PUT, and it asks for help with a POST to
// `url/help`. docs/api.md has their JSON.

import { call, reason } from "../common/api.js";
import { counted, h } from "../common/dom.js";
import { keep, kept } from "../common/storage.js";
import { ask, nearestSuggestion, takeMarker } from "./asking.js";
import { Saver } from "./saver.js";
import { Surface } from "./surface.js";

/**
 * @import { Refusal } from "../common/api.js"
 * @import { Ask, Help } from "./asking.js"
 */

/**
 * @typedef {object} Setup
 * @property {string} url
 * @property {boolean} [another] False to offer no suggestion in place of another.
 * @property {() => object} [choices] More fields for each request for help.
 * @property {(answer: any) => void} [onAnswer] Is given the story when it is read, and each save's answer.
 * @property {(help: Help) => void} [onHelp]
 * @property {() => void} [onAsked] A request for help has ended, in any way.
 * @property {(refusal: Refusal) => void} [onRefused] The server will not take the story.
 */

const STATES = { saved: "Saved", saving: "Saving…", waiting: "Not saved yet; trying again" };
const COMMAND = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export class Editor {
  #setup;
  #surface = new Surface();
  #saver;
  #closing = new AbortController();
  #message = h("p", { class: "notice", role: "status" });
  #spoken = h("p", { class: "spoken", role: "status" });
  #words = h("span");
  #state = h("span", { class: "state" });
  #suggest = h("button", { class: "primary", title: `${COMMAND}+Enter` }, "Suggest");
  #another = h("button", { title: `${COMMAND}+Shift+Enter` }, "Another");
  /** @type {Set<number>} The suggestions that are being replaced. */
  #replacing = new Set();

  /**
   * Reads a story, and returns an editor whose `element` the page is to show.
   * @param {Setup} setup
   */
  static async open(setup) {
    const editor = new Editor(setup);
    await editor.#saver.open();
    for (const [, memory] of kept(editor.#memoryKey, "sessionStorage"))
      editor.#surface.recall(memory);
    editor.#listen();
    return editor;
  }

  /** @param {Setup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#saver = new Saver(setup.url, this.#surface, {
      state: (state) => this.#showState(state, STATES[state]),
      refused: (refusal) => {
        this.#showState("refused", "Not saved");
        this.#say(`The story cannot be saved: ${refusal.message}.`, "bad");
        setup.onRefused?.(refusal);
      },
      clashed: () => this.#say("A passage was also changed elsewhere, so both versions are kept."),
      answered: (answer) => setup.onAnswer?.(answer),
    });
    this.#surface.box.placeholder = `Begin anywhere. For a suggestion, type \\help\\ or press ${COMMAND}+Enter.`;
    this.#suggest.setAttribute("aria-keyshortcuts", "Control+Enter");
    this.#another.setAttribute("aria-keyshortcuts", "Control+Shift+Enter");
    this.#another.hidden = setup.another === false;
    const undo = h("button", { class: "quiet", title: `${COMMAND}+Z` }, "Undo");
    this.#press(this.#suggest, () => this.#ask());
    this.#press(this.#another, () => this.#askAnother());
    this.#press(undo, () => this.#surface.travel("undo"));
    const status = h("p", { class: "hint" }, this.#words, " · ", this.#state);
    const tools = h("div", { class: "row" }, this.#suggest, this.#another, undo, status);
    const bar = h("div", { class: "stack editor-bar" }, this.#message, tools, this.#spoken);
    this.element = h("div", { class: "editor" }, this.#surface.element, bar);
  }

  get text() {
    return this.#surface.box.value;
  }

  focus() {
    this.#surface.box.focus();
  }

  /** Saves now, and says whether the server has all of the story. */
  async save() {
    await this.#saver.save();
    return this.#saver.isSaved;
  }

  /** Saves what is unsaved, or else reads the story again. */
  refresh() {
    return this.#saver.refresh();
  }

  /**
   * Stops listening. What is unsaved is still sent, unless it is given up.
   * @param {"keep" | "discard"} [unsaved]
   */
  close(unsaved = "keep") {
    this.#closing.abort();
    if (unsaved === "keep") return void this.#leave();
    this.#saver.discard();
    keep(this.#memoryKey, undefined, "sessionStorage");
  }

  get #memoryKey() {
    return `memory ${this.#setup.url}`;
  }

  /** For when the page may be about to close. Returns whether the text is safe. */
  #leave() {
    const isSafe = this.#saver.leave();
    keep(this.#memoryKey, this.#surface.memory(), "sessionStorage");
    return isSafe;
  }

  #listen() {
    const [surface, saver, { signal }] = [this.#surface, this.#saver, this.#closing];
    surface.addEventListener("change", () => this.#showText());
    surface.addEventListener("typed", () => takeMarker(surface) && this.#ask());
    surface.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
      event.preventDefault();
      if (event.repeat) return;
      if (event.shiftKey) this.#askAnother();
      else this.#ask();
    });
    const sync = () => (document.hidden ? this.#leave() : saver.refresh());
    document.addEventListener("visibilitychange", sync, { signal });
    addEventListener("focus", sync, { signal });
    addEventListener("online", sync, { signal });
    addEventListener("pagehide", () => this.#leave(), { signal });
    addEventListener("beforeunload", (event) => saver.leave() || event.preventDefault(), {
      signal,
    });
    this.#showText();
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {() => void} action
   */
  #press(button, action) {
    // The caret stays in view, and so does a phone's keyboard.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      this.#surface.box.focus({ preventScroll: true });
      action();
    });
  }

  async #askAnother() {
    const old = nearestSuggestion(this.#surface);
    if (!old || this.#another.hidden || this.#replacing.has(old)) return;
    this.#replacing.add(old);
    await this.#ask(old);
    this.#replacing.delete(old);
  }

  /** @param {number} [replaces] */
  async #ask(replaces) {
    const { url, choices, onHelp, onAsked } = this.#setup;
    const send = async (/** @type {Ask} */ asked) => {
      const help = await call("POST", `${url}/help`, { ...choices?.(), ...asked });
      this.#closing.signal.throwIfAborted();
      return help;
    };
    this.#say("");
    try {
      const help = await ask(this.#surface, send, replaces);
      this.#say(help.note ?? (help.suggestion ? "" : "There is no suggestion for this place."));
      this.#spoken.textContent = help.suggestion ? `Suggested: ${help.suggestion.text}` : "";
      onHelp?.(help);
      this.#saver.save();
    } catch (error) {
      this.#say(`No suggestion: ${reason(error)}`, "bad");
    }
    onAsked?.();
  }

  #showText() {
    this.#words.textContent = counted(this.text.match(/\S+/g)?.length ?? 0, "word");
    this.#another.disabled = !this.#surface.page.runs.some((run) => run.suggestion);
  }

  /**
   * @param {string} state
   * @param {string} words
   */
  #showState(state, words) {
    if (this.#state.dataset.state === "refused") this.#say("");
    this.#state.dataset.state = state;
    this.#state.textContent = words;
  }

  /**
   * @param {string} message
   * @param {"" | "bad"} [tone]
   */
  #say(message, tone = "") {
    this.#message.className = `notice ${tone}`;
    this.#message.textContent = message;
  }
}
