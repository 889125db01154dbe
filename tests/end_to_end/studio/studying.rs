//! Studies and their results. Every participant here is simulated.

use std::{
    collections::HashSet,
    fs,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
};

use serde_json::{Value, json};

use super::{Client, Reply, Served, each};
use crate::user::{User, example};

const STUDIES: &str = include_str!("../../../docs/studies.md");
const SESSION: &str = "5e5510005e5510005e551000";

/// A questionnaire in which an answer that begins with Y is good.
pub const SMALL: &str = r#"
local function treatment(story, extra)
  local pairs = { { question = "=Why, \"then\"?", answer = "Yes.", good = true },
    { question = "Why?", answer = "No.", good = false }, { question = "Why?", answer = extra, good = true } }
  return { tellings = { story }, pairs = pairs }
end
reading_study { test = treatment("Long tale.", "Yea."), control = treatment("Short tale.", "Yep."),
  raters = 2, code = "C0DE", redirect = "http://127.0.0.1:9/back?who={id}",
  checks = { { question = "Awake?", answer = "Choose 2.", passes = { 2 } } } }
"#;

/// A server's first study, as its author and a stranger see it.
struct Study {
    author: Client,
    stranger: Client,
    id: Value,
    link: String,
    _served: Served,
}

/// A participant's browser.
struct Visit(Client, String);

impl Study {
    fn serve(user: &User, arguments: &str) -> Self {
        let served = user.serve(arguments);
        let author = served.author(user);
        let study = author.get("/api/studies").json()["studies"][0].take();
        let link = study["path"].as_str().unwrap().replace("/s/", "/api/links/");
        Self {
            author,
            stranger: served.client.clone(),
            id: study["id"].clone(),
            link,
            _served: served,
        }
    }

    fn small(user: &User) -> Self {
        user.write("small.lua", SMALL);
        Self::serve(user, "--study small.lua")
    }

    /// From a browser that has not been here before.
    fn arrive(&self, id: &str, session: &str) -> Reply {
        static BROWSERS: AtomicUsize = AtomicUsize::new(0);
        let token = format!("{:032x}", BROWSERS.fetch_add(1, SeqCst));
        arrive(
            &self.stranger,
            &self.link,
            json!({ "token": token, "prolific_pid": id, "session_id": session, "consents_to": self.id }),
        )
    }

    fn begin(&self, id: &str) -> Visit {
        let token = self.arrive(id, SESSION).json()["token"].take();
        Visit(self.stranger.clone(), format!("/api/visits/{}", token.as_str().unwrap()))
    }

    /// The author's request about it, with `ID` for its id.
    fn ask(&self, line: &str, json: Value) -> Reply {
        self.author.ask(&line.replace("ID", &self.id.to_string()), json)
    }

    fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), Value::Null)
    }

    fn people(&self) -> Value {
        self.get("/api/studies/ID/participants").json()["participants"].take()
    }

    /// The rows of its tables, as `eval --json` prints them.
    fn rows(&self) -> Vec<Value> {
        let tables = self.get("/api/results/ID").json()["tables"].take();
        let rows = |table: &Value| {
            let mut rows = table["rows"].as_array().unwrap().clone();
            rows.iter_mut().for_each(|row| row["table"] = table["title"].clone());
            rows
        };
        tables.as_array().unwrap().iter().flat_map(rows).collect()
    }

    fn download(&self, user: &User, name: &str) -> String {
        user.write(name, self.get(&format!("/api/results/ID/{name}")).text);
        user.read(name)
    }
}

fn arrive(client: &Client, link: &str, arrival: Value) -> Reply {
    client.ask(&format!("POST {link}/visits"), arrival)
}

impl Visit {
    fn ask(&self, method: &str, path: &str, json: Value) -> Reply {
        self.0.ask(&format!("{method} {}{path}", self.1), json)
    }

    fn read(&self) -> Value {
        self.0.get(&self.1).json()
    }

