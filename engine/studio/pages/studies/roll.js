// The list of a study's participants.

import { call } from "../common/api.js";
import { confirmed, counted, h } from "../common/dom.js";
import { refill, STANDINGS, table } from "../common/report.js";
import { attempt, button } from "./actions.js";

/** @import { Study } from "../common/report.js" */

/**
 * @typedef {object} Participant
 * @property {number} number
 * @property {string} name
 * @property {string} id
 * @property {string} arm
 * @property {keyof typeof STANDINGS} standing
 * @property {string} started
 * @property {number | null} seconds
 * @property {{questions: number, answered: number, words: number, requests: number}} progress
 */

const TONES = { counted: "good", under_way: "warm", dropped_out: "", inattentive: "bad" };

/** It is fetched only while it is open, and outlasts the card that it is in. */
export class Roll {
  #study;
  #body = h("div");
  #latest = 0;

  /** @param {Study} study */
  constructor(study) {
    this.#study = study;
    this.element = h(
      "details",
      {},
      h("summary", { id: `roll-${study.id}` }, "Participants"),
      this.#body,
    );
    this.element.addEventListener("toggle", () => this.refresh());
  }

  refresh() {
    if (!this.element.open) return;
    const turn = ++this.#latest;
    attempt("list the participants", async () => {
      const { participants } = await call("GET", `/api/studies/${this.#study.id}/participants`);
      if (turn === this.#latest) refill(this.#body, () => [this.#table(participants)]);
    });
  }

  /** @param {Participant[]} participants */
  #table(participants) {
    if (participants.length === 0) return h("p", { class: "hint" }, "Nobody has come yet.");
    const arm = this.#study.kind === "reading" ? "Condition" : "Prompt";
    const columns = ["Name", "Id", arm, "Standing", "Progress", "Started"].map((name) => ({
      name,
      text: true,
    }));
    const last = [{ name: "Time" }, { name: h("span", { class: "spoken" }, "Action") }];
    return table(
      "Participants",
      [...columns, ...last],
      participants.toReversed().map((it) => this.#row(it)),
    );
  }

  /** @param {Participant} participant */
  #row({ number, name, id, arm, standing, started, seconds, progress }) {
    const attributes = {
      id: `delete-${number}`,
      class: "quiet",
      "aria-label": `Delete ${id || name}`,
    };
    const remove = button("Delete", attributes, async () => {
      const detail = "Their ids, answers and text will be gone for good, from the results too.";
      if (!(await confirmed(`Delete ${id || name}?`, detail, "Delete"))) return;
      await call("DELETE", `/api/studies/${this.#study.id}/participants/${number}`);
    });
    return [
      name,
      id ? h("code", {}, id) : "–",
      arm,
      h("span", { class: `badge ${TONES[standing]}` }, STANDINGS[standing]),
      this.#study.kind === "reading"
        ? `${progress.answered} of ${progress.questions}`
        : `${counted(progress.words, "word")}, ${counted(progress.requests, "request")}`,
      new Date(started).toLocaleString([], {
        day: "numeric",
        month: "short",
        hour: "numeric",
        minute: "2-digit",
      }),
      seconds === null
        ? "–"
        : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
      remove,
    ];
  }
}
