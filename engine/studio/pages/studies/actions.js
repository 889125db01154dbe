// The buttons of the Studies page.

import { reason } from "../common/api.js";
import { find, h } from "../common/dom.js";

const trouble = find("p", "trouble");

/**
 * Runs an action, and shows why it failed if it does.
 * @param {string} what Follows "Cannot".
 * @param {() => Promise<unknown>} action
 */
export async function attempt(what, action) {
  trouble.textContent = "";
  try {
    await action();
  } catch (error) {
    trouble.textContent = `Cannot ${what}: ${reason(error)}.`;
    trouble.scrollIntoView({ block: "nearest" });
  }
}

/**
 * @param {string} label
 * @param {Record<string, string>} attributes
 * @param {() => Promise<unknown>} action
 */
export function button(label, attributes, action) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => attempt(label.toLowerCase(), action));
  return element;
}

/**
 * A text under its label, with a button that copies it.
 * @param {string} id
 * @param {string} label
 * @param {string} value
 */
export function copyable(id, label, value) {
  const input = h("input", { id, value, readonly: true });
  const copy = button("Copy", { id: `${id}-copy`, "aria-label": `Copy: ${label}` }, async () => {
    input.select();
    // The clipboard's own interface is missing on a plain HTTP site.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    copy.textContent = "Copied";
    find("p", "said").textContent = `Copied: ${label}`;
    setTimeout(() => copy.replaceChildren("Copy"), 1500);
  });
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    h("div", { class: "copyable" }, input, copy),
  );
}