    /// Gives the good pairs, the poor one and the check these ratings.
    fn rate(&self, [good, poor, check]: [u8; 3]) -> &Self {
        for (position, answer) in
            (1..).zip(each(&self.read()["questions"], "answer").as_array().unwrap())
        {
            let choice = match &answer.as_str().unwrap()[..1] {
                "Y" => good,
                "N" => poor,
                _ => check,
            };
            self.ask("PUT", &format!("/answers/{position}"), json!({ "choice": choice })).json();
        }
        self
    }

    fn finish(&self) -> Reply {
        self.ask("POST", "/finish", json!({}))
    }
}

#[test]
fn sixty_who_arrive_at_once_are_balanced_and_their_varied_orders_are_recorded() {
    let user = User::new();
    let study = Study::small(&user);
    let (stranger, link, id) = (&study.stranger, &study.link, &study.id);
    // Each sends their request twice, as from two tabs.
    thread::scope(|scope| {
        for number in 0..120 {
            let arrival = json!({ "token": format!("f{:031x}", number / 2), "consents_to": id });
            scope.spawn(move || arrive(stranger, link, arrival).json());
        }
    });
    let arms = study.get("/api/studies").json()["studies"][0]["arms"].take();
    assert_eq!(each(&arms, "under_way"), json!([30, 30]));

    let visits =
        (0..60).map(|it| Visit(stranger.clone(), format!("/api/visits/f{it:031x}")).read());
    let shown = Vec::from_iter(visits.map(|visit| {
        let answers = each(&visit["questions"], "answer");
        answers
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap())
            .collect::<String>()
            .replace("Choose 2.", "")
    }));
    let csv = study.download(&user, "ratings.csv");
    let answers = Vec::from_iter(csv.lines().skip(1).map(|row| row.rsplit(',').nth(3).unwrap()));
    let mut orders = [shown, answers.chunks(3).map(|it| it.concat()).collect()];
    orders.iter_mut().for_each(|it| it.sort());
    assert!(orders[0] == orders[1] && HashSet::<_>::from_iter(&orders[0]).len() > 6);
}

#[test]
fn one_who_floods_a_study_shuts_out_nobody_at_their_address() {
    let user = User::new();
    let study = Study::small(&user);
    let (ada, bob) = (study.begin("ada"), study.begin("bob"));
    assert!((0..100_000).any(|_| bob.ask("GET", "", Value::Null).status == 429));
    let decline = format!("POST {}/declines", study.link);
    assert!((0..100_000).any(|_| study.stranger.ask(&decline, json!({})).status == 429));
    ada.rate([4, 1, 2]).finish().json();
    for number in 0..100 {
        study.begin(&format!("simulated-{number}")).read();
    }
}

