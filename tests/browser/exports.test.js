// Gives exports to the real tools, and plays every path against the JSON of the same story.
//
// STORYLOOM_HARLOWE=FILE  is Harlowe's format.js, to play the compiled Twine page in the browser too

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  compileTwine2HTML,
  parseStoryFormat,
  parseTwee,
  parseTwine2HTML,
  StoryFormat,
} from "extwee";
import { Compiler } from "inkjs/full";
import { Studio } from "./harness.js";

/** Each is markup or script in ink, Twee, Harlowe or HTML, at the start of a line or within one. */
const HOSTILE = [
  "-> END <- thread <> glue # tag {a|b} {x: y} \\ // comment /* block */ ~ x = 1",
  "* choice [in] brackets ]] [[link->Start]] [[a|b]] <script>document.title='x'</script>",
  ":: Start [script] (set: $x to 1) $x _y ?hook |name>[hook] `verbatim` &amp; &#91; $& $' $`",
  "=== knot === ''bold'' '''x''' //italic// **strong** ~~strike~~ ^^up^^ <!-- unseen --> ---",
  'TODO: "quoted" (link: "x")[y] http://localhost/ a-b a--b naïve 龍 🐉 tab\there -',
  "0. first\n:: StoryTitle\n+ second\n- third\n# fourth\n==>\n~ fifth\nVAR x = 1\n(label) end\\",
  "INCLUDE other.ink",
];

/** A world in which each text is a deed, a tag, and the name of an ending. */
function hostileWorld() {
  const lua = (text) => JSON.stringify(text);
  const deeds = HOSTILE.map((text, index) => {
    const words = text.replace(/[{}[\]]/g, "$&$&");
    const name = text.replace(/\s+/g, " ");
    return `local done${index} = fact "done${index}" {}
      action "deed${index}" { who, by = who, makes = done${index},
        says = ${lua(index % 2 ? `${words} {who} [act]` : `{who} [say] ${words}`)},
        tags = { script = true, note = ${lua(name.replaceAll("{", ""))} } }
      ending ${lua(name)} { done${index}, says = ${lua(words)} }
      start { wants(ada, done${index}) }`;
  });
  return `title ${lua(":: </title><script>alert(1)</script> $' {{STORY_DATA}} # // x")}
    local Person = kind "Person"
    local who, ada = Person "who", Person.named "Ada" { pronoun = "she" }
    ${deeds.join("\n")}`;
}

const WORLDS = {
  Aladdin: ["aladdin", "--as", "Aladdin", "--depth", "3"],
  "a world of markup": ["hostile.lua", "--depth", "1", "--choices", `${HOSTILE.length}`],
};

/** A format's text, and the passages of the JSON. */
function exported(t, args, extension) {
  const studio = new Studio(t);
  studio.write("hostile.lua", hostileWorld());
  const [text, json] = [extension, "json"].map((it) => {
    studio.run("export", ...args, "--out", `story.${it}`);
    return fs.readFileSync(path.join(studio.folder, `story.${it}`), "utf8");
  });
  const { passages } = JSON.parse(json).branching;
  assert.ok(passages.length > HOSTILE.length);
  return { studio, text, passages };
}

const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim())
    .filter(Boolean);

/** What a reader should see of a passage. */
function expected({ turns, choices, ending }) {
  const last = ending ? [ending.name === "end" ? "The end" : `The end: ${ending.name}`] : [];
  const tags = turns.flatMap((turn) => turn.events).flatMap((event) => Object.entries(event.tags));
  if (ending) tags.push(["ending", ending.name], ...Object.entries(ending.tags));
  return {
    lines: [...turns.flatMap((turn) => lines(turn.text)), ...last],
    labels: choices.map((choice) => choice.label),
    tags: tags.map(([name, value]) => `${name}: ${value}`),
  };
}

