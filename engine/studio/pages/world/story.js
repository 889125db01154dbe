// The Story view: the prose beside its plan, and the reasons for whatever is chosen in either.

import { call } from "../common/api.js";
import { counted, h } from "../common/dom.js";
import { note, number, telling } from "./address.js";
import * as parts from "./parts.js";
import { Plan, room } from "./plan.js";
import { Why } from "./why.js";

/** @import { Outline, Told, Untold } from "./types.js" */
/** @typedef {{sentence?: number, row?: number}} Choice */

const INVITATION = "Choose a sentence, or a step of the plan, to see why it happened.";

export class StoryView {
  #summary = h("span", { class: "hint" });
  #files = /** @type {const} */ (["svg", "dot"]).map((format) =>
    parts.button(format.toUpperCase(), () => this.#download(format), {
      class: "quiet",
      "aria-label": `Download the plan as ${format.toUpperCase()}`,
    }),
  );
  #close = parts.button("Close", () => this.#choose({}), { class: "quiet" });
  #story = parts.pane("story", "Story", this.#summary);
  #plan = parts.pane("plan", "Plan", ...this.#files);
  #why = parts.pane("why sheet", "Why", this.#close);
  #verdict = h("div", { class: "instead" });
  #panes = h("div", { class: "panes" }, this.#story.element, this.#plan.element, this.#why.element);
  element = h("div", { class: "story-view" }, this.#verdict, this.#panes);

  #title = "";
  /** @type {{told: Told, plan: Plan, spans: HTMLElement[]} | undefined} */
  #shown;

  constructor() {
    this.#why.body.setAttribute("aria-live", "polite");
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#choose({}));
  }

  /**
   * @param {Outline} outline
   * @param {() => boolean} isCurrent
   */
  async refresh({ title }, isCurrent) {
    // The plan's pane must be laid out to be measured.
    this.#panes.hidden = false;
    const width = room(this.#plan.body);
    this.#panes.hidden = this.#verdict.hasChildNodes();
    /** @type {Told | Untold} */
    const told = await call("POST", "/api/world/story", { ...telling(), width });
    if (!isCurrent()) return;
    this.#title = title;
    this.#verdict.replaceChildren(...(told.story && !told.diagnosis ? [] : [parts.verdict(told)]));
    this.#panes.hidden = this.#verdict.hasChildNodes();
    if (told.story) this.#show(told);
  }

  /** @param {Told} told */
  #show(told) {
    const [plan, { element, spans }] = [new Plan(told), parts.prose(told.story)];
    this.#shown = { told, plan, spans };
    for (const [index, span] of spans.entries()) span.dataset.keep = `sentence ${index}`;
    for (const [index, row] of told.chart.rows.entries()) {
      const kind = row.number ? `Step ${row.number}: ` : row.kind === "goal" ? "Goal: " : "";
      plan.rows[index]?.setAttribute("aria-label", kind + row.text);
      plan.rows[index]?.setAttribute("data-keep", `row ${index}`);
    }
    parts.roving(spans, (sentence) => this.#choose({ sentence }));
    parts.roving(plan.rows, (row) => this.#choose({ row }));
    const log = told.log.map((line) => h("p", { class: "hint" }, parts.sentence(line)));
    parts.refill(this.#story.body, element, ...log);
    parts.refill(this.#plan.body, plan.element);
    this.#summary.textContent = counted(parts.length(told.story), "step");
    this.#choose({ sentence: number("sentence"), row: number("row") });
  }

  /** @param {Choice} choice */
  #choose({ sentence, row }) {
    if (!this.#shown) return;
    const { told, plan, spans } = this.#shown;
    const reference = told.references[sentence ?? -1];
    const own = row !== undefined && told.chart.rows[row] ? [row] : [];
    const rows = reference ? [...reference.tells, ...reference.prepares] : own;
    const tells = (/** @type {number} */ index) =>
      reference ? index === sentence : told.references[index]?.tells.includes(row ?? -1) === true;
    note({
      sentence: reference ? (sentence ?? null) : null,
      row: reference ? null : (own[0] ?? null),
    });

    for (const [index, span] of spans.entries()) span.ariaPressed = String(tells(index));
    plan.light(rows);
    parts.reveal(spans.find((_, index) => tells(index)));
    parts.reveal(plan.rows[rows[0] ?? -1]);

    const why = new Why(told, (row) => {
      plan.rows[row]?.focus({ preventScroll: true });
      this.#choose({ row });
    });
    const reasons =
      reference && reference.tells.length === 0
        ? [why.background(spans[sentence ?? -1]?.textContent ?? "", rows)]
        : rows.map((row) => why.explain(row, rows.length === 1));
    const isOpen = reasons.length > 0;
    this.#why.body.replaceChildren(...(isOpen ? reasons : [h("p", { class: "hint" }, INVITATION)]));
    this.#why.body.scrollTop = 0;
    this.#why.element.classList.toggle("open", isOpen);
    this.#close.hidden = !isOpen;
  }

  /** @param {"svg" | "dot"} format */
  async #download(format) {
    const files = await call("POST", "/api/world/plan", telling());
    parts.download(`${this.#title}.${format}`, files[format]);
  }
}
