// The World page: the story beside its plan, its other views, play, and a world that is being edited.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, ROOT, Studio } from "./harness.js";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const FAIR = read("tests/end_to_end/fair.lua");
const INN = read("engine/play/tests/inn.lua");

async function open(t, world, text) {
  const studio = new Studio(t);
  if (text) studio.write(world, text);
  await studio.serve(world);
  const page = await studio.open();
  const region = (name) => page.getByRole("region", { name, exact: true });
  const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" });
  const tab = (name) => page.getByRole("link", { name, exact: true }).click();
  return { studio, page, region, button, tab };
}

const pressed = (region) =>
  region
    .locator("[aria-pressed=true]")
    .evaluateAll((all) => all.map((it) => it.ariaLabel ?? it.textContent));

test("a sentence shows its step and why it happened, and the address keeps it", async (t) => {
  const { page, region } = await open(t, "fair.lua", FAIR);
  await region("Story").getByText("walked to the fair").click();
  assert.deepEqual(await pressed(region("Plan")), ["Step 1: Ada walked to the fair"]);
  const why = await region("Why").textContent();
  for (const part of ["Ada wanted to be at the fair", "fair.lua:7", "road(from, to)"]) {
    assert.ok(why.includes(part), why);
  }

  await page.reload();
  await eventually(() => pressed(region("Plan")), ["Step 1: Ada walked to the fair"]);
  await page.keyboard.press("Escape");
  await region("Plan").getByRole("button", { name: "The start", exact: true }).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  assert.match((await pressed(region("Story")))[0], /walked to the fair/);
  await page.keyboard.press("Escape");
  assert.deepEqual(await pressed(page), []);
});

test("a saved world appears, and a broken one is reported over the last good story", async (t) => {
  const { studio, page, region } = await open(t, "fair.lua", FAIR);
  await region("Story").getByText("walked to the fair").click();
  studio.write("fair.lua", FAIR.replace("the fair", "the <i>market"));
  await eventually(() => pressed(region("Plan")), ["Step 1: Ada walked to the <i>market"]);

  studio.write("fair.lua", FAIR.replace("ending { at(ada", "ending { at(eda"));
  await page.getByRole("alert").getByText("ending { at(eda, fair) }").waitFor();
  assert.match(await page.getByRole("alert").textContent(), /fair\.lua:21/);
  assert.match(await region("Story").textContent(), /walked to the <i>market/);

  studio.write("fair.lua", FAIR.replace("road(mill, fair), ", ""));
  await page.getByRole("heading", { name: "There is no story" }).waitFor();
  await page.locator("summary", { hasText: "`walk` can never happen" }).waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);

  studio.write("fair.lua", FAIR);
  await eventually(() => pressed(region("Plan")), ["Step 1: Ada walked to the fair"]);
});

test("a world that was edited while its server was down appears", async (t) => {
  const { studio, region } = await open(t, "fair.lua", FAIR);
  await region("Story").getByText("walked to the fair").waitFor();
  await studio.kill();
  studio.write("fair.lua", FAIR.replace("[walk]", "[hop]"));
  await studio.serve("fair.lua");
  await region("Story").getByText("hopped to the fair").waitFor();
});

test("the other views are of the story that is open, and Back returns to it", async (t) => {
  const { studio, page, region, tab } = await open(t, "aladdin");
  const told = (...args) =>
    JSON.parse(
      studio
        .run("tell", "aladdin", "--json", ...args)
        .split("\n")
        .at(-2),
    );
  const sentences = () => region("Story").locator(".sentence").allTextContents();
  const texts = (story) => story.sentences.map((it) => it.text);

  await page.getByRole("button", { name: "Tell another" }).click();
  await eventually(sentences, texts(told("--seed", "1")));
  await tab("Questions");
  const question = region("Questions").getByRole("button").nth(3);
  await question.click();
  const asked = ["quest", "aladdin", "--seed", "1", "--json", "-q", await question.textContent()];
  const pairs = studio
    .run(...asked)
    .trim()
    .split("\n")
    .map(JSON.parse);
  const good = region("Answers").locator("li:has(.badge) > :first-child");
  await eventually(
    () => good.allTextContents(),
    pairs.map((it) => it.answer),
  );

  await tab("Control");
  await region("What differs").getByText("wants nothing").first().waitFor();
  assert.ok((await region("Test").locator("mark").count()) > 0);
  assert.equal(await region("Control").locator("mark").count(), 0);

  await tab("Tellings");
  await page.getByRole("link", { name: "Open Story 6" }).click();
  await eventually(sentences, texts(told("--seed", "1", "--count", "6")));
  for (let step = 0; step < 4; step++) await page.goBack();
  await eventually(sentences, texts(told("--seed", "1")));
});

test("a game is played, undone, saved and loaded, and keeps its place through edits", async (t) => {
  const { studio, page, region, button, tab } = await open(t, "inn.lua", INN);
  const turns = () => page.locator(".turn").count();
  const log = page.getByRole("log");
  await tab("Play");
  await button(/^chop/).click();
  await log.getByText("chopped wood").waitFor();
  await log.getByText("Why?").click();
  await log.getByText("The player chose it").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button("Save").click()]);

  await button("Undo").click();
  await eventually(turns, 1);
  assert.doesNotMatch(await log.textContent(), /chopped/);
  await page.locator("input[type=file]").setInputFiles(path.join(studio.folder, "inn.lua"));
  await page.getByText("inn.lua cannot be loaded").waitFor();
  await page.locator("input[type=file]").setInputFiles(await download.path());
  await eventually(turns, 2);

  studio.write("inn.lua", INN.replace('action "chop"', 'action "hew"'));
  await page.getByText(/Turn 1 no longer applies.*chop/).waitFor();
  await eventually(turns, 1);
  studio.write("inn.lua", INN.replace("[chop] wood", "[split] logs"));
  await log.getByText("split logs").waitFor();
  assert.equal(await page.getByText("no longer applies").count(), 0);

  await studio.kill();
  await studio.serve("inn.lua");
  await page.reload();
  await log.getByText("split logs").waitFor();
  await button("Wait").click();
  await eventually(turns, 3);
  await page.getByLabel("Look at").selectOption("Bram");
  await region("How things stand").getByText("Bram is in").waitFor();
});

test("among dozens of moves one is found by its words", async (t) => {
  const rooms = `for n = 1, 40 do start { door(hall, Room.named("room " .. n)) } end`;
  const { page, region, tab } = await open(t, "inn.lua", INN + rooms);
  await tab("Play");
  await region("Your move").getByText("41 ways").waitFor();
  assert.ok((await page.locator(".move:visible").count()) < 10);
  await page.getByLabel("Find a move").fill("wal 37");
  await page.keyboard.press("Enter");
  await page
    .getByRole("log")
    .getByText(/walked to .*room 37/)
    .waitFor();
});

test("with no world the page says how to start", async (t) => {
  const page = await (await new Studio(t).serve()).open();
  await page.getByText("storyloom serve aladdin").waitFor();
  await page.getByText("The tale of Aladdin").waitFor();
});