#[test]
fn a_participant_reaches_only_their_own_visit_and_learns_nothing_early() {
    let user = User::new();
    let study = Study::small(&user);
    let (ada, stranger) = (study.begin("Ada"), &study.stranger);
    for line in [
        "GET /studies",
        "GET /results",
        "GET /api/studies",
        "PATCH /api/studies/1",
        "DELETE /api/studies/1",
        "POST /api/studies/1/previews",
        "GET /api/studies/1/participants",
        "DELETE /api/studies/1/participants/2",
        "GET /api/results/1",
        "GET /api/results/1/key.csv",
        "GET /api/stories",
    ] {
        assert_eq!(stranger.ask(line, Value::Null).status, 401, "{line}");
    }
    let seen = stranger.get(&study.link).text + &ada.rate([4, 1, 2]).read().to_string();
    for secret in ["C0DE", "/back", "\"good\"", "passes", "control", "test", "\"arm"] {
        assert!(!seen.contains(secret), "{secret} is in {seen}");
    }
    assert!(seen.contains("Long tale.") != seen.contains("Short tale."));
    stranger.get("/api/links/small").refuses(404, "no such study");
    stranger.get("/api/visits/Ada").refuses(404, "no such visit");

    // Her id alone opens nothing, and with her session it opens the same visit.
    study.arrive("ada", "").refuses(409, "already been begun");
    study.arrive("Ada", "5e5510005e5510005e551001").refuses(409, "already been begun");
    assert_eq!(study.begin(" ADA ").1, ada.1);
    study.arrive("bob", "1").json();
    study.arrive("bob", "1").refuses(409, "already been begun");
    assert!((0..40).any(|_| study.arrive("bob", "2").status == 429));
    study.arrive("{{%PROLIFIC_PID%}}", "").refuses(422, "not been filled in");
    study.arrive(&"x".repeat(101), "").refuses(413, "100 characters");
    let unconsented = json!({ "token": "e".repeat(32), "prolific_pid": "eve" });
    assert_eq!(arrive(stranger, &study.link, unconsented).json()["token"], Value::Null);
    stranger.ask(&format!("POST {}/declines", study.link), json!({})).json();
    assert_eq!(each(&study.people(), "id"), json!(["Ada", "bob"]));

    let cy = study.begin("cy&co");
    cy.finish().refuses(409, "not every question");
    for (position, choice) in [(1, 0), (1, 5), (0, 1), (5, 1)] {
        cy.ask("PUT", &format!("/answers/{position}"), json!({ "choice": choice }))
            .refuses(422, "no question");
    }
    cy.ask("GET", "/story", Value::Null).refuses(404, "no such story");
    let farewell = json!({ "code": "C0DE", "redirect": "http://127.0.0.1:9/back?who=cy%26co" });
    assert_eq!(cy.rate([4, 1, 2]).finish().json()["finished"], farewell);
    assert_eq!(cy.finish().json()["finished"], farewell);
    cy.ask("PUT", "/answers/1", json!({ "choice": 1 })).refuses(410, "already finished");

    study.ask("PATCH /api/studies/ID", json!({ "closed": true })).json();
    study.arrive("dee", "").refuses(410, "not taking new");
    study.begin("Ada").finish().json();
}

