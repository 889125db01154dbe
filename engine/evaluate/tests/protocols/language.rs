//! Options, metrics, tables and mistakes.

use storyloom_runtime::Error;

use crate::Trial;

const OPTIONS: &str = r#"local set = options {
    size = { default = 3, min = 1, help = "How many" },
    mood = { default = "glad", choices = { "glad", "sad" }, help = "The mood" },
    loud = { default = false, help = "Whether to shout" },
}
print(set.size + 1, set.mood, set.loud)"#;

#[test]
fn options_take_their_type_from_their_default() {
    assert_eq!(Trial::new().prints(OPTIONS, &[]), ["4\tglad\tfalse"]);
    assert_eq!(
        Trial::new().prints(OPTIONS, &["size=9", "mood=SAD", "loud=true"]),
        ["10\tsad\ttrue"]
    );
}

#[test]
fn the_command_line_wins_over_a_settings_file() {
    let mut trial = Trial::new();
    let from_file = ["size=5", "mood=sad"].map(|option| option.parse().unwrap());
    trial.settings.protocols.insert("trial".into(), from_file.into());
    assert_eq!(trial.prints(OPTIONS, &["size=1"]), ["2\tsad\tfalse"]);
}

#[test]
fn a_wrong_option_is_named_with_the_nearest_and_the_help() {
    let trial = Trial::new();
    trial.assert_fails(OPTIONS, &["sise=2"], &["`sise`", "did you mean `size`", "How many"]);
    trial.assert_fails(OPTIONS, &["size=0"], &["from 1 up"]);
    trial.assert_fails("print(1)", &["size=2"], &["no option `size`"]);
    trial.assert_fails(
        "options { tales = { help = 'A corpus' } }",
        &[],
        &["--set tales=", "A corpus"],
    );
}

#[test]
fn a_wrong_plugin_option_stops_the_run_before_it_starts() {
    for (plugin, option, hint) in
        [("retreival", "context=2", "`retrieval`"), ("retrieval", "contxt=2", "`context`")]
    {
        let mut trial = Trial::new();
        trial.settings.overrides.insert(plugin.into(), vec![option.parse().unwrap()]);
        trial.assert_fails("error('it started')", &[], &[hint]);
    }
}

#[test]
fn text_is_split_as_the_engine_splits_it() {
    let lua = r#"print(#sentences "Go. Now!", words { text = "Go, now" }[2])"#;
    assert_eq!(Trial::new().prints(lua, &[]), ["2\tnow"]);
}

#[test]
fn tables_that_were_reported_outlive_a_later_failure() {
    let lua =
        "report { columns = { 'a', { 'b', digits = 1 } }, rows = { { a = 'x', b = 1 / 4 }, {} } }
        error('late')";
    let outcome = Trial::new().run(lua, &[]);
    assert!(outcome.result.unwrap_err().to_string().contains("trial.lua:2: late"));
    let expected =
        [r#"{"table":"trial","a":"x","b":0.25}"#, r#"{"table":"trial","a":null,"b":null}"#];
    assert_eq!(outcome.tables[0].json_lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_mistake_is_reported_at_its_line_with_its_cause() {
    for (lua, cause) in [
        (
            "local s, t = ('a'):rep(1e6), {} for i = 1, 1e5 do t[i] = s end passages(t)",
            "256 MiB at most",
        ),
        ("passages { 'a', nil, 'b' }", "a list of strings"),
        ("tell 'ipocl'", "what `generator` or `train` gives"),
        ("train('retrieval', { storys = {} })", "did you mean `stories`"),
        ("train('retrieval', { stories = {} })", "no stories"),
        ("generator 'retrieval'", "needs a model"),
        ("generator 'nobody'", "nobody"),
        ("world 'nowhere'", "nowhere"),
        ("report { columns = { 'words' }, rows = { { word = 1 } } }", "did you mean `words`"),
        ("report { columns = { 'a', 'a' }, rows = {} }", "taken"),
        ("options {} options {}", "once"),
        ("io.open 'x'", "not available"),
    ] {
        Trial::new().assert_fails(&format!("\n{lua}"), &[], &["trial.lua:2", cause]);
    }
}

#[test]
fn the_observer_can_stop_a_protocol_in_its_own_code() {
    let outcome = Trial::new().run("print 'cancel' while true do end", &[]);
    assert!(matches!(outcome.result, Err(Error::Interrupted)));
}

#[test]
fn one_string_that_is_named_many_times_cannot_fill_the_memory() {
    let many = "local s, t, named = ('x'):rep(1 << 22), {}, {}
        for i = 1, 100 do t[i], named['k' .. i] = s, s end\n";
    let experiment =
        "experiment { generators = { { 'a', print } }, metrics = { 'length' }, items =";
    for call in [
        "report { columns = { 'a' }, rows = {}, notes = t }".to_owned(),
        "for _ in ipairs(t) do report { columns = { 'a' }, rows = { { a = s } } } end".to_owned(),
        format!("{experiment} {{ {{ data = named }} }} }}"),
        format!("{experiment} {{ {{ history = {{ {{ action = 'a', args = t }} }} }} }} }}"),
    ] {
        Trial::new().assert_fails(
            &format!("{many}{call}"),
            &[],
            &["trial.lua:3", "256 MiB at most"],
        );
    }
    let wide =
        "local t = {} for i = 1, 1001 do t[i] = 'c' .. i end report { columns = t, rows = {} }";
    Trial::new().assert_fails(wide, &[], &["`columns` has at most 1000 names"]);
}
