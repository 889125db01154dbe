//! `tell`, `suggest`, `score` and `embed` with text models.

use std::fs::{self, File};

use serde_json::json;

use crate::user::{Running, User};

#[test]
fn a_text_model_goes_on_from_the_opening_until_the_story_ends() {
    let told = User::with_parrot().run("tell -g model --opening 'Listen. She sang.' --json");
    let story = json!({
        "text": "Listen. She sang. The hare slept. The tortoise won.",
        "steps": [], "links": [], "frames": [], "orderings": [],
        "stats": {"sentences": 2, "ended": 1}
    });
    assert_eq!(told.records(), [story]);
}

#[test]
fn a_heading_in_the_opening_stays_a_paragraph_of_its_own() {
    let user = User::with_parrot();
    let mut tell = user.command("tell -g model --max-sentences 1");
    let told = Running::new(tell.args(["--opening", "The Fox\n\n"])).finish();
    assert_eq!(told.exits(0).out, "The Fox\n\nA fox saw a crow.\n");
}

#[test]
fn a_suggestion_says_which_spaces_it_needs() {
    let user = User::with_parrot();
    for (flags, leading, trailing) in [
        ("--after Hello.", true, false),
        ("--after 'Hello. '", false, false),
        ("--after 'She said, “' --before 'The hare slept.'", false, true),
    ] {
        let found = user.run(&format!("suggest -g model {flags} --json")).record();
        assert_eq!(found["spacing"], json!({"leading": leading, "trailing": trailing}), "{flags}");
    }
}

#[test]
fn a_mistyped_model_is_named_with_the_nearest() {
    let refused = User::with_parrot().run("suggest -g modle").exits(1);
    refused.says("no model's folder or plugin called `modle`").says("`model`");
}

#[test]
fn a_story_that_does_not_end_is_cut_off_with_a_message() {
    let told = User::with_parrot().run("tell -g model --max-sentences 2").exits(0);
    assert_eq!(told.says("cut off").out, "A fox saw a crow. The crow had cheese.\n");
}

#[test]
fn the_text_to_follow_comes_from_a_flag_a_file_or_standard_input() {
    let user = User::with_parrot();
    user.write("draft.txt", "\u{feff}It was noon.\r\nThe crow had cheese.\r\n");
    let mut piped = user.command("suggest -g model --after -");
    piped.stdin(File::open(user.path("draft.txt")).unwrap());
    for suggested in [
        user.run("suggest -g model --after 'The crow had cheese.'"),
        user.run("suggest -g model --after-file draft.txt"),
        Running::new(&mut piped).finish(),
    ] {
        assert_eq!(suggested.exits(0).out, "She sang.\n");
    }
}

#[test]
fn a_sentence_is_suggested_before_a_text_or_for_a_gap() {
    let user = User::with_parrot();
    user.write("rest.txt", "\u{feff}The hare slept.\r\nIt was noon.\r\n");
    let suggested = |flags: &str| user.run(&format!("suggest -g model {flags}")).exits(0);
    for flags in ["--before 'The hare slept.'", "--before-file rest.txt"] {
        let suggested = suggested(flags);
        assert!(suggested.out == "She sang.\n" && !suggested.err.contains("opens a story"));
    }
    let gap = suggested("--after 'A fox saw a crow.' --before-file rest.txt --count 5");
    assert_eq!(gap.out, "The crow had cheese.\nShe sang.\n");
    user.run("suggest -g model --after - --before-file -").exits(2).says("standard input");
}

#[test]
fn a_plugin_that_cannot_look_back_refuses_before() {
    let mut user = User::with_parrot();
    user.environment.push(("PARROT_IS_PLAIN", "1".into()));
    let refused = user.run("suggest -g model --after Hi. --before 'She sang.'").exits(1);
    assert_eq!(refused.says("model cannot suggest what comes before a text").out, "");
}

#[test]
fn a_suggestion_names_its_story_and_its_original_sentence() {
    let user = User::with_parrot();
    user.run("suggest -g model").says("from the corpus, unchanged");
    let adapted = "suggest -g model --set squawk=Oi";
    user.run(adapted).prints("OiA fox").says("from the corpus, which has: A fox saw a crow.");
    let source = json!({"story": "the corpus", "matched": null, "original": "A fox saw a crow."});
    assert_eq!(user.run(&format!("{adapted} --json")).record()["source"], source);
}

#[test]
fn embed_prints_a_vector_for_each_story_of_many_batches() {
    let user = User::with_parrot();
    let story = |n: usize| {
        format!("{}\n", json!({"title": format!("s{n}"), "text": "fig ".repeat(2000 + n)}))
    };
    user.write("long.jsonl", (0..300).map(story).collect::<String>());
    let vector = |n: usize| json!({"story": format!("s{n}"), "embedding": [(2000 + n) as f64]});
    assert_eq!(
        user.run("embed -g model long.jsonl").records(),
        Vec::from_iter((0..300).map(vector))
    );
    user.write("question.txt", "Why?");
    user.run("embed -g model tales.jsonl question.txt").exits(1).says("different lengths");
    user.run("embed tales.jsonl").exits(1).says("ipocl cannot embed");
}

#[test]
fn fewer_suggestions_than_asked_is_success_with_a_message() {
    let suggested = User::with_parrot().run("suggest -g model --after 'She sang.' --count 5");
    let suggested = suggested.exits(0).says("only 2 of 5 suggestions");
    assert_eq!(suggested.out, "The hare slept.\nThe tortoise won.\n");
}

