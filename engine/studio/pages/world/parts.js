// The pieces that the World page's views are made of.

import { h } from "../common/dom.js";

/** @import { Diagnosis, Drawing, Excerpt, Problem, Step, Story } from "./types.js" */

/**
 * A card with a heading, and a body that scrolls.
 * @param {string} name
 * @param {string} title
 * @param {...Node} tools
 */
export function pane(name, title, ...tools) {
  const body = h("div", { class: "body" });
  const header = h("header", {}, h("h2", { class: "eyebrow" }, title), ...tools);
  const element = h("section", { class: `pane ${name}`, "aria-label": title }, header, body);
  return { element, body };
}

/**
 * @param {Node | string} label
 * @param {() => unknown} act
 * @param {Record<string, string | number | boolean | undefined>} [attributes]
 */
export function button(label, act, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", act);
  return element;
}

/**
 * A list to choose from.
 * @param {string} label
 * @param {Array<[value: string, text: string]>} options
 * @param {string} value
 * @param {(value: string) => unknown} choose
 */
export function choice(label, options, value, choose) {
  const all = options.map(([value, text]) => h("option", { value }, text));
  const select = h("select", { "aria-label": label, "data-keep": label }, ...all);
  select.value = value;
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/**
 * Replaces an element's children. If one had the focus, the new one with the same `data-keep` gets it.
 * @param {Element} parent
 * @param {...(Node | string)} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-keep");
  parent.replaceChildren(...children);
  const heir = key && parent.querySelector(`[data-keep="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement || heir instanceof SVGElement)
    heir.focus({ preventScroll: true });
}

/**
 * Makes elements one stop of the Tab key, among which the arrow keys move and choose.
 * @param {Array<HTMLElement | SVGElement>} items
 * @param {(index: number) => void} choose
 */
export function roving(items, choose) {
  items.forEach((item, index) => {
    item.setAttribute("role", "button");
    item.tabIndex = index === 0 ? 0 : -1;
    item.addEventListener("click", () => choose(index));
    item.addEventListener("focus", () => {
      for (const other of items) other.tabIndex = other === item ? 0 : -1;
    });
    item.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || event.altKey || event.metaKey) return;
      const [back, on, last] = [index - 1, index + 1, items.length - 1];
      const moves = { ArrowUp: back, ArrowLeft: back, ArrowDown: on, ArrowRight: on };
      const to = { ...moves, Home: 0, End: last, Enter: index, " ": index }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      items[to]?.focus();
      if (items[to]) choose(to);
    });
  });
}

/**
 * Scrolls an element into view within its own pane, and leaves the page where it is.
 * @param {Element | null | undefined} element
 */
export function reveal(element) {
  const body = element?.closest(".body");
  if (!element || !body) return;
  const [inner, outer] = [element.getBoundingClientRect(), body.getBoundingClientRect()];
  if (inner.top < outer.top + 60 || inner.bottom > outer.bottom) {
    body.scrollBy(0, inner.top - outer.top - outer.height / 3);
  }
}

/**
 * @param {Drawing} drawing
 * @returns {SVGElement}
 */
export function drawn({ tag, attributes, children }) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map((child) => (typeof child === "string" ? child : drawn(child))));
  return element;
}

/**
 * A story's paragraphs, and an element for each sentence.
 * @param {Story} story
 */
export function prose({ sentences = [] }) {
  const spans = sentences.map(({ text }) => h("span", { class: "sentence" }, text));
  const paragraphs = Map.groupBy(spans, (_, index) => sentences[index]?.paragraph).values();
  const all = [...paragraphs].map((own) => h("p", {}, ...own.flatMap((span) => [span, " "])));
  return { element: h("div", { class: "prose" }, ...all), spans };
}

/**
 * The indices of the steps that happen in one story and not, or not so often, in another.
 * @param {Story} story
 * @param {Story} other
 */
export function unshared(story, other) {
  const key = (/** @type {Step} */ it) => JSON.stringify([it.action, it.args]);
  const theirs = other.steps.filter((it) => it.happens).map(key);
  const isOwn = (/** @type {Step} */ step) => {
    const at = theirs.indexOf(key(step));
    if (at >= 0) theirs.splice(at, 1);
    return at < 0;
  };
  return story.steps.flatMap((step, index) => (step.happens && isOwn(step) ? [index] : []));
}

/**
 * Prose in which the sentences that tell these steps are marked.
 * @param {Story} story
 * @param {number[]} steps
 */
export function marked(story, steps) {
  const { element, spans } = prose(story);
  for (const [index, span] of spans.entries()) {
    if (story.sentences?.[index]?.steps.some((step) => steps.includes(step))) {
      span.replaceChildren(h("mark", {}, span.textContent));
    }
  }
  return element;
}

/** @param {Story} story */
export function length(story) {
  return story.steps.filter((step) => step.happens).length;
}

/**
 * Numbered lines of source, of which one is marked.
 * @param {Excerpt} excerpt
 * @param {number | null} line
 */
export function code({ first, lines }, line) {
  const all = lines.map((text, index) => {
    const number = first + index;
    return h("span", { "data-line": number, class: number === line && "here" }, text, "\n");
  });
  return h("pre", { class: "source" }, ...all);
}

/** @param {Problem[]} all */
export function problems(all) {
  const items = all.map(({ message, file, line, source }) => {
    const place = file ? h("code", {}, `${file}:${line} `) : "";
    return h("li", {}, h("p", {}, place, message), source ? code(source, line) : "");
  });
  return h("ul", { class: "bare problems" }, ...items);
}

/**
 * Why there is no story, or nothing happens in it.
 * @param {{diagnosis: Diagnosis | null, log: string[]}} answer
 */
export function verdict({ diagnosis, log }) {
  const exists = diagnosis ? diagnosis.exists : null;
  const title = { true: "Nothing happens", false: "There is no story", null: "No story was found" };
  const summary = h("p", {}, sentence(diagnosis?.message ?? log.join("; ")));
  const heading = h("h2", {}, title[`${exists}`]);
  return h(
    "section",
    { class: "card stack verdict" },
    heading,
    summary,
    problems(diagnosis?.notes ?? []),
  );
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
