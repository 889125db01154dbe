// Keeps values in the browser. It may refuse, or be full, and the page then does without.

/**
 * @param {string} key
 * @param {unknown} value Undefined to forget it.
 */
export function keep(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The keys that begin alike, with their values.
 * @param {string} start
 * @returns {Array<[string, any]>}
 */
export function kept(start) {
  try {
    const found = Object.entries(localStorage).filter(([key]) => key.startsWith(start));
    return found.map(([key, text]) => [key, JSON.parse(text)]);
  } catch {
    return [];
  }
}
