// Who this browser is: the ids in its link, and the token of the visit that it has begun.

import { call, Refusal } from "../common/api.js";
import { keep, kept } from "../common/storage.js";

/**
 * @typedef {{question: string, answer: string | null, choices: string[], choice?: number | null}} Question
 * @typedef {{words: number, requests: number}} Amount
 * @typedef {Amount & {least: Amount, another: boolean}} Writing
 *
 * @typedef {object} Visit One that is finished has only the first three.
 * @property {string} title
 * @property {boolean} preview
 * @property {{code: string, redirect: string | null} | null} finished
 * @property {string} consent
 * @property {string} instructions
 * @property {Question[]} examples
 * @property {string} text The story, or the prompt.
 * @property {Question[]} questions
 * @property {Writing | null} writing
 *
 * @typedef {{version?: number, title: string, consent: string, declined?: string | null}} Invitation
 */

export const LINK = location.pathname.replace("/s/", "/api/links/");

const given = new URLSearchParams(location.search);
const ids = Object.fromEntries(
  ["prolific_pid", "study_id", "session_id"].map((name) => {
    const found = [...given].find(([key]) => key.toLowerCase() === name);
    return [name, found?.[1].trim() ?? ""];
  }),
);
const id = ids.prolific_pid?.toLowerCase();
/** With no id it is the start of every key, so a link that has lost its id still finds the visit. */
const KEY = `visit ${LINK} ${id ? `${id}\n` : ""}`;

export const previewToken = new URLSearchParams(location.hash.slice(1)).get("preview");

/**
 * The token that this browser holds, if any. The tab has it too, in case storage is refused.
 * @returns {string | undefined}
 */
function heldToken() {
  const found = kept(KEY);
  return (found.find(([key]) => key === KEY) ?? found[0])?.[1] ?? history.state?.token;
}

/** @param {string} token */
function hold(token) {
  keep(KEY, token);
  history.replaceState({ token }, "");
  return token;
}

function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The token of a visit that has already begun, here or with this link's ids.
 * @returns {Promise<string | undefined>}
 */
export async function resume() {
  const held = heldToken();
  // Requests at the link are limited by id and by address, and someone else could use those up.
  if (held && (await isBegun(held))) return hold(held);
  const token = id && (await call("POST", `${LINK}/visits`, { ...ids, token: newToken() })).token;
  return token ? hold(token) : undefined;
}

/** @param {string} token */
async function isBegun(token) {
  try {
    return Boolean(await call("GET", `/api/visits/${token}`));
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return false;
    throw error;
  }
}

/**
 * The token is held before it is sent, so a lost reply or a second tab begins no second visit.
 * @param {number | undefined} version
 */
export async function consent(version) {
  const arrival = { ...ids, token: hold(heldToken() ?? newToken()), consents_to: version };
  return hold((await call("POST", `${LINK}/visits`, arrival)).token);
}
