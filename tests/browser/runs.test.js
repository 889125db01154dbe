// The editor's arithmetic, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { History } from "../../engine/studio/pages/editor/history.js";
import { merge } from "../../engine/studio/pages/editor/merge.js";
import { difference, splice, textOf } from "../../engine/studio/pages/editor/runs.js";
import { applyEdit } from "../../engine/studio/pages/editor/tracking.js";

function seeded(seed) {
  return (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

test("a difference turns one text into the other, and splits no character", () => {
  const [draw, letters] = [seeded(1), ["a", "b", "😀", "😁", "🨀"]];
  const word = () => Array.from({ length: draw(5) }, () => letters[draw(5)]).join("");
  for (let round = 0; round < 5000; round++) {
    const [old, next] = [word(), word()];
    const { start, end, text } = difference(old, next);
    const parts = [old.slice(0, start), text, old.slice(end)];
    assert.equal(parts.join(""), next);
    assert.ok(parts.every((part) => part.isWellFormed()));
  }
});

test("a merge has every word that either side added", () => {
  const draw = seeded(2);
  const base = Array.from({ length: 30 }, (_, index) => `word${index}${index % 4 ? "" : "."}`);
  const runs = (words) => [{ text: words.join(" ") }];
  for (let round = 0; round < 2000; round++) {
    const [mine, theirs] = ["m", "T"].map((mark) => {
      const words = [...base];
      for (const count of [1, 2, 3]) words.splice(draw(31), draw(3), mark.repeat(count + 1));
      return words;
    });
    const merged = textOf(merge(runs(base), runs(mine), runs(theirs)).runs);
    for (const word of [...mine, ...theirs].filter((it) => !base.includes(it))) {
      assert.ok(merged.includes(word), `${word} is not in ${merged}`);
    }
  }
});

test("changes to different sentences merge with nothing doubled", () => {
  const story = (first, middle, last) => [
    { text: `${first} The mill was dark. ` },
    { text: middle, suggestion: 1 },
    { text: ` The road was long. ${last}` },
  ];
  const base = story("One.", "A fox saw a crow.", "Two.");
  const merged = merge(
    base,
    story("1.", "A fox saw a crow.", "2."),
    story("One.", "A fox ran.", "Two."),
  );
  assert.deepEqual(merged, { runs: story("1.", "A fox ran.", "2."), clashed: false });
});

test("a suggestion is found again in another version that is pasted over the story", () => {
  const fox = { text: "A fox saw a crow.", suggestion: 1 };
  const page = { runs: [{ text: "One. " }, fox, { text: " Two." }], loose: [] };
  const pasted = (text) =>
    applyEdit(page, { start: 0, end: 27, text }, "insertFromPaste", new Map([[1, fox.text]])).runs;
  assert.deepEqual(pasted("1. A fox saw a crow. 2"), [{ text: "1. " }, fox, { text: " 2" }]);
  assert.deepEqual(pasted("One. A cat saw a crow. Two.")[1], { ...fox, text: "A cat saw a crow." });
  assert.deepEqual(pasted("Other words."), [{ text: "Other words." }]);
});

test("undo and redo agree with a list of whole copies, through being stored", () => {
  const draw = seeded(3);
  const at = (runs) => ({ page: { runs, loose: [] }, selection: [0, 0] });
  let [copies, place, history] = [[[]], 0, new History(at([]))];
  for (let round = 0; round < 400; round++) {
    const now = at(copies[place]);
    const way = ["undo", "redo", "store", "edit", "edit"][draw(5)];
    if (way === "store") {
      history = new History(now, JSON.parse(JSON.stringify(history.stepsFrom(now))));
    } else if (way === "edit") {
      // With so few letters, many edits change only whose the text is.
      const start = draw(textOf(now.page.runs).length + 1);
      const run = { text: ["a", "aa", "ab", ""][draw(4)], suggestion: draw(3) || undefined };
      const runs = splice(now.page.runs, start, start + draw(3), [run]);
      if (JSON.stringify(runs) === JSON.stringify(now.page.runs)) continue;
      history.begin(now);
      copies = [...copies.slice(0, ++place), runs];
    } else {
      const to = place + (way === "undo" ? -1 : 1);
      assert.deepEqual(history.travel(way, now)?.page.runs, copies[to]);
      if (copies[to]) place = to;
    }
  }
});
