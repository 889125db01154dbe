//! `quest`, and `eval believability`. All ratings here are simulated.

use serde_json::{Value, json};

use crate::user::{User, example};

const QUEST: &str = include_str!("../../docs/quest.md");
const PAPERS: &str = "eval believability --set test=test.json --set control=control.json";

fn researcher() -> User {
    let user = User::new();
    user.write("czar.toml", include_str!("../../worlds/structures/czar.toml"));
    user.write("test.json", include_str!("../../worlds/aladdin/motivated.json"));
    user.write("control.json", include_str!("../../worlds/aladdin/control.json"));
    user
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn table(rows: &[Value], title: &str) -> Vec<Value> {
    rows.iter().filter(|row| row["table"].as_str().unwrap().ends_with(title)).cloned().collect()
}

#[test]
fn a_written_structure_answers_in_words_or_by_node_and_offers_the_nearest_on_a_miss() {
    let user = researcher();
    let ask = |how: &str| user.run(&format!("quest czar.toml --json {how}"));
    let answers = ask("-q 'why did the daughters stay too long'").records();
    assert_eq!(column(&answers, "answer_node"), json!([4, 3, 2]));
    assert_eq!(ask("--node 5").records(), answers);
    ask("-q 'why did the daughters sing'").exits(1).says("Why did the daughters cry out?");
    ask("--node 1").exits(1).says("there is no node 1");

    user.write("mine.toml", example(QUEST, "Structures written by hand"));
    user.run("quest mine.toml --node 3").exits(0).prints("good  1  Because the well ran dry.");
    user.write("bad.toml", "[nodes]\n1 = { event = 'a' }\n[arcs]\nC = [[1, 2]]");
    user.run("quest bad.toml").exits(1).says("bad.toml:4").says("there is no node 2");
}

#[test]
fn the_kings_order_explains_the_slaying_only_in_the_test_story() {
    let user = researcher();
    let stories = ["--story test.json", "--story control.json --rules causal"];
    let run = |flags: &str| {
        stories.map(|it| user.run(&format!("quest aladdin --json {it} {flags}")).records())
    };
    let is_order =
        |row: &Value| row["answer"].as_str().unwrap().starts_with("Because King Mamoud ordered");
    let answers = run("--question 'why did Aladdin slay the dragon'");
    assert_eq!(answers.map(|rows| rows.iter().any(is_order)), [true, false]);
    assert_eq!(run("--graph").map(|nodes| nodes.len()), [25, 20]);
    assert_eq!(run("").map(|pairs| pairs.len()), [93, 44]);
}

#[test]
fn a_seed_asks_about_the_story_that_tell_gives_with_it() {
    let user = researcher();
    user.write("told.json", user.run("tell aladdin --seed 3 --json").exits(0).out);
    let pairs = user.run("quest aladdin --seed 3").exits(0).out;
    assert_eq!(user.run("quest aladdin --story told.json").exits(0).out, pairs);
    user.run("quest aladdin --seed 3 --graph dot --node 1")
        .exits(0)
        .prints("digraph")
        .prints(": asked");
}

#[test]
fn trimming_the_papers_test_story_leaves_the_steps_of_its_control() {
    // From a copy, as someone who means to change the protocol would run it.
    let user = researcher();
    user.write("believability.lua", include_str!("../../scripts/believability.lua"));
    let rows = user.run("eval believability.lua --json --set test=test.json").records();
    let design = table(&rows, "The two conditions");
    assert_eq!(
        [column(&design, "steps"), column(&design, "nodes")],
        [json!([13, 10]), json!([25, 20])]
    );
}

#[test]
fn filled_forms_come_back_as_the_two_by_two_table_and_are_never_overwritten() {
    let user = researcher();
    let prepare = format!("{PAPERS} --set raters=2 --out run");
    user.run(&prepare).exits(0);
    user.run(&prepare).exits(0);
    // Rater n gives each good pair 4, and each poor pair n.
    let key = user.read("run/study/key.csv");
    let is_good = |id: &str| key.lines().any(|it| it.starts_with(id) && it.contains(",good,"));
    let mut expected = [0.0; 2];
    for n in 1..=4 {
        let file = format!("run/study/forms/r00{n}.csv");
        let form = user.read(&file);
        let rate = |line: &str| {
            let rating = if is_good(line.split(',').nth(2).unwrap()) { 4 } else { n };
            format!("simulated-{line}{rating}\n")
        };
        let rows = Vec::from_iter(form.lines().skip(1).map(rate));
        expected[usize::from(rows.len() == 44)] += f64::from(n) / 2.0;
        user.write(&file, format!("{}\n{}", form.lines().next().unwrap(), rows.concat()));
    }
    let analyse = "--json --set ratings=run/study/forms --out run";
    let rows =
        user.run(&format!("eval believability --set key=run/study/key.csv {analyse}")).records();
    assert!(rows.iter().all(|row| row["table"].as_str().unwrap().starts_with("SIMULATED")));
    assert!(user.read("run/tables/1.csv").lines().skip(1).all(|it| it.starts_with("simulated,")));
    let means = column(&table(&rows, "Mean goodness of answer"), "mean");
    assert_eq!(means, json!([4.0, 4.0, expected[0], expected[1]]));
    assert_eq!(table(&rows, "the paper's t-test")[0]["p"], Value::Null);

    user.run(&format!("{PAPERS} {analyse} --set filler=true"))
        .exits(1)
        .says("this study has no pair");
    user.run(&prepare).exits(1).says("is left as it is");
    assert!(user.read("run/study/forms/r001.csv").contains("simulated-r001"));
}

#[test]
fn the_three_controls_change_the_telling_and_not_the_pairs() {
    let user = researcher();
    let controls = "--set filler=true --set orderings=3 --set intentions=false";
    let rows = user.run(&format!("{PAPERS} {controls} --json --out run")).records();
    let design = table(&rows, "The two conditions");
    assert_eq!(column(&design, "pairs"), json!([93, 44]));
    let words = |at: usize| design[at]["words"].as_u64().unwrap();
    assert!(words(0).abs_diff(words(1)) < 5, "{design:?}");
    assert_ne!(user.read("run/study/control-1.txt"), user.read("run/study/control-3.txt"));
    assert!(!user.read("run/study/test-1.txt").contains("want"));
    user.run(&format!("{PAPERS} --out other")).exits(0);
    assert!(user.read("other/study/test-1.txt").contains("want"));
    for story in ["test", "control"].map(|it| user.read(&format!("other/study/{it}-1.txt"))) {
        assert!(
            story.contains("Aladdin slays the dragon") && story.contains("rubs the magic lamp")
        );
    }
}

#[test]
fn a_protocol_gets_the_papers_t_and_a_reason_where_there_is_no_figure() {
    let user = User::new();
    let more = r#"
        local poor = statistics.pooled({ mean = 1.2969, deviation = 0.1802, n = 16 }, { mean = 1.1898, deviation = 0.1406, n = 16 })
        print(("%.4f %.4f"):format(gain.t, poor.t), statistics.paired({ 2, 3 }, { 1, 2 }))
        print(statistics.mean({ 1, 2, 6, 7 }, { clusters = { "a", "a", 1, 1 } }).error, statistics.holm({ 0.25, false })[1])
        statistics.paired({ 1, 2 }, { 1 })"#;
    user.write(
        "t.lua",
        example(include_str!("../../docs/statistics.md"), "Statistics").to_owned() + more,
    );
    let run = user.run("eval t.lua").exits(1).says("1.6827 1.8743").says("the values do not vary");
    run.says("2.5").says("0.5").says("the lists differ in length");
}
