// The address holds the view, so that a reload, a bookmark and Back all keep it.

/** What points into one story, and means nothing in another. */
const WITHIN = { sentence: null, row: null, node: null };
/** How many different stories the Tellings view asks for at a time. */
export const BATCH = 6;

/** Sends "change" when another view or telling is asked for. */
export const address = new EventTarget();

/** @param {string} name */
export function get(name) {
  return new URLSearchParams(location.search).get(name);
}

/** @param {string} name */
export function number(name) {
  const text = get(name);
  return text && /^\d+$/.test(text) ? Number(text) : undefined;
}

/** @typedef {Record<string, string | number | null>} Changes Null or "" takes a field out. */

/** @param {Changes} changes */
export function href(changes) {
  const fields = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") fields.delete(name);
    else fields.set(name, String(value));
  }
  return fields.size ? `?${fields}` : location.pathname;
}

/**
 * Goes to another view or telling.
 * @param {Changes} changes
 */
export function go(changes) {
  history.pushState(null, "", href(changes));
  address.dispatchEvent(new Event("change"));
}

/**
 * Records something that is already shown, and is not worth a step of Back.
 * @param {Changes} changes
 */
export function note(changes) {
  history.replaceState(null, "", href(changes));
}

/**
 * These changes, and those that go with turning to another story.
 * @param {Changes} changes
 */
export function anotherStory(changes) {
  return { ...WITHIN, story: null, of: null, ...changes };
}

/** The request for the story that the address names. */
export function telling() {
  const [rules, ending, style] = ["rules", "ending", "style"].map((it) => get(it) ?? undefined);
  const tell = { seed: number("seed"), count: number("of"), rules, ending, style };
  return { tell, story: number("story") ?? 0 };
}

addEventListener("popstate", () => address.dispatchEvent(new Event("change")));
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-go]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(JSON.parse(link.getAttribute("data-go") ?? ""));
});

/**
 * The attributes of a link that goes there without loading the page again.
 * @param {Changes} changes
 */
export function leadingTo(changes) {
  return { href: href(changes), "data-go": JSON.stringify(changes) };
}
