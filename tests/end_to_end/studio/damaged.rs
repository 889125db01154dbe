//! No database and no request makes the server panic or hang.

use std::fs;

use rand::{RngExt, seq::IndexedRandom};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{Client, Served, studying::SMALL};
use crate::{
    damaged::harm::{confined, harm, harm_json, seeds},
    playing::{INN, requests},
    user::User,
};

const DATABASE: &str = "data/studio.sqlite";
const STUDY: &str = "inn.lua --study small.lua --time-limit 5";

fn serve_study(user: &User) -> (Served, Client, String) {
    // With no player, a story needs a motive for Ada.
    user.write("inn.lua", INN.replace("wants(cy,", "wants(ada, wood), wants(cy,"));
    user.write("small.lua", SMALL);
    let served = user.serve(STUDY);
    let author = served.author(user);
    let path = author.get("/api/studies").json()["studies"][0]["path"].take();
    (served, author, path.as_str().unwrap().replace("/s/", "/api/links/"))
}

fn arrival(number: u8) -> Value {
    json!({ "token": format!("{number:032}"), "prolific_pid": format!("simulated-{number}"), "consents_to": 1 })
}

fn visit(number: u8) -> String {
    format!("/api/visits/{number:032}")
}

fn save(sequence: u64, suggestion: &Value) -> Value {
    let runs =
        json!([{ "text": "Él 🎵. " }, { "text": "Ada chopped it.", "suggestion": suggestion }]);
    json!({ "runs": runs, "editor": "a", "sequence": sequence, "revision": 0, "shown": [suggestion] })
}

/// Makes a story with a suggestion in it. Returns its path and the suggestion's id.
fn write_story(author: &Client) -> (String, Value) {
    let story = author.new_story();
    let id = author.ask(&format!("POST {story}/help"), json!({})).json()["suggestion"]["id"].take();
    author.ask(&format!("PUT {story}"), save(1, &id)).json();
    (story, id)
}

/// Fills the database with two stories and a study. Returns requests that use all of it.
fn fill(user: &User) -> Vec<(String, Value)> {
    let (served, author, link) = serve_study(user);
    let [(story, suggestion), _] = [(); 2].map(|()| write_story(&author));
    for number in 0..3 {
        author.ask(&format!("POST {link}/visits"), arrival(number)).json();
        for position in 1..=4 {
            let line = format!("PUT {}/answers/{position}", visit(number));
            author.ask(&line, json!({ "choice": 2 })).json();
        }
    }
    author.ask(&format!("POST {}/finish", visit(0)), json!({})).json();
    served.running.ctrl_c();
    served.running.finish();

    let mut requests = vec![
        (format!("PUT {story}"), save(2, &suggestion)),
        (format!("PUT {}/answers/1", visit(1)), json!({ "choice": 2 })),
        (format!("POST {}/finish", visit(1)), json!({})),
        (format!("POST {link}/visits"), arrival(3)),
        ("POST /api/studies/1/previews".into(), json!({ "arm": "control" })),
    ];
    let paths = "stories studies studies/1/participants results/own results/own/suggestions.csv \
                 results/1 results/1/ratings.csv results/1/participants.csv";
    let paths = paths.split(' ').map(|it| format!("/api/{it}")).chain([story, link, visit(2)]);
    requests.extend(paths.map(|path| (format!("GET {path}"), Value::Null)));
    requests
}

/// The status of each request, or None if the server refuses to start.
fn serve_from(user: &User, database: &[u8], requests: &[(String, Value)]) -> Option<Vec<u16>> {
    for beside in ["wal", "shm"] {
        _ = fs::remove_file(user.path(format!("{DATABASE}-{beside}")));
    }
    user.write(DATABASE, database);
    let served = user.try_to_serve(STUDY).map_err(|it| it.exits(1).says("studio.sqlite")).ok()?;
    let author = served.author(user);
    let statuses = requests.iter().map(|(line, json)| Ok(author.send(line, json)?.status));
    let statuses: Result<_, ureq::Error> = statuses.collect();
    ends_with_no_panic(served);
    Some(statuses.unwrap())
}

fn ends_with_no_panic(mut served: Served) {
    assert!(served.running.is_running());
    let said = served.running.kill().err;
    assert!(!said.contains("panicked"), "{said}");
}

