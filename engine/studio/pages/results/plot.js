// Means on one axis, each with its interval and the values that it is made from.

import { h } from "../common/dom.js";

/**
 * @typedef {object} Strip
 * @property {string} group
 * @property {string} label
 * @property {number} series
 * @property {number | null} mean
 * @property {[number, number] | null} interval
 * @property {number[]} points
 *
 * @typedef {{title: string, about: string, ticks: number[], rows: Strip[]}} Plot
 */

/** Its multiples spread the dots evenly up and down, so that equal values can all be seen. */
const GOLDEN = 0.618034;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {Plot} plot */
export function draw({ title, about, ticks, rows }) {
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const x = (/** @type {number} */ value) =>
    `${(100 * (Math.min(high, Math.max(low, value)) - low)) / (high - low)}%`;

  const parts = rows.flatMap(({ group, label, series, mean, interval, points }, at) => {
    const marks = [
      ...ticks.map((tick) =>
        shape("line", { class: "tick", x1: x(tick), x2: x(tick), y1: 0, y2: "100%" }),
      ),
      ...points
        .toSorted((a, b) => a - b)
        .map((point, n) =>
          shape("circle", {
            class: "point",
            cx: x(point),
            cy: `${20 + 60 * ((n * GOLDEN) % 1)}%`,
            r: 2.5,
          }),
        ),
    ];
    if (interval)
      marks.push(
        shape("line", {
          class: "interval",
          x1: x(interval[0]),
          x2: x(interval[1]),
          y1: "50%",
          y2: "50%",
        }),
      );
    if (mean !== null)
      marks.push(shape("circle", { class: "mean", cx: x(mean), cy: "50%", r: 5.5 }));
    return [
      group && group !== rows[at - 1]?.group ? h("b", {}, group) : "",
      h("span", {}, label),
      shape("svg", { class: `series-${series}`, "aria-hidden": "true" }, ...marks),
      h("span", { class: "value" }, mean?.toFixed(2) ?? "–"),
    ];
  });
  const labels = ticks.map((tick) => shape("text", { x: x(tick), y: 16 }, String(tick)));
  const axis = shape("svg", { class: "axis", "aria-hidden": "true" }, ...labels);
  const key = h(
    "p",
    { class: "hint" },
    `${about} The large dot is the mean, and the line its 95% interval.`,
  );
  const caption = h("figcaption", {}, h("h2", {}, title), key);
  return h("figure", { class: "card stack" }, caption, h("div", { class: "plot" }, ...parts, axis));
}
