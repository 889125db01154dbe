//! The plan as SVG and as DOT, read back by an XML parser and by Graphviz.

use std::{collections::BTreeSet, process::Command};

use roxmltree::{Document, Node};
use serde_json::Value;

use crate::user::{FAIR, User, WORLDS, example};

fn export(user: &User, world: &str, format: &str) -> String {
    user.run(&format!("export {world} --format {format} --out plan.{format}")).exits(0);
    user.read(&format!("plan.{format}"))
}

/// What Graphviz makes of a world's DOT, as SVG.
fn through_graphviz(user: &User, world: &str) -> String {
    export(user, world, "dot");
    let drawn = Command::new("dot").arg("-Tsvg").arg(user.path("plan.dot")).output();
    let drawn = drawn.expect("Graphviz is installed");
    assert!(drawn.status.success() && drawn.stderr.is_empty(), "{drawn:?}");
    let text = String::from_utf8(drawn.stdout).unwrap();
    text[text.find("<svg").unwrap()..].to_owned()
}

fn all<'a>(svg: &'a Document, class: &str) -> Vec<Node<'a, 'a>> {
    let has = |it: &Node| {
        let own = Vec::from_iter(it.attribute("class").unwrap_or_default().split(' '));
        class.split(' ').all(|name| own.contains(&name))
    };
    svg.descendants().filter(has).collect()
}

fn words(node: Node) -> String {
    let lines = node.descendants().filter(|it| it.has_tag_name("text")).filter_map(|it| it.text());
    Vec::from_iter(lines).join(" ")
}

#[test]
fn each_step_and_link_is_drawn_and_only_links_that_others_imply_are_hidden() {
    let user = User::new();
    user.write("relay.lua", include_str!("relay.lua"));
    for world in ["aladdin", "flood", "relay.lua"] {
        let story = user.run(&format!("tell {world} --json")).exits(0).record();
        let text = export(&user, world, "svg");
        let svg = Document::parse(&text).unwrap();
        let rows = all(&svg, "row step");
        assert_eq!(rows.len(), story["steps"].as_array().unwrap().len());

        let pair = |it: &Value| Some((it["from"].as_u64()? as usize, it["to"].as_u64()? as usize));
        let links = BTreeSet::from_iter(story["links"].as_array().unwrap().iter().filter_map(pair));
        let step = |row: Option<&str>| rows.iter().position(|it| it.attribute("data-row") == row);
        let drawn = |class| {
            let ends =
                |it: &Node| step(it.attribute("data-from")).zip(step(it.attribute("data-to")));
            BTreeSet::from_iter(all(&svg, class).iter().filter_map(ends))
        };
        assert_eq!(drawn("link cause"), links);
        let is_implied = |&&(from, to): &&(usize, usize)| {
            let mut reached = BTreeSet::from([from]);
            for &(a, b) in links.iter().filter(|&&it| it != (from, to)) {
                reached.extend(reached.contains(&a).then_some(b));
            }
            reached.contains(&to)
        };
        assert_eq!(drawn("cause minor"), links.iter().filter(is_implied).copied().collect());
        assert_eq!(all(&svg, "frame").len(), story["frames"].as_array().unwrap().len());
        through_graphviz(&user, world);
    }
}

#[test]
fn a_joint_step_spans_its_actors_and_a_thwarted_one_is_set_apart() {
    let user = User::new();
    let text = export(&user, "aladdin", "svg");
    let svg = Document::parse(&text).unwrap();
    let [wedding] = all(&svg, "joint")[..] else { panic!("one step has two actors") };
    assert!(words(wedding.parent().unwrap()).contains("King Mamoud and Jasmine"));

    user.write("frost.lua", example(WORLDS, "Thwarted plans"));
    let text = export(&user, "frost.lua", "svg");
    let svg = Document::parse(&text).unwrap();
    let thwarted = Vec::from_iter(all(&svg, "step thwarted").into_iter().map(words));
    assert_eq!(thwarted, ["× Ada meant to sail south"]);
    assert!(through_graphviz(&user, "frost.lua").contains("stroke-dasharray"));
}

#[test]
fn a_step_is_drawn_in_the_words_that_suit_the_state_before_it() {
    let text = export(&User::new(), "tutorial", "svg");
    let told = words(Document::parse(&text).unwrap().root());
    assert_eq!(
        [told.matches("shutters").count(), told.matches("cellar").count()],
        [1, 1],
        "{told}"
    );
}

#[test]
fn a_worlds_words_stay_words() {
    let (user, name) = (User::new(), r#"A<b>&lt;"];\N"#);
    let world = FAIR.replace("\"Ada\"", &format!("[=[{name}]=]"));
    user.write("fair.lua", format!("title '</title>\u{ffff}'\n{world}"));
    for text in [export(&user, "fair.lua", "svg"), through_graphviz(&user, "fair.lua")] {
        let told = words(Document::parse(&text).unwrap().root());
        assert!(told.contains(&format!("{name} walked")), "{told}");
    }
}

#[test]
fn a_story_in_which_nothing_happens_is_drawn_too() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("ending { at(ada, fair)", "ending { at(ada, mill)"));
    assert_eq!(all(&Document::parse(&export(&user, "fair.lua", "svg")).unwrap(), "row").len(), 2);
    through_graphviz(&user, "fair.lua");
}

#[test]
fn a_fact_about_two_things_is_worded_though_it_has_no_words() {
    let user = User::new();
    let world = r#"
        local Person = kind "Person"
        local who, other = Person "who", Person "other"
        local trusts, told = fact "trusts" { who, other }, fact "told" { who, says = "{who} [know]" }
        local ada, bram = Person.named "Ada", Person.named "Bram"
        action "help" { by = ada, makes = trusts(bram, ada), says = "Ada [help]" }
        action "confide" { by = ada, needs = trusts(bram, ada), makes = told(ada), says = "Ada [ask]" }
        start { wants(ada, told(ada)) }
        ending { told(ada) }"#;
    user.write("trust.lua", world);
    user.run("export trust.lua --out plan.dot").exits(0);
    let dot = user.read("plan.dot");
    assert!(dot.contains("Bram trusted Ada") && !dot.contains("(trusts"), "{dot}");
}
