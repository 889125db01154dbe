// Picks a generator and its options, and remembers both.

import { find, h } from "../common/dom.js";
import { follow } from "../common/live.js";
import { chosenOptions, showOptions } from "../common/options.js";
import { keep, kept } from "../common/storage.js";

/** @import { Option } from "../common/options.js" */

/** @typedef {{id: string, plugin: string, about: string, plans: boolean, options: Option[]}} Generator */

const KEY = "generator";
const select = find("select", "generator");
const form = find("div", "options");

/** @type {Generator[] | undefined} */
let generators;
/** @type {{id?: string, options: Record<string, Record<string, string>>}} */
const chosen = kept(KEY)[0]?.[1] ?? { options: {} };

/** The fields of a request for help. */
export function choices() {
  return { generator: select.value || undefined, options: chosenOptions(form) };
}

/**
 * Picks a generator now, or as soon as it is offered.
 * @param {string} id
 */
export function pick(id) {
  chosen.id = id;
  keep(KEY, chosen);
  show();
}

function show() {
  const generator = generators?.find(({ id }) => id === chosen.id) ?? generators?.[0];
  if (!generator) return;
  select.value = generator.id;
  find("p", "about").textContent = generator.about;
  find("details", "tuning").hidden = generator.options.length === 0;
  showOptions(form, generator.options, chosen.options[generator.id]);
}

select.addEventListener("change", () => pick(select.value));
form.addEventListener("input", () => {
  chosen.options[select.value] = chosenOptions(form);
  keep(KEY, chosen);
});

follow("generators", "/api/generators", (/** @type {{generators: Generator[]}} */ answer) => {
  if (JSON.stringify(generators) === JSON.stringify(answer.generators)) return;
  ({ generators } = answer);
  const options = generators.map(({ id, plugin, plans }) => {
    const kind = plans ? "the world’s planner" : plugin;
    return h("option", { value: id }, id.includes(kind) ? id : `${id} · ${kind}`);
  });
  select.replaceChildren(...options);
  find("div", "generators").hidden = generators.length === 0;
  const hasModel = generators.some(({ plans }) => !plans);
  find("b", "train-title").textContent = hasModel ? "Train another model" : "No model yet";
  find("span", "train-hint").textContent = hasModel
    ? "Drop stories here, or choose files"
    : "Drop stories here, or choose files, to train one. Text, Markdown, JSON Lines and CSV all do.";
  show();
});
