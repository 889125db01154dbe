// Someone at the Creative Help editor, on whichever page has it.

import assert from "node:assert/strict";
import { eventually, Studio } from "./harness.js";

export class Writer {
  constructor(page) {
    this.page = page;
    this.box = page.getByRole("textbox", { name: "Story" });
  }

  /** The author at the Write page of a new studio, whose generator is the parrot. */
  static async start(test, ...args) {
    const studio = await new Studio(test).withParrot().serve("-g", "recital", ...args);
    return Writer.at(studio);
  }

  static async at(studio, context = undefined) {
    const page = await studio.open(studio.link, context);
    await page.goto("/write");
    const writer = new Writer(page);
    await writer.box.focus();
    return Object.assign(writer, { studio });
  }

  type(text) {
    return this.page.keyboard.type(text);
  }

  async press(key, times = 1) {
    for (let done = 0; done < times; done++) await this.page.keyboard.press(key);
  }

  /** Types `\help\`, and waits for the answer to be in place. */
  help() {
    return this.asks(() => this.type("\\help\\"));
  }

  async asks(action) {
    await Promise.all([this.page.waitForResponse("**/help"), action()]);
    await this.page.locator(".waiting").waitFor({ state: "detached" });
  }

  /** Selects some words, or puts the caret at their start or end. */
  select(words, edge = undefined) {
    return this.box.evaluate(
      (box, [words, edge]) => {
        const start = box.value.indexOf(words);
        if (start < 0) throw new Error(`"${words}" is not in "${box.value}"`);
        const end = start + words.length;
        box.focus();
        box.setSelectionRange(edge === "end" ? end : start, edge === "start" ? start : end);
      },
      [words, edge],
    );
  }

  sees(text) {
    return eventually(() => this.box.inputValue(), text);
  }

  saved() {
    return this.page.getByText("Saved", { exact: true }).waitFor();
  }

  /** The open story, as the server has it. */
  story() {
    return this.studio.get(`/api/stories/${new URL(this.page.url()).hash.slice(1)}`);
  }

  /** Expects the server to have, for each suggestion, `[present, edit rate]`. */
  async has(...expected) {
    const rounded = ([present, rate]) => [present, rate.toFixed(9)];
    await this.saved();
    const { suggestions } = await this.story();
    const found = suggestions.map((it) => rounded([it.present, it.edit_rate]));
    assert.deepEqual(found, expected.map(rounded));
  }
}
