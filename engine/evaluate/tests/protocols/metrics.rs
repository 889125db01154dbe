//! Each metric against its definition. The generators are the protocols' own functions.

use serde_json::Value;

use crate::{Trial, assert_near};

/// The row of a generator that answers each item with its `data.say`.
fn measured(items: &str, rest: &str) -> Value {
    let row = "{ 'a', function(item) return item.data.say end }";
    Trial::new()
        .rows(&format!("experiment {{ items = {items}, generators = {{ {row} }}, {rest} }}"))
        .remove(0)
}

#[test]
fn text_metrics_have_their_defined_values() {
    let items = "{
        { after = 'The fox saw Ada in the wood.', truth = 'kitten', data = { say = 'sitting' } },
        { after = 'The fox saw Ada in the wood.', truth = 'x', data = { say = 'Then the fox saw Ada and Tom.' } } }";
    let row = measured(
        items,
        "corpus = { 'the fox saw the hen' }, metrics = { 'edit_rate', 'length', 'overlap', 'repetition',
            'entities', 'rarity', { 'copied', n = 2 }, 'type_token' }",
    );
    // Kitten is 3 edits from sitting; of the second's 29 characters only the x stays.
    assert_near(&row["edit_rate"], (3.0 / 7.0 + 28.0 / 29.0) / 2.0);
    assert_near(&row["length"], 4.0);
    // Fox, saw and Ada, of those with wood and Tom.
    assert_near(&row["overlap"], (0.0 + 3.0 / 5.0) / 2.0);
    // `the fox saw` and `fox saw Ada`, of five.
    assert_near(&row["repetition"], 0.4);
    assert_near(&row["entities"], 0.5);
    // With one added: 3 for `the`, 2 for `fox` and `saw`, and 1 for five unknown words, of 10.
    assert_near(
        &row["rarity"],
        (f64::ln(10.0 / 3.0) + 2.0 * f64::ln(5.0) + 5.0 * f64::ln(10.0)) / 8.0,
    );
    assert_near(&row["copied"], 2.0 / 6.0);
    assert_near(&row["type_token"], 1.0);
}

#[test]
fn pooled_metrics_cut_every_row_to_the_shortest() {
    let lua = "experiment { items = { {} }, metrics = { 'type_token', 'unique_trigrams' }, generators = {
        { 'short', function() return 'a b A c' end }, { 'long', function() return 'a a a a b c d e' end } } }";
    let rows = Trial::new().rows(lua);
    assert_eq!([&rows[0]["type_token"], &rows[1]["type_token"]], [0.75, 0.25]);
    assert_eq!([&rows[0]["unique_trigrams"], &rows[1]["unique_trigrams"]], [1.0, 0.5]);
}