#[test]
fn a_database_is_refused_or_served() {
    confined(|user| {
        let requests = fill(user);
        let sound = fs::read(user.path(DATABASE)).unwrap();
        let statuses = serve_from(user, &sound, &requests).unwrap();
        assert!(statuses.iter().all(|&it| it < 300), "{statuses:?}");

        // Most of the file is empty, and a shift of its pages is always noticed.
        let used = Vec::from_iter((0..sound.len()).filter(|&at| sound[at] != 0));
        let mut served = Vec::new();
        for (seed, mut random) in seeds(30) {
            eprintln!("seed {seed}");
            let mut bytes = sound.clone();
            match seed % 5 {
                0 => bytes = harm(bytes, &mut random),
                _ => bytes[*used.choose(&mut random).unwrap()] ^= 1 << random.random_range(0..8),
            }
            served.push(serve_from(user, &bytes, &requests).is_some());
        }
        assert!(served.contains(&true) && served.contains(&false));

        // SQLite cannot notice a wrong number.
        let numbers = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
                       WHERE c.type = 'INTEGER' AND c.pk = 0";
        let copy = || {
            user.write("copy.sqlite", &sound);
            Connection::open(user.path("copy.sqlite")).unwrap()
        };
        let columns: Vec<(String, String)> = {
            let db = copy();
            let mut query = db.prepare(numbers).unwrap();
            query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
        };
        let count = columns.len() as u64;
        for ((table, column), (_, mut random)) in columns.iter().cycle().zip(seeds(count)) {
            let number = [5, 99, i64::from(u32::MAX)].choose(&mut random).unwrap().to_owned();
            let change = format!("UPDATE {table} SET {column} = {number}");
            eprintln!("{change}");
            let unchecked = "PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF;";
            copy().execute_batch(&format!("{unchecked} {change}")).unwrap();
            let served = serve_from(user, &fs::read(user.path("copy.sqlite")).unwrap(), &requests);
            let is_a_place = ["arm", "telling", "item", "choices", "choice"].contains(&&**column);
            assert!(served.is_none() || !is_a_place);
        }
    });
}

#[test]
fn a_request_is_answered_or_refused_and_the_server_goes_on() {
    confined(|user| {
        let (served, author, link) = serve_study(user);
        author.ask(&format!("POST {link}/visits"), arrival(0)).json();
        let game = author.ask("POST /api/play", json!({})).json()["game"].take();
        let game = format!("POST /api/play/{}", game.as_str().unwrap());
        author.ask(&game, json!({ "do": "wait" })).json();
        let saved = author.ask(&game, json!({ "do": "save" })).json()["save"].take();

        let tell = json!({ "generator": "ipocl", "options": { "memory": 100 }, "count": 1, "seed": 3,
            "time_limit": 5, "rules": "causal", "ending": "supper", "style": "plain", "must": ["(bake)"],
            "never": ["(sell)"], "order": ["(knead) (bake)"], "length": "1..9",
            "history": [{ "action": "chop", "args": [] }] });
        let mut sound = vec![
            (
                "POST /api/quest".into(),
                json!({ "tell": tell, "story": 0, "ask": "how", "node": 1 }),
            ),
            ("POST /api/quest".into(), json!({ "question": "why did Bram bake" })),
            ("POST /api/tell".into(), tell),
            (
                "POST /api/suggest".into(),
                json!({ "after": "Ada chopped wood.", "before": "", "count": 2 }),
            ),
            ("POST /api/play".into(), json!({ "player": "Cy", "seed": 2, "generator": "ipocl" })),
            ("POST /api/play".into(), json!({ "save": saved })),
            (format!("POST {link}/visits"), arrival(1)),
            (format!("PUT {}/answers/1", visit(0)), json!({ "choice": 2 })),
        ];
        sound.extend(requests(&saved).map(|request| (game.clone(), request)));

        let send = |line: &str, body: &[u8]| {
            // A request that is refused unread, as for its rate, may end its connection.
            let reply = author.apart().send_bytes(line, "application/json", body);
            let status = reply.as_ref().map(|it| it.status);
            let body = String::from_utf8_lossy(body);
            assert!(matches!(status, Ok(..500 | 504)), "{line} {body:.2000}\n{reply:?}");
            status.unwrap() < 300
        };
        for (line, json) in &sound {
            author.ask(line, json.clone()).json();
            let harmed = |(_, mut random)| send(line, &harm_json(json, &mut random));
            let cases = if *line == game { 10 } else { 40 };
            assert!(Vec::from_iter(seeds(cases).map(harmed)).contains(&false), "{line}");
        }
        // A save is looked at only if it follows the last, so each has a new story.
        let next_save = || {
            let (story, suggestion) = write_story(&author);
            let mut part = save(2, &suggestion);
            part["part"] = json!({ "of": 1, "start": 3, "end": 5 });
            (story, part)
        };
        let (story, part) = next_save();
        author.ask(&format!("PUT {story}"), part).json();
        for (_, mut random) in seeds(40) {
            let (story, part) = next_save();
            send(&format!("PUT {story}"), &harm_json(&part, &mut random));
            author.get(&story).json();
        }

        assert!(author.ask("POST /api/tell", json!({})).json()["stories"][0].is_object());
        assert_eq!(author.ask(&game, json!({ "do": "restart" })).json()["turn"], 0);
        author.get("/api/results/own").json();
        author.get("/api/results/1").json();
        ends_with_no_panic(served);
    });
}
