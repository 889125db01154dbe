// Keeps a story on the server the same as the one in the editor.
//
// Until the server has a change, a draft in the browser's storage does, and whichever tab next opens
// the story sends it. A change that was saved elsewhere meanwhile is merged in.

import { call, Refusal } from "../common/api.js";
import { keep, kept } from "../common/storage.js";
import { merge } from "./merge.js";
import { patch } from "./runs.js";

/**
 * @import { Run } from "./runs.js"
 * @import { Surface } from "./surface.js"
 */

/**
 * @typedef {object} Story
 * @property {number} revision
 * @property {Run[]} runs
 * @property {Array<{id: number, original: string}>} suggestions
 *
 * @typedef {object} Listener
 * @property {(state: "saved" | "saving" | "waiting") => void} state
 * @property {(refusal: Refusal) => void} refused
 * @property {() => void} clashed Both versions of a passage have been kept.
 * @property {(answer: any) => void} answered Is given the story when it is read, and each save's answer.
 */

/** In milliseconds. */
const PAUSE = 400;
const RETRY = 1500;

export class Saver {
  #url;
  #surface;
  #listener;
  #editor = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /**
   * The last version that the server is known to have had, with its `sequence` if it came from here.
   * @type {{revision: number, runs: Run[], sequence?: number}}
   */
  #base = { revision: -1, runs: [] };
  /** How many changes have been made here, and how many of them are saved. */
  #sequence = 0;
  #saved = 0;
  /** @type {Set<number>} */
  #shown = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** One exchange with the server at a time. */
  #queue = Promise.resolve();
  #loading = false;

  /**
   * @param {string} url
   * @param {Surface} surface
   * @param {Listener} listener
   */
  constructor(url, surface, listener) {
    this.#url = url;
    this.#surface = surface;
    this.#listener = listener;
    surface.addEventListener("change", () => this.#loading || this.#changed());
  }

  get isSaved() {
    return this.#saved === this.#sequence;
  }

  /** Reads the story, with whatever earlier tabs had not sent. */
  async open() {
    const unsent = [];
    for (const [key, draft] of kept(this.#key(""))) {
      try {
        await call("PUT", this.#url, draft.save);
        keep(key, undefined);
      } catch (error) {
        if (!(error instanceof Refusal && [409, 413].includes(error.status))) throw error;
        unsent.push({ key, ...draft });
      }
    }
    await this.#pull();
    for (const { key, base, save } of unsent) {
      for (const id of save.shown) this.#shown.add(id);
      this.#merge(base, save.runs, this.#surface.page.runs);
      this.#changed();
      if (this.#keepDraft()) keep(key, undefined);
    }
    this.#listener.state(this.isSaved ? "saved" : "saving");
  }

  /** Saves what is unsaved. It tries again later if it cannot, and never fails. */
  save() {
    return this.#inTurn(() => this.#push());
  }

  /** Takes in what has been saved elsewhere. */
  refresh() {
    return this.#inTurn(() => (this.isSaved ? this.#pull() : this.#push()));
  }

  /** For when the page may be about to close. Returns whether the text is safe. */
  leave() {
    if (this.isSaved) return true;
    // A page that has closed cannot follow a refused part with the whole.
    call("PUT", this.#url, this.#save()).catch(() => {});
    return this.#keepDraft();
  }

  /** Gives up what is unsaved. */
  discard() {
    this.#saved = this.#sequence;
    keep(this.#key(this.#editor), undefined);
  }

  #changed() {
    if (this.isSaved) this.#listener.state("saving");
    this.#sequence++;
    for (const { suggestion } of this.#surface.page.runs)
      if (suggestion) this.#shown.add(suggestion);
    this.#later(PAUSE);
  }

  /** @param {number} delay */
  #later(delay) {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (!this.isSaved) this.#keepDraft();
      this.save();
    }, delay);
  }

  /** @param {() => Promise<void>} exchange */
  #inTurn(exchange) {
    this.#queue = this.#queue.then(exchange).catch((error) => {
      if (!(error instanceof Refusal)) return reportError(error);
      const mayPass =
        error.status < 400 || error.status >= 500 || [408, 429].includes(error.status);
      if (!mayPass) return this.#listener.refused(error);
      if (this.isSaved) return;
      this.#listener.state("waiting");
      this.#later(RETRY);
    });
    return this.#queue;
  }

  async #push() {
    while (!this.isSaved) {
      const save = this.#save();
      try {
        const answer = await this.#send(save);
        this.#base = { revision: answer.revision, runs: save.runs, sequence: save.sequence };
        this.#saved = Math.max(this.#saved, save.sequence);
        this.#listener.answered(answer);
        if (!this.isSaved) return void this.#keepDraft();
        this.discard();
        this.#listener.state("saved");
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        await this.#pull();
        // The refused save may yet arrive again, and must not be taken for the merged one.
        this.#sequence++;
      }
    }
  }

  /**
   * Sends only the part that has changed, if the server has the rest.
   * @param {{runs: Run[]}} save
   */
  async #send(save) {
    const { runs: old, sequence: of } = this.#base;
    const whole = () => call("PUT", this.#url, save);
    if (!of) return whole();
    const { runs = [], start = 0, end = 0 } = patch(old, save.runs) ?? {};
    return call("PUT", this.#url, { ...save, runs, part: { of, start, end } }).catch((error) => {
      if (error instanceof Refusal && [409, 422].includes(error.status)) return whole();
      throw error;
    });
  }

  async #pull() {
    /** @type {Story} */
    const story = await call("GET", this.#url);
    await this.#surface.settled();
    for (const { id, original } of story.suggestions) this.#surface.originals.set(id, original);
    if (story.revision !== this.#base.revision) {
      this.#merge(this.#base.runs, this.#surface.page.runs, story.runs);
      this.#base = { revision: story.revision, runs: story.runs };
    }
    this.#listener.answered(story);
  }

  /** @type {(...versions: Parameters<typeof merge>) => void} */
  #merge(...versions) {
    const { runs, clashed } = merge(...versions);
    this.#loading = true;
    this.#surface.load(runs);
    this.#loading = false;
    if (clashed) this.#listener.clashed();
  }

  #save() {
    const [{ runs }, { revision }] = [this.#surface.page, this.#base];
    return {
      runs,
      revision,
      editor: this.#editor,
      sequence: this.#sequence,
      shown: [...this.#shown],
    };
  }

  #keepDraft() {
    return keep(this.#key(this.#editor), { base: this.#base.runs, save: this.#save() });
  }

  /** @param {string} editor */
  #key(editor) {
    return `draft ${this.#url} ${editor}`;
  }
}
