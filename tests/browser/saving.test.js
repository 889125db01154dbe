// Nothing that is typed is lost.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { eventually, TALE } from "./harness.js";
import { Writer } from "./writer.js";

const SAVES = "**/api/stories/*";
const stored = async (writer) => (await writer.story()).runs.map((run) => run.text).join("");

test("two tabs keep each other's changes", async (t) => {
  const first = await Writer.start(t);
  await first.type("It was noon. ");
  await first.help();
  await first.saved();
  const second = await Writer.at(first.studio);
  await second.type(" Second.");
  await second.saved();
  await first.select("It", "start");
  await first.type("First. ");
  await first.sees(`First. It was noon. ${TALE[0]} Second.`);
  await first.has([TALE[0], 0]);

  await second.type(" Mine.");
  await second.sees(`First. It was noon. ${TALE[0]} Second. Mine.`);
  await second.saved();
  await first.press("Control+End");
  await first.page.keyboard.insertText(" More.");
  await first.page.getByText("both versions are kept").waitFor();
  await eventually(() => stored(first), `First. It was noon. ${TALE[0]} Second. Mine. More.`);
});

test("what is typed while the server is down is saved when it is back", async (t) => {
  const writer = await Writer.start(t, "--require-token");
  await writer.type("Before.");
  await writer.saved();
  await writer.studio.kill();
  await writer.type(" During.");
  await writer.page.getByText("Not saved yet").waitFor();
  await writer.page.getByText("Not connected").waitFor();
  await writer.studio.serve("-g", "recital", "--require-token");
  await writer.saved();
  assert.equal(await stored(writer), "Before. During.");
});

test("a save whose answer is lost is not made twice", async (t) => {
  const writer = await Writer.start(t);
  await writer.page.route(SAVES, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await writer.type("One.");
  await writer.page.getByText("Not saved yet").waitFor();
  await writer.type(" Two.");
  await writer.saved();
  assert.equal(await stored(writer), "One. Two.");
});

test("a tab that is left at once has saved, and one with no server saves later", async (t) => {
  const first = await Writer.start(t);
  const { studio } = first;
  await first.type("Quick.");
  await first.page.goto("about:blank");
  await eventually(async () => (await studio.get("/api/stories")).stories[0].opening, "Quick.");

  const second = await Writer.at(studio, first.page.context());
  await studio.kill();
  await second.type(" Offline.");
  await second.page.goto("about:blank");
  await studio.serve("-g", "recital");
  const elsewhere = await Writer.at(studio);
  await elsewhere.select("Quick", "start");
  await elsewhere.type("Elsewhere. ");
  await elsewhere.saved();

  const third = await Writer.at(studio, first.page.context());
  await eventually(() => stored(third), "Elsewhere. Quick. Offline.");
});

test("stories are named, listed, downloaded and deleted, and markup stays text", async (t) => {
  const writer = await Writer.start(t);
  const { page } = writer;
  const names = () => page.locator("#stories a > :first-child").allTextContents();
  await writer.type("<img src=x> & é");
  await page.getByRole("button", { name: "New story" }).click();
  await eventually(async () => (await names()).length, 2);
  await page.getByRole("textbox", { name: "Title" }).fill("<b>Second</b>");
  await eventually(async () => (await names()).sort(), ["<b>Second</b>", "<img src=x> & é"]);

  await page.getByRole("link", { name: "img" }).click();
  await writer.sees("<img src=x> & é");
  const button = page.getByRole("button", { name: "Download" });
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  assert.equal(fs.readFileSync(await download.path(), "utf8"), "<img src=x> & é");

  const other = await Writer.at(writer.studio);
  await other.page.getByRole("link", { name: "img" }).click();
  await other.sees("<img src=x> & é");
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await eventually(names, ["<b>Second</b>"]);

  await other.select("é", "end");
  await other.type(" Kept.");
  await other.page.getByRole("button", { name: "Keep it as a new story" }).click();
  await eventually(() => stored(other), "<img src=x> & é Kept.");
});

test("a keystroke in a long story sends and paints only what it changes", async (t) => {
  const writer = await Writer.start(t);
  const { page } = writer;
  const long = "😀 The mill was dark, and so was the road that ran past it.\n\n".repeat(300);
  await page.keyboard.insertText(long);
  await writer.help();
  await writer.saved();
  const line = await page.locator(".mirror > *").first().elementHandle();
  await writer.select("fox");
  const [save] = await Promise.all([page.waitForRequest(SAVES), writer.type("🦊")]);
  await writer.has(["A 🦊 saw a crow.", 3 / 17]);
  assert.ok(save.postData().length < 300, save.postData());
  assert.equal(await stored(writer), `${long}A 🦊 saw a crow.`);
  assert.ok(await line.evaluate((it) => it.isConnected));
  assert.equal(await writer.box.evaluate((box) => box.scrollHeight - box.clientHeight), 0);
});
