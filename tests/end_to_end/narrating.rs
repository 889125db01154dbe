//! Styles, files of words, and prose that is read back.

use serde_json::json;

use crate::user::{User, example, steps};

const NARRATION: &str = include_str!("../../docs/narration.md");

#[test]
fn the_manuals_world_is_told_as_it_shows_in_both_styles() {
    let user = User::new();
    user.write("bake.lua", example(NARRATION, "Narration"));
    let shown = NARRATION.split("```").filter_map(|block| block.strip_prefix("text\n"));
    for (style, shown) in ["tale", "plain"].into_iter().zip(shown) {
        let told = user.run(&format!("tell bake.lua --style {style}")).exits(0).out;
        assert!(told.split_whitespace().eq(shown.split_whitespace()), "{told}");
    }
}

#[test]
fn a_style_comes_from_a_flag_or_a_setting_by_name_or_by_file() {
    let user = User::new();
    user.run("tell fair.lua --style plain").exits(0).prints("Ada walks").prints("The end.");
    user.run("tell fair.lua --style plian").exits(1).says("did you mean `plain`?");
    user.write("town/fair.lua", user.read("fair.lua"));
    user.write("town/storyloom.toml", "style = 'mine.lua'");
    user.write("town/mine.lua", "based_on 'tale'\nphrase 'close' { 'finis' }");
    user.run("tell town/fair.lua").exits(0).prints("Finis.");
    user.run("tell town/fair.lua --style plain").exits(0).prints("The end.");
    user.write("town/mine.lua", "based_on 'tale'\nphrase 'clsoe' { 'finis' }");
    user.run("check town/fair.lua").exits(1).says("mine.lua:2").says("did you mean `close`?");
}

#[test]
fn a_style_and_a_file_of_words_are_watched_even_for_a_bundled_world() {
    let user = User::new();
    user.write("mine.lua", "phrase 'close' { 'finis' }");
    user.write("words.lua", "");
    let mut watching = user.start("tell flood --style mine.lua --words words.lua --watch");
    watching.prints("Finis.");
    user.write("mine.lua", "phrase 'close' { 'curtain' }");
    watching.prints("Curtain.");
    user.write("words.lua", "wording.action 'burst' { says = 'the dyke [fail]' }");
    watching.prints("dyke failed");
}

#[test]
fn the_manuals_words_tell_and_read_a_pddl_world() {
    let user = User::new();
    user.write("domain.pddl", "(define (domain d) (:types person) (:predicates (tied ?who - person))
        (:action tieup :parameters (?who ?other - person) :precondition (not (= ?who ?other)) :effect (tied ?other)))");
    user.write("problem.pddl", "(define (problem p) (:domain d) (:objects hank lawmen - person) (:init) (:goal (tied hank)))");
    user.write("words.lua", example(NARRATION, "Files of words"));
    let world = "domain.pddl --problem problem.pddl --words words.lua";
    let told =
        user.run(&format!("tell {world}")).exits(0).prints("lawmen bound Hank hand and foot");
    user.write("story.txt", &told.out);
    user.run(&format!("check {world} --story story.txt")).exits(0);
}

#[test]
fn json_says_which_steps_and_facts_each_sentence_tells() {
    let story = User::new().run("tell fair.lua --style plain --json").exits(0).record();
    let sentences = story["sentences"].as_array().unwrap();
    let find =
        |words| sentences.iter().find(|it| it["text"].as_str().unwrap().contains(words)).unwrap();
    assert_eq!(find("is at the mill")["facts"], json!(["(at Ada \"the mill\")"]));
    assert_eq!(find("wants")["facts"], json!(["(intends Ada (at Ada \"the fair\"))"]));
    assert_eq!(find("walks")["steps"], json!([0]));
}

#[test]
fn check_reads_the_prose_that_tell_prints() {
    let user = User::new();
    for style in ["tale", "plain"] {
        let told = user.run(&format!("tell aladdin --count 3 --style {style}")).exits(0);
        user.write("stories.txt", format!("\u{feff}{}", told.out.replace('\n', "\r\n")));
        user.run("check aladdin --story stories.txt").exits(0).prints("all 3 stories");
    }
}

#[test]
fn each_problem_of_a_prose_story_has_its_line() {
    let user = User::new();
    user.write(
        "story.txt",
        "It was raining frogs.\n\nAladdin slew the dragon.\nZahra rode to the mountains.\n",
    );
    let verdict = user.run("check aladdin --story story.txt --json").exits(1).record();
    let problems = verdict["problems"].as_array().unwrap();
    let expected = [(1, "matches nothing"), (3, "cannot happen"), (4, "Zahra wants nothing")];
    for (problem, (line, cause)) in problems.iter().zip(expected) {
        assert_eq!((&problem["file"], &problem["line"]), (&json!("story.txt"), &json!(line)));
        assert!(problem["message"].as_str().unwrap().contains(cause), "{problem}");
    }
    assert_eq!(problems.len(), 4);
    user.run("tell aladdin --history story.txt").exits(1).says("story.txt:1");
}

#[test]
fn a_text_models_story_gets_steps_links_and_frames_from_a_world() {
    let user = User::with_parrot();
    let line = "tell fair.lua -g model --opening 'Ada strode off. She went to the fair.' --max-sentences 1 --json";
    let story = user.run(line).exits(0).record();
    assert_eq!(steps(&story), ["walk, Ada, the mill, the fair"]);
    assert_eq!(story["frames"][0]["steps"], json!([0]));
    assert!(story["links"].as_array().unwrap().iter().any(|it| it["from"] == 0));
    assert_eq!((&story["stats"]["understood"], &story["stats"]["valid"]), (&json!(1), &json!(0)));
    assert_eq!(story["sentences"][0]["problems"].as_array().unwrap().len(), 1);
}

#[test]
fn a_planners_suggestions_one_after_another_make_a_story() {
    let user = User::new();
    let mut text = "Hassan rides to the mountains.".to_owned();
    user.write("opening.txt", &text);
    for _ in 0..30 {
        user.write("story.txt", &text);
        let next =
            user.run("suggest --world aladdin --after-file story.txt --json").exits(0).record();
        text = format!("{text} {}", next["text"].as_str().unwrap());
        if next["ends_story"] == true {
            break;
        }
    }
    user.write("story.txt", &text);
    assert!(text.contains(" wed in") || text.contains(" exchange vows"), "{text}");
    user.run("check aladdin --story story.txt --rules causal --history opening.txt").exits(0);
    user.run("suggest --world aladdin --after-file story.txt").exits(0).says("could end here");
}

#[test]
fn a_planner_says_what_it_passed_over_and_cannot_look_back() {
    let user = User::new();
    user.run("suggest --world fair.lua --after 'Ada juggled.'")
        .exits(0)
        .says("passed over")
        .prints("Ada")
        .prints("the fair");
    user.run("suggest --world fair.lua --before 'Ada slept.'").exits(1).says("before");
    user.run("suggest --after 'Ada juggled.'").exits(1).says("--world");
}
