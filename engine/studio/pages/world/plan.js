// A plan's chart on the page, with headings that stay in view and rows that can be lit.

import { h } from "../common/dom.js";
import { drawn } from "./parts.js";

/** @import { Chart, Told } from "./types.js" */

/**
 * The width to have a chart drawn at, so that it fills an element.
 * @param {HTMLElement} container
 */
export function room(container) {
  return Math.min(Math.max(container.clientWidth - 16, 280), 900);
}

export class Plan {
  /** @param {Told} told */
  constructor({ chart, drawing }) {
    this.chart = chart;
    this.picture = drawn(drawing);
    this.rows = [...this.picture.querySelectorAll("g")].filter((it) => it.dataset.row);
    // A title would hover over every row.
    const title = this.picture.querySelector("title");
    this.picture.setAttribute("aria-label", title?.textContent ?? "");
    this.picture.setAttribute("role", "group");
    title?.remove();

    const headings = this.picture.querySelector(".headings") ?? h("span");
    const [width, top] = [drawing.attributes.width, headings.getAttribute("data-height") ?? "0"];
    const rest = Number(drawing.attributes.height) - Number(top);
    const attributes = { ...drawing.attributes, viewBox: `0 0 ${width} ${top}`, height: top };
    const head = drawn({ tag: "svg", attributes, children: [] });
    head.append(headings);
    this.picture.setAttribute("viewBox", `0 ${top} ${width} ${rest}`);
    this.picture.setAttribute("height", String(rest));
    const above = h("div", { class: "above", "aria-hidden": "true" }, head);
    this.element = h("div", { class: "plan-picture" }, above, this.picture);
  }

  /**
   * Marks some rows, brings out all their links and frames, and fades the others.
   * @param {number[]} chosen
   */
  light(chosen) {
    const has = (/** @type {Element} */ it, /** @type {string} */ name) =>
      chosen.includes(Number(it.getAttribute(name)));
    this.picture.classList.toggle("focused", chosen.length > 0);
    for (const [index, row] of this.rows.entries()) {
      row.setAttribute("aria-pressed", String(chosen.includes(index)));
    }
    for (const link of this.picture.querySelectorAll(".link")) {
      link.classList.toggle("lit", has(link, "data-from") || has(link, "data-to"));
    }
    for (const frame of this.picture.querySelectorAll(".frame")) {
      const members = this.chart.rows[Number(frame.getAttribute("data-goal"))]?.members ?? [];
      const holds = members.some((row) => chosen.includes(row));
      frame.classList.toggle("lit", holds || has(frame, "data-goal"));
    }
  }
}

/**
 * A row's mark, as it is in the chart.
 * @param {Chart} chart
 * @param {number} index
 */
export function badge({ rows, lanes }, index) {
  const row = rows[index];
  const shape = row?.happening ? "happening" : row?.kind;
  const label = row?.kind === "step" ? String(row.number ?? "×") : "";
  const classes = `token ${shape}${row?.thwarted ? " thwarted" : ""}`;
  const element = h("span", { class: classes, "aria-hidden": "true" }, label);
  element.style.setProperty("--lane", lanes[row?.lanes[0] ?? -1]?.colour ?? "var(--edge)");
  return element;
}
