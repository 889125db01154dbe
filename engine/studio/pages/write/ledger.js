// Shows what has become of each of a story's suggestions, as the server has measured it.

import { counted, find, h } from "../common/dom.js";

/** @import { Help } from "../editor/asking.js" */

/**
 * @typedef {object} Suggestion
 * @property {number} id
 * @property {string} generator
 * @property {string} original
 * @property {string} present
 * @property {number} edit_rate
 * @property {boolean} deleted
 * @property {boolean} replaced
 */

export class Ledger {
  /** @type {Map<number, Suggestion>} */
  #suggestions = new Map();
  /** @type {Map<number, string>} The stories that retrieved suggestions came from. */
  #sources = new Map();
  /** @type {string[]} */
  #log = [];
  /** @type {WeakMap<Suggestion, Element>} */
  #items = new WeakMap();

  /** @param {Suggestion[]} suggestions New or changed ones. */
  take(suggestions) {
    for (const suggestion of suggestions) this.#suggestions.set(suggestion.id, suggestion);
  }

  /** @param {Help} help */
  hear({ suggestion, source, log = [] }) {
    if (suggestion && source) this.#sources.set(suggestion.id, source.story);
    this.#log = log;
    this.show();
  }

  show() {
    const all = [...this.#suggestions.values()].sort((a, b) => b.id - a.id);
    const mean = all.reduce((sum, it) => sum + it.edit_rate, 0) / all.length;
    find("p", "summary").textContent =
      all.length === 0
        ? "Each suggestion is listed here with its edit rate: 0 if you keep it, 1 if you delete it."
        : `${counted(all.length, "suggestion")} · mean edit rate ${mean.toFixed(2)}`;
    find("details", "said").hidden = this.#log.length === 0;
    find("ul", "log").replaceChildren(...this.#log.map((line) => h("li", {}, line)));
    // Items that have not changed stay where they are, since a story can have hundreds.
    const list = find("ol", "suggestions");
    const items = all.map((suggestion) => {
      const item = this.#items.get(suggestion) ?? this.#item(suggestion);
      this.#items.set(suggestion, item);
      return item;
    });
    const wanted = new Set(items);
    for (const child of [...list.children]) if (!wanted.has(child)) child.remove();
    for (const [at, item] of items.entries()) {
      if (!item.isConnected) list.insertBefore(item, list.children[at] ?? null);
    }
  }

  /** @param {Suggestion} suggestion */
  #item({ id, generator, original, present, edit_rate, deleted, replaced }) {
    const isKept = present === original;
    const gone = replaced ? "Replaced" : "Deleted";
    const [fate, tone] = deleted ? [gone, ""] : isKept ? ["Kept", "good"] : ["Edited", "warm"];
    const badge = h("span", { class: `badge ${tone}` }, `${fate} · ${edit_rate.toFixed(2)}`);
    const source = this.#sources.get(id);
    return h(
      "li",
      {},
      h("div", { class: "row spread" }, badge, h("span", { class: "hint" }, generator)),
      h("q", { class: !isKept && "was" }, original),
      isKept || deleted ? "" : h("q", {}, h("span", { class: "spoken" }, "Now: "), present),
      source ? h("p", { class: "hint" }, `From ${source}`) : "",
    );
  }
}
