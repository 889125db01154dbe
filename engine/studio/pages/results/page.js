// The Results page: the plots, tables and files of one study, or of the author's own writing.

import { call, reason } from "../common/api.js";
import { find, h } from "../common/dom.js";
import { follow } from "../common/live.js";
import { counts, nameOf, refill, table } from "../common/report.js";
import { draw } from "./plot.js";

/**
 * @import { Study } from "../common/report.js"
 * @import { Plot } from "./plot.js"
 */

/**
 * @typedef {object} Table
 * @property {string} title
 * @property {Array<{name: string, text: boolean}>} columns
 * @property {Array<Array<[string, string | null]>>} shown Each cell's text and interval.
 * @property {string[]} notes
 *
 * @typedef {object} Results
 * @property {"reading" | "writing"} kind
 * @property {Record<string, number> | null} participants
 * @property {boolean} simulated
 * @property {Table[]} tables
 * @property {Plot[]} plots
 * @property {string[]} files
 */

const OWN = "own";
/** With fewer people counted, the page says not to lean on the figures. */
const FEW = 10;
const COMMANDS = {
  reading: "storyloom eval believability --set key=key.csv --set ratings=ratings.csv",
  writing: "storyloom eval writing --set suggestions=suggestions.csv",
};

const source = find("select", "source");
const trouble = find("p", "trouble");
let latest = 0;
let listed = "";
let shown = "";

async function refresh() {
  const [turn, url] = [++latest, `/api/results/${source.value}`];
  try {
    const results = await call("GET", url);
    if (turn !== latest) return;
    trouble.textContent = "";
    // Someone who is reading keeps their place while nothing changes.
    const text = url + JSON.stringify(results);
    if (text !== shown) refill(find("div", "results"), () => sections(url, results));
    shown = text;
  } catch (error) {
    if (turn === latest) trouble.textContent = `Cannot read the results: ${reason(error)}.`;
  }
}

/**
 * @param {string} url
 * @param {Results} results
 */
function sections(url, results) {
  const { participants, tables, plots } = results;
  const who = participants
    ? h(
        "section",
        { class: "card stack" },
        counts(participants),
        h(
          "p",
          { class: "hint" },
          "Only those who finished and passed the attention checks are counted.",
        ),
      )
    : "";
  if (tables.length === 0)
    return [who, emptiness(results), participants ? files(url, results) : ""];
  const grids = tables.map((it, at) => section(it, `${url}/table-${at + 1}.csv`));
  const figures = h("div", { class: "plots" }, ...plots.map(draw));
  return [
    caution(results),
    who,
    figures,
    h("div", { class: "card stack tables" }, ...grids),
    files(url, results),
  ];
}

/** @param {Results} results */
function caution({ simulated, participants }) {
  const counted = participants?.counted;
  const words = simulated
    ? "These data are simulated. They are not a finding."
    : counted === undefined
      ? "You chose these generators and knew which was which, so a difference may not be theirs. A writing study hides them."
      : counted < FEW &&
        `With only ${counted} counted, intervals are wide and some tests cannot be made.`;
  return words ? h("p", { class: `notice ${counted === undefined ? "" : "warm"}` }, words) : "";
}

/** @param {Results} results */
function emptiness({ participants }) {
  const [href, page] = participants ? ["/studies", "Studies"] : ["/write", "Write"];
  const advice = participants
    ? "Figures appear once someone who counts has finished. The link to hand out is on the "
    : "Your edit rates appear once you have asked for a suggestion on the ";
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, "No results yet"),
    h("p", {}, advice, h("a", { href }, page), " page."),
  );
}

/**
 * @param {Table} it
 * @param {string} href
 */
function section({ title, columns, shown, notes }, href) {
  const cell = (/** @type {[string, string | null]} */ [value, interval]) =>
    h("span", {}, value === "-" ? "–" : value, interval ? h("small", {}, ` ${interval}`) : "");
  const headings = columns.map(({ name, text }) => ({ name: name.replaceAll("_", " "), text }));
  const download = h(
    "a",
    { id: href, class: "button quiet", href, "aria-label": `CSV: ${title}` },
    "CSV",
  );
  return h(
    "section",
    { class: "stack" },
    h("header", { class: "row spread" }, h("h2", {}, title), download),
    table(
      title,
      headings,
      shown.map((row) => row.map(cell)),
    ),
    notes.length > 0 ? h("p", { class: "hint" }, notes.join(" ")) : "",
  );
}

/**
 * @param {string} url
 * @param {Results} results
 */
function files(url, { files, kind }) {
  const links = files.map((name) =>
    h("a", { id: name, class: "button", href: `${url}/${name}` }, name),
  );
  const again = [
    h("p", { class: "hint" }, "This gives the same tables from the files:"),
    h("pre", {}, COMMANDS[kind]),
  ];
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, "Data"),
    h("div", { class: "row" }, ...links),
    ...again,
  );
}

follow("studies", "/api/studies", (/** @type {{studies: Study[]}} */ { studies }) => {
  const choices = [
    ...studies.map((it) => [String(it.id), nameOf(it, studies)]),
    [OWN, "Your own writing"],
  ];
  const options = choices.map(([value, name]) => h("option", { value }, name ?? ""));
  // Replacing them would close the list, if it is open.
  if (String(choices) !== listed) {
    listed = String(choices);
    source.replaceChildren(...options);
    const wanted = new URLSearchParams(location.search).get("study");
    source.selectedIndex = Math.max(
      0,
      options.findIndex((it) => it.value === wanted),
    );
  }
  refresh();
});
source.addEventListener("change", () => {
  history.replaceState(null, "", `?study=${source.value}`);
  refresh();
});
