// Keeps values in the browser. It may refuse, or be full, and the page then does without.

/** @typedef {"localStorage" | "sessionStorage"} Shelf The second is one tab's, and goes with it. */

/**
 * @param {string} key
 * @param {unknown} value Undefined to forget it.
 * @param {Shelf} [shelf]
 */
export function keep(key, value, shelf = "localStorage") {
  try {
    if (value === undefined) window[shelf].removeItem(key);
    else window[shelf].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The keys that begin alike, with their values.
 * @param {string} start
 * @param {Shelf} [shelf]
 * @returns {Array<[string, any]>}
 */
export function kept(start, shelf = "localStorage") {
  try {
    const found = Object.entries(window[shelf]).filter(([key]) => key.startsWith(start));
    return found.map(([key, text]) => [key, JSON.parse(text)]);
  } catch {
    return [];
  }
}
