// Edit rates, worked out by hand, through each way of editing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TALE } from "./harness.js";
import { Writer } from "./writer.js";

const [FOX, CROW, SANG, HARE] = TALE;

test("a story that is written, edited, deleted from and undone has its edit rates", async (t) => {
  const writer = await Writer.start(t);
  await writer.type("It was noon. ");
  await writer.help();
  await writer.help();
  await writer.asks(() => writer.press("Control+Enter"));
  await writer.help();
  await writer.type(" The end.");
  await writer.sees(`It was noon. ${FOX} ${CROW} ${SANG} ${HARE} The end.`);
  // The third has only nine characters, but is untouched.
  await writer.has([FOX, 0], [CROW, 0], [SANG, 0], [HARE, 0]);

  await writer.select("saw a ", "end");
  await writer.type("big ");
  await writer.select("cheese.", "end");
  await writer.press("Backspace", 7);
  await writer.type("bread. Yes.");
  await writer.select("sang.", "end");
  await writer.press("Backspace");
  await writer.type("!");
  await writer.select(HARE);
  await writer.press("Delete");
  // Four letters are added to 17; five of "cheese" change; nine characters count as none.
  const edited = [
    ["A fox saw a big crow.", 4 / 21],
    ["The crow had bread.", 5 / 20],
    ["She sang!", 1],
  ];
  await writer.has(...edited, ["", 1]);

  await writer.press("Control+z");
  await writer.has(...edited, [HARE, 0]);
  await writer.press("Control+Shift+z");
  await writer.has(...edited, ["", 1]);
  await writer.page.getByText("4 suggestions · mean edit rate 0.61").waitFor();

  await writer.page.reload();
  await writer.select("bread");
  await writer.type("cheese");
  await writer.has(edited[0], [CROW, 0], edited[2], ["", 1]);
});

test("typing beside a suggestion is the writer's own, and a new first word is an edit", async (t) => {
  const writer = await Writer.start(t);
  await writer.help();
  await writer.type(".. Oh.");
  await writer.select(FOX, "start");
  await writer.type("Ah. A");
  await writer.sees(`Ah. A${FOX}.. Oh.`);
  await writer.has([FOX, 0]);

  await writer.press("Delete");
  await writer.type(" red");
  await writer.has(["red fox saw a crow.", 3 / 19]);
  await writer.select("red fox saw a crow.");
  await writer.type("Nothing of it is left.");
  await writer.has(["", 1]);
});

test("a suggestion is followed through cut, paste and drag, and a copy is not it", async (t) => {
  const writer = await Writer.start(t);
  await writer.type("One. ");
  await writer.help();
  await writer.type(" Two.");
  await writer.select(FOX);
  await writer.press("Control+x");
  await writer.has(["", 1]);
  await writer.press("Control+End");
  await writer.press("Control+v", 2);
  await writer.sees(`One.  Two.${FOX}${FOX}`);
  await writer.has([FOX, 0]);
  await writer.press("Control+z");

  await writer.select("One");
  await writer.press("Control+c");
  await writer.select("fox");
  await writer.press("Control+v");
  await writer.has(["A One saw a crow.", 3 / 17]);

  await writer.select("A One saw a crow.");
  const from = await writer.page.locator("mark").boundingBox();
  const to = await writer.box.boundingBox();
  await writer.page.mouse.move(from.x + 30, from.y + 10);
  await writer.page.mouse.down();
  await writer.page.waitForTimeout(300);
  await writer.page.mouse.move(to.x + 1, from.y + 10, { steps: 5 });
  await writer.page.mouse.up();
  await writer.sees("A One saw a crow.One.  Two.");
  await writer.has(["A One saw a crow.", 3 / 17]);
  await writer.press("Control+z");
  await writer.sees("One.  Two.A One saw a crow.");
});

