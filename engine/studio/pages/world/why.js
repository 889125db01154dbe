// Why a row of a chart is there: its goals, what made it possible, and what came of it.

import { counted, h } from "../common/dom.js";
import { button, code, sentence } from "./parts.js";
import { badge } from "./plan.js";

/** @import { Link, Row, Told } from "./types.js" */

export class Why {
  /**
   * @param {Told} told
   * @param {(row: number) => void} choose
   */
  constructor(told, choose) {
    this.told = told;
    this.choose = choose;
  }

  /**
   * For a sentence that tells no step or goal.
   * @param {string} text
   * @param {number[]} rows Those that need what it says.
   */
  background(text, rows) {
    const needs = rows.map((row) => this.#mention(row));
    const alone = h("p", { class: "hint" }, "It sets the scene. No step depends on it.");
    const reasons = needs.length ? section("It matters for", needs) : [alone];
    return h("article", { class: "stack" }, h("h3", {}, text), ...reasons);
  }

  /**
   * @param {number} index
   * @param {boolean} isAlone
   */
  explain(index, isAlone) {
    const { chart, sources } = this.told;
    const [row, source] = [chart.rows[index], sources[index]];
    if (!row) return "";
    const heading = h("h3", {}, badge(chart, index), h("span", {}, sentence(row.text)));
    const article = h("article", { class: "stack" }, heading, ...this.#reasons(index, row));
    if (row.origin) {
      const { file, line } = row.origin;
      const place = h("summary", {}, h("code", {}, `${file}:${line}`));
      article.append(h("details", { open: isAlone }, place, source ? code(source, line) : ""));
    }
    const onward = chart.links.filter((link) => link.from === index);
    const effects = onward.map((link) => this.#mention(link.to, link.facts));
    article.append(...section(row.kind === "start" ? "It supplies" : "It leads to", effects));
    return article;
  }

  /**
   * @param {number} index
   * @param {Row} row
   */
  #reasons(index, row) {
    const { rows, links } = this.told.chart;
    const into = links.filter((link) => link.to === index);
    if (row.kind === "goal") {
      const steps = (row.members ?? []).map((it) => this.#mention(it));
      return [
        ...(row.thwarted ? [h("p", { class: "hint" }, "The plan for it was thwarted.")] : []),
        ...section(
          "Ever since",
          into.filter((it) => it.from > 0).map((it) => this.#mention(it.from)),
        ),
        ...section("Steps toward it", steps),
      ];
    }
    const goals = rows.flatMap((it, goal) => (it.members?.includes(index) ? [goal] : []));
    const motives = goals.map((goal) => {
      const origin = rows[links.find((link) => link.to === goal)?.from ?? 0];
      const since = origin?.number ? [`since step ${origin.number}: ${origin.text}`] : [];
      return this.#mention(goal, since);
    });
    const causes = into.filter((it) => it.from > 0).map((it) => this.#mention(it.from, it.facts));
    const remark = row.kind === "step" && remarkOn(row, goals.length);
    return [
      ...(remark ? [h("p", { class: "hint" }, remark)] : []),
      ...section("Because", motives),
      ...section(row.kind === "ending" ? "Brought about by" : "Made possible by", causes),
      ...into.filter((link) => link.from === 0).map(given),
    ];
  }

  /**
   * @param {number} row
   * @param {string[]} [notes]
   */
  #mention(row, notes = []) {
    const { chart } = this.told;
    const words = h("span", {}, chart.rows[row]?.text ?? "");
    if (notes.length) words.append(h("small", {}, notes.join("; ")));
    const link = button(badge(chart, row), () => this.choose(row), { class: "mention" });
    link.append(words);
    return h("li", {}, link);
  }
}

/**
 * @param {Row} row
 * @param {number} goals
 */
function remarkOn({ thwarted, happening }, goals) {
  if (thwarted) return "It never happens. It is the part of a plan that was thwarted.";
  if (happening) return "It is a happening, so it needs no motive.";
  return goals === 0 && "Nobody has a motive for it. These rules ask for none.";
}

/** @param {Link} link */
function given({ facts }) {
  const all = h("ul", { class: "facts" }, ...facts.map((fact) => h("li", {}, fact)));
  return h("details", {}, h("summary", {}, `${counted(facts.length, "fact")} from the start`), all);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
function section(title, items) {
  const list = h("ul", { class: "bare" }, ...items);
  return items.length ? [h("div", {}, h("h4", { class: "eyebrow" }, title), list)] : [];
}
