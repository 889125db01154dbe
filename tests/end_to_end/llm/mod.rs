//! The `llm` plugin, against a mock of its endpoint.

mod failing;
mod mock;
mod secrets;

use mock::{Mock, chat, choice, error};
use serde_json::{Value, json};

use crate::user::{Output, User};

fn suggest(user: &User, mock: &Mock, flags: &str) -> Output {
    user.run(&format!("suggest -g llm {} {flags}", mock.flags()))
}

#[test]
fn with_no_endpoint_it_says_what_to_set() {
    let refusal = User::new().run("suggest -g llm").exits(1);
    refusal.says("--set llm.endpoint=URL --set llm.model=NAME").says("[options.llm]");
}

#[test]
fn suggestions_are_clean_and_different() {
    let replies =
        ["Sure! Here is the next sentence:\n\n\"It ate.\"", "It ate!", "A fox came. It slept."];
    let mock = Mock::new(replies.map(chat));
    let found = suggest(&User::new(), &mock, "--after 'A fox came.' --count 2 --set temperature=0");
    assert_eq!(found.exits(0).out, "It ate.\nIt slept.\n");
    let requests = mock.requests();
    assert!(requests[0].head.starts_with("POST /v1/chat/completions "));
    assert!(
        requests[0].prompt().contains("A fox came.") && requests[2].prompt().contains("It ate.")
    );
    let sent = |field| Vec::from_iter(requests.iter().map(|it| it.body[field].clone()));
    assert_eq!(sent("model"), ["tiny"; 3]);
    assert_eq!(sent("temperature"), [0.0, 0.0, 0.8]);
}

#[test]
fn a_model_that_only_repeats_itself_is_not_asked_for_ever() {
    let mock = Mock::new([chat("It ate.")]);
    suggest(&User::new(), &mock, "--count 3").exits(0).says("only 1 of 3");
    assert_eq!(mock.requests().len(), 5);
}

#[test]
fn one_seed_makes_the_same_requests_and_each_draw_has_its_own() {
    let seeds = |seed| {
        let mock = Mock::new(["One ran.", "Two ran."].map(chat));
        suggest(&User::new(), &mock, &format!("--count 2 --seed {seed}")).exits(0);
        Vec::from_iter(mock.requests().iter().map(|it| it.body["seed"].as_u64().unwrap()))
    };
    let (first, second) = (seeds(1), seeds(2));
    assert_eq!(first, seeds(1));
    assert!(first[0] != first[1] && !first.iter().any(|seed| second.contains(seed)));
}

#[test]
fn a_story_is_told_from_mid_word_to_its_end() {
    let mock = Mock::new(["The king travelled far.", "He came home.", "THE END"].map(chat));
    let line = format!("tell -g llm {} --opening 'The king trav' --json", mock.flags());
    let story = User::new().run(&line).exits(0).record();
    assert_eq!(story["text"], "The king travelled far. He came home.");
    assert_eq!(story["stats"]["ended"], 1);
}

#[test]
fn a_base_model_is_sent_both_sides_of_a_gap_within_the_context() {
    let mock = Mock::new([choice(json!({"text": " It ate. It wa", "finish_reason": "length"}))]);
    let user = User::new();
    user.write("long.txt", format!("First. {}A fox came.", "It rained. ".repeat(9999)));
    let flags = "--after-file long.txt --before 'It left.' --set api=completions --set context=300";
    assert_eq!(suggest(&user, &mock, flags).exits(0).out, "It ate.\n");
    let request = &mock.requests()[0];
    assert!(request.head.starts_with("POST /v1/completions "));
    let prompt = request.prompt();
    assert!(prompt.contains("It left.") && prompt.ends_with("A fox came.") && prompt.len() < 400);
}

#[test]
fn a_reasoning_model_gets_the_fields_that_it_takes_and_room_to_think() {
    let mock = Mock::new([
        error(400, "unsupported_parameter", "'max_tokens' is not supported with this model."),
        error(400, "unsupported_value", "'temperature' does not support 0.8 with this model."),
        choice(json!({"message": {"content": ""}, "finish_reason": "length"})),
        chat("<think>A fox, I suppose.</think>A fox came."),
        chat("It ate."),
    ]);
    let found = suggest(&User::new(), &mock, "--count 2").exits(0).says("takes no temperature");
    assert_eq!(found.out, "A fox came.\nIt ate.\n");
    let last = mock.requests().pop().unwrap().body;
    let fields = ["max_tokens", "temperature", "max_completion_tokens"].map(|it| last[it].clone());
    assert_eq!(fields, [Value::Null, Value::Null, json!(4100)]);
}

#[test]
fn a_score_is_the_sum_over_the_texts_own_tokens_or_is_refused() {
    let echo = |tokens: &[&str], logprobs: Value| {
        let logprobs = json!({"tokens": tokens, "token_logprobs": logprobs});
        choice(json!({"text": tokens.concat(), "logprobs": logprobs, "finish_reason": "length"}))
    };
    let user = User::new();
    user.write("one.txt", "It ate.");
    let score = |mock: Mock| {
        user.run(&format!("score -g llm {} one.txt --after Hush. --json", mock.flags()))
    };
    let scored = score(Mock::new([
        echo(&["Hush", ".", " It"], json!([null, -1, -2])),
        echo(&["Hush", ".", " It", " ate", ".", " So"], json!([null, -1, -2, -4, -0.5, -16])),
    ]));
    let record = &scored.records()[0];
    assert_eq!((&record["score"], &record["tokens"]), (&json!(-6.5), &json!(3)));
    score(Mock::new([echo(&[" It"], json!([-2]))])).exits(1).says("echo a prompt");
}
