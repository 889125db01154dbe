// The World page: its bar, its reports of mistakes, and the view that the address names.

import { call, reason } from "../common/api.js";
import { counted, find, h } from "../common/dom.js";
import { connection, follow } from "../common/live.js";
import { address, anotherStory, get, go, leadingTo, note, number } from "./address.js";
import { ControlView } from "./control.js";
import * as parts from "./parts.js";
import { PlayView } from "./play.js";
import { QuestionsView } from "./questions.js";
import { StoryView } from "./story.js";
import { TellingsView } from "./tellings.js";
import { welcome } from "./welcome.js";

/** @import { Outline, View, World } from "./types.js" */

/** @type {Array<{name: string | null, title: string, make: (world: string) => View, view?: View}>} */
const TABS = [
  { name: null, title: "Story", make: () => new StoryView() },
  { name: "questions", title: "Questions", make: () => new QuestionsView() },
  { name: "tellings", title: "Tellings", make: () => new TellingsView() },
  { name: "control", title: "Control", make: () => new ControlView() },
  { name: "play", title: "Play", make: (world) => new PlayView(world) },
];
const RULES = ["causal", "intentional", "conflict"];
/** In milliseconds. */
const RESIZED = 200;

const stage = find("div", "view");
/** @type {World | undefined} */
let world;
let turn = 0;
/** A server that has been started again counts its editions afresh. */
let [connections, seen] = [0, 1];
connection.addEventListener("connected", () => connections++);

follow("world", "/api/world", async (/** @type {World} */ next) => {
  const last = connections > seen ? undefined : world;
  seen = Math.max(seen, connections);
  if (JSON.stringify(next) === JSON.stringify(last)) return;
  world = next;
  showMistakes(next);
  if (last?.edition === next.edition && next.problems.length) return;
  if (last) find("p", "said").textContent = `Version ${next.edition} of the world is shown.`;
  await show();
  if (next.outline) await showWarnings();
});
address.addEventListener("change", show);

// A chart is drawn to fit its pane.
let [width, resizing] = [innerWidth, 0];
addEventListener("resize", () => {
  if (innerWidth === width) return;
  width = innerWidth;
  clearTimeout(resizing);
  if ([null, "control"].includes(get("view"))) resizing = setTimeout(show, RESIZED);
});

async function show() {
  if (!world) return;
  const [mine, { outline, name, styles }] = [++turn, world];
  const tab = TABS.find((it) => it.name === get("view")) ?? TABS[0];
  find("header", "bar").hidden = !outline;
  if (!outline || !tab) {
    const waiting = h(
      "p",
      { class: "reading hint" },
      "The story will appear when the file is mended.",
    );
    return stage.replaceChildren(name ? waiting : welcome(world));
  }
  // A save can take away the ending that was chosen.
  if (!outline.endings.includes(get("ending") ?? "")) note({ ending: null });
  showBar(outline, tab.name);
  parts.refill(find("div", "choices"), ...(tab.name === "play" ? [] : choices(outline, styles)));

  tab.view ??= tab.make(`${name}`);
  if (stage.firstChild !== tab.view.element) stage.replaceChildren(tab.view.element);
  stage.ariaBusy = "true";
  try {
    await tab.view.refresh(outline, () => mine === turn);
  } catch (error) {
    const back = h(
      "a",
      leadingTo(anotherStory({ rules: null, style: null, ask: null })),
      "Back to the first story",
    );
    const cause = h("p", { class: "cause" }, parts.sentence(reason(error)));
    const failure = h("section", { class: "card stack verdict", role: "alert" });
    failure.append(h("h2", {}, "This cannot be shown"), cause, back);
    if (mine === turn) stage.replaceChildren(failure);
  }
  if (mine === turn) stage.ariaBusy = "false";
}

/**
 * @param {Outline} outline
 * @param {string | null} open
 */
function showBar({ title }, open) {
  document.title = `${title} · Storyloom`;
  find("h1", "title").textContent = title;
  const links = TABS.map(({ name, title }) => {
    const current = name === open && "page";
    return h(
      "a",
      { ...leadingTo({ view: name }), "aria-current": current, "data-keep": title },
      title,
    );
  });
  parts.refill(find("nav", "views"), ...links);
}

/**
 * @param {Outline} outline
 * @param {string[]} styles
 */
function choices(outline, styles) {
  /** @type {(label: string, usual: string, all: string[]) => HTMLElement} */
  const list = (label, usual, all) => {
    const name = label.toLowerCase();
    // Another style tells the same story.
    const changes = (/** @type {string} */ it) =>
      name === "style" ? { style: it, sentence: null } : anotherStory({ [name]: it });
    /** @type {Array<[string, string]>} */
    const options = [["", usual], ...all.map((it) => /** @type {[string, string]} */ ([it, it]))];
    return h(
      "label",
      {},
      label,
      parts.choice(label, options, get(name) ?? "", (it) => go(changes(it))),
    );
  };
  const { rules, endings } = outline;
  const seed = number("seed") ?? outline.seed;
  const field = h("input", { type: "number", min: 0, max: 1e15, value: seed, "data-keep": "seed" });
  field.addEventListener(
    "change",
    () => field.reportValidity() && go(anotherStory({ seed: field.value })),
  );
  const next = () => go(anotherStory({ seed: (Number(seed) + 1) % 1e15 }));
  return [
    ...(endings.length > 1 ? [list("Ending", "the best", endings)] : []),
    list(
      "Rules",
      rules,
      RULES.filter((it) => it !== rules),
    ),
    list("Style", "as served", styles),
    h("label", {}, "Seed", field),
    parts.button("Tell another", next, { class: "primary", "data-keep": "another" }),
  ];
}

/** @param {World} world */
function showMistakes({ name, problems, outline }) {
  const kept = outline ? " Below is the last good version." : "";
  const lead = `${name ?? "The settings"}: ${counted(problems.length, "mistake")}.`;
  const report = find("section", "mistakes");
  report.replaceChildren(h("p", {}, h("b", {}, lead), kept), parts.problems(problems));
  report.hidden = problems.length === 0;
}

async function showWarnings() {
  // The story's own request reports a planner that fails.
  const answer = await call("GET", "/api/world/warnings").catch(() => null);
  if (answer && answer.edition !== world?.edition) return;
  const [report, warnings] = [find("details", "warnings"), answer?.warnings ?? []];
  const summary = h("summary", {}, h("b", {}, counted(warnings.length, "warning")), " ");
  summary.append(h("span", {}, warnings[0]?.message ?? ""));
  report.replaceChildren(summary, parts.problems(warnings));
  report.hidden = warnings.length === 0;
}
