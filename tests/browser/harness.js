// A real server and a real browser, for tests. It uses what `cargo test` has built.
//
// STORYLOOM_CHROMIUM=FILE  the browser, if `chromium` is not on PATH
// STORYLOOM_LIVE_PAGES=1   takes scripts and styles from the source, and not from the last build

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BUILT = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");
const PROGRAM = path.join(BUILT, "storyloom");
/** In milliseconds. It only turns a hang into a failure. */
const PATIENCE = 60_000;

/** What the parrot recites: after a text that ends with one of these, the next; else the first. */
export const TALE = [
  "A fox saw a crow.",
  "The crow had cheese.",
  "She sang.",
  "The hare slept.",
  "The tortoise won.",
];

let launched;
after(async () => (await launched)?.close());

function browser() {
  const onPath = process.env.PATH.split(path.delimiter).map((it) => path.join(it, "chromium"));
  const executablePath = process.env.STORYLOOM_CHROMIUM ?? onPath.find(fs.existsSync);
  assert.ok(executablePath, "install chromium, or set STORYLOOM_CHROMIUM");
  launched ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  return launched;
}

/** A working folder with a home of its own, and a server in it. All of it ends with the test. */
export class Studio {
  #server;
  #contexts = [];
  #faults = [];

  constructor(test) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "storyloom-"));
    test.after(async () => {
      await Promise.all(this.#contexts.map((context) => context.close()));
      await this.kill();
      fs.rmSync(this.folder, { recursive: true, maxRetries: 5 });
      assert.deepEqual(this.#faults, []);
    });
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), content);
  }

  get #setting() {
    const own = Object.entries(process.env).filter(([name]) => !/^(STORYLOOM|XDG)_/.test(name));
    const env = { ...Object.fromEntries(own), HOME: path.join(this.folder, "home") };
    if (fs.existsSync(path.join(this.folder, "plugins"))) env.STORYLOOM_PLUGIN_DIRS = "plugins";
    return { cwd: this.folder, env };
  }

  /** Runs another command to its end. */
  run(...args) {
    return execFileSync(PROGRAM, args, { ...this.#setting, encoding: "utf8", stdio: "pipe" });
  }

  /** Installs the parrot, and trains it on TALE into the folder `recital`. */
  withParrot() {
    const library = `libstoryloom_parrot.${process.platform === "darwin" ? "dylib" : "so"}`;
    this.write(`plugins/${library}`, fs.readFileSync(path.join(BUILT, "deps", library)));
    this.write("tale.txt", TALE.join(" "));
    this.run("train", "parrot", "tale.txt", "--out", "recital");
    return this;
  }

  /** Starts `storyloom serve`, on the same port as before if there was a before. */
  async serve(...args) {
    const port = this.address?.split(":")[1] ?? "0";
    this.#server = spawn(PROGRAM, ["serve", "--port", port, ...args], this.#setting);
    let said = "";
    const listening = new Promise((resolve) => {
      this.#server.stderr.on("data", (text) => {
        said += text;
        const address = said.match(/listening on (\S+),/)?.[1];
        if (address) resolve(address);
      });
    });
    for await (const line of createInterface(this.#server.stdout)) {
      [this.link, this.address] = [line, await listening];
      return this;
    }
    assert.fail(`the server did not start: ${said}`);
  }

  async kill() {
    if (this.#server?.kill("SIGKILL")) await once(this.#server, "exit");
  }

  /** The JSON at a path, for the author. */
  async get(url) {
    const token = new URL(this.link).searchParams.get("token");
    const headers = { Authorization: `Bearer ${token}`, Connection: "close" };
    return (await fetch(new URL(url, this.link), { headers })).json();
  }

  /** Another person's browser. An error in a script, or a breach of the policy, fails the test. */
  async visitor(options = {}) {
    const context = await (await browser()).newContext({ baseURL: this.link, ...options });
    this.#contexts.push(context);
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (fault) => this.#faults.push(fault.error().stack));
    context.on("console", (message) => {
      if (/Content Security Policy|Trusted/.test(message.text())) this.#faults.push(message.text());
    });
    if (process.env.STORYLOOM_LIVE_PAGES) {
      await context.route("**/assets/**", (route) => {
        const file = route.request().url().split("/assets/")[1];
        return route.fulfill({ path: path.join(ROOT, "engine/studio/pages", file) });
      });
    }
    return context;
  }

  /** Opens a page, by default the author's link in a new browser. */
  async open(url = this.link, context = undefined) {
    const page = await (context ?? (await this.visitor())).newPage();
    await page.goto(url);
    return page;
  }
}

/** Waits until a function gives what is expected, and fails with the difference if it never does. */
export async function eventually(actual, expected) {
  for (const deadline = Date.now() + PATIENCE / 4; ; await sleep(25)) {
    try {
      return assert.deepEqual(await actual(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
