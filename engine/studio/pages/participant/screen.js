// What every step of a visit is made of.

import { Refusal, reason } from "../common/api.js";
import { find, h } from "../common/dom.js";

const main = find("main", "main");
const trouble = find("p", "trouble");

/**
 * Shows a step, and takes a screen reader to its heading.
 * @param {"sheet" | "beside" | "desk"} layout
 * @param {...(Node | string)} parts
 */
export function show(layout, ...parts) {
  main.className = layout;
  main.replaceChildren(...parts);
  trouble.textContent = "";
  main.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * A step that is read from top to bottom.
 * @param {string} eyebrow
 * @param {string} title
 * @param {...(Node | string)} parts
 */
export function showSheet(eyebrow, title, ...parts) {
  const above = eyebrow && h("p", { class: "eyebrow" }, eyebrow);
  const header = h("header", {}, above, h("h1", { tabindex: -1 }, title));
  show("sheet", h("article", { class: "card stack" }, header, ...parts));
}

/**
 * Plain text as paragraphs and lists. A lone line end is only where the researcher's editor wrapped.
 * @param {string} text
 * @param {string} [style]
 */
export function paragraphs(text, style = "") {
  const blocks = text.split(/\n\s*\n/).flatMap((block) => {
    const [lead, ...items] = block.split(/^[ \t]*- /m);
    const list = h("ul", {}, ...items.map((item) => h("li", {}, item)));
    return [lead ? h("p", {}, lead) : "", items.length > 0 ? list : ""];
  });
  return h("div", { class: `stack text ${style}` }, ...blocks);
}

/** @param {string} message */
export function sentence(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/**
 * Runs an action, and says why if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  trouble.textContent = "";
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The study has closed, or the visit has been finished in another tab or deleted.
    if ([404, 410].includes(error.status)) location.reload();
    trouble.textContent =
      error.status === 0 || error.status >= 500
        ? "That was not saved. Please check your connection, and try again."
        : sentence(reason(error));
  }
}

/**
 * A button that does nothing more until its action has ended.
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [style]
 */
export function button(label, action, style = "primary") {
  const element = h("button", { type: "button", class: style }, label);
  let isBusy = false;
  element.addEventListener("click", async () => {
    if (isBusy) return;
    isBusy = true;
    await attempt(action);
    isBusy = false;
  });
  return element;
}

/** @param {...(Node | string)} buttons */
export function actions(...buttons) {
  return h("div", { class: "row actions" }, ...buttons);
}
