//! No file makes a reader panic, hang or allocate without bound, and each has the limit that the
//! manual states. What is read is then used, since damage may show only there.

pub mod harm;

use std::{fs, io::Write, path::Path};

use anyhow::{Result, ensure};
use flate2::{Compression, write::GzEncoder};
use harm::{confined, survives};
use storyloom_evaluate::{
    Evaluation,
    believability::{Condition, Key, Pair, Ratings, Treatment, analyse},
    edits, evaluate,
};
use storyloom_narrate::{Narrator, Style, Telling};
use storyloom_quest::{Category, Selection};
use storyloom_runtime::{Engine, Gap, History, Params, Settings, Silent, Workers};
use storyloom_story::{Plan, Rules, World};

use crate::user::{TALES, User};

const STEPS: &str = include_str!("../../../worlds/aladdin/motivated.json");
const PDDL: [(&str, &str); 3] = [
    ("domain.pddl", include_str!("../../../benches/unseen/boots-domain.pddl")),
    ("problem.pddl", include_str!("../../../benches/unseen/boots-problem.pddl")),
    ("solution.pddl", include_str!("../../../benches/unseen/boots-solution.pddl")),
];

fn engine() -> Engine {
    Engine::new(storyloom_bundle::BUNDLE, Settings::default())
}

fn survives_as(
    user: &User,
    name: &str,
    sound: impl AsRef<[u8]>,
    cases: u64,
    read: impl Fn(&Path) -> Result<()>,
) {
    user.write(name, sound);
    survives(&user.path(name), cases, || read(&user.path(name)));
}

fn aladdin(user: &User) -> (World, Plan) {
    user.write("steps.json", STEPS);
    let world = engine().world(Path::new("aladdin"), None, &Default::default()).world.unwrap();
    let plan = engine().plan_in(&world, &user.path("steps.json"), Rules::Intentional, &Silent);
    (world, plan.unwrap())
}

#[test]
fn lua_worlds_styles_and_words() {
    confined(|user| {
        let (engine, sandbox) = (engine(), Default::default());
        for sound in [include_str!("../mystery.lua"), include_str!("../../../worlds/flood.lua")] {
            survives_as(user, "world.lua", sound, 150, |path| {
                Ok(engine.world(path, None, &sandbox).world.map(drop)?)
            });
        }
        let (world, plan) = aladdin(user);
        survives_as(
            user,
            "style.lua",
            include_str!("../../../scripts/styles/tale.lua"),
            100,
            |path| {
                let style = engine.style(Some(path), &sandbox, &mut Default::default())?;
                Narrator::new(&world, &style).narrate(&plan, Telling::default());
                Ok(())
            },
        );
        let words = r#"wording.action "walk" { says = { "{who} [stroll] from {from} to {to}" } }
            wording.fact "at" { says = "{who} [be] in {to}", says_not = "{who} [be] away" }
            wording.thing "Ada" { pronoun = "she", later = "the girl" }"#;
        survives_as(user, "words.lua", words, 100, |path| {
            let opened = engine.world(&user.path("fair.lua"), None, &sandbox);
            Ok(opened.with_words(Some(path), &sandbox).world.map(drop)?)
        });
    });
}

#[test]
fn protocols() {
    let sound = r#"local set = options { n = { default = 3, min = 1, max = 9, help = "Items" } }
        local baselines = require "baselines"
        local tales = corpus("tales.jsonl", { most = 2 })
        experiment { items = passages(tales, { count = set.n, context = 2, least = 1, foils = 1 }),
          generators = { baselines.truth(), baselines.last(1) }, repeats = 2, corpus = tales,
          metrics = { "edit_rate", "type_token", { "copied", n = 2, digits = 1 } } }
        local gain = statistics.welch({ 1, 2, 4 }, { mean = 3, deviation = 1, n = 16 }, { tail = "less" })
        local effect, share = statistics.cohens_d({ 1, 2, 5 }, { 3, 4, 9 }), statistics.share(3, 10)
        report { columns = { "p", { "d", digits = 2 }, "low", "n" }, notes = { "A note." }, rows = {
          { p = gain.p, d = effect.d, low = share.low, n = statistics.raters_needed(0.5, { power = 0.8 }) } } }"#;
    confined(|user| {
        survives_as(user, "protocol.lua", sound, 120, |path| {
            let workers = Workers::new(user.program.clone(), Vec::new(), None);
            let outcome = evaluate(&engine(), &Evaluation::new(path.into(), workers), &Silent);
            for table in &outcome.tables {
                drop([table.to_string(), table.html(), table.latex(), table.csv()]);
            }
            Ok(outcome.result?)
        });
    });
}

