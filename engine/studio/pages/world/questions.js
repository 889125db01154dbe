// The Questions view: the story's QUEST graph, what can be asked of it, and QUEST's answers.

import { call, Refusal } from "../common/api.js";
import { counted, h } from "../common/dom.js";
import { address, get, note, number, telling } from "./address.js";
import * as parts from "./parts.js";

/** @import { Drawing, Outline } from "./types.js" */
/**
 * @typedef {{text: string, node: number}} Question
 * @typedef {{text: string, node: number, good: boolean, distance: number | null}} Answer
 * @typedef {{questions: Question[], question: Question | null, answers: Answer[], drawing: Drawing}} Quest
 */

/** @type {Array<[string, string]>} */
const KINDS = [
  ["", "Why"],
  ["how", "How"],
  ["when", "When"],
  ["enablement", "What enabled it"],
  ["consequence", "What came of it"],
];
const ABOUT =
  "QUEST predicts which answers a reader would accept. Choose a question, or a node of the graph.";

export class QuestionsView {
  #kind = parts.choice("Kind of question", KINDS, "", (ask) => this.#ask({ ask }));
  #close = parts.button("Close", () => this.#ask({ node: null }), { class: "quiet" });
  #questions = parts.pane("questions", "Questions", this.#kind);
  #graph = parts.pane("graph", "QUEST graph");
  #answers = parts.pane("answers sheet", "Answers", this.#close);
  element = h(
    "div",
    { class: "panes" },
    ...[this.#questions, this.#graph, this.#answers].map((pane) => pane.element),
  );

  constructor() {
    this.#answers.body.setAttribute("aria-live", "polite");
  }

  /**
   * @param {Outline} _
   * @param {() => boolean} isCurrent
   */
  async refresh(_, isCurrent) {
    const asking = { ...telling(), ask: get("ask") ?? undefined };
    /** @type {Quest} */
    const quest = await call("POST", "/api/quest", { ...asking, node: number("node") }).catch(
      (error) => {
        // A save can shorten the story.
        if (error instanceof Refusal && error.status === 404)
          return call("POST", "/api/quest", asking);
        throw error;
      },
    );
    if (!isCurrent()) return;
    this.#kind.value = asking.ask ?? "";
    this.#showQuestions(quest);
    this.#showGraph(quest);
    this.#showAnswers(quest);
  }

  /** @param {import("./address.js").Changes} changes */
  #ask(changes) {
    note(changes);
    address.dispatchEvent(new Event("change"));
  }

  /** @param {Quest} quest */
  #showQuestions({ questions, question }) {
    const items = questions.map(({ text, node }) => {
      const pressed = String(text === question?.text);
      return h("div", { class: "option", "aria-pressed": pressed, "data-keep": node }, text);
    });
    parts.roving(items, (index) => this.#ask({ node: questions[index]?.node ?? null }));
    parts.refill(this.#questions.body, ...items);
    parts.reveal(items.find((item) => item.ariaPressed === "true"));
  }

  /** @param {Quest} quest */
  #showGraph({ drawing }) {
    const picture = parts.drawn(drawing);
    picture.querySelector("title")?.remove();
    picture.setAttribute("role", "group");
    const nodes = [...picture.querySelectorAll("g")].filter((it) => it.dataset.node);
    for (const node of nodes) {
      node.dataset.keep = node.dataset.node;
      node.ariaLabel = [...node.querySelectorAll("text")].map((it) => it.textContent).join(" ");
    }
    parts.roving(nodes, (index) => this.#ask({ node: nodes[index]?.dataset.node ?? null }));
    const marked = nodes.filter((it) => it.matches(".asked, .legal")).map((it) => it.dataset.node);
    for (const arc of picture.querySelectorAll(".arc")) {
      const ends = ["data-from", "data-to"].map((name) => arc.getAttribute(name) ?? "");
      arc.classList.toggle("faded", marked.length > 0 && !ends.every((it) => marked.includes(it)));
    }
    parts.refill(this.#graph.body, picture);
    parts.reveal(picture.querySelector(".asked"));
  }

  /** @param {Quest} quest */
  #showAnswers({ question, answers }) {
    this.#answers.element.classList.toggle("open", question !== null);
    this.#close.hidden = !question;
    if (!question) return this.#answers.body.replaceChildren(h("p", { class: "hint" }, ABOUT));
    const [good, poor] = [true, false].map((kind) => answers.filter((it) => it.good === kind));
    const list = (/** @type {Answer[]} */ all = []) =>
      h("ul", { class: "bare replies" }, ...all.map(answer));
    const lead = good?.length ? "Good answers, the nearest first" : "QUEST finds no good answer";
    const others = h("summary", {}, counted(poor?.length ?? 0, "poor answer"));
    this.#answers.body.replaceChildren(
      h(
        "article",
        { class: "stack" },
        h("h3", {}, question.text),
        h("div", {}, h("h4", { class: "eyebrow" }, lead), list(good)),
        h("details", {}, others, list(poor)),
      ),
    );
  }
}

/** @param {Answer} answer */
function answer({ text, distance }) {
  const arcs =
    distance === null ? "" : h("span", { class: "badge good" }, counted(distance, "arc"));
  return h("li", {}, h("span", {}, text), arcs);
}
