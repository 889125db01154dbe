// What the Studies and Results pages share. They need report.css.

import { h } from "./dom.js";

/**
 * @typedef {Record<"counted" | "under_way" | "dropped_out" | "inattentive", number>} Tally
 *
 * @typedef {object} Study One version of one.
 * @property {number} id
 * @property {string} name
 * @property {number} version
 * @property {string} title
 * @property {"reading" | "writing"} kind
 * @property {"open" | "closed" | "paused" | "earlier"} state
 * @property {boolean} served
 * @property {string} path
 * @property {number} wanted
 * @property {string} code
 * @property {string | null} redirect
 * @property {number} declined
 * @property {string[]} generators
 * @property {Array<Tally & {name: string}>} arms
 */

export const STANDINGS = {
  counted: "Counted",
  under_way: "Under way",
  dropped_out: "Dropped out",
  inattentive: "Failed checks",
};

/**
 * A study's name, with its version if it has others.
 * @param {Study} study
 * @param {Study[]} all
 */
export function nameOf({ name, version }, all) {
  const isOnly = version === 1 && all.filter((it) => it.name === name).length === 1;
  return isOnly ? name : `${name}, version ${version}`;
}

/**
 * How many people have each standing, and how many declined.
 * @param {Record<string, number>} numbers
 */
export function counts(numbers) {
  const items = Object.entries({ ...STANDINGS, declined: "Declined" }).map(([key, name]) =>
    h("div", {}, h("dt", { class: "hint" }, name), h("dd", {}, String(numbers[key] ?? 0))),
  );
  return h("dl", { class: "counts" }, ...items);
}

/**
 * A table that scrolls sideways where it does not fit. Its first column names the rows.
 * @param {string} label
 * @param {Array<{name: Node | string, text?: boolean}>} columns
 * @param {Array<Array<Node | string>>} rows
 */
export function table(label, columns, rows) {
  const style = (/** @type {number} */ at) => columns[at]?.text && "text";
  const headings = columns.map(({ name }, at) => h("th", { scope: "col", class: style(at) }, name));
  const body = h("tbody");
  for (const row of rows) {
    const cells = row.map((cell, at) =>
      h(at ? "td" : "th", { scope: !at && "row", class: style(at) }, cell),
    );
    body.append(h("tr", {}, ...cells));
  }
  const grid = h("table", {}, h("thead", {}, h("tr", {}, ...headings)), body);
  return h("div", { class: "scrolls", role: "region", "aria-label": label, tabindex: 0 }, grid);
}

/**
 * Replaces what a container holds. The focus stays with the control that has its id.
 * @param {HTMLElement} container
 * @param {() => Array<Node | string>} parts It may move elements that are there now.
 */
export function refill(container, parts) {
  const focused = document.activeElement?.id;
  container.replaceChildren(...parts());
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
