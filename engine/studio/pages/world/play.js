// The Play view: the story so far, the player's moves, how things stand, and why.

import { reason } from "../common/api.js";
import { confirmed, counted, h } from "../common/dom.js";
import { number } from "./address.js";
import { Moves } from "./moves.js";
import * as parts from "./parts.js";
import { Table } from "./table.js";

/** @import { Outline } from "./types.js" */
/** @import { Position, Turn } from "./table.js" */

const STATUS = {
  heading: ["good", "An ending is in sight"],
  waiting: ["warm", "The story is waiting for you"],
  adrift: ["warm", "No ending is in sight"],
  dead_end: ["bad", "No ending can be reached"],
  ended: ["good", "The end"],
};

export class PlayView {
  #status = h("span", { class: "badge" });
  #wait = parts.button("Wait", () => this.#request({ do: "wait" }));
  #undo = parts.button("Undo", () => this.#request({ do: "undo" }));
  #file = h("input", { type: "file", accept: ".json,application/json", hidden: true });
  #cast = h("span");
  #subject = h("span");
  #story = parts.pane(
    "transcript",
    "The story so far",
    parts.button("Restart", () => this.#begin(this.#position?.player), { class: "quiet" }),
    parts.button("Save", () => this.#download(), { class: "quiet" }),
    parts.button("Load", () => this.#file.click(), { class: "quiet" }),
    this.#file,
  );
  #turns = h("div", { class: "prose", role: "log" });
  #notice = h("p", { class: "notice warm", role: "alert" });
  #moves = new Moves(({ action, args }) => this.#request({ do: "move", action, args }));
  #choosing = parts.pane("choosing", "Your move", this.#wait, this.#undo);
  #standing = parts.pane("standing", "How things stand", this.#subject);
  #casting = h("section", { class: "card stack verdict", hidden: true });
  #panes = h(
    "div",
    { class: "panes play", hidden: true },
    ...[this.#story, this.#choosing, this.#standing].map((pane) => pane.element),
  );
  element = h("div", { class: "play-view" }, this.#notice, this.#casting, this.#panes);

  #table;
  /** @type {Outline | undefined} */
  #outline;
  /** @type {Position | undefined} */
  #position;
  #lookingAt = "";
  #lapse = "";
  /** Each request waits for the one before. */
  #queue = Promise.resolve();
  #isMoving = false;

  /** @param {string} world */
  constructor(world) {
    this.#table = new Table(world);
    this.#story.body.append(this.#turns);
    const lead = h("div", { class: "row spread" }, this.#cast, this.#status);
    this.#choosing.body.append(h("div", { class: "stack" }, lead, this.#moves.element));
    this.#file.addEventListener("change", () => this.#load());
  }

  /** @param {Outline} outline */
  async refresh(outline) {
    this.#outline = outline;
    const { player, characters } = outline;
    await this.#inTurn(async () => {
      if (this.#table.save) return this.#table.ask({ do: "turn" });
      const only = player ?? (characters.length === 1 ? characters[0] : undefined);
      return only && this.#table.begin({ player: only, seed: number("seed") });
    });
    const choices = characters.map((name) => parts.button(name, () => this.#begin(name)));
    const about = choices.length
      ? "You choose one character’s moves. The others act on their own motives."
      : "Nobody in this world can act.";
    const row = h("div", { class: "row" }, ...choices);
    this.#casting.replaceChildren(h("h2", {}, "Whom will you play?"), h("p", {}, about), row);
    this.#casting.hidden = this.#position !== undefined;
  }

  /**
   * Shows the position that some work leads to, or why it has failed.
   * @param {() => Promise<Position | undefined | "">} work
   */
  #inTurn(work) {
    this.#queue = this.#queue
      .then(work)
      .then((position) => (position ? this.#show(position) : undefined))
      .catch((error) => {
        this.#notice.textContent = parts.sentence(reason(error));
      });
    return this.#queue;
  }

  /**
   * A second click before the first is answered was meant for a position that has gone.
   * @param {object} request
   */
  async #request(request) {
    if (this.#isMoving) return;
    this.#isMoving = true;
    this.#choosing.element.ariaBusy = "true";
    await this.#inTurn(() => this.#table.ask(request));
    this.#isMoving = false;
    this.#choosing.element.ariaBusy = "false";
  }

  /** @param {string | undefined} player */
  async #begin(player) {
    const { turn = 0, status } = this.#position ?? {};
    const detail = `This game’s ${counted(turn, "turn")} will be lost, unless you have saved it.`;
    if (
      turn > 0 &&
      status !== "ended" &&
      !(await confirmed("Start again?", detail, "Start again"))
    ) {
      return this.#showCast();
    }
    this.#lookingAt = "";
    await this.#inTurn(() => this.#table.begin({ player, seed: number("seed") }));
  }

  #download() {
    parts.download(`${this.#outline?.title}.save.json`, JSON.stringify(this.#table.save));
  }

  #load() {
    const [file] = this.#file.files ?? [];
    this.#file.value = "";
    if (!file) return;
    this.#inTurn(async () => {
      try {
        return await this.#table.begin({ save: JSON.parse(await file.text()) ?? {} });
      } catch (error) {
        throw new Error(`${file.name} cannot be loaded: ${reason(error)}`);
      }
    });
  }

  /** @param {Position} position */
  async #show(position) {
    await this.#table.remember();
    const [{ turns }] = await Promise.all([this.#table.ask({ do: "story" }), this.#look()]);
    // The world was saved again meanwhile, and the reply was the news of that.
    if (!turns) return;
    const { status, ending, lapse, turn } = position;
    this.#position = position;
    [this.#casting.hidden, this.#panes.hidden] = [true, false];
    // A lapse is told once, and its turns stay in the save until play goes on or they come back.
    if (lapse) this.#lapse = lapsed(lapse);
    else if (this.#table.save?.turns.length === turn) this.#lapse = "";
    this.#notice.textContent = this.#lapse;

    const [tone, words] = STATUS[status];
    const named = ending && (this.#outline?.endings.length ?? 0) > 1 ? `: ${ending.name}` : "";
    this.#status.className = `badge ${tone}`;
    this.#status.textContent = words + named;
    [this.#undo.disabled, this.#wait.disabled] = [turn === 0, status === "ended"];
    this.#showCast();
    this.#showTurns(turns);
    this.#moves.show(position);
  }

  #showCast() {
    /** @type {Array<[string, string]>} */
    const all = (this.#outline?.characters ?? []).map((name) => [name, `As ${name}`]);
    const player = this.#position?.player ?? "";
    parts.refill(
      this.#cast,
      parts.choice("Play as", all, player, (name) => this.#begin(name)),
    );
  }

  /**
   * Only turns that differ are drawn again, so that a screen reader reads only those.
   * @param {Turn[]} turns
   */
  #showTurns(turns) {
    const shown = [...this.#turns.children];
    const key = (/** @type {Turn | undefined} */ turn) => JSON.stringify(turn);
    const first = shown.findIndex(
      (it, index) => it.getAttribute("data-turn") !== key(turns[index]),
    );
    const same = first < 0 ? shown.length : first;
    for (const stale of shown.slice(same)) stale.remove();
    for (const turn of turns.slice(same)) {
      const paragraphs = (turn.text || "Time passes.").split("\n\n").map((it) => h("p", {}, it));
      const seen = turn.events.filter((it) => !it.secret);
      const why = seen.length ? this.#why(seen) : "";
      this.#turns.append(h("div", { class: "turn", "data-turn": key(turn) }, ...paragraphs, why));
    }
    this.#story.body.scrollTop = this.#story.body.scrollHeight;
  }

  /** @param {Turn["events"]} events */
  #why(events) {
    const reasons = h("div", { class: "stack" });
    const details = h("details", {}, h("summary", {}, "Why?"), reasons);
    const explain = async () => {
      const all = events.map(({ number }) => this.#table.ask({ do: "why", event: number }));
      const lists = (await Promise.all(all)).map(({ event, text }) => {
        const [what, ...why] = text.split("\n");
        return h("p", {}, h("b", {}, `${event}. ${what} `), why.join(" "));
      });
      reasons.replaceChildren(...lists);
      parts.reveal(details);
      return undefined;
    };
    details.addEventListener("toggle", () => details.open && this.#inTurn(explain));
    return details;
  }

  async #look() {
    const things = this.#outline?.things ?? [];
    const at = things.includes(this.#lookingAt) ? this.#lookingAt : undefined;
    const { text = "", numbers = [] } = await this.#table.ask({ do: "look", at });
    /** @type {Array<[string, string]>} */
    const all = things.map((name) => [name, name]);
    const choose = (/** @type {string} */ name) => {
      this.#lookingAt = name;
      this.#inTurn(() => this.#look());
    };
    parts.refill(this.#subject, parts.choice("Look at", [["", "You"], ...all], at ?? "", choose));
    const values = numbers.map((/** @type {string} */ it) => h("code", { class: "badge" }, it));
    const words = h("p", { class: "prose" }, text || "There is nothing to tell.");
    this.#standing.body.replaceChildren(words, h("div", { class: "row" }, ...values));
    return undefined;
  }
}

/** @param {NonNullable<Position["lapse"]>} lapse */
function lapsed({ turn, shelved, message }) {
  const aside = `${counted(shelved, "turn")} ${shelved === 1 ? "is" : "are"} set aside`;
  return `Turn ${turn} no longer applies: ${message}. ${aside}: mend the world before you move, and play goes on as it was.`;
}
