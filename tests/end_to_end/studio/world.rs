//! What the World page asks for: a story beside its chart, its control, its questions, and slips.

use serde_json::{Value, json};

use super::each;
use crate::user::{FAIR, User};

fn rows(told: &Value) -> &[Value] {
    told["chart"]["rows"].as_array().unwrap()
}

#[test]
fn a_story_comes_with_its_chart_and_the_lines_that_it_was_told_from() {
    let user = User::new();
    let served = user.serve("fair.lua");
    let client = &served.client;
    // The lines of the last good version stay, though they have moved in the file.
    user.write("fair.lua", format!("\n\nend\n{FAIR}"));
    let world = client.awaits("/api/world", |world| world["problems"] != json!([]));
    assert_eq!(world["problems"][0]["source"]["lines"][1], "end");
    assert_eq!(world["outline"]["characters"], json!(["Ada"]));

    let told = client.ask("POST /api/world/story", json!({})).json();
    let texts = [
        "The start",
        "From the start, Ada wanted to be at the fair",
        "Ada walked to the fair",
        "The ending",
    ];
    assert_eq!(each(&told["chart"]["rows"], "text"), json!(texts));
    assert_eq!(rows(&told)[1]["members"], json!([2]));
    let action = Vec::from_iter(FAIR.lines().skip(6).take(9));
    assert_eq!(told["sources"][2], json!({ "first": 7, "lines": action }));
    let sentences = told["story"]["sentences"].as_array().unwrap();
    let walk = sentences.iter().position(|it| it["steps"] == json!([0])).unwrap();
    assert_eq!(told["references"][walk]["tells"], json!([2]));
}

#[test]
fn warnings_and_diagnoses_are_those_of_check_with_their_lines() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("road(mill, fair), ", ""));
    let checked = user.run("check fair.lua --json").record();
    let served = user.serve("fair.lua");
    let warnings = &served.client.get("/api/world/warnings").json()["warnings"];
    assert_eq!(each(warnings, "message"), each(&checked["warnings"], "message"));
    assert!(warnings.to_string().contains("action \\\"walk\\\" {"), "{warnings}");

    let told = served.client.ask("POST /api/world/story", json!({})).json();
    assert_eq!(told["diagnosis"]["message"], checked["diagnosis"]["message"]);
    assert!(told["diagnosis"]["notes"][0]["source"]["lines"].is_array());
    served.client.ask("POST /api/quest", json!({})).refuses(422, "road");
}

#[test]
fn a_trimmed_control_has_no_goals_and_its_steps_lack_motives() {
    let user = User::new();
    let served = user.serve("aladdin");
    let ask = |trimmed| {
        let asked = json!({ "trimmed": trimmed, "motives": true });
        served.client.ask("POST /api/world/story", asked).json()
    };
    let (test, control) = (ask(false), ask(true));
    let count = |told, kind: &str| rows(told).iter().filter(|row| row["kind"] == kind).count();
    assert!(count(&control, "step") < count(&test, "step"));
    assert!(count(&control, "goal") == 0 && count(&test, "goal") > 0);
    assert_eq!(test["unmotivated"], json!([]));
    assert!(control["unmotivated"][0]["message"].as_str().unwrap().contains("has no motive"));
}

#[test]
fn quest_answers_as_the_command_does() {
    let user = User::new();
    let served = user.serve("aladdin");
    let ask = |mut json: Value| {
        json["tell"] = json!({ "seed": 2 });
        served.client.ask("POST /api/quest", json)
    };
    let question = &ask(json!({ "ask": "enablement" })).json()["questions"][4];
    let line =
        format!("quest aladdin --seed 2 --ask enablement --node {} --all --json", question["node"]);
    let pairs = json!(user.run(&line).exits(0).records());
    let by_node = json!({ "ask": "enablement", "node": question["node"] });
    for asked in [by_node, json!({ "question": question["text"] })] {
        let answers = &ask(asked).json()["answers"];
        assert_eq!(each(answers, "text"), each(&pairs, "answer"));
        assert_eq!(each(answers, "distance"), each(&pairs, "distance"));
    }
    ask(json!({ "node": 999 })).refuses(404, "no such node");
    ask(json!({ "story": 1 })).refuses(422, "counts from 0");
    ask(json!({ "question": "who ate the pie" })).refuses(422, "no such question");
}

#[test]
fn a_request_can_pick_an_ending_or_a_stock_style_but_never_a_file() {
    let user = User::new();
    user.write(
        "fair.lua",
        format!(
            "{}\nending 'home' {{ at(ada, mill) }}",
            FAIR.replace("ending {", "ending 'out' {")
        ),
    );
    let plain = user.run("tell fair.lua --style plain --json").exits(0).record();
    user.write("plain", "error 'this file was run'");
    user.write("mine.lua", "based_on 'plain'");
    let served = user.serve("fair.lua");
    let tell = |json| served.client.ask("POST /api/tell", json);
    assert_eq!(tell(json!({ "style": "plain" })).json()["stories"][0], plain);
    tell(json!({ "style": "mine.lua" })).refuses(422, "there are tale, plain");
    assert_eq!(tell(json!({ "ending": "home" })).json()["stories"][0]["ending"], "home");
}
