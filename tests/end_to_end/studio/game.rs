//! `tell` and `suggest`, the world that they follow, and the workers that they run in.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    thread,
};

use serde_json::json;

use super::each;
use crate::user::{FAIR, User, walk};

#[test]
fn tell_and_suggest_answer_as_the_commands_do() {
    let user = User::with_parrot();
    let served = user.serve("aladdin -g model");
    let client = &served.client;
    let generators = &client.get("/api/generators").json()["generators"];
    assert_eq!(each(generators, "id"), json!(["model", "ipocl"]));

    let told = client.ask("POST /api/tell", json!({ "seed": 3, "count": 2 })).json();
    assert_eq!(
        told["stories"],
        json!(user.run("tell aladdin --seed 3 --count 2 --json").records())
    );
    let asked = json!({ "after": "A fox saw a crow.", "count": 2 });
    let suggested = client.ask("POST /api/suggest", asked).json();
    assert_eq!(
        each(&suggested["suggestions"], "text"),
        json!(["The crow had cheese.", "She sang."])
    );
}

#[test]
fn a_world_with_no_story_gets_the_commands_diagnosis() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("road(mill, fair), ", ""));
    let told = user.serve("fair.lua").client.ask("POST /api/tell", json!({})).json();
    assert_eq!(told["stories"], json!([]));
    assert_eq!(told["diagnosis"]["exists"], false);
    assert_eq!(told["diagnosis"], user.run("tell fair.lua --json").exits(3).record()["diagnosis"]);
}

#[test]
fn a_saved_world_is_announced_and_a_broken_one_changes_nothing() {
    let user = User::new();
    user.write("fair.lua", "kind 'Place' (");
    let served = user.serve("fair.lua");
    let client = &served.client;
    let tell = || client.ask("POST /api/tell", json!({}));
    assert_eq!(client.get("/api/world").json()["loaded"], false);
    tell().refuses(422, "no generator yet");

    let mut stream = TcpStream::connect(client.site.strip_prefix("http://").unwrap()).unwrap();
    stream.write_all(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
    let mut save = |text: &str, count: usize| {
        user.write("fair.lua", text);
        assert!(lines.any(|line| line.contains(&format!("\"world\":{count}"))));
        client.get("/api/world").json()
    };
    assert_eq!(save(FAIR, 1)["problems"], json!([]));
    let broken = save(&FAIR.replace("ending { at(ada", "ending { at(eda"), 2);
    assert_eq!((&broken["edition"], &broken["problems"][0]["line"]), (&json!(1), &json!(21)));
    assert!(tell().text.contains("walked to the fair"));
    assert_eq!(save(&FAIR.replace("the fair", "the market"), 3)["edition"], 2);
    assert!(tell().text.contains("walked to the market"));
}

#[test]
fn a_rebuilt_plugin_answers_the_next_request() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("the fair", "the mill")]);
    let mut served = user.serve("fair.lua -g plotter --plugin-dir mine");
    assert_eq!(served.client.ask("POST /api/tell", json!({})).status, 502);
    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair")]);
    served.running.says("loaded the new build of plotter");
    assert_eq!(served.client.ask("POST /api/tell", json!({})).status, 200);
}

#[test]
fn a_crash_or_a_hang_costs_one_request() {
    let user = User::with_parrot();
    let served = user.serve("-g model --workers 1");
    let suggest = |json| served.client.ask("POST /api/suggest", json);
    suggest(json!({ "after": "Crash!" })).refuses(502, "model: it crashed");
    assert_eq!(suggest(json!({})).status, 200);
    suggest(json!({ "after": "Hang!", "time_limit": 0.05 })).refuses(504, "time limit");
    assert_eq!(suggest(json!({})).status, 200);
}

#[test]
fn a_stalled_generator_blocks_no_other() {
    let mut user = User::with_parrot();
    user.environment.push(("PARROT_STALLS_AT", "Wait.".into()));
    let mut served = user.serve("-g model -g model --workers 1 --time-limit 600");
    let client = served.client.clone();
    let stalled =
        thread::spawn(move || client.send("POST /api/suggest", &json!({ "after": "Wait." })));
    served.running.says("stalling");

    let client = &served.client;
    client.ask("POST /api/suggest", json!({ "time_limit": 0.05 })).refuses(503, "model is busy");
    assert_eq!(client.ask("POST /api/suggest", json!({ "generator": "model-2" })).status, 200);
    assert_eq!(client.ask("POST /api/tell", json!({})).status, 200);
    assert_eq!(client.get(&client.new_story()).status, 200);
    served.running.ctrl_c();
    served.running.finish().exits(130);
    assert!(stalled.join().unwrap().is_err());
}

#[test]
fn an_option_on_the_command_line_is_fixed_and_one_in_the_settings_is_the_default() {
    let user = User::with_parrot();
    user.write_own_settings("[options.parrot]\norder = 'any'");
    let options = |arguments| {
        let generators = user.serve(arguments).client.get("/api/generators").json();
        each(&generators["generators"][0]["options"], "default")
    };
    assert_eq!(options("-g model"), json!(["any"]));
    assert_eq!(options("-g model --set order=kept"), json!([]));
}
