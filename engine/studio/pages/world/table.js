// One game on the server. The browser keeps its save, so it outlasts the page and the server.

import { call, Refusal } from "../common/api.js";
import { keep, kept } from "../common/storage.js";

/**
 * @typedef {{number: number, text: string, secret?: boolean}} Happened
 * @typedef {{turn: number, text: string, events: Happened[]}} Turn
 * @typedef {{label: string, action: string, args: string[]}} Move
 *
 * @typedef {object} Position
 * @property {"turn" | "reloaded"} reply
 * @property {string} player
 * @property {number} turn
 * @property {"heading" | "waiting" | "adrift" | "dead_end" | "ended"} status
 * @property {{name: string} | null} ending
 * @property {Move[]} moves
 * @property {number | null} hint
 * @property {{turn: number, shelved: number, message: string}} [lapse]
 */

export class Table {
  /** @type {string | undefined} */
  #url;
  #key;
  /** @type {{turns: unknown[]} | undefined} */
  save;

  /** @param {string} world */
  constructor(world) {
    this.#key = `game:${world}`;
    this.save = kept(this.#key).find(([key]) => key === this.#key)?.[1];
    addEventListener("pagehide", () => this.#leave());
  }

  /**
   * Opens a game in place of this one. If that fails, this one goes on.
   * @param {{player?: string, seed?: number, save?: object}} opening
   * @returns {Promise<Position>}
   */
  async begin(opening) {
    const { game, ...position } = await call("POST", "/api/play", opening);
    this.#leave();
    this.#url = `/api/play/${game}`;
    return position;
  }

  /**
   * Sends a request of the protocol. A game that the server has forgotten is opened again from its
   * save; if a turn lapses then, that is the reply.
   * @param {object} request
   * @returns {Promise<any>}
   */
  async ask(request) {
    const reply = this.#url && (await call("POST", this.#url, request).catch(forgotten));
    if (reply?.message !== undefined) throw new Refusal(422, reply.message);
    if (reply) return reply;
    const position = await this.begin({ save: this.save });
    return position.lapse ? position : call("POST", this.#url ?? "", request);
  }

  async remember() {
    this.save = (await this.ask({ do: "save" })).save ?? this.save;
    keep(this.#key, this.save);
  }

  #leave() {
    if (this.#url) call("DELETE", this.#url, {}).catch(() => {});
    this.#url = undefined;
  }
}

/** @param {unknown} error */
function forgotten(error) {
  if (!(error instanceof Refusal && error.status === 404)) throw error;
}