#[test]
fn a_questionnaires_results_are_evals_and_leave_out_whom_they_say() {
    let user = User::new();
    let study = Study::small(&user);
    assert_eq!(study.rows(), [Value::Null; 0]);
    let token =
        study.ask("POST /api/studies/ID/previews", json!({ "arm": "test" })).json()["token"].take();
    let preview = Visit(study.stranger.clone(), format!("/api/visits/{}", token.as_str().unwrap()));
    assert_eq!(preview.read()["text"], "Long tale.");
    preview.rate([1, 4, 2]).finish().json();

    let mut ratings =
        [vec![[4, 1, 2], [4, 2, 2], [3, 1, 2]], vec![[3, 2, 2], [2, 2, 2], [2, 4, 2]]];
    for number in 0..6 {
        let visit = study.begin(&format!("simulated-{number}"));
        let arm = usize::from(visit.read()["text"] != "Long tale.");
        visit.rate(ratings[arm].pop().unwrap()).finish().json();
    }
    study.begin("=simulated()").rate([1, 4, 3]).finish().json();
    study.begin("simulated-unfinished").rate([1, 4, 2]);
    study.begin("simulated-idle");

    let rows = study.rows();
    assert!(rows.iter().all(|row| row["table"].as_str().unwrap().starts_with("SIMULATED")));
    // SciPy's ttest_ind([4, 4, 3], [3, 2, 2], alternative="greater").
    let figures = [
        (0, "mean", 11.0 / 3.0),
        (3, "mean", 8.0 / 3.0),
        (4, "t", 8_f64.sqrt()),
        (4, "p", 0.023_710_328),
    ];
    for (row, name, expected) in figures {
        assert!((rows[row][name].as_f64().unwrap() - expected).abs() < 1e-8, "{}", rows[row]);
    }
    let both = |row: &Value| row["test"].as_u64().unwrap() + row["control"].as_u64().unwrap();
    let left_out = rows.iter().filter_map(|row| Some((row["reason"].as_str()?, both(row))));
    assert_eq!(Vec::from_iter(left_out), [("failed attention checks", 1), ("unfinished", 2)]);

    assert!(study.download(&user, "ratings.csv").contains(r#","'=Why, ""then""?","#));
    assert!(study.download(&user, "participants.csv").contains(",'=simulated(),"));
    study.download(&user, "key.csv");
    assert_eq!(
        user.run("eval believability --json --set key=key.csv --set ratings=ratings.csv").records(),
        rows
    );
    assert_eq!(study.download(&user, "table-1.csv").lines().count(), 5);
}

#[test]
fn changed_materials_are_another_version_and_results_outlast_the_flag() {
    let user = User::new();
    let first = Study::small(&user);
    first.begin("simulated-1").rate([4, 1, 2]).finish().json();
    first.begin("simulated-2");
    let (link, id, rows) = (first.link.clone(), first.id.clone(), first.rows());
    drop(first);

    // A new code is no new version, and is not for those who have had theirs.
    user.write("small.lua", SMALL.replace("C0DE", "NEW"));
    let same = Study::serve(&user, "--study small.lua");
    assert!(same.id == id && same.begin("simulated-1").read()["finished"]["code"] == "C0DE");
    same.ask("DELETE /api/studies/ID", Value::Null).refuses(409, "being served");
    drop(same);

    user.write("small.lua", SMALL.replace(" tale", " yarn"));
    let second = Study::serve(&user, "--study small.lua");
    assert!(second.link == link && second.id != id && second.rows().is_empty());
    assert!(second.begin("simulated-2").read()["text"].as_str().unwrap().ends_with("tale."));
    assert!(second.begin("simulated-3").read()["text"].as_str().unwrap().ends_with("yarn."));
    arrive(&second.stranger, &link, json!({ "token": "a".repeat(32), "consents_to": id }))
        .refuses(409, "has changed");
    assert_eq!(each(&second.people(), "id"), json!(["simulated-3"]));
    drop(second);

    let mut idle = Study::serve(&user, "");
    // The tunnel that participants came through may still be there, and shows no sign of itself.
    for path in ["/results", "/api/results/1/participants.csv", "/api/stories", "/api/generators"] {
        assert_eq!(idle.stranger.get(path).status, 401, "{path}");
    }
    assert_eq!(
        each(&idle.get("/api/studies").json()["studies"], "state"),
        json!(["paused", "earlier"])
    );
    idle.arrive("simulated-4", "").refuses(410, "not taking new");
    idle.ask("DELETE /api/studies/ID", Value::Null).json();
    idle.id = id;
    assert_eq!(idle.rows(), rows);
}

#[test]
fn a_writer_never_learns_the_generator_and_is_deleted_without_a_trace() {
    let user = User::with_parrot();
    user.run("train parrot tales.jsonl --out rival").exits(0);
    let study =
        Study::serve(&user, "--study writing -g model -g rival --set words=3 --set checks=false");
    let mut heard = String::new();
    for number in 0..3 {
        let visit = study.begin(&format!("simulated-writer-{number}"));
        let help = |after: &str| visit.ask("POST", "/story/help", json!({ "after": after }));
        visit.finish().refuses(409, "needs 3 words");
        let mut runs = vec![json!({ "text": format!("=Secret{number}. ").repeat(900) })];
        let save = |runs: &[Value]| {
            let save =
                json!({ "runs": runs, "revision": 0, "editor": "e", "sequence": runs.len() });
            visit.ask("PUT", "/story", save).text
        };
        save(&runs);
        visit.finish().refuses(409, "needs 5 requests");
        for turn in 0..12 {
            let reply = help("A fox saw a crow.");
            heard += &reply.text;
            let text = ["The crow had cheese.", "The crow had a hat.", "x"]
                [turn * turn % (number + 2) % 3];
            runs.push(json!({ "text": text, "suggestion": reply.json()["suggestion"]["id"] }));
            heard += &save(&runs);
        }
        let failure = help("Fail!");
        heard += &(failure.text.clone() + &help("The tortoise won.").text);
        failure.refuses(502, "ask again");
        heard += &(visit.ask("GET", "/story", Value::Null).text + &visit.read().to_string());
        visit
            .ask("POST", "/story/help", json!({ "generator": "model" }))
            .refuses(422, "unknown field");
        visit.finish().json();
        help("").refuses(410, "already finished");
    }
    for secret in ["model", "rival", "parrot", "generator", "corpus", "would not talk"] {
        assert!(!heard.contains(secret), "{secret} is in {heard}");
    }
    assert_eq!(study.get("/api/stories").json()["stories"], json!([]));

    let rows = study.rows();
    let total = |name: &str| rows.iter().filter_map(|row| row[name].as_u64()).sum::<u64>();
    assert_eq!(each(&json!(rows[..2]), "generator"), json!(["model", "rival"]));
    assert_eq!(["suggestions", "failed"].map(total), [36, 6]);
    assert!(study.download(&user, "suggestions.csv").contains("would not talk"));
    assert_eq!(user.run("eval writing --json --set suggestions=suggestions.csv").records(), rows);
    assert!(study.download(&user, "stories.csv").contains(",'=Secret1."));

    let is_on_disk = |text: &str| {
        let read = |name| fs::read(user.path("data").join(name)).unwrap_or_default();
        user.list("data")
            .into_iter()
            .any(|name| String::from_utf8_lossy(&read(name)).contains(text))
    };
    let traces = ["Secret1", "simulated-writer-1", "Secret2"];
    assert_eq!(traces.map(is_on_disk), [true; 3]);
    let line = format!("DELETE /api/studies/ID/participants/{}", study.people()[1]["number"]);
    study.ask(&line, Value::Null).json();
    assert_eq!(traces.map(is_on_disk), [false, false, true]);
    study.ask(&line, Value::Null).refuses(404, "no such participant");
    study
        .ask("DELETE /api/studies/ID/participants/1", Value::Null)
        .refuses(404, "no such participant");
}

#[test]
fn a_generator_that_changes_in_mid_study_is_not_mixed_with_the_old() {
    let user = User::with_parrot();
    let study = Study::serve(&user, "--study writing -g model --set words=0 --set checks=false");
    let visit = study.begin("simulated-1");
    visit.ask("POST", "/story/help", json!({})).json();
    user.write("other.txt", "A hen sat.");
    user.run("train parrot other.txt --out model").exits(0);
    visit.ask("POST", "/story/help", json!({})).refuses(502, "ask again");
    let id = study.id.clone();
    drop(study);

    let study = Study::serve(&user, "--study writing -g model --set words=0 --set checks=false");
    assert_ne!(study.id, id);
    let visit = study.begin("simulated-1");
    visit.ask("POST", "/story/help", json!({})).refuses(410, "finish without");
    visit.finish().json();
}

#[test]
fn the_manuals_study_opens_and_a_faulty_one_is_refused_at_the_start() {
    let user = User::with_parrot();
    user.write("mine.lua", example(STUDIES, "Your own study"));
    user.write("consent.txt", "\u{feff}Do you agree?\r\n\r\nSay so.\r\n");
    let study = Study::serve(&user, "--study mine.lua -g model");
    assert_eq!(study.stranger.get(&study.link).json()["consent"], "Do you agree?\n\nSay so.");
    drop(study);
    user.write(
        "zelda.lua",
        include_str!("../../../worlds/aladdin.lua").replace("Jasmine", "Zelda"),
    );
    let study = Study::serve(&user, "zelda.lua --study believability");
    assert!(study.begin("simulated-1").read()["text"].as_str().unwrap().contains("Zelda"));
    drop(study);

    let serve = |arguments| user.run(&format!("serve --port 0 --data data --study {arguments}"));
    serve("writing").exits(2).says("name each with `-g`");
    serve("writing -g model --set redirect=javascript:alert").exits(1).says("begins with https://");
    serve("writing -g model --set wrods=1").exits(1).says("words");
    serve("writing --study believability --set words=1").exits(2).says("[protocols.NAME]");
    user.write("wrong.lua", SMALL.replace("{ 2 }", "{ 5 }"));
    serve("wrong.lua").exits(1).says("from 1 to 4").says("wrong.lua:");
    user.write("model/sentences.txt", b"\xff");
    serve("writing -g model").exits(1).says("UTF-8");
    user.write("wrong.lua", "");
    serve("wrong.lua").exits(1).says("defines no study");
}
