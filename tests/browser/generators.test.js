// Where suggestions come from: the world's planner, options, and models trained from the page.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, ROOT, Studio, TALE } from "./harness.js";
import { Writer } from "./writer.js";

const FAIR = fs.readFileSync(path.join(ROOT, "tests/end_to_end/fair.lua"), "utf8");

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], name));
      return data;
    },
    [name, text],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.getByLabel("Kind of model").selectOption("parrot");
}

test("with no model the planner suggests, and follows the world as it is saved", async (t) => {
  const studio = new Studio(t);
  studio.write("fair.lua", FAIR);
  const writer = await Writer.at(await studio.serve("fair.lua"));
  const { page } = writer;
  await page.getByText("No model yet").waitFor();

  studio.write("fair.lua", FAIR.replace("ending { at(ada", "ending { at(eda"));
  await page.getByText("1 mistake; the last good version stays in use").waitFor();
  await writer.type("It rained.");
  await writer.press("Control+Home");
  await writer.help();
  assert.match(await writer.box.inputValue(), /Ada walked to the fair\. It rained\.$/);
  await page.getByText("cannot look back").waitFor();

  studio.write("fair.lua", FAIR.replace("the fair", "the market"));
  await page.locator("#world-problems").waitFor({ state: "hidden" });
  await writer.box.fill("");
  await writer.help();
  assert.match(await writer.box.inputValue(), /Ada walked to the market\.$/);
});

test("a model is trained on dropped stories, can be cancelled, and outlasts a restart", async (t) => {
  const studio = await new Studio(t).withParrot().serve();
  const writer = await Writer.at(studio);
  const { page } = writer;
  await writer.help();
  await page.getByText("there is no generator yet").waitFor();

  await drop(page, "Fables.txt", TALE.join(" "));
  await page.getByText("Training options").click();
  await page.getByLabel("Then").selectOption("hang");
  await page.getByRole("button", { name: "Train", exact: true }).click();
  await page.getByText("learning: 5 sentences, loss 12.00").waitFor();
  await page.locator("#training").getByRole("button", { name: "Cancel" }).click();
  await page.getByText("The training was cancelled.").waitFor();

  await drop(page, "Fables.txt", TALE.join(" "));
  await page.getByRole("button", { name: "Train", exact: true }).click();
  await page.getByText("fables-parrot is ready.").waitFor();

  await studio.kill();
  await studio.serve();
  await page.reload();
  await eventually(() => page.locator("#generator").inputValue(), "fables-parrot");
  await writer.box.focus();
  await writer.help();
  await writer.sees(TALE[0]);
});

test("the form has a generator's options, but none that takes free text", async (t) => {
  const writer = await Writer.start(t);
  const { page } = writer;
  await page.getByText("Options", { exact: true }).click();
  await page.getByLabel("Order").selectOption("any");
  assert.deepEqual(await page.locator("#options label").allTextContents(), ["Order"]);
  await page.reload();
  await eventually(() => page.getByLabel("Order").inputValue(), "any");
  const button = page.getByRole("button", { name: "Suggest" });
  const [request] = await Promise.all([page.waitForRequest("**/help"), button.click()]);
  assert.deepEqual(request.postDataJSON().options, { order: "any" });
});

test("the page fits a phone, and a stranger is shown the door", async (t) => {
  const studio = await new Studio(t).withParrot().serve("-g", "recital", "--require-token");
  const writer = await Writer.at(
    studio,
    await studio.visitor({ viewport: { width: 320, height: 600 } }),
  );
  await writer.page.keyboard.insertText(`${"long".repeat(60)}\n\n${"word ".repeat(200)}\n`);
  await writer.help();
  const spill = (box) => [
    box.scrollHeight - box.clientHeight,
    document.body.scrollWidth - innerWidth,
  ];
  assert.deepEqual(await writer.box.evaluate(spill), [0, 0]);
  assert.equal(new URL(writer.page.url()).search, "");

  const stranger = await studio.open("/write");
  await stranger.getByText("This studio is private").waitFor();
});
