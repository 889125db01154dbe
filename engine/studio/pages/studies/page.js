// The Studies page: a card for each version of each study.

import { call } from "../common/api.js";
import { confirmed, find, h } from "../common/dom.js";
import { follow } from "../common/live.js";
import { counts, nameOf, refill, STANDINGS } from "../common/report.js";
import { button, copyable } from "./actions.js";
import { Roll } from "./roll.js";

/** @import { Study, Tally } from "../common/report.js" */

const PROLIFIC = ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"]
  .map((it) => `${it}={{%${it}%}}`)
  .join("&");
/** A badge's words and tone, and what the state means. */
const STATES = {
  open: ["Open", "good", ""],
  closed: ["Closed", "", "It takes nobody new. Those who are under way can finish."],
  paused: [
    "Not being served",
    "warm",
    "It takes nobody new until the server is started with its --study.",
  ],
  earlier: ["Earlier version", "", "The materials have changed since. Its results are kept apart."],
};
/** With more arms than this, a preview draws one. */
const PREVIEWS = 3;

/** @type {Map<number, Roll>} */
const rolls = new Map();

/**
 * @param {Study} study
 * @param {string} name
 * @param {string} site
 */
function card(study, name, site) {
  const [state, tone, meaning] = STATES[study.state];
  const kind =
    study.kind === "reading" ? "Questionnaire" : `Writing with ${study.generators.join(", ")}`;
  const title = h(
    "div",
    { class: "row" },
    h("h2", {}, study.title),
    h("span", { class: `badge ${tone}` }, state ?? ""),
  );
  const heading = h("div", {}, title, h("p", { class: "hint" }, `${name} · ${kind}`));
  const roll = rolls.get(study.id) ?? new Roll(study);
  rolls.set(study.id, roll);
  roll.refresh();
  return h(
    "article",
    { class: "card stack study", "aria-label": name },
    h("header", { class: "row spread" }, heading, controls(study)),
    meaning ? h("p", { class: "notice" }, meaning) : "",
    progress(study),
    ...(study.state === "open" ? handouts(study, site) : []),
    roll.element,
  );
}

/** @param {Study} study */
function controls({ id, state, served, arms }) {
  const url = `/api/studies/${id}`;
  const chosen =
    arms.length > 1 && arms.length <= PREVIEWS ? arms.map((it) => it.name) : [undefined];
  const previews = chosen.map((arm, at) =>
    button(arm ? `Preview ${arm}` : "Preview", { id: `preview-${id}-${at}` }, async () => {
      const { path } = await call("POST", `${url}/previews`, { arm });
      if (!open(path)) location.assign(path);
    }),
  );
  const closed = state === "open";
  const close = button(closed ? "Close" : "Reopen", { id: `close-${id}` }, () =>
    call("PATCH", url, { closed }),
  );
  const remove = button("Delete", { id: `remove-${id}` }, async () => {
    const detail = "Its materials and all its participants' data will be gone for good.";
    if (await confirmed("Delete this study?", detail, "Delete")) await call("DELETE", url);
  });
  const results = h(
    "a",
    { id: `results-${id}`, class: "button primary", href: `/results?study=${id}` },
    "Results",
  );
  return h("div", { class: "row" }, ...previews, served ? close : remove, results);
}

/** @param {Study} study */
function progress({ arms, wanted, declined }) {
  const total = (/** @type {string} */ key) =>
    arms.reduce((sum, arm) => sum + arm[/** @type {keyof Tally} */ (key)], 0);
  const totals = Object.fromEntries(Object.keys(STANDINGS).map((key) => [key, total(key)]));
  const each = Math.ceil(wanted / arms.length);
  const bars = arms.flatMap(({ name, counted }) => [
    h("span", {}, arms.length > 1 ? name : "Counted"),
    h("progress", { value: counted, max: each, "aria-label": `Counted in ${name}` }),
    h("span", { class: "hint" }, `${counted} of ${each}`),
  ]);
  return h(
    "div",
    { class: "headway" },
    counts({ ...totals, declined }),
    h("div", { class: "arms" }, ...bars),
  );
}

/**
 * @param {Study} study
 * @param {string} site
 */
function handouts({ id, path, code, redirect }, site) {
  const fields = [
    copyable(`link-${id}`, "Link for participants", site + path),
    copyable(`prolific-${id}`, "For Prolific", `${site}${path}?${PROLIFIC}`),
    copyable(`code-${id}`, "Completion code", code),
  ];
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(site).hostname);
  const hints = [
    redirect && `Those who finish are sent to ${redirect}`,
    isLocal &&
      "These links work only on this machine. For others, start the server with --public-url or --host.",
  ];
  const below = hints.map((hint) => (hint ? h("p", { class: "hint" }, hint) : ""));
  return [
    h("div", { class: "stack handouts" }, h("div", { class: "fields" }, ...fields), ...below),
  ];
}

follow(
  "studies",
  "/api/studies",
  (/** @type {{site: string | null, studies: Study[]}} */ { site, studies }) => {
    const cards = () => studies.map((it) => card(it, nameOf(it, studies), site ?? location.origin));
    refill(find("div", "studies"), cards);
    find("div", "studies").hidden = studies.length === 0;
    find("section", "none").hidden = studies.length > 0;
  },
);
