//! Items, the tests between rows, and mistakes in an experiment.

use crate::{Trial, assert_near};

/// Each row's output is a number, which the metric `x` reads.
fn numbers(items: &str, rows: &str) -> String {
    format!(
        "local items = {{}} {items}
        experiment {{ items = items, generators = {{ {rows} }}, metrics = {{ {{ 'x', function(text) return tonumber(text) end }} }} }}"
    )
}

#[test]
fn a_small_steady_gain_on_items_that_vary_widely_is_found() {
    let rows = "{ 'a', function(item) return tostring(item.id * 100) end },
        { 'b', function(item) return tostring(item.id * 100 + 1 + item.id % 3) end }";
    let rows = Trial::new().rows(&numbers("for id = 1, 20 do items[id] = {} end", rows));
    assert!(rows[0]["x_high"].as_f64() > rows[1]["x"].as_f64());
    // scipy.stats.ttest_rel, and the mean of the differences over their deviation.
    assert_near(&rows[2]["difference"], 2.05);
    assert_near(&rows[2]["difference_low"], 1.663617626956);
    assert_near(&rows[2]["effect"], 2.483108961731);
    assert!((rows[2]["p_holm"].as_f64().unwrap() / 9.485588749e-10 - 1.0).abs() < 1e-6);
}

#[test]
fn a_difference_that_never_varies_has_the_sign_tests_p() {
    let rows = "{ 'a', function() return '0' end }, { 'b', function() return '1' end }, { 'c', function() return '0' end }";
    let rows =
        Trial::new().rows(&numbers("for id = 1, 14 do items[id] = { story = id % 7 } end", rows));
    assert_eq!([&rows[3]["p"], &rows[3]["p_holm"], &rows[4]["p"]], [1.0 / 64.0, 1.0 / 32.0, 1.0]);
}

#[test]
fn rows_that_differ_only_by_story_are_starred_about_one_time_in_twenty() {
    // Were the ten items of a story taken as independent, half the trials would show a difference.
    let lua = "for trial = 1, 300 do
          local items = {}
          for story = 1, 8 do
            local luck = math.random()
            for _ = 1, 10 do items[#items + 1] = { story = story, data = { x = luck + math.random() / 9 } } end
          end
          experiment { items = items, metrics = { { 'x', function(text) return tonumber(text) end } }, generators = {
            { 'a', function() return tostring(1 / 2 + 1 / 18) end }, { 'b', function(item) return tostring(item.data.x) end } } }
        end";
    let rows = Trial::new().rows(lua);
    let found = rows.iter().filter_map(|row| row["p_holm"].as_f64()).filter(|&p| p < 0.05).count();
    assert!((5..=30).contains(&found), "{found} of 300");
}

#[test]
fn a_failure_is_counted_and_scores_the_worst_where_there_is_one() {
    let lua = "experiment { items = { { truth = 'a b' }, {  id = 'lost', truth = 'c' } }, metrics = { 'edit_rate', 'length' },
        generators = { { 'a', function(item) return item.id ~= 'lost' and item.truth end } } }";
    let table = Trial::new().run(lua, &[]).tables.remove(0);
    let row: serde_json::Value = serde_json::from_str(&table.json_lines().next().unwrap()).unwrap();
    assert_eq!(
        [&row["requests"], &row["failed"], &row["edit_rate"], &row["length"]],
        [2.0, 1.0, 0.5, 2.0]
    );
    let notes = table.notes.join(" ");
    assert!(notes.contains("a failed first on item lost") && notes.contains("stand-in"), "{notes}");
}

#[test]
fn passages_have_their_context_and_foils_from_where_they_were_asked() {
    let lua = r#"local tales = { "Ann ran. Bob hid.\n\nCy sat. Di ate. Ed won.", "Fay fell. Gus rose." }
        for item in passages(tales, { context = 2, least = 2, ahead = 1, foils = 0 }) do
          print(item.id, item.story, (item.after:gsub("\n", "/")), item.truth, item.before)
        end
        for item in passages(tales, { endings = true, least = 1, foils = 1 }) do print(item.truth, item.foils[1]) end
        for item in passages(tales, { context = 2, least = 2, endings = true, foils = 1, foils_from = "story" }) do
          print(item.foils[1] == "Ann ran." or item.foils[1] == "Bob hid.")
        end
        local count = 0
        for _ in passages(tales, { context = 0, count = 3 }) do count = count + 1 end
        print(count)"#;
    let expected = [
        "1.3\tstory 1\tAnn ran. Bob hid.\tCy sat.\tDi ate.",
        "1.4\tstory 1\tBob hid.//Cy sat.\tDi ate.\tEd won.",
        "Ed won.\tGus rose.",
        "Gus rose.\tEd won.",
        "true",
        "3",
    ];
    assert_eq!(Trial::new().prints(lua, &[]), expected);
}

#[test]
fn a_foil_has_words_as_the_truth_has() {
    let lua = r#"local tale = "Ann ran.\n\n" .. ("* * *\n\n"):rep(9) .. "Bob hid. Cy sat."
        for item in passages({ tale }, { context = 1, endings = true, foils = 1, foils_from = "story" }) do
          print(item.foils[1])
        end"#;
    assert_eq!(Trial::new().prints(lua, &[]), ["Ann ran."]);
}

#[test]
fn a_mistake_in_an_experiment_names_its_cause() {
    let row = "{ 'a', function() return 'x' end }";
    for (fields, cause) in [
        ("metrics = { 'lenght' }", "did you mean `length`"),
        ("metrics = { { 'copied', m = 3 } }", "has no key `m`"),
        ("metrics = { 'copied' }", "needs the experiment's `corpus`"),
        ("metrics = { 'valid' }", "needs the experiment's `world`"),
        ("metrics = { 'fit' }", "`judge` of the metric `fit`"),
        ("metrics = { 'accuracy' }", "is for the task `score`"),
        ("metrics = { 'length', 'length' }", "`length` is taken"),
        ("metrics = { { 'x', function() return 0 / 0 end } }", "must be finite"),
        ("metrics = { { 'x', function(_, item) return item.afer end } }", "did you mean `after`"),
        ("metrics = { 'length', { 'length', as = 'length_low' } }", "`length_low` is taken"),
        ("metrics = {}", "`metrics` is empty"),
        ("against = 'b'", "which is no row"),
        ("task = 'rank'", "one of suggest, tell, score, embed"),
        ("task = 'score', metrics = { 'accuracy' }", "has no `truth`"),
        ("items = { { id = 1 }, { id = '1' } }", "two items have the id `1`"),
        ("items = { { afer = '' } }", "did you mean `after`"),
        ("items = function() end", "no items"),
        ("generators = { 'rnn' }", "what `generator` or `train` gives"),
    ] {
        let lua = format!(
            "\nexperiment {{ items = {{ {{}} }}, generators = {{ {row} }}, metrics = {{ 'length' }}, {fields} }}"
        );
        Trial::new().assert_fails(&lua, &[], &["trial.lua:2", cause]);
    }
}
