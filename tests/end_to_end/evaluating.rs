//! `eval`.

use serde_json::json;

use crate::user::User;

const PROTOCOL: &str = r#"
local set = options { title = { default = "plain", help = "The table's title" } }
local model = train("parrot", { stories = { "One. Two." }, options = { ["then"] = "finish" } })
local said = suggest(model, { after = "One." })[1]
report { title = set.title, columns = { "said" }, rows = { { said = said.text } } }
"#;

#[test]
fn options_reach_the_protocol_and_its_plugins() {
    let user = User::with_parrot();
    user.write("study/mine.lua", PROTOCOL);
    let row = |flags: &str| user.run(&format!("eval study/mine.lua --json {flags}")).record();
    assert_eq!(row(""), json!({"table": "plain", "said": "Two."}));
    user.write("study/storyloom.toml", "protocols.mine.title = 'filed'");
    assert_eq!(row("")["table"], "filed");
    let flagged = row("--set title=flagged --set parrot.squawk=Oi");
    assert_eq!(flagged, json!({"table": "flagged", "said": "OiTwo."}));
    user.run("eval study/mine.lua --set parrot.then=fail").exits(1).says("fell off its perch");
}

#[test]
fn a_protocol_extends_a_model_looks_back_and_embeds() {
    let user = User::with_parrot();
    let lua = r#"local first = train("parrot", { stories = { "One. Two." } })
        local both = train("parrot", { stories = { "Three. Four." }, from = first })
        local back = suggest(both, { before = "Three." })[1]
        local gap = suggest(both, { after = "Two.", before = "Four." })[1]
        local vectors = embed(both, { texts = { "a b c", back } })
        print(back.text, back.original, gap.text, vectors[1][1], vectors[2][1], tell(first)[1].text)
        suggest(both, {})"#;
    user.write("mine.lua", lua);
    let run = user.run("eval mine.lua").exits(1).says("Two.\tTwo.\tThree.\t3.0\t1.0\tOne. Two.\n");
    run.says("mine.lua:7").says("`after` of `suggest` must be");
}

#[test]
fn a_watched_protocol_runs_again_when_a_file_that_it_requires_is_saved() {
    let user = User::with_parrot();
    user.write("mine.lua", PROTOCOL.replace("set.title", "(require 'title')"));
    user.write("title.lua", "return 'first'");
    let mut watching = user.start("eval mine.lua --watch --json");
    watching.prints("first");
    user.write("title.lua", "return return");
    watching.says("title.lua:1");
    user.write("title.lua", "return 'second'");
    watching.prints("second");
    watching.ctrl_c();
    assert_eq!(watching.finish().exits(130).out.lines().count(), 2);
}

#[test]
fn ctrl_c_stops_a_protocols_own_loop() {
    let user = User::new();
    user.write("mine.lua", "print 'looping' while true do end");
    let mut evaluating = user.start("eval mine.lua --time-limit 9999");
    evaluating.says("looping");
    evaluating.ctrl_c();
    evaluating.finish().exits(130);
}
