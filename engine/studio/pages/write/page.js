// The Write page: the list of stories, and the one that is open.

import { call, reason } from "../common/api.js";
import { confirmed, counted, find, h } from "../common/dom.js";
import { connection } from "../common/live.js";
import { Editor } from "../editor/editor.js";
import { choices } from "./generators.js";
import { Ledger } from "./ledger.js";
import "./training.js";

/** @typedef {{id: string, title: string, opening: string, words: number, updated: number}} Listed */

const STORIES = "/api/stories";
/** In milliseconds: how long the list may lag behind the typing. */
const RELIST = 2000;
const list = find("ul", "stories");
const title = find("input", "title");
const trouble = find("p", "trouble");
const toggle = find("button", "show-stories");

/** @type {{id: string, url: string, editor: Editor} | undefined} */
let open;
/** @type {Listed[]} */
let stories = [];
/** The title is sent one change at a time, so that the last one wins. */
let renaming = Promise.resolve();
let isRenamed = true;
let isRelisting = false;

/**
 * Runs an action, and shows why it failed if it does.
 * @param {string} what
 * @param {() => Promise<unknown>} action
 */
async function attempt(what, action) {
  try {
    await action();
  } catch (error) {
    trouble.textContent = `Cannot ${what}: ${reason(error)}.`;
  }
}

function showList() {
  const focused = document.activeElement?.closest("#stories a")?.getAttribute("href");
  const items = stories.map(({ id, title, opening, words, updated }) => {
    const day = new Date(updated * 1000).toLocaleDateString([], { day: "numeric", month: "short" });
    const name = h("span", {}, title || opening || "Untitled");
    const link = h("a", { href: `#${id}`, "aria-current": id === open?.id && "true" }, name);
    link.append(h("span", { class: "hint" }, `${counted(words, "word")} · ${day}`));
    return h("li", {}, link);
  });
  list.replaceChildren(...items);
  [...list.querySelectorAll("a")].find((link) => link.hash === focused)?.focus();
}

async function readList() {
  ({ stories } = await call("GET", STORIES));
  showList();
}

function relistSoon() {
  if (isRelisting) return;
  isRelisting = true;
  setTimeout(() => {
    isRelisting = false;
    readList().catch(() => {});
  }, RELIST);
}

/** @returns {Promise<string>} */
async function create() {
  return (await call("POST", STORIES, {})).id;
}

/** Opens the story that the address names, or else the latest, or else a new one. */
async function route() {
  const wanted = location.hash.slice(1);
  if (open && (wanted === open.id || wanted === "main")) return;
  await open?.editor.save();
  await renaming;
  await readList();
  const id = (stories.find((story) => story.id === wanted) ?? stories[0])?.id ?? (await create());
  const [url, ledger] = [`${STORIES}/${id}`, new Ledger()];
  const isOpen = () => open?.id === id;
  const editor = await Editor.open({
    url,
    choices,
    onHelp: (help) => ledger.hear(help),
    onAnswer: ({ suggestions }) => {
      ledger.take(suggestions);
      if (!isOpen()) return;
      if (suggestions.length > 0) ledger.show();
      relistSoon();
    },
    onRefused: ({ status }) => status === 404 && isOpen() && offerRescue(),
  });
  open?.editor.close();
  open = { id, url, editor };
  history.replaceState(null, "", `#${id}`);
  title.value = stories.find((story) => story.id === id)?.title ?? "";
  isRenamed = true;
  trouble.textContent = "";
  toggle.ariaExpanded = "false";
  find("div", "editor").replaceChildren(editor.element);
  ledger.show();
  editor.focus();
  await readList();
}

/** For a story that was deleted in another tab. */
function offerRescue() {
  const rescue = h("button", {}, "Keep it as a new story");
  trouble.replaceChildren("This story has been deleted.", rescue);
  rescue.addEventListener("click", () =>
    attempt("keep the story", async () => {
      const { id } = await call("POST", STORIES, { title: title.value });
      const runs = [{ text: open?.editor.text }];
      await call("PUT", `${STORIES}/${id}`, { runs, revision: 0, editor: "rescue", sequence: 1 });
      open?.editor.close("discard");
      location.hash = id;
    }),
  );
}

function rename() {
  const story = open;
  isRenamed = false;
  renaming = renaming.then(() =>
    attempt("rename the story", async () => {
      if (!story || story !== open || isRenamed) return;
      const sent = title.value;
      await call("PATCH", story.url, { title: sent });
      isRenamed = sent === title.value;
      trouble.textContent = "";
      await readList();
    }),
  );
}

let routing = Promise.resolve();
function reroute() {
  routing = routing.then(() => attempt("open the story", route));
}

addEventListener("hashchange", reroute);
connection.addEventListener("connected", () => {
  if (!open) reroute();
  else if (!isRenamed) rename();
});
title.addEventListener("input", rename);
title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  open?.editor.focus();
});
toggle.addEventListener("click", () => {
  toggle.ariaExpanded = String(toggle.ariaExpanded === "false");
});
find("button", "new-story").addEventListener("click", () =>
  attempt("begin a story", async () => {
    location.hash = await create();
  }),
);
find("button", "download").addEventListener("click", () => {
  // From the editor, so that it works with no connection too.
  const file = new Blob([open?.editor.text ?? ""], { type: "text/plain" });
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${title.value.trim() || "story"}.txt` }).click();
  URL.revokeObjectURL(href);
});
find("button", "delete").addEventListener("click", () =>
  attempt("delete the story", async () => {
    const detail = "Its text and the record of its suggestions will be gone for good.";
    if (!open || !(await confirmed("Delete this story?", detail, "Delete"))) return;
    await call("DELETE", open.url);
    open.editor.close("discard");
    open = undefined;
    reroute();
  }),
);
reroute();
