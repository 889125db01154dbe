//! Games over HTTP.

use std::thread;

use serde_json::{Value, json};

use super::{Client, each};
use crate::user::{FAIR, User, walk};

const INN: &str = include_str!("../../../engine/play/tests/inn.lua");

impl Client {
    /// Begins a game, and returns the line for its requests with its first reply.
    fn begin(&self, opening: Value) -> (String, Value) {
        let mut reply = self.ask("POST /api/play", opening).json();
        let id = reply.as_object_mut().unwrap().remove("game").unwrap();
        (format!("POST /api/play/{}", id.as_str().unwrap()), reply)
    }
}

fn inn() -> User {
    let user = User::new();
    user.write("inn.lua", INN);
    user
}

#[test]
fn a_game_gets_the_replies_of_the_line_protocol() {
    let user = inn();
    let requests = [
        json!({ "do": "move", "action": "chop" }),
        json!({ "do": "wait" }),
        json!({ "do": "why", "event": 2 }),
        json!({ "do": "move", "action": "fly" }),
        json!({ "do": "undo" }),
        json!({ "do": "set", "facts": ["(sold)"] }),
        json!({ "do": "look", "at": "Bram" }),
        json!({ "do": "story" }),
        json!({ "do": "save" }),
    ];
    user.write("requests", String::from_iter(requests.iter().map(|it| format!("{it}\n"))));
    let input = std::fs::File::open(user.path("requests")).unwrap();
    let printed = user.command("play inn.lua --json --seed 5").stdin(input).output().unwrap();
    let printed = serde_json::Deserializer::from_slice(&printed.stdout).into_iter::<Value>();

    let served = user.serve("inn.lua");
    let (game, opening) = served.client.begin(json!({ "seed": 5 }));
    let replies = requests.map(|request| served.client.ask(&game, request).json());
    let all = Vec::from_iter([opening].into_iter().chain(replies));
    assert_eq!(all, Vec::from_iter(printed.map(Result::unwrap)));
}

#[test]
fn games_are_kept_apart_and_one_that_has_ended_goes_on_from_its_save() {
    let user = inn();
    let served = user.serve("inn.lua");
    let client = &served.client;
    let [one, other] = ["Ada", "Cy"].map(|player| client.begin(json!({ "player": player })).0);
    let moved = client.ask(&one, json!({ "do": "move", "action": "chop" })).json();
    let still = client.ask(&other, json!({ "do": "turn" })).json();
    assert_eq!((&still["player"], &still["turn"]), (&json!("Cy"), &json!(0)));

    let save = client.ask(&one, json!({ "do": "save" })).json()["save"].take();
    assert_eq!(client.ask(&one.replace("POST", "DELETE"), Value::Null).status, 204);
    client.ask(&one, json!({ "do": "turn" })).refuses(404, "no such game");
    assert_eq!(client.begin(json!({ "save": save })).1, moved);

    client.ask(&other, json!({ "do": "dance" })).refuses(422, "unknown variant `dance`");
    client.ask("POST /api/play", json!({ "player": "Eda" })).refuses(422, "did you mean");
    client.ask("POST /api/play", json!({ "save": save, "seed": 1 })).refuses(422, "its own");
}

#[test]
fn a_game_follows_its_world_and_is_told_of_a_move_that_has_lapsed() {
    let user = inn();
    let served = user.serve("inn.lua");
    let client = &served.client;
    let (game, _) = client.begin(json!({}));
    let ask = |what: &str| client.ask(&game, json!({ "do": what })).json();
    let save = |text: &str, edition: u64| {
        user.write("inn.lua", text);
        client.awaits("/api/world", |world| world["edition"] == edition);
    };
    client.ask(&game, json!({ "do": "move", "action": "chop" })).json();

    save(&INN.replace("[chop] wood", "[split] logs"), 2);
    assert!(each(&ask("story")["turns"], "text").to_string().contains("split logs"));

    save(&INN.replace("action \"chop\"", "action \"hew\""), 3);
    let lapsed = ask("wait");
    assert_eq!((&lapsed["reply"], &lapsed["turn"]), (&json!("reloaded"), &json!(0)));
    assert!(lapsed["lapse"]["message"].as_str().unwrap().contains("chop"), "{lapsed}");

    save(&INN.replace("\"Ada\"", "\"Eve\""), 4);
    assert_eq!(ask("turn")["reply"], "not_reloaded");
    assert_eq!(ask("wait")["reply"], "not_reloaded");
    assert_eq!(ask("save")["save"]["turns"].as_array().unwrap().len(), 1);
    save(INN, 5);
    let mended = ask("turn");
    assert_eq!((&mended["turn"], &mended["lapse"]), (&json!(1), &Value::Null));
}