test("an emoji is one character, and an input method's word is one edit", async (t) => {
  const writer = await Writer.start(t);
  await writer.type("😀😀 ");
  await writer.help();
  await writer.select("fox");
  await writer.type("🦊");
  await writer.has(["A 🦊 saw a crow.", 3 / 17]);

  const keyboard = await writer.page.context().newCDPSession(writer.page);
  await writer.select("saw a ", "end");
  for (const text of ["k", "か", "からす"]) {
    const end = text.length;
    await keyboard.send("Input.imeSetComposition", {
      text,
      selectionStart: end,
      selectionEnd: end,
    });
  }
  await keyboard.send("Input.insertText", { text: "烏" });
  await writer.has(["A 🦊 saw a 烏crow.", 4 / 17]);
  await writer.press("Control+z");
  await writer.sees("😀😀 A 🦊 saw a crow.");
});

test("a late suggestion lands where it was asked for, and the caret stays", async (t) => {
  const writer = await Writer.start(t);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await writer.page.route("**/help", (route) => held.then(() => route.continue()));
  await writer.type("One.\\help\\Two");
  await writer.select("One", "start");
  await writer.type("Zero. ");
  await writer.press("Control+End");
  await writer.asks(release);
  await writer.type(" three.");
  await writer.sees(`Zero. One. ${FOX} Two three.`);
  await writer.has([FOX, 0]);
});

test("asking for another replaces a suggestion, and undo brings it back", async (t) => {
  const writer = await Writer.start(t);
  const replaced = async () => (await writer.story()).suggestions.map((it) => it.replaced);
  await writer.type("One. ");
  await writer.help();
  await writer.type(" Two.");
  await writer.asks(() =>
    writer.page.getByRole("button", { name: "Another", exact: true }).click(),
  );
  await writer.asks(() => writer.press("Control+Shift+Enter"));
  await writer.sees(`One. ${SANG} Two.`);
  await writer.has(["", 1], ["", 1], [SANG, 0]);
  assert.deepEqual(await replaced(), [true, true, false]);

  await writer.press("Control+z", 2);
  await writer.has([FOX, 0], ["", 1], ["", 1]);
  assert.deepEqual(await replaced(), [false, true, false]);
  await writer.press("Control+z", 3);
  await writer.sees("One. ");
});

test("what was cut, and the steps to undo, outlast a reload", async (t) => {
  const writer = await Writer.start(t);
  const reload = () => writer.page.reload().then(() => writer.saved());
  const edited = ["A fox saw a big crow.", 4 / 21];
  await writer.help();
  await writer.type(" Two.");
  await writer.select("saw a ", "end");
  await writer.type("big ");
  await writer.select(edited[0]);
  await writer.press("Control+x");
  await reload();
  await writer.press("Control+End");
  await writer.press("Control+v");
  await writer.sees(` Two.${edited[0]}`);
  await writer.has(edited);

  await reload();
  await writer.press("Control+z", 3);
  await writer.has([FOX, 0]);
  await reload();
  await writer.press("Control+y");
  await writer.sees(`${edited[0]} Two.`);
  await writer.has(edited);
});

test("a suggestion that is copied, deleted and pasted has moved, even in another tab", async (t) => {
  const writer = await Writer.start(t);
  const move = async (words, to) => {
    await writer.select(words);
    await writer.press("Control+c");
    await writer.press("Delete");
    await writer.saved();
    const other = await to();
    await other.press("Control+Home");
    await other.press("Control+v");
    return other;
  };
  await writer.help();
  await writer.help();
  await writer.select("cheese");
  await writer.type("chalk");
  await move("The crow had chalk.", () => writer);
  await writer.has([FOX, 0], ["The crow had chalk.", 4 / 20]);
  const other = await move(FOX, () => Writer.at(writer.studio, writer.page.context()));
  await other.sees(`${FOX}The crow had chalk. `);
  await other.has([FOX, 0], ["The crow had chalk.", 4 / 20]);
});
