// The player's moves. Where there are many, they can be searched, and those of one action fold up.

import { counted, h } from "../common/dom.js";
import { button } from "./parts.js";

/** @import { Move, Position } from "./table.js" */

/** So many moves are listed as they are; beyond that, an action with more than `FEW` is folded. */
const PLAIN = 10;
const FEW = 2;

export class Moves {
  #search = h("input", { type: "search", placeholder: "Find a move", "aria-label": "Find a move" });
  #list = h("div", { class: "moves" });
  element = h("div", { class: "stack" }, this.#search, this.#list);

  /** @type {Pick<Position, "moves" | "hint">} */
  #position = { moves: [], hint: null };
  #make;

  /** @param {(move: Move) => void} make */
  constructor(make) {
    this.#make = make;
    this.#search.addEventListener("input", () => this.#draw());
    this.#search.addEventListener("keydown", ({ key }) => {
      const [only, other] = this.#found();
      if (key === "Enter" && only && !other) make(only);
    });
  }

  /** @param {Position} position */
  show(position) {
    const hadFocus = this.element.contains(document.activeElement);
    this.#position = position;
    this.#search.value = "";
    this.#search.hidden = position.moves.length <= PLAIN;
    this.#draw();
    if (hadFocus && (this.#search.hidden || document.activeElement !== this.#search)) {
      this.#list.querySelector("button")?.focus({ preventScroll: true });
    }
  }

  /** The moves with a word that begins as each typed one does. */
  #found() {
    const words = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const typed = words(this.#search.value);
    return this.#position.moves.filter(({ label, action }) => {
      const own = words(`${label} ${action}`);
      return typed.every((start) => own.some((word) => word.startsWith(start)));
    });
  }

  #draw() {
    const [found, { moves, hint }] = [this.#found(), this.#position];
    const hinted = moves[hint ?? -1];
    const one = (/** @type {Move} */ move) => {
      const element = button(h("span", {}, move.label), () => this.#make(move), { class: "move" });
      if (move === hinted) element.append(h("span", { class: "badge good" }, "in the plan"));
      return element;
    };
    const others = found.filter((move) => move !== hinted);
    const groups = [...Map.groupBy(others, (move) => move.action)].flatMap(([action, all]) => {
      if (found.length <= PLAIN || all.length <= FEW) return all.map(one);
      const size = h("span", { class: "hint" }, counted(all.length, "way"));
      const summary = h("summary", {}, action.charAt(0).toUpperCase() + action.slice(1), " ", size);
      /** @type {HTMLElement[]} */
      const folded = [h("details", { name: "moves" }, summary, ...all.map(one))];
      return folded;
    });
    const none = h(
      "p",
      { class: "hint" },
      moves.length ? "No move has those words." : "You have no move.",
    );
    const first = found.filter((move) => move === hinted).map(one);
    this.#list.replaceChildren(...first, ...(found.length ? groups : [none]));
  }
}
