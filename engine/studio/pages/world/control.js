// The Control view: the story beside one that is told with no regard for motives.

import { call } from "../common/api.js";
import { h } from "../common/dom.js";
import { get, go, telling } from "./address.js";
import * as parts from "./parts.js";
import { Plan, room } from "./plan.js";

/** @import { Outline, Told, Untold } from "./types.js" */

/** @type {Array<[string, string]>} */
const CONTROLS = [
  ["", "The same story, trimmed"],
  ["causal", "Planned under causal rules"],
];
const ABOUT = {
  trimmed:
    "The control has no frames of commitment, and no step that the ending can do without. " +
    "The two stories of Riedl and Young’s study are related so.",
  causal: "The control is planned afresh, under rules that ask for causes but not for motives.",
};
const MOST_NAMED = 4;

export class ControlView {
  #test = parts.pane("test", "Test");
  #control = parts.pane("control", "Control");
  #summary = h("section", { class: "card differences", "aria-label": "What differs" });
  #sides = h("div", { class: "sides" }, this.#test.element, this.#control.element);
  element = h("div", { class: "reading stack" }, this.#summary, this.#sides);

  /**
   * @param {Outline} _
   * @param {() => boolean} isCurrent
   */
  async refresh(_, isCurrent) {
    const own = { ...telling(), width: room(this.#test.body) };
    const isPlanned = get("control") === "causal";
    const causal = { tell: { ...own.tell, rules: "causal", count: 1 }, story: 0 };
    /** @type {Told | Untold} */
    const test = await call("POST", "/api/world/story", own);
    const other = { ...own, ...(isPlanned ? causal : { trimmed: true }), motives: true };
    /** @type {Told | Untold} */
    const control = await call("POST", "/api/world/story", other);
    if (!isCurrent()) return;

    const kind = parts.choice("Control", CONTROLS, get("control") ?? "", (it) =>
      go({ control: it }),
    );
    const about = h("p", { class: "hint" }, ABOUT[isPlanned ? "causal" : "trimmed"]);
    const lead = h("div", { class: "stack" }, h("h2", {}, "What motives add"), kind, about);
    parts.refill(
      this.#summary,
      lead,
      ...(test.story && control.story ? differences(test, control) : []),
    );
    this.#test.body.replaceChildren(...side(test, control));
    this.#control.body.replaceChildren(...side(control, test));
  }
}

/**
 * @param {Told | Untold} told
 * @param {Told | Untold} other
 */
function side(told, other) {
  if (!told.story) return [parts.verdict(told)];
  const [own, plan] = [other.story ? parts.unshared(told.story, other.story) : [], new Plan(told)];
  for (const [index, row] of told.chart.rows.entries()) {
    plan.rows[index]?.classList.toggle("unshared", own.includes(row.step ?? -1));
  }
  return [plan.element, parts.marked(told.story, own)];
}

/**
 * @param {Told} test
 * @param {Told} control
 */
function differences(test, control) {
  /** @type {Record<string, (told: Told, other: Told) => number>} */
  const measures = {
    Steps: ({ story }) => parts.length(story),
    "Steps that the other lacks": (told, other) => parts.unshared(told.story, other.story).length,
    Goals: ({ chart }) => chart.rows.filter((row) => row.kind === "goal").length,
    Words: ({ story }) => story.text.match(/\S+/g)?.length ?? 0,
  };
  const rows = Object.entries(measures).map(([name, measure]) => {
    const cells = [measure(test, control), measure(control, test)].map((it) =>
      h("td", {}, `${it}`),
    );
    const label = name.endsWith("lacks") ? h("mark", {}, name) : name;
    return h("tr", {}, h("th", { scope: "row" }, label), ...cells);
  });
  const heads = ["Test", "Control"].map((name) => h("th", { scope: "col" }, name));
  const table = h("table", {}, h("tr", {}, h("td"), ...heads), ...rows);

  const faults = (control.unmotivated ?? []).map(({ message }) =>
    h("li", {}, inWords(message, control)),
  );
  const list = (/** @type {HTMLElement[]} */ all) => h("ul", { class: "facts" }, ...all);
  const rest = faults.splice(MOST_NAMED);
  const more = h("details", {}, h("summary", {}, `${rest.length} more`), list(rest));
  const none = h(
    "p",
    { class: "hint" },
    "None: its steps would pass for a story with motives too.",
  );
  const title = h("h3", { class: "eyebrow" }, "The control’s steps with no motive");
  return [table, h("div", {}, title, faults.length ? list(faults) : none, rest.length ? more : "")];
}

/**
 * The validator names a step by its number and its arguments, and the chart has words for it.
 * @param {string} message
 * @param {Told} told
 */
function inWords(message, { chart }) {
  const [, number, cause] = message.match(/^step (\d+), .*, has no motive: (.*)$/) ?? [];
  const row = chart.rows.find((it) => it.number === Number(number));
  return row ? `Step ${number}, ${row.text}: ${cause}.` : parts.sentence(message);
}