#[test]
fn pddl() {
    confined(|user| {
        PDDL.iter().for_each(|(name, text)| user.write(name, text));
        let [domain, problem, solution] = PDDL.map(|(name, _)| user.path(name));
        for path in [&domain, &problem, &solution] {
            survives(path, 100, || {
                let world = engine().world(&domain, Some(&problem), &Default::default()).world?;
                Ok(engine().plan_in(&world, &solution, Rules::Causal, &Silent).map(drop)?)
            });
        }
    });
}

#[test]
fn stories_as_steps_and_as_prose() {
    confined(|user| {
        let (world, plan) = aladdin(user);
        let prose = Narrator::new(&world, &Style::default()).narrate(&plan, Telling::default());
        for (sound, cases) in [(STEPS, 150), (&prose.text(), 60)] {
            survives_as(user, "story", sound, cases, |path| {
                Ok(engine().check(&world, path, &History::default(), &Silent).map(drop)?)
            });
        }
    });
}

#[test]
fn corpora_in_each_format() {
    let prose = "It was a long way to the\nmill, and _very_ dark.[1] “Run!” said Mr. Fox quickly.";
    let book = format!(
        "*** START OF THE PROJECT GUTENBERG EBOOK TALES ***\n\nCONTENTS\n\n1. THE FOX\n\n\n\n\n\
         1. THE FOX\n\n[Illustration: A fox]\n\n{prose}\n\n\n2. THE HEN\n\n{prose}\n\n* * *\n\n\
         Printed in 1900.\n\n*** END OF THE PROJECT GUTENBERG EBOOK TALES ***\n"
    );
    let table =
        "id,sentence1,quiz1,quiz2,AnswerRightEnding\n1,\"It ran, far.\",It hid.,It sat.,2\n";
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(TALES.as_bytes()).unwrap();
    let files = [
        ("plain.txt", format!("{prose}\n<|endoftext|>\n{prose}").into_bytes()),
        ("book.txt", book.into()),
        (
            "notes.md",
            format!("---\na: 1\n---\n# Fox\n{prose}\n\n* Author: Ada\n\n|a|\n|-|\n").into(),
        ),
        ("records.jsonl", TALES.into()),
        ("table.csv", table.into()),
        ("packed.jsonl.gz", packer.finish().unwrap()),
    ];
    confined(|user| {
        for (name, sound) in files {
            survives_as(user, name, sound, 150, |path| {
                Ok(engine().corpus(&[path], &Default::default())?.survey(2).map(drop)?)
            });
        }
    });
}

#[test]
fn ratings_and_keys() {
    let pair = |good| Pair { question: "Why?".into(), answer: format!("{good}, so."), good };
    let treatment =
        Treatment { tellings: vec!["A.".into()], pairs: [true, false].map(pair).into() };
    let key = Key::new(&[treatment.clone(), treatment]).unwrap();
    let ids =
        Vec::from_iter(Condition::BOTH.into_iter().flat_map(|it| key.pairs(it)).map(|it| it.0));
    let row = |n: usize| format!("r{},{},{}\n", n / 2, ids[n % 4], 1 + n * n / 3 % 4);
    let long = format!("rater,pair,rating\n{}", String::from_iter((0..12).map(row)));
    let wide = format!("id,{}\na,4,1,,\nb,3,1,,\nc,,,2,2\nd,,,very good,1\n", ids.join(","));
    confined(|user| {
        let files = [("key.csv", key.csv()), ("long.csv", long), ("wide.csv", wide)];
        files.iter().for_each(|(name, text)| user.write(name, text));
        for (damaged, rated) in
            [("key.csv", "long.csv"), ("long.csv", "long.csv"), ("wide.csv", "wide.csv")]
        {
            survives(&user.path(damaged), 60, || {
                let (key, mut ratings) =
                    (Key::read(&user.path("key.csv"), Default::default())?, Ratings::default());
                ratings.read(&key, &user.path(rated), Default::default())?;
                analyse(&key, &ratings);
                Ok(())
            });
        }
    });
}

#[test]
fn suggestions_of_a_writing_study() {
    let row = |n: usize| format!("w{},g{},edited,0.{n},s,\n", n / 3, n % 2);
    let rows = String::from_iter((0..9).map(row));
    let sound =
        format!("writer,generator,fate,edit_rate,story,left_out\n{rows}w9,g0,failed,,s,gone\n");
    confined(|user| {
        survives_as(user, "suggestions.csv", &sound, 100, |path| {
            edits::analyse(&edits::read(path, Default::default())?).tables();
            Ok(())
        });
    });
}