/** Text in which nothing is left that Harlowe could read, with its character references read. */
function plain(source) {
  const bare = source.replace(/&#\d+;/g, "x");
  assert.doesNotMatch(bare, /[#$&(*+/<=>[\\\]^_`{|}~]|''|--|\?\w|^0\.|^:/m);
  return source.replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code));
}

for (const [name, args] of Object.entries(WORLDS)) {
  test(`inkjs compiles ${name} and plays the engine's text on every path`, (t) => {
    const { text, passages } = exported(t, args, "ink");
    const compiler = new Compiler(text);
    const story = compiler.Compile();
    assert.deepEqual([...compiler.errors, ...compiler.warnings, ...compiler.authorMessages], []);
    const play = (passage) => {
      const seen = { lines: [], tags: [] };
      while (story.canContinue) {
        seen.lines.push(...lines(story.Continue()));
        seen.tags.push(...story.currentTags.filter((tag) => !story.globalTags.includes(tag)));
      }
      seen.labels = story.currentChoices.map((choice) => choice.text);
      assert.deepEqual(seen, expected(passage));
      const fork = story.state.ToJson();
      passage.choices.forEach((choice, index) => {
        story.state.LoadJson(fork);
        story.ChooseChoiceIndex(index);
        play(passages[choice.to]);
      });
    };
    play(passages[0]);
  });

  test(`extwee compiles ${name}, and its page has the engine's text on every path`, (t) => {
    const { text, passages } = exported(t, args, "twee");
    const bare = new StoryFormat();
    bare.source = "<title>{{STORY_NAME}}</title><body>{{STORY_DATA}}</body>";
    const page = compileTwine2HTML(parseTwee(text), bare);
    assert.doesNotMatch(page, /<script>/);
    const story = parseTwine2HTML(page);
    assert.match(
      story.IFID,
      /^[0-9A-F]{8}-[0-9A-F]{4}-4[0-9A-F]{3}-[89AB][0-9A-F]{3}-[0-9A-F]{12}$/,
    );
    assert.equal(story.passages.length, passages.length);
    // The reader of pages decodes references once more than a story format does.
    const source = parseTwee(text);
    const play = (name, passage) => {
      const link = /^\[\[(.*)->([a-z0-9 ]+)\]\]$/gm;
      const { text } = source.getPassageByName(name);
      const links = [...text.matchAll(link)];
      const wanted = expected(passage);
      const tags = story.getPassageByName(name).tags;
      assert.deepEqual(
        {
          lines: lines(plain(text.replace(link, ""))),
          labels: links.map((it) => plain(it[1])),
          tags: tags.map((tag) => decodeURIComponent(tag.replace(":", ": "))),
        },
        { ...wanted, tags: [...new Set(wanted.tags)] },
      );
      for (const [index, it] of links.entries()) play(it[2], passages[passage.choices[index].to]);
    };
    play(story.start, passages[0]);
  });

  const harlowe = process.env.STORYLOOM_HARLOWE;
  const skip = !harlowe && "STORYLOOM_HARLOWE is not set";
  test(`Harlowe shows the engine's text for ${name} on every path`, { skip }, async (t) => {
    const { studio, text, passages } = exported(t, args, "twee");
    const format = parseStoryFormat(fs.readFileSync(harlowe, "utf8"));
    studio.write("story.html", compileTwine2HTML(parseTwee(text), format));
    const page = await studio.open(pathToFileURL(path.join(studio.folder, "story.html")).href);
    const play = async (passage) => {
      await page.waitForFunction(() => !document.querySelector("tw-transition-container"));
      const [shown, sidebar] = await page.locator("tw-passage, tw-sidebar").allInnerTexts();
      const wanted = expected(passage);
      assert.deepEqual(await page.locator("tw-link").allInnerTexts(), wanted.labels);
      assert.deepEqual(lines(shown.replace(sidebar, "")), [...wanted.lines, ...wanted.labels]);
      for (const [index, choice] of passage.choices.entries()) {
        await page.locator("tw-link").nth(index).click();
        await play(passages[choice.to]);
        await page.locator("tw-icon[alt=Undo]").click();
        await page.waitForFunction(() => !document.querySelector("tw-transition-container"));
      }
    };
    await page.waitForSelector("tw-link");
    await page.addStyleTag({ content: "* { animation-duration: 1ms !important }" });
    await play(passages[0]);
  });
}
