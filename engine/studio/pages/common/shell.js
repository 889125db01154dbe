// What the bar of each of the author's pages shows: the world, its mistakes and the connection.

import { counted, find, h } from "./dom.js";
import { connection, follow } from "./live.js";

/**
 * @typedef {{message: string, file: string | null, line: number | null}} Problem
 * @typedef {{name: string | null, edition: number, loaded: boolean, problems: Problem[]}} World
 */

const status = find("p", "connection");
const banner = find("details", "world-problems");

connection.addEventListener("lost", () => {
  status.classList.add("lost");
  status.textContent = "Not connected";
});

follow("world", "/api/world", (/** @type {World} */ { name, loaded, problems }) => {
  status.classList.remove("lost");
  status.textContent = name ?? "";
  const kept = loaded ? "; the last good version stays in use" : "";
  const summary = `${name ?? "The settings"}: ${counted(problems.length, "mistake")}${kept}`;
  const items = problems.map(({ message, file, line }) =>
    h("li", {}, file ? h("code", {}, `${file}:${line} `) : "", message),
  );
  banner.replaceChildren(h("summary", {}, summary), h("ul", { class: "bare" }, ...items));
  banner.hidden = problems.length === 0;
});