#[test]
fn quest_structures() {
    confined(|user| {
        let sound = include_str!("../../../worlds/structures/czar.toml");
        survives_as(user, "czar.toml", sound, 300, |path| {
            let quest = engine().structure(path)?;
            for question in quest.questions(Category::Why, Selection::All).iter().take(3) {
                quest.answers(question, Selection::All);
                drop([quest.svg(Some(question)), quest.dot(Some(question))]);
            }
            Ok(())
        });
    });
}

#[test]
fn settings() {
    let sound = "seed = 7\ntime_limit = 1.5\nrules = 'causal'\ndevice = 'cpu'\nencoding = 'latin1'\n\
        style = '~/mine.lua'\n[options.ipocl]\nmemory = 100\n[protocols.compare]\nitems = 5\n";
    confined(|user| {
        survives_as(user, "storyloom.toml", sound, 300, |_| {
            let settings = Settings::default().load(Some(&user.path("fair.lua")))?;
            Ok(Engine::new(storyloom_bundle::BUNDLE, settings).plugin("ipocl").map(drop)?)
        });
    });
}

#[test]
fn models_of_each_plugin() {
    confined(|user| {
        let engine = engine();
        let network = "--set hidden=8 --set embedding=8 --set epochs=1 --set names=on";
        for (plugin, flags) in [("rnn", network), ("retrieval", "")] {
            user.run(&format!("train {plugin} tales.jsonl --out {plugin} {flags}")).exits(0);
            let folder = user.path(plugin);
            for name in user.list(plugin).iter().filter(|name| !name.starts_with("loss")) {
                survives(&folder.join(name), 60, || {
                    let (model, params) =
                        (engine.open(folder.to_str().unwrap(), None)?, Params::default());
                    let gap = Gap { after: "Ada saw a fox.", before: "" };
                    model.suggest(gap, 1, &params, &Silent, drop)?;
                    Ok(model
                        .score(Some(gap.after), vec!["She sang.".into()], &params, &Silent)
                        .map(drop)?)
                });
            }
        }
    });
}

#[test]
fn run_folders() {
    let protocol = r#"local judge = train("parrot", { stories = { "Another tale." } })
        experiment { items = passages("tales.jsonl", { least = 1 }), generators = { generator "model" },
          metrics = { "edit_rate", "latency", { "fit", judge = judge } } }"#;
    confined(|_| {
        let user = User::with_parrot();
        user.write("mine.lua", protocol);
        user.run("eval mine.lua --out sound --workers 1").exits(0);
        let inside =
            |folder: String| user.list(&folder).into_iter().map(move |it| format!("{folder}/{it}"));
        let stores = inside("sound/outputs".into()).filter(|it| !it.ends_with(".turn"));
        let markers = inside("sound/models".into()).filter(|it| it.ends_with(".json"));
        for file in stores.flat_map(inside).chain(markers).chain(["sound/run.json".into()]) {
            // A run mends its store by doing the work again, so each case has a copy, but the vast.
            survives(&user.path(&file), 12, || {
                let is_vast = fs::metadata(user.path(&file))?.len() > 1 << 30;
                let flags = if is_vast { "--out sound" } else { "--merge sound" };
                let run = user.command(&format!("eval mine.lua --workers 1 {flags}")).output()?;
                let said = String::from_utf8(run.stderr)?;
                assert!(matches!(run.status.code(), Some(0 | 1)), "{}: {said}", run.status);
                let is_reused = said.contains("requests: 0 made") && !said.contains("training");
                ensure!(run.status.success() && is_reused, said);
                Ok(())
            });
        }
    });
}

#[test]
fn a_file_past_its_limit_of_size_or_nesting_is_refused_by_name() {
    let user = User::with_parrot();
    for (file, limit, line) in [
        ("story.txt", 64 << 20, "check fair.lua --story story.txt"),
        ("model/model.toml", 4 << 20, "suggest -g model"),
        ("storyloom.toml", 64 << 10, "check fair.lua"),
    ] {
        user.write(file, vec![b' '; limit + 1]);
        user.run(line).exits(1).says(&format!("{file} is over the limit of "));
    }
    user.write("storyloom.toml", format!("seed = {}{}", "[".repeat(81), "]".repeat(81)));
    user.run("check fair.lua").exits(1).says("storyloom.toml:1: ").says("recurs");
    user.write("storyloom.toml", "");
    user.write("deep.lua", format!("local t = {}{}", "{".repeat(201), "}".repeat(201)));
    user.run("check deep.lua").exits(1).says("deep.lua");
}
