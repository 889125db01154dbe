// The Tellings view: different stories of the world, and one for each of its endings.

import { call } from "../common/api.js";
import { counted, h } from "../common/dom.js";
import { anotherStory, BATCH, go, leadingTo, number, telling } from "./address.js";
import * as parts from "./parts.js";

/** @import { Diagnosis, Outline, Story } from "./types.js" */
/** @typedef {{stories: Story[], diagnosis: Diagnosis | null, log: string[]}} Stories */

/** The most that the server tells at once. */
const MOST = 100;

export class TellingsView {
  element = h("div", { class: "reading stack" });

  /**
   * @param {Outline} outline
   * @param {() => boolean} isCurrent
   */
  async refresh({ endings }, isCurrent) {
    const { tell, story: open } = telling();
    const count = Math.max(number("shown") ?? BATCH, tell.count ?? 0);
    /** @type {(changes: object) => Promise<Stories>} */
    const ask = (changes) => call("POST", "/api/tell", { ...tell, ...changes });
    const named = endings.length > 1 ? endings : [];
    const [told, ...ends] = await Promise.all([
      ask({ count }),
      ...named.map((ending) => ask({ ending, count: 1 })),
    ]);
    if (!isCurrent()) return;
    const [own, { stories }] = [told.stories[open], told];
    const cards = stories.map((story, index) => {
      const fresh = own ? parts.unshared(story, own) : [];
      const difference = story === own ? "the open one" : `${fresh.length} of them different`;
      const place = anotherStory({ view: null, story: index, of: count });
      const facts = [counted(parts.length(story), "step"), difference];
      if (named.length && story.ending) facts.unshift(story.ending);
      return card(`Story ${index + 1}`, facts.join(" · "), parts.marked(story, fresh), place);
    });
    const more = parts.button("More stories", () => go({ shown: Math.min(count + BATCH, MOST) }), {
      "data-keep": "more",
    });
    const log = told.log.map((line) => h("p", { class: "hint" }, parts.sentence(line)));
    const about =
      "No two have the same steps. Marked sentences tell steps that the open story lacks.";
    parts.refill(
      this.element,
      ...(named.length
        ? gallery("Each ending", "The best first.", ends.map(endingCard(named)))
        : []),
      ...(stories.length ? gallery("Different stories", about, cards) : [parts.verdict(told)]),
      h("div", { class: "row" }, ...(stories.length === count && count < MOST ? [more] : log)),
    );
  }
}

/** @param {string[]} names */
function endingCard(names) {
  return (/** @type {Stories} */ { stories: [story], diagnosis }, /** @type {number} */ index) => {
    const ending = names[index] ?? "";
    const facts = story ? counted(parts.length(story), "step") : "no story";
    const cause = h("p", {}, parts.sentence(diagnosis?.message ?? "none was found"));
    const text = story ? parts.prose(story).element : cause;
    return card(ending, facts, text, anotherStory({ view: null, ending }));
  };
}

/**
 * @param {string} title
 * @param {string} about
 * @param {HTMLElement[]} cards
 */
function gallery(title, about, cards) {
  const heading = h("header", {}, h("h2", {}, title), h("p", { class: "hint" }, about));
  return [heading, h("div", { class: "gallery" }, ...cards)];
}

/**
 * @param {string} title
 * @param {string} facts
 * @param {HTMLElement} text
 * @param {import("./address.js").Changes} place
 */
function card(title, facts, text, place) {
  const link = h(
    "a",
    { class: "button", "aria-label": `Open ${title}`, ...leadingTo(place) },
    "Open",
  );
  const name = h("div", {}, h("h3", {}, title), h("p", { class: "hint" }, facts));
  return h(
    "article",
    { class: "card stack" },
    h("header", { class: "row spread" }, name, link),
    text,
  );
}