#[test]
fn a_wordy_row_is_pooled_from_all_the_stories_and_not_the_first_few() {
    // Each of 20 stories has one word of its own. In the items' order, `long` would meet only two.
    let lua = "local items = {}
        for at = 0, 999 do items[at + 1] = { story = string.char(97 + at // 50) } end
        local function row(name, times) return { name, function(item) return item.story:rep(times, ' ') end } end
        experiment { items = items, metrics = { 'type_token' }, generators = { row('short', 1), row('long', 10) } }";
    let rows = Trial::new().rows(lua);
    assert_eq!(rows[0]["type_token"], 0.02);
    assert!(rows[1]["type_token"].as_f64() > Some(0.017), "{rows:?}");
}

#[test]
fn a_metric_that_says_yes_or_no_has_a_shares_interval() {
    let items = format!("{{ {} }}", "{ data = { say = '' } }, ".repeat(10));
    let row = measured(
        &items,
        "metrics = { { 'never', function() return false end },
            { 'once', function(_, item) return item.id == '1' end },
            { 'count', function(_, item) return item.id == '1' and 2 or 0 end } }",
    );
    // Clopper and Pearson's ends for none of ten, and for one.
    assert_near(&row["never_high"], 1.0 - 0.025_f64.powf(0.1));
    assert!((0.0..0.003).contains(&row["once_low"].as_f64().unwrap()), "{row}");
    assert!(row["count_low"].as_f64() < Some(0.0), "{row}");
}

#[test]
fn a_tie_counts_as_the_mean_over_the_ways_to_break_it() {
    let lua = "local item = { truth = 't', foils = { 'a', 'b', 'c' } }
        experiment { task = 'score', items = { item, item }, metrics = { 'accuracy', 'reciprocal_rank', 'perplexity' },
          generators = { require('baselines').chance(), { 'second', function() return { 1, 2, 1, 0 } end } } }";
    let rows = Trial::new().rows(lua);
    assert_eq!([&rows[0]["accuracy"], &rows[1]["accuracy"]], [0.25, 0.0]);
    assert_near(&rows[0]["reciprocal_rank"], 25.0 / 48.0);
    assert_near(&rows[1]["reciprocal_rank"], 5.0 / 12.0);
    assert!(rows[0]["perplexity"].is_null());
}

#[test]
fn a_probe_reads_what_a_state_holds_and_cannot_learn_a_story_by_heart() {
    // The first number gives `held` away. The rest name the story, whose `arbitrary` is its own.
    let lua = "local items = {}
        for story = 1, 40 do for at = 1, 6 do
          local labels = { held = { it = at % 2 }, arbitrary = { it = story } }
          items[#items + 1] = { story = story, labels = labels, data = { at = at } }
        end end
        local function state(item)
          local vector = { item.data.at % 2 + math.random() / 4 }
          for story = 1, 40 do vector[story + 1] = tostring(story) == item.story and 1 or 0 end
          return vector
        end
        experiment { task = 'embed', items = items, generators = { { 'a', state }, require('baselines').majority() },
          metrics = { { 'probe', labels = 'held' }, { 'probe', labels = 'arbitrary', as = 'arbitrary' } } }";
    let rows = Trial::new().rows(lua);
    assert_eq!([&rows[0]["probe"], &rows[0]["arbitrary"], &rows[1]["probe"]], [1.0, 0.0, 0.5]);
}

#[test]
fn stories_are_judged_by_what_they_add_and_a_replay_is_no_success() {
    let trial = Trial::new();
    let world = r#"local Place, Person = kind "Place", kind "Person"
        local who, from, to = Person "who", Place "from", Place "to"
        local at, sang = fact "at" { who, to }, fact "sang" { who }
        action "walk" { who, from, to, by = who, needs = { at(who, from), different(from, to) },
          makes = { at(who, to), no(at(who, from)) }, says = "{who} [walk] from {from} to {to}" }
        action "sing" { who, by = who, makes = sang(who), says = "{who} [sing]" }
        local ada, mill, fair = Person.named "Ada", Place.named "the mill", Place.named "the fair"
        start { at(ada, mill), wants(ada, at(ada, fair)) } ending { at(ada, fair) }"#;
    trial.write("own/fair.lua", world);
    let lua = "local walked = 'Ada walked from the mill to the fair.'
        local function rows(item, texts)
          local generators = {}
          for at, text in ipairs(texts) do generators[at] = { 'row ' .. at, function() return text end } end
          experiment { task = 'tell', world = world 'fair.lua', items = { item }, generators = generators, metrics = {
            'understood', 'valid', 'ending', 'motivated', 'quest',
            { 'new_plot', known = { walked } }, { 'success', known = { walked } } } }
        end
        rows({}, { walked, 'Ada sang. Pigs flew. ' .. walked, 'Ada walked from the fair to the mill.', 'Pigs flew.' })
        rows({ after = 'Ada sang.', history = { { action = 'sing', args = { 'Ada' } } } }, { walked, 'Pigs flew.' })";
    let names = ["understood", "valid", "ending", "motivated", "new_plot", "success"];
    let rows = trial.rows(lua).into_iter().filter(|row| row["generator"].is_string());
    let rows = Vec::from_iter(rows.map(|row| names.map(|name| row[name].as_f64().unwrap())));
    let expected = [
        [1.0, 1.0, 1.0, 1.0, 0.0, 0.0],
        [2.0 / 3.0, 1.0, 1.0, 0.5, 1.0, 1.0],
        [1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        [0.0; 6],
        [1.0, 1.0, 1.0, 1.0, 0.0, 0.0],
        [0.0; 6],
    ];
    assert_eq!(rows, expected);
}

#[test]
fn held_out_states_and_plots_are_in_no_training_story() {
    let lua = "local plots, place = require 'plots', world 'aladdin'
        local told = tell(generator('ipocl', place), { count = 12 })
        local seen, items = plots.hold_out(place, told, { steps = 4, count = 3 })
        local known = {}
        for _, text in ipairs(seen) do
          local steps = read_back(place, text).steps
          known[plots.key { steps = steps }] = true
          for _, facts in ipairs(states(place, steps)) do known[table.concat(facts)] = true end
        end
        for _, item in ipairs(items) do
          local state = table.concat(states(place, item.history)[#item.history])
          print(known[state] or known[plots.key(read_back(place, item.after .. ' ' .. item.truth))] or false)
        end";
    assert_eq!(Trial::new().prints(lua, &[]), ["false"; 3]);
}
