//! Requests to real plugins.

use storyloom_runtime::Error;

use crate::{TRAIN, Trial};

#[test]
fn a_trained_model_tells_suggests_and_scores() {
    let lua = r#"print(tell(model, { opening = "The fox ran." })[1].text)
        local next = suggest(model, { after = "My hen sat." })[1]
        print(next.text, next.source, next.ends_story)
        local scores = score(model, { after = "A fox.", texts = { "Fox!", "Hen!" } })
        print(scores[1].score > 0, scores[2].score, scores[1].tokens)"#;
    let expected =
        ["The fox ran. It hid. It slept.", "She laid an egg.\tstory 2\ttrue", "true\t0.0\tfalse"];
    assert_eq!(Trial::new().prints(&format!("{TRAIN}{lua}"), &[]), expected);
}

#[test]
fn a_suggestion_says_where_it_needs_a_space() {
    let lua = r#"for _, gap in ipairs {
          { after = "A fox ran." }, { after = "A fox ran. " }, { before = "It slept." } } do
          local spacing = suggest(model, gap)[1].spacing
          print(spacing.leading, spacing.trailing)
        end"#;
    let expected = ["true\tfalse", "false\tfalse", "false\ttrue"];
    assert_eq!(Trial::new().prints(&format!("{TRAIN}{lua}"), &[]), expected);
}

#[test]
fn each_request_is_a_separate_draw_unless_it_names_a_seed() {
    let draws = |seed, request: &str| {
        let mut trial = Trial::new();
        trial.settings.seed = Some(seed);
        trial.prints(
            &format!("{TRAIN} for _ = 1, 30 do print(tell(model, {request})[1].text) end"),
            &[],
        )
    };
    let all_alike = |stories: Vec<String>| stories.iter().all(|story| *story == stories[0]);
    assert!(!all_alike(draws(1, "{}")) && all_alike(draws(1, "{ seed = 5 }")));
    assert_eq!(draws(1, "{}"), draws(1, "{}"));
    assert_ne!(draws(1, "{}"), draws(2, "{}"));
}

#[test]
fn the_users_plugin_option_wins_over_the_protocols() {
    let lua = format!(
        "{TRAIN} print(suggest(model, {{ after = 'It hid. A fox.', options = {{ mode = 'words', repeats = true }} }})[1].text)"
    );
    let mut trial = Trial::new();
    assert_eq!(trial.prints(&lua, &[]), ["It hid."]);
    trial.settings.overrides.insert("retrieval".into(), vec!["repeats=false".parse().unwrap()]);
    assert_ne!(trial.prints(&lua, &[]), ["It hid."]);
}

#[test]
fn a_world_with_no_story_keeps_that_kind_of_failure() {
    let trial = Trial::new();
    let world =
        "local open, shut = fact 'open' {}, fact 'shut' {} start { shut() } ending { open() }";
    let world = trial.write("own/stuck.lua", world);
    let outcome = trial.run("tell(generator('ipocl', world 'stuck.lua'))", &[]);
    assert!(
        matches!(&outcome.result, Err(Error::Exhausted(why)) if why.contains("trial.lua:1")),
        "{outcome:?}"
    );
    assert!(outcome.sources.paths().any(|path| path == world));
}
