// Keeps a page up to date with the server, through its stream of events.

import { call } from "./api.js";

/** In milliseconds. */
const RECONNECT = 1000;

/** @type {Array<{topic: string, refresh: () => void}>} */
const followers = [];
/** @type {EventSource | undefined} */
let stream;

/** Sends "connected" and "lost". */
export const connection = new EventTarget();

/**
 * Fetches a URL and shows the answer, now and whenever its topic changes.
 * @param {string} topic
 * @param {string} url
 * @param {(answer: any) => void} show
 */
export function follow(topic, url, show) {
  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    // After a failure the stream connects again, and that refreshes all.
    const answer = await call("GET", url).catch(() => null);
    if (answer && turn === latest) show(answer);
  };
  followers.push({ topic, refresh });
  refresh();
}

/** A browser allows six connections to a server, so a tab that is out of sight gives up its own. */
function connect() {
  stream?.close();
  if (document.hidden) return;
  /** @type {Record<string, number> | undefined} */
  let last;
  stream = new EventSource("/api/events");
  stream.addEventListener("message", ({ data }) => {
    const counts = JSON.parse(data);
    if (!last) connection.dispatchEvent(new Event("connected"));
    for (const { topic, refresh } of followers) {
      if (!last || last[topic] !== counts[topic]) refresh();
    }
    last = counts;
  });
  stream.addEventListener("error", () => {
    stream?.close();
    connection.dispatchEvent(new Event("lost"));
    setTimeout(connect, RECONNECT);
  });
}

document.addEventListener("visibilitychange", connect);
connect();
