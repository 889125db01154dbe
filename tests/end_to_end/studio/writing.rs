//! Stories, their saves, and the suggestions in them.

use serde_json::{Value, json};

use super::{Client, Reply, each};
use crate::user::User;

fn save(
    client: &Client,
    story: &str,
    (editor, sequence, revision): (&str, u32, u32),
    runs: Value,
) -> Reply {
    let save =
        json!({ "runs": runs, "editor": editor, "sequence": sequence, "revision": revision });
    client.ask(&format!("PUT {story}"), save)
}

#[test]
fn a_suggestion_has_the_edit_rate_that_is_worked_out_by_hand() {
    let user = User::with_parrot();
    let served = user.serve("-g model");
    let (client, story) = (&served.client, served.client.new_story());
    let ask =
        || client.ask(&format!("POST {story}/help"), json!({ "after": "The crow had cheese." }));
    let id = &ask().json()["suggestion"]["id"];
    // This one never reaches the story, and so is not counted.
    ask().json();
    let cases = [
        ("She sang.", 0.0),
        ("  She sang.\r\n", 0.0),
        ("She sang!", 1.0),
        ("She sang!!", 2.0 / 10.0),
        ("She sang 🎵.", 2.0 / 11.0),
        ("She 🎵🎵🎵🎵.", 1.0),
        ("", 1.0),
    ];
    for (turn, (text, rate)) in (0..).zip(cases) {
        let runs = json!([{ "text": "Own. " }, { "text": text, "suggestion": id }]);
        save(client, &story, ("a", turn, turn), runs).json();
        let found = &client.get(&story).json()["suggestions"];
        assert_eq!(each(found, "deleted"), json!([rate == 1.0]), "{text}");
        assert!((found[0]["edit_rate"].as_f64().unwrap() - rate).abs() < 1e-12, "{text}");
    }
}

#[test]
fn the_authors_own_results_take_each_story_as_a_unit() {
    let user = User::with_parrot();
    let served = user.serve("-g model");
    let client = &served.client;
    assert_eq!(client.get("/api/results/own").json()["tables"], json!([]));
    for text in ["A fox saw a crow.", "A fox saw a crow.", ""] {
        let story = client.new_story();
        let help = client.ask(&format!("POST {story}/help"), json!({})).json();
        let runs = json!([{ "text": text, "suggestion": help["suggestion"]["id"] }]);
        save(client, &story, ("a", 1, 0), runs).json();
    }
    let rates = client.get("/api/results/own").json()["tables"][0]["rows"][0].take();
    assert_eq!((&rates["stories"], &rates["deleted"]), (&json!(3), &json!(1.0 / 3.0)));
}

#[test]
fn help_suits_its_place_or_says_why_not() {
    let mut user = User::with_parrot();
    let help = |user: &User, places: &[(&str, &str)]| {
        let served = user.serve("-g model");
        let (client, story) = (&served.client, served.client.new_story());
        let ask = |(after, before): &(&str, &str)| {
            let ask = json!({ "after": after, "before": before });
            client.ask(&format!("POST {story}/help"), ask).json()
        };
        let answers = Value::from_iter(places.iter().map(ask));
        let shown = each(&each(&answers, "suggestion"), "id");
        let save =
            json!({ "runs": [], "editor": "a", "sequence": 1, "revision": 0, "shown": shown });
        (answers, client.ask(&format!("PUT {story}"), save).json()["suggestions"].take())
    };
    let places =
        [("", ""), ("", "The hare slept."), ("A fox saw a crow.", "She sang."), ("Él ", "")];
    let (answers, stored) = help(&user, &places);
    let texts = ["A fox saw a crow.", "She sang.", "The crow had cheese.", "A fox saw a crow."];
    assert_eq!(each(&stored, "original"), json!(texts));
    assert_eq!(each(&stored, "place"), json!(["opening", "top", "gap", "mid_sentence"]));
    assert_eq!(each(&stored, "position"), json!([0, 0, 17, 3]));
    let unfinished = "This generator writes whole sentences, so it has left yours unfinished.";
    assert_eq!(each(&answers, "note"), json!([null, null, null, unfinished]));

    user.environment.push(("PARROT_IS_PLAIN", "1".into()));
    let (answers, stored) = help(&user, &places[1..3]);
    assert_eq!(each(&stored, "original"), json!(["A fox saw a crow.", "The crow had cheese."]));
    for answer in answers.as_array().unwrap() {
        assert!(answer["note"].as_str().unwrap().contains("cannot look back"));
        assert_eq!(answer["suggestion"]["spacing"]["trailing"], true);
    }
}

