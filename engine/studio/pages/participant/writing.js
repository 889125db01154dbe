// The step in which a participant writes, with the Creative Help editor.

import { Refusal } from "../common/api.js";
import { confirmed, counted, h } from "../common/dom.js";
import { Editor } from "../editor/editor.js";
import { button, paragraphs, show } from "./screen.js";

/** @import { Visit, Writing } from "./visit.js" */

/**
 * @param {string} url The visit's.
 * @param {Visit} visit
 * @param {Writing} writing
 * @param {() => Promise<void>} finish
 */
export async function showWriting(url, visit, { least, another, requests }, finish) {
  const goals = h("ul", { class: "row bare goals", id: "goals" });
  const done = button("Finish", async () => {
    if (!(await editor.save())) throw new Refusal(0, "the story is not saved");
    const detail = "You will not be able to change your story afterwards.";
    if (!(await confirmed("Is your story finished?", detail, "Finish", "primary"))) return;
    await finish();
    editor.close("discard");
  });
  done.setAttribute("aria-describedby", goals.id);

  let words = 0;
  const showGoals = () => {
    const goal = (
      /** @type {number} */ has,
      /** @type {number} */ needs,
      /** @type {string} */ noun,
    ) => {
      const text = has < needs ? `${has} of ${counted(needs, noun)}` : `✓ ${counted(needs, noun)}`;
      return needs > 0 ? h("li", { class: `badge ${has < needs ? "" : "good"}` }, text) : "";
    };
    goals.replaceChildren(
      goal(words, least.words, "word"),
      goal(requests, least.requests, "suggestion"),
    );
    done.disabled = words < least.words || requests < least.requests;
  };

  const editor = await Editor.open({
    url: `${url}/story`,
    another,
    onAnswer: (progress) => {
      ({ words, requests } = progress);
      showGoals();
    },
    // A request that brings no suggestion brings no save, and counts too.
    onAsked: () => editor.refresh(),
  });
  const prompt = paragraphs(visit.text, "prompt");
  const reminder = h(
    "details",
    {},
    h("summary", {}, "Instructions"),
    paragraphs(visit.instructions),
  );
  const header = h(
    "header",
    { class: "row spread" },
    h("h1", { class: "eyebrow", tabindex: -1 }, visit.title),
  );
  header.append(h("div", { class: "row" }, goals, done));
  show(
    "desk",
    header,
    h("section", { class: "stack" }, prompt, reminder),
    h("div", { class: "card" }, editor.element),
  );
  editor.focus();
}
