// Trains a model on files that are dropped on the page, and shows how that is going.

import { call, reason } from "../common/api.js";
import { find, h } from "../common/dom.js";
import { follow } from "../common/live.js";
import { chosenOptions, field, showOptions } from "../common/options.js";
import { pick } from "./generators.js";

/** @import { Option } from "../common/options.js" */

/**
 * @typedef {object} Training
 * @property {"running" | "finished" | "failed" | "cancelled"} state
 * @property {string} plugin
 * @property {string} [generator]
 * @property {string} [error]
 * @property {Progress | null} progress
 *
 * @typedef {{stage: string, unit: string, done: number, total: number | null, figures: Record<string, number>}} Progress
 */

const TRAINING = "/api/training";
const NAMED_FILES = 3;
const dialog = find("dialog", "trainer");
const chooser = find("input", "files");
const select = find("select", "plugin");
const options = find("div", "plugin-options");
const reading = find("div", "reading");
const trouble = find("p", "trainer-trouble");
const start = find("button", "trainer-start");

/** @type {File[]} */
let files = [];
/** @type {Array<{name: string, about: string, options: Option[]}>} */
let plugins = [];
/** Whether this page began the training, or saw it under way. */
let isWatched = false;

/**
 * @param {FileList} dropped
 * @param {boolean} [hasFolder] A browser cannot send one.
 */
async function offer(dropped, hasFolder = false) {
  files = [...dropped];
  if (files.length === 0) return;
  const names = files.slice(0, NAMED_FILES).map((file) => file.name);
  if (files.length > NAMED_FILES) names.push(`${files.length - NAMED_FILES} more`);
  const from = new Intl.ListFormat("en").format(names);
  find("p", "trainer-files").textContent = `It will learn from ${from}. You can write meanwhile.`;
  trouble.textContent = hasFolder
    ? "A folder cannot be sent. Open it, and drop the files in it."
    : "";
  start.disabled = hasFolder;
  dialog.showModal();
  if (plugins.length > 0) return;
  try {
    ({ plugins } = await call("GET", `${TRAINING}/plugins`));
    select.replaceChildren(...plugins.map(({ name }) => h("option", {}, name)));
    showPlugin();
  } catch (error) {
    trouble.textContent = reason(error);
  }
}

function showPlugin() {
  const plugin = plugins.find(({ name }) => name === select.value);
  find("p", "plugin-about").textContent = plugin?.about ?? "";
  showOptions(options, plugin?.options ?? []);
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  const form = new FormData();
  form.set("plugin", select.value);
  form.set("options", JSON.stringify(chosenOptions(options)));
  for (const [name, value] of Object.entries(chosenOptions(reading))) form.set(name, value);
  for (const file of files) form.append("file", file);
  start.disabled = true;
  try {
    await call("POST", TRAINING, form);
    isWatched = true;
    dialog.close();
    show(await call("GET", TRAINING));
  } catch (error) {
    trouble.textContent = `Cannot train: ${reason(error)}.`;
  }
  start.disabled = false;
}

/** @param {{training: Training | null}} answer */
function show({ training }) {
  const isRunning = training?.state === "running";
  const [bar, state] = [find("progress", "training-progress"), find("p", "training-state")];
  find("button", "train").hidden = isRunning;
  bar.hidden = find("div", "training-running").hidden = !isRunning;
  if (!training || !(isRunning || isWatched)) return;
  isWatched = isRunning;
  find("div", "training").hidden = false;
  const [words, tone] = {
    running: [`Training ${training.plugin}…`, ""],
    finished: [`${training.generator} is ready.`, "notice good"],
    failed: [`No model was made: ${training.error}`, "notice bad"],
    cancelled: ["The training was cancelled.", "notice"],
  }[training.state];
  if (state.textContent !== words) Object.assign(state, { textContent: words, className: tone });
  if (training.generator) pick(training.generator);

  const { progress } = training;
  if (progress?.total) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
  const loss = progress?.figures.loss ? `, loss ${progress.figures.loss.toFixed(2)}` : "";
  find("p", "training-stage").textContent = progress
    ? `${progress.stage}: ${progress.done.toLocaleString("en")} ${progress.unit}${loss}`
    : "Starting";
}

/** @param {DragEvent} event */
function takeFiles(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  const hasFolder = [...event.dataTransfer.items].some((it) => it.webkitGetAsEntry()?.isDirectory);
  offer(event.dataTransfer.files, hasFolder);
}

const text = (/** @type {string} */ name) => h("input", { name, placeholder: "Default" });
reading.append(
  field("Separator", text("separator"), "What parts stories: line, blank, or a mark such as ---"),
  field("Field", text("field"), "The field or column that holds the story"),
  field("Encoding", text("encoding"), "If not UTF-8, such as latin1"),
);
addEventListener("dragover", takeFiles);
addEventListener("dragleave", takeFiles);
addEventListener("drop", takeFiles);
find("button", "train").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  if (chooser.files) offer(chooser.files);
  chooser.value = "";
});
select.addEventListener("change", showPlugin);
find("form", "trainer-form").addEventListener("submit", send);
find("button", "trainer-close").addEventListener("click", () => dialog.close());
// If it cannot be reached, the shell says so.
find("button", "training-cancel").addEventListener("click", () =>
  call("DELETE", TRAINING).catch(() => {}),
);
follow("training", TRAINING, show);
