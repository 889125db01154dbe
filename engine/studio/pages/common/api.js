// Calls the studio's JSON API.

/** Browsers finish a request after its page has closed only if it is this small, in characters. */
const KEPT_ALIVE = 15_000;
/** In milliseconds. A connection that has dropped may never say so. */
const PATIENCE = 15_000;

/** A request that got no answer. */
export class Refusal extends Error {
  /**
   * @param {number} status 0 if the server could not be reached.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Sends JSON or a form, and returns the JSON that comes back.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method All but POST are answered at once.
 * @param {string} url
 * @param {object} [content]
 * @returns {Promise<any>}
 * @throws {Refusal}
 */
export async function call(method, url, content) {
  /** @type {RequestInit} */
  const request = { method, signal: method === "POST" ? null : AbortSignal.timeout(PATIENCE) };
  if (content instanceof FormData) {
    request.body = content;
  } else if (content) {
    // Half of a surrogate pair is not Unicode, and would have the whole request refused.
    const body = JSON.stringify(content, (_, it) =>
      typeof it === "string" ? it.toWellFormed() : it,
    );
    const keepalive = method !== "POST" && body.length < KEPT_ALIVE;
    Object.assign(request, { body, keepalive, headers: { "Content-Type": "application/json" } });
  }
  const [response, text] = await fetch(url, request)
    .then(async (response) => /** @type {const} */ ([response, await response.text()]))
    .catch(() => {
      throw new Refusal(0, "the studio cannot be reached");
    });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = isJson ? JSON.parse(text) : null;
  if (response.ok) return answer;
  throw new Refusal(response.status, answer?.error ?? `the server answered ${response.status}`);
}

/**
 * An error's message, to follow a colon.
 * @param {unknown} error
 */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
