// What the page says to someone who has served no world.

import { h } from "../common/dom.js";

/** @param {import("./types.js").World} world */
export function welcome({ bundled }) {
  const command = (/** @type {string} */ text) => h("pre", { class: "command" }, text);
  const worlds = bundled.map(({ name, about }) =>
    h(
      "li",
      { class: "card stack" },
      h("h3", {}, name),
      h("p", {}, about),
      command(`storyloom serve ${name}`),
    ),
  );
  const about =
    "A world says what could happen and how things must end. This page shows the story that comes " +
    "of it beside its plan, lets you play it, and follows the file as you save it.";
  return h(
    "div",
    { class: "reading welcome stack" },
    h("h1", {}, "Start with a world"),
    h("p", { class: "prose" }, about),
    h("h2", {}, "Write your own"),
    h("p", {}, "Stop this server with Ctrl-C, and run:"),
    command("storyloom new my-world.lua\nstoryloom serve my-world.lua"),
    h("h2", {}, "Or look into one that is bundled"),
    h("ul", { class: "bare gallery" }, ...worlds),
    h(
      "p",
      {},
      "Writing with a text model needs no world: go to ",
      h("a", { href: "/write" }, "Write"),
      ".",
    ),
  );
}
