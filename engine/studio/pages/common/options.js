// A form for a plugin's options, made from its declaration.

import { h } from "./dom.js";

/**
 * @typedef {object} Option
 * @property {string} name
 * @property {"boolean" | "integer" | "number" | "choice" | "list"} type
 * @property {string} help
 * @property {string | number | boolean | null} default
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 */

let made = 0;

/**
 * A control under its label, with a hint that a screen reader reads too.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} hint
 */
export function field(label, control, hint) {
  control.id = `field-${++made}`;
  control.setAttribute("aria-describedby", `${control.id}-hint`);
  const below = h("p", { class: "hint", id: `${control.id}-hint` }, hint);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, below);
}

/**
 * Fills a container with a field for each option. An empty one leaves the option at its default.
 * @param {HTMLElement} container
 * @param {Option[]} options
 * @param {Record<string, string>} [values]
 */
export function showOptions(container, options, values = {}) {
  const fields = options.map((option) => {
    const input = control(option);
    input.value = values[option.name] ?? "";
    const words = option.name.replaceAll("_", " ");
    return field(words.charAt(0).toUpperCase() + words.slice(1), input, option.help);
  });
  container.replaceChildren(...fields);
}

/**
 * The options that have been set in such a container.
 * @param {HTMLElement} container
 * @returns {Record<string, string>}
 */
export function chosenOptions(container) {
  const inputs = [...container.querySelectorAll("input"), ...container.querySelectorAll("select")];
  return Object.fromEntries(inputs.filter((it) => it.value).map((it) => [it.name, it.value]));
}

/** @param {Option} option */
function control({ name, type, min, max, choices = ["true", "false"], default: usual }) {
  const placeholder = usual === null ? "Default" : `Default (${usual})`;
  if (type === "integer" || type === "number") {
    const step = type === "integer" ? 1 : "any";
    return h("input", { name, type: "number", min, max, step, placeholder });
  }
  if (type === "list") return h("input", { name, placeholder: `Any of ${choices.join(", ")}` });
  const others = choices.map((choice) => h("option", {}, choice));
  return h("select", { name }, h("option", { value: "" }, placeholder), ...others);
}
