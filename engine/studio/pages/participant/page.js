// A participant's visit, step by step: consent, instructions, the task, and the completion code.

import { call, Refusal, reason } from "../common/api.js";
import { counted, find, h } from "../common/dom.js";
import { capitalised, Questions, wording } from "./questions.js";
import { actions, button, paragraphs, sentence, show, showSheet } from "./screen.js";
import { consent, LINK, previewToken, resume } from "./visit.js";
import { showWriting } from "./writing.js";

/** @import { Invitation, Visit } from "./visit.js" */

/** In milliseconds: time to see the code before the redirect. */
const FAREWELL = 4000;

async function start() {
  const token = previewToken ?? (await resume());
  if (!token) {
    /** @type {Invitation} */
    const invitation = await call("GET", LINK);
    const decline = () => call("POST", `${LINK}/declines`, {}).catch(() => {});
    return showConsent(invitation, async () => open(await consent(invitation.version)), decline);
  }
  return open(token);
}

/** @param {string} token */
async function open(token) {
  const url = `/api/visits/${token}`;
  /** @type {Visit} */
  const visit = await call("GET", url);
  document.title = visit.title;
  find("p", "preview").hidden = !visit.preview;
  const { finished, questions, writing } = visit;
  if (finished) return showFarewell(visit, false);
  if (questions.some((it) => it.choice) || writing?.words || writing?.requests)
    return showTask(url, visit);
  const begin = () => showInstructions(url, visit);
  return visit.preview ? showConsent(visit, begin, () => {}) : begin();
}

/**
 * @param {Invitation} invitation
 * @param {() => unknown} agree
 * @param {() => unknown} decline
 */
function showConsent({ title, consent, declined }, agree, decline) {
  document.title = title;
  const leave = () => {
    decline();
    const thanks = h(
      "p",
      {},
      "You have not taken part, and nothing about you has been kept. You can close this page.",
    );
    const back = declined ? actions(h("a", { class: "button", href: declined }, "Return")) : "";
    showSheet(title, "Thank you for considering it", thanks, back);
  };
  const buttons = actions(
    button("I agree to take part", agree),
    button("No, thank you", leave, ""),
  );
  showSheet("Before you begin", title, paragraphs(consent), buttons);
}

/**
 * @param {string} url
 * @param {Visit} visit
 */
function showInstructions(url, visit) {
  const { title, instructions, examples, questions, writing } = visit;
  const parts = [];
  if (examples.length > 0) {
    const list = h(
      "ul",
      { class: "bare examples" },
      ...examples.map((it) => h("li", {}, wording(it))),
    );
    parts.push(h("h2", {}, "Examples, about some other story"), list);
  }
  if (writing) {
    const { words, requests } = writing.least;
    const how = h(
      "p",
      {},
      "For a suggestion, type ",
      h("kbd", {}, "\\help\\"),
      " or press ",
      h("b", {}, "Suggest"),
      ".",
    );
    const needs = [
      words && `write at least ${counted(words, "word")}`,
      requests && `ask for at least ${counted(requests, "suggestion")}`,
    ];
    if (words || requests) how.append(` Please ${needs.filter(Boolean).join(", and ")}.`);
    parts.push(how);
  } else {
    const points = questions[0]?.choices.map((it, at) =>
      h("li", {}, h("kbd", {}, `${at + 1}`), ` ${capitalised(it)}`),
    );
    parts.push(h("p", {}, `You will rate ${counted(questions.length, "answer")} on this scale:`));
    parts.push(h("ol", { class: "bare scale" }, ...(points ?? [])));
  }
  const next = writing
    ? button("Begin", () => showTask(url, visit))
    : button("Read the story", () => showStory(url, visit));
  showSheet(title, "What you will do", paragraphs(instructions), ...parts, actions(next));
}

/**
 * @param {string} url
 * @param {Visit} visit
 */
function showStory(url, visit) {
  const advice = h(
    "p",
    { class: "hint" },
    "Please read it to the end. It will stay in view while you answer.",
  );
  const next = button("I have read the story", () => showTask(url, visit));
  showSheet(visit.title, "The story", advice, paragraphs(visit.text, "prose"), actions(next));
}

/**
 * @param {string} url
 * @param {Visit} visit
 */
function showTask(url, visit) {
  const { title, text, questions, writing } = visit;
  const finish = async () => showFarewell(await call("POST", `${url}/finish`, {}), true);
  const onward = writing ? () => showWriting(url, visit, writing, finish) : finish;
  if (writing && questions.every((it) => it.choice)) return onward();

  const form = new Questions(url, questions, () => [
    h("h2", { tabindex: -1 }, writing ? "Thank you" : "That was the last question"),
    h(
      "p",
      {},
      writing ? "Now for your story." : "You can go back and change an answer until you finish.",
    ),
    actions(button(writing ? "Start writing" : "Finish", onward)),
  ]);
  const heading = h("h1", { class: "spoken", tabindex: -1 }, title);
  const story = h("section", { class: "card story", "aria-label": "The story", tabindex: 0 });
  story.append(h("h2", { class: "eyebrow" }, "The story"), paragraphs(text, "prose"));
  if (writing) show("sheet", heading, form.element);
  else show("beside", heading, story, form.element);
  return form.show();
}

/**
 * @param {Visit} visit
 * @param {boolean} isNew Whether it has just been finished.
 */
function showFarewell({ title, finished, preview }, isNew) {
  const { code = "", redirect = null } = finished ?? {};
  const goes = redirect && isNew && !preview;
  const after = goes
    ? "In a moment you will be taken back."
    : redirect
      ? ""
      : "You can close this page.";
  const back = redirect
    ? actions(h("a", { class: "button primary", href: redirect }, "Return now"))
    : "";
  const lead = h("p", {}, "You have finished, and everything is saved. Your completion code is:");
  showSheet(
    title,
    "Thank you",
    lead,
    h("p", { class: "code" }, code),
    after && h("p", {}, after),
    back,
  );
  if (goes) setTimeout(() => location.assign(redirect), FAREWELL);
}

start().catch((error) => {
  if (!(error instanceof Refusal)) throw error;
  const [title, detail] = {
    404: ["There is no study at this link", "Please check that you have the whole link."],
    410: [
      "This study is closed",
      "It is not taking new participants. Thank you for your interest.",
    ],
  }[error.status] ?? ["The study cannot be opened", sentence(reason(error))];
  const again =
    error.status === 0 || error.status >= 429
      ? actions(button("Try again", () => location.reload()))
      : "";
  showSheet("", title ?? "", h("p", {}, detail ?? ""), again);
});
