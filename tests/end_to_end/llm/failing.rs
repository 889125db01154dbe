//! Errors, retries, time-outs and stops.

use serde_json::json;

use super::{
    mock::{Mock, Reply, chat, choice, error, http},
    suggest,
};
use crate::user::User;

#[test]
fn what_may_pass_is_tried_again() {
    let user = User::new();
    let passing = [408, 409, 429, 500, 503].map(|status| error(status, "busy", "Later."));
    let told_to = http(400, &["x-should-retry: true", "retry-after: 0"], "");
    for failure in passing.into_iter().chain([told_to, Reply::HangUp]) {
        let mock = Mock::new([failure, chat("It ate.")]);
        suggest(&user, &mock, "").exits(0).prints("It ate.").says("trying again");
    }
    let mock = Mock::new([error(500, "", "On fire.")]);
    suggest(&user, &mock, "").exits(1).says("500 Internal Server Error (On fire)");
    assert_eq!(mock.requests().len(), 3);
}

#[test]
fn what_will_not_pass_is_sent_once_and_explained() {
    let user = User::new();
    let thinking = json!({"message": {"content": "<think>Hm"}, "finish_reason": "length"});
    for (failure, explanation) in [
        (error(400, "context_length_exceeded", "Too\u{1b} long."), "(Too  long)"),
        (error(401, "", ""), "put its key in STORYLOOM_LLM_KEY_127_0_0_1"),
        (error(404, "model_not_found", "No such model."), "check `model`"),
        (error(429, "insufficient_quota", ""), "quota is spent"),
        (error(429, "credit_balance_exhausted", ""), "quota is spent"),
        (http(429, &["retry-after: 121"], ""), "a wait of 121 s"),
        (http(503, &["retry-after: Fri, 31 Dec 9999 23:59:59 GMT"], ""), "a wait of"),
        (http(503, &["x-should-retry: false"], "<html>"), "503"),
        (http(200, &[], "<html>"), "no completion in OpenAI's format"),
        (http(200, &[], "[".repeat(100_000)), "no completion in OpenAI's format"),
        (http(200, &[], json!({"error": {"message": "No provider"}})), "(No provider)"),
        (http(200, &[], " ".repeat(9 << 20)), "more than 8 MiB"),
        (choice(json!({"message": {"content": null, "refusal": "No."}})), "declined to go on (No)"),
        (choice(thinking), "raise `reasoning_tokens`"),
    ] {
        let mock = Mock::new([failure]);
        suggest(&user, &mock, "--set reasoning_tokens=0").exits(1).says(explanation);
        assert_eq!(mock.requests().len(), 1, "{explanation}");
    }
}

#[test]
fn a_silent_server_runs_into_the_timeout_or_the_time_limit() {
    let (user, mock) = (User::new(), Mock::new([Reply::Never]));
    suggest(&user, &mock, "--set timeout=0.1 --set retries=0").exits(1).says("in time");
    suggest(&user, &mock, "--time-limit 0.1 --set timeout=3600").exits(4);
}

#[test]
fn ctrl_c_ends_a_wait_for_a_reply_or_for_a_retry() {
    for reply in [Reply::Never, http(429, &["retry-after: 120"], "")] {
        let (user, mock) = (User::new(), Mock::new([chat("It ate."), reply]));
        let flags = format!("{} --count 2 --set timeout=3600", mock.flags());
        let running = user.start(&format!("suggest -g llm {flags}"));
        mock.await_request();
        mock.await_request();
        running.ctrl_c();
        running.finish().exits(130).prints("It ate.");
        assert!(mock.requests().is_empty());
    }
}