#[test]
fn a_save_never_overwrites_what_its_editor_has_not_seen() {
    let user = User::new();
    let served = user.serve("");
    let (client, story) = (&served.client, served.client.new_story());
    let put = |who, text| save(client, &story, who, json!([{ "text": text }]));
    assert_eq!(put(("a", 1, 0), "One").json()["revision"], 1);
    put(("b", 1, 0), "Other").refuses(409, "changed elsewhere");
    // The answer to the first was lost; then the first arrives again, late.
    assert_eq!(put(("a", 2, 0), "One, two").json()["revision"], 2);
    assert_eq!(put(("b", 2, 2), "One, two, three").json()["revision"], 3);
    assert_eq!(put(("a", 1, 0), "One").json()["revision"], 2);
    put(("a", 3, 2), "One, two, four").refuses(409, "changed elsewhere");

    client.ask(&format!("PATCH {story}"), json!({ "title": "é\"\r\n../x" })).json();
    let download = client.get(&format!("{story}/text"));
    assert_eq!(download.text, "One, two, three");
    assert!(download.header("content-disposition").ends_with("''%C3%A9%22%0D%0A%2E%2E%2Fx.txt"));
    client.ask(&format!("DELETE {story}"), Value::Null).json();
    put(("b", 3, 3), "Gone").refuses(404, "no such story");
}

#[test]
fn what_is_past_a_limit_refuses_and_changes_nothing() {
    let user = User::with_parrot();
    let served = user.serve("-g model");
    let (client, story) = (&served.client, served.client.new_story());
    let put = |turn, length| {
        save(client, &story, ("a", turn, 0), json!([{ "text": "é".repeat(length) }]))
    };
    put(1, 200_000).json();
    put(2, 200_001).refuses(413, "200000 characters");
    put(3, 1 << 20).refuses(413, "2 MiB");
    assert_eq!(client.get(&story).json()["revision"], 1);
    client.ask("POST /api/stories", json!({ "title": "t".repeat(201) })).refuses(413, "200");
    client.ask("POST /api/suggest", json!({ "count": 101 })).refuses(422, "1 to 100");
    let nested = "[".repeat(100_000);
    assert_eq!(
        client.send_bytes("POST /api/tell", "application/json", nested.as_bytes()).unwrap().status
            / 100,
        4
    );

    let mut asks = (0..1000).map(|_| client.ask(&format!("POST {story}/help"), json!({})).status);
    assert!(asks.position(|status| status == 429).unwrap() >= 30);
    assert_eq!(client.ask(&format!("POST {}/help", client.new_story()), json!({})).status, 200);
}

#[test]
fn a_part_is_saved_only_onto_the_text_that_it_was_cut_from() {
    let user = User::new();
    let served = user.serve("");
    let (client, story) = (&served.client, served.client.new_story());
    let put = |sequence: u32, [of, start, end]: [u32; 3], runs: Value| {
        let part = json!({ "of": of, "start": start, "end": end });
        let save = json!({ "runs": runs, "part": part, "editor": "a", "sequence": sequence, "revision": 1 });
        client.ask(&format!("PUT {story}"), save)
    };
    let fox = |text| json!({ "text": text, "suggestion": 7 });
    save(
        client,
        &story,
        ("a", 1, 0),
        json!([{ "text": "😀 Oné. " }, fox("A fox."), { "text": " Two." }]),
    )
    .json();
    // The emoji is two units. The second request is the first again.
    for _ in 0..2 {
        assert_eq!(put(2, [1, 6, 9], json!([{ "text": "! " }, fox("The")])).json()["revision"], 2);
    }
    put(3, [2, 21, 21], json!([{ "text": "." }])).json();
    let runs = json!([{ "text": "😀 Oné! " }, fox("The fox."), { "text": " Two.." }]);
    for part in [[3, 1, 2], [3, 5, 4], [3, 0, 23]] {
        put(4, part, json!([])).refuses(422, "no such part");
    }
    put(4, [2, 0, 2], json!([])).refuses(409, "send the whole text");
    assert_eq!(client.get(&story).json()["runs"], runs);
}

#[test]
fn only_a_model_that_cannot_look_back_is_asked_without_what_follows() {
    let mut user = User::with_parrot();
    user.environment.push(("PARROT_DIARY", user.path("diary").to_str().unwrap().into()));
    user.write("diary", "");
    let options = "--set hidden=8 --set embedding=8 --set tokens=20000 --device cpu";
    user.run(&format!("train rnn tales.jsonl --out forward {options}")).exits(0);
    let served = user.serve("-g model -g forward --device cpu");
    let help = format!("POST {}/help", served.client.new_story());
    let ask = |generator, after| {
        served
            .client
            .ask(&help, json!({ "generator": generator, "after": after, "before": "She sang." }))
    };
    ask("model", "Fail!").refuses(502, "would not talk");
    assert_eq!(user.read("diary"), "continue\n");
    assert!(ask("forward", "").json()["note"].as_str().unwrap().contains("cannot look back"));
    let direct = json!({ "generator": "forward", "before": "She sang." });
    served.client.ask("POST /api/suggest", direct).refuses(422, "\"forward: this model reads only");
}
