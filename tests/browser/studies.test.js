// Studies, from a participant's link to the author's results. Every participant is simulated.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { eventually, Studio } from "./harness.js";
import { Writer } from "./writer.js";

const MARKUP = "<img src=x>";
const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

function questionnaire(redirect) {
  return `
    local pairs = { { question = "Why did Ada go?", answer = "To dance.", good = true },
      { question = "Why did Ada go?", answer = "To sing.", good = true },
      { question = "Why did Ada go?", answer = "${MARKUP}", good = false } }
    local function told(last) return { tellings = { ("Ada went to the fair. "):rep(200) .. last }, pairs = pairs } end
    reading_study { test = told "She meant to.", control = told "So it was.", raters = 2, consent = "${MARKUP}",
      code = "C0DE", redirect = "${redirect}",
      checks = { { question = "Are you reading?", answer = "Choose 2.", passes = { 2 } } } }`;
}

/** Stands in for the site that participants are sent back to. */
async function recruiter(t) {
  const server = http.createServer((_, response) => response.end("Welcome back"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/complete?cc=C0DE`;
}

function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Waits for a question, and gives the key that this test's rater would press. */
async function keyFor(page, place) {
  await page.getByText(`${place} of 4`, { exact: true }).waitFor();
  const answer = await page.locator(".pair p").last().textContent();
  return { "To dance.": "4", "To sing.": "3", [MARKUP]: "1", "Choose 2.": "2" }[
    answer.replace("Answer ", "")
  ];
}

test("a rater completes a questionnaire by keyboard, across a reload, and is counted once", async (t) => {
  const [studio, redirect] = [new Studio(t), await recruiter(t)];
  studio.write("fair.lua", questionnaire(redirect));
  const author = await (await studio.serve("--study", "fair.lua")).open();
  await author.getByRole("link", { name: "Studies" }).click();
  const link = (await author.getByLabel("For Prolific", { exact: true }).inputValue())
    .replace("{{%PROLIFIC_PID%}}", "simulated-1")
    .replace(/{{%\w+%}}/g, "5e5510005e5510005e551000");

  const page = await studio.open(link);
  await page.getByText(MARKUP).waitFor();
  await press(page, "I agree to take part");
  await page.getByText("Because the baker had a cat.").waitFor();
  await press(page, "Read the story");
  await press(page, "I have read the story");
  // A slip, which is mended by going back.
  const first = await keyFor(page, 1);
  await page.keyboard.press("2");
  await keyFor(page, 2);
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("button", { name: "Somewhat bad answer", pressed: true }).waitFor();
  await page.keyboard.press(first);
  await page.keyboard.press(await keyFor(page, 2));
  const third = await keyFor(page, 3);
  await page.reload();
  assert.equal(await keyFor(page, 3), third);

  // The rest is done on a phone, where the story and all the choices share the screen.
  const phone = await studio.open(link, await studio.visitor(PHONE));
  for (const place of [3, 4]) {
    const choice = phone.locator(".choices button").nth((await keyFor(phone, place)) - 1);
    const [story, last] = await Promise.all(
      [".story", ".choices"].map((it) => phone.locator(it).boundingBox()),
    );
    assert.ok(story.y >= 0 && story.height > 200 && last.y + last.height <= PHONE.viewport.height);
    await choice.tap();
  }
  assert.doesNotMatch(await phone.content(), /C0DE/);
  await press(phone, "Finish");
  await phone.getByText("C0DE").waitFor();
  await phone.waitForURL(redirect);
  await page.keyboard.press("1");
  await page.getByText("C0DE").waitFor();

  const refuser = await studio.open(link.split("?")[0]);
  await press(refuser, "No, thank you");
  await refuser.getByText("nothing about you has been kept").waitFor();
  assert.equal(await refuser.evaluate(() => localStorage.length), 0);
  await refuser.goto("/results");
  await refuser.getByText("This studio is private").waitFor();

  await eventually(() => author.locator(".counts dd").allTextContents(), ["1", "0", "0", "0", "1"]);
  await author.getByRole("article").getByRole("link", { name: "Results" }).click();
  await author.getByText("These data are simulated").waitFor();
  const means = await author.locator("figure").first().locator(".value").allTextContents();
  assert.deepEqual(
    means.filter((it) => it !== "–"),
    ["3.50", "1.00"],
  );
});

test("a writer with a plain link gets the edit rates worked out by hand, and can be deleted", async (t) => {
  const options = ["--set", "words=8", "--set", "requests=2"];
  const studio = await new Studio(t)
    .withParrot()
    .serve("--study", "writing", "-g", "recital", ...options);
  const author = await studio.open();
  await author.getByRole("link", { name: "Studies" }).click();
  const [preview] = await Promise.all([author.waitForEvent("popup"), press(author, "Preview")]);
  await preview.getByText("Nothing that you do here is counted").waitFor();
  await preview.close();

  const page = await studio.open(
    await author.getByLabel("Link for participants", { exact: true }).inputValue(),
  );
  await press(page, "I agree to take part");
  await press(page, "Begin");
  await press(page, "A lantern");
  await press(page, "Start writing");
  const writer = new Writer(page);
  await writer.box.focus();
  await writer.help();
  await writer.help();
  await writer.select("cheese");
  await writer.type("chalk");
  await writer.saved();
  await page.reload();
  await writer.sees("A fox saw a crow. The crow had chalk.");
  assert.doesNotMatch(await page.content(), /recital|parrot/);
  await press(page, "Finish");
  await page.getByRole("dialog").getByRole("button", { name: "Finish" }).click();
  await page
    .getByText(await author.getByLabel("Completion code", { exact: true }).inputValue())
    .waitFor();

  // One is untouched. In the other, "eese" to "alk" is 4 edits in 20 characters.
  await author.getByRole("article").getByRole("link", { name: "Results" }).click();
  const row = author
    .getByRole("region", { name: "Edit and deletion rates" })
    .locator("tbody tr > *");
  await eventually(() => row.allTextContents(), ["recital", "1", "2", "0.100", "0.000"]);
  await author.getByLabel("Results of").selectOption("Your own writing");
  await author.getByText("No results yet").waitFor();

  await author.getByRole("link", { name: "Studies" }).click();
  await author.getByText("Participants", { exact: true }).click();
  await author.getByRole("button", { name: /^Delete p/ }).click();
  await author.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await author.getByText("Nobody has come yet").waitFor();
  await press(author, "Close");
  await author.getByText("It takes nobody new").waitFor();
  await page.reload();
  await page.getByText("This study is closed").waitFor();
});

/** Passes requests on as a plain tunnel does: with the server's own Host, and no sign of itself. */
async function tunnel(t, studio) {
  const server = http.createServer((request, response) => {
    const { host, origin } = new URL(`http://${studio.address}`);
    const options = { method: request.method, headers: { ...request.headers, host } };
    const onward = http.request(origin + request.url, options, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}`;
}

test("through a proxy, a participant writes, and only the author's link opens the rest", async (t) => {
  const studio = new Studio(t).withParrot();
  const site = await tunnel(t, studio);
  const study = ["--study", "writing", "--set", "checks=false", "-g", "recital"];
  const author = await (await studio.serve(...study, "--public-url", site)).open();
  await author.getByRole("link", { name: "Studies" }).click();
  const link = await author.getByLabel("Link for participants", { exact: true }).inputValue();
  assert.ok(link.startsWith(`${site}/s/`));

  const page = await studio.open(link);
  await press(page, "I agree to take part");
  await press(page, "Begin");
  const writer = new Writer(page);
  await writer.box.focus();
  await writer.help();
  await writer.saved();
  await eventually(() => author.locator(".counts dd").allTextContents(), ["0", "1", "0", "0", "0"]);

  // The tunnel is left standing while the server is started again with no flags.
  await studio.kill();
  await studio.serve();
  await page.reload();
  await writer.sees("A fox saw a crow.");
  await writer.type(" So.");
  await page.getByText("`--public-url` names this server").waitFor();
  await page.goto(`${site}/results`);
  await page.getByText("This studio is private").waitFor();
});