#[test]
fn score_sums_up_a_corpus_of_many_batches_in_one_line() {
    let user = User::with_parrot();
    let story = json!({"text": "She ate a fig. ".repeat(1000)});
    user.write("long.jsonl", format!("{story}\n").repeat(200));
    let summary = user.run("score -g model long.jsonl --json").exits(0).record();
    let near = |field: &str, expected: f64| {
        (summary[field].as_f64().unwrap() / expected - 1.0).abs() < 1e-9
    };
    assert_eq!((&summary["stories"], &summary["tokens"]), (&json!(200), &json!(800_000)));
    assert!(near("score", 800_000.0 * 0.25_f64.ln()), "{summary}");
    assert!(near("perplexity", 4.0) && near("unknown_rate", 0.25), "{summary}");
}

#[test]
fn retrieval_suggests_the_successor_of_the_match_and_names_its_source() {
    let user = User::new();
    user.run("train retrieval tales.jsonl --out index").exits(0);
    let found = user.run("suggest -g index --after 'A tired hare slept.' --json").exits(0).record();
    assert_eq!(found["text"], "The tortoise won.");
    assert_eq!(
        found["source"],
        json!({"story": "Hare", "matched": "The hare slept.", "original": "The tortoise won."})
    );
}

#[test]
fn retrieval_closes_an_unfinished_opening_before_its_own_sentence() {
    let user = User::new();
    user.run("train retrieval tales.jsonl --out index").exits(0);
    let told = user.run("tell -g index --opening 'Once a hare slept'").exits(0);
    assert_eq!(told.out, "Once a hare slept. The tortoise won.\n");
}

#[test]
fn a_generator_that_cannot_do_what_is_asked_says_what_to_do() {
    let user = User::new();
    user.run("suggest --after Hello.").exits(1).says("cannot continue").says("storyloom train");
    user.run("suggest -g rnn --after Hello.").exits(1).says("storyloom train rnn FILE");
    user.run("score tales.jsonl").exits(1).says("cannot score");
    user.run("train ipocl tales.jsonl --out model").exits(1).says("cannot be trained");
}

/// Sixty stories of a few patterns.
fn write_errands(user: &User) {
    let story = |n: usize| {
        let (place, thing) =
            (["mill", "fair", "well"][n % 3], ["key", "lamp", "map", "egg"][n % 4]);
        let text = format!("Ada walked to the {place}. She found a {thing}. She went home.");
        format!("{}\n", json!({"text": text}))
    };
    user.write("errands.jsonl", (0..60).map(story).collect::<String>());
}

#[test]
fn an_rnn_that_reads_both_ways_suggests_on_either_side_scores_and_embeds() {
    let user = User::new();
    write_errands(&user);
    let options = "--set direction=both --set hidden=32 --set tokens=100000 --device cpu";
    user.run(&format!("train rnn errands.jsonl --out rnn {options}")).exits(0);
    let run = |line: &str| user.run(&format!("{line} -g rnn --device cpu")).exits(0);
    assert_eq!(
        run("suggest --after 'Ada walked to the mill. She found a key.'").out,
        "She went home.\n"
    );
    run("suggest --before 'She found a key. She went home.'").prints("Ada walked to the ");
    run("suggest --after 'Ada walked to the mill.' --before 'She went home.'")
        .prints("She found a ");
    assert!(run("score errands.jsonl --json").record()["perplexity"].as_f64().unwrap() < 1.3);
    assert_eq!(run("embed tales.jsonl").records()[0]["embedding"].as_array().unwrap().len(), 32);
}

#[test]
fn an_rnn_that_is_interrupted_and_then_killed_resumes_to_the_weights_of_an_unbroken_run() {
    let user = User::new();
    write_errands(&user);
    let train = |out: &str, more: &str| {
        let options = "--set epochs=400 --set patience=0 --set dropout=0.1 --set checkpoint=20000";
        format!("train rnn errands.jsonl --out {out} --seed 3 --device cpu {options} {more}")
    };
    user.run(&train("whole", "")).exits(0);

    let mut training = user.start(&train("broken", ""));
    training.says("epoch 10/");
    training.ctrl_c();
    training.finish().exits(130);
    user.run("suggest -g broken --device cpu").exits(0);
    user.run(&train("broken", "--resume --set clip=2"))
        .exits(1)
        .says("`clip=1` where this has `clip=2`");

    let mut training = user.start(&train("broken", "--resume"));
    training.says("epoch 120/");
    training.kill();
    user.run(&train("broken", "--resume")).exits(0).says("resuming after").says("epoch 400/400");
    let [whole, broken] =
        ["whole", "broken"].map(|it| fs::read(user.path(it).join("weights.safetensors")).unwrap());
    assert!(whole == broken && user.list("whole") == user.list("broken"));
}

#[test]
fn an_rnn_of_characters_finishes_the_openings_last_word() {
    let user = User::new();
    user.write("garden.jsonl", "{\"text\": \"She ran to the garden. It was shut.\"}\n".repeat(9));
    let options = "--set unit=char --set hidden=32 --set embedding=16 --set tokens=60000";
    user.run(&format!("train rnn garden.jsonl --out rnn {options}")).exits(0);
    for opening in ["She ran to the gar", "She ran to the", "She ran to the "] {
        let told = user.run(&format!("tell -g rnn --opening '{opening}' --set temperature=0"));
        assert_eq!(told.exits(0).out, "She ran to the garden. It was shut.\n");
    }
}