#[test]
fn a_planner_that_stalls_in_a_game_holds_up_no_story_and_no_other_planner() {
    let user = User::new();
    user.install_plotter("mine", "slow", &["WAIT"]);
    let served =
        user.serve("fair.lua -g ipocl -g slow --plugin-dir mine --workers 1 --time-limit 600");
    let client = served.client.clone();
    let stalled =
        thread::spawn(move || client.send("POST /api/play", &json!({ "generator": "slow" })));

    let client = &served.client;
    let (game, opening) = client.begin(json!({}));
    assert_eq!(opening["status"], "heading");
    assert_eq!(client.ask(&game, json!({ "do": "wait" })).json()["turn"], 1);
    assert_eq!(client.ask("POST /api/tell", json!({})).status, 200);
    assert!(!stalled.is_finished());
    served.running.ctrl_c();
    served.running.finish().exits(130);
}

#[test]
fn a_planners_crash_costs_a_game_one_request() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &["FAILURE=\"limit\"", "CRASH=\"fuse\""]);
    let served = user.serve("fair.lua -g plotter --plugin-dir mine --workers 1");
    let client = &served.client;
    let (game, _) = client.begin(json!({}));

    user.write("fuse", "");
    let failed = client.ask(&game, json!({ "do": "wait" })).json();
    assert_eq!(failed["reply"], "error");
    assert!(failed["message"].as_str().unwrap().contains("crashed"), "{failed}");
    assert_eq!(client.ask(&game, json!({ "do": "wait" })).json()["turn"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_game_lets_go_of_its_old_worlds_workers() {
    use std::{
        process::Command,
        time::{Duration, Instant},
    };

    let user = inn();
    let served = user.serve("inn.lua");
    let (game, _) = served.client.begin(json!({}));
    let moved = served.client.ask(&game, json!({ "do": "move", "action": "chop" })).json();
    let server = served.running.id().to_string();
    let has_worker =
        || Command::new("pgrep").args(["-P", &server]).output().unwrap().status.success();
    assert!(has_worker());

    user.write("inn.lua", format!("{INN}\n-- Saved again.\n"));
    let began = Instant::now();
    while has_worker() {
        assert!(began.elapsed() < Duration::from_secs(60), "the worker is still there");
        thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(served.client.ask(&game, json!({ "do": "turn" })).json()["text"], moved["text"]);
}

#[test]
fn a_rebuilt_planner_tells_and_plays_with_no_restart() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("road(mill, fair)", "road(mill, fair), road(fair, mill)"));
    user.install_plotter("mine", "plotter", &["FAILURE=\"limit\""]);
    let served = user.serve("fair.lua -g plotter --plugin-dir mine");
    let client = &served.client;
    let (game, opening) = client.begin(json!({}));
    assert_eq!(opening["status"], "adrift");
    assert_eq!(client.ask("POST /api/world/story", json!({})).json()["story"], Value::Null);

    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair")]);
    client.awaits("/api/world", |world| world["edition"] == 2);
    assert_eq!(client.ask(&game, json!({ "do": "turn" })).json()["status"], "heading");
    let told = client.ask("POST /api/world/story", json!({})).json();
    assert_eq!(told["chart"]["rows"][2]["text"], "Ada walked to the fair");
}
