//! Structures that are written by hand, the questions put to them, and their drawings.

use storyloom_quest::{Category, Miss, Quest, Selection};

use super::search;

fn czar() -> Quest {
    Quest::parse("czar.toml", include_str!("../../../../worlds/structures/czar.toml")).unwrap()
}

#[test]
fn the_daughters_stayed_because_they_forgot_the_time_and_not_because_of_the_dragon() {
    let czar = czar();
    let question = czar.find("why did the daughters stay too long").unwrap();
    let answers = czar.answers(&question, Selection::All);
    let of = |number| answers.iter().find(|it| czar.structure()[it.node].number == number).unwrap();
    assert_eq!([4, 2, 7, 18].map(|it| of(it).distance), [Some(1), Some(3), None, None]);
    assert_eq!(answers[0].text, "Because the daughters lost track of the hour.");
}

/// Worked out from the file's arcs.
#[test]
fn each_category_follows_its_own_arcs() {
    let czar = czar();
    let ask = |category, number| search(czar.structure(), category, number);
    assert_eq!(ask(Category::Why, 20), [(17, 1), (15, 2), (14, 3)]);
    assert_eq!(ask(Category::Why, 19), ask(Category::Why, 20));
    assert_eq!(ask(Category::How, 16), [(18, 2), (20, 3)]);
    assert_eq!(ask(Category::How, 4), [(3, 1), (2, 2)]);
    assert_eq!(ask(Category::When, 9), [(7, 1), (5, 2), (4, 3), (3, 4), (2, 5)]);
    assert_eq!(ask(Category::Enablement, 18), [(20, 1)]);
    assert_eq!(ask(Category::Enablement, 7)[..2], [(5, 1), (9, 1)]);
    assert_eq!(ask(Category::Consequence, 23), [(24, 1), (25, 2)]);
    assert_eq!(ask(Category::Consequence, 13)[..2], [(14, 1), (11, 2)]);
}

#[test]
fn a_typed_question_may_be_short_or_misspelt_but_is_never_taken_for_another() {
    let czar = czar();
    let found = |typed| czar.find(typed).map(|it| it.text);
    let fight = "How did the heroes fight the dragon?";
    assert_eq!(found("  HOW did heroes fight a dargon?? ").unwrap(), fight);
    assert_eq!(found("how do the heroes fight the dragon").unwrap(), fight);
    let Err(Miss::Unknown(near)) = found("how did the dragon fight the heroes") else { panic!() };
    assert_eq!(near[0].text, fight);
    assert!(matches!(found("why did the heroes not fight"), Err(Miss::Unknown(_))));
    assert!(matches!(found("why did the dragon"), Err(Miss::Ambiguous(both)) if both.len() == 2));

    let text = "[nodes]\n1 = { event = 'Maria did not come' }\n2 = { event = 'Marta left' }";
    let quest = Quest::parse("x", text).unwrap();
    assert!(quest.find("why Maria did come").is_err() && quest.find("why Maria left").is_err());
    assert_eq!(quest.find("why Marta left").unwrap().text, "Why was it that Marta left?");
}

#[test]
fn a_mistake_in_a_file_is_named_with_its_line() {
    let nodes = "[nodes]\n1 = { event = 'a' }\n2 = { goal = 'b' }\n3 = { event = 'c' }\n";
    let faults = [
        ("4 = { evnt = 'd' }", "x:5: unknown field `evnt`"),
        ("4 = 'd'", "expected a node, such as"),
        ("4 = { event = 'd', goal = 'e' }", "x:5: node 4 needs either"),
        ("4 = { event = ' ' }", "x:5: each text of node 4 has from 1 to 500"),
        ("four = { event = 'd' }", "x:5: a node's name is a number"),
        ("[nodes.03]\nevent = 'd'", "two nodes are 3"),
        ("[arcs]\nresaon = [[2, 2]]", "did you mean `reason`?"),
        ("[arcs]\nC = [1, 3]", "x:6: arcs are lists of node numbers inside a list"),
        ("[arcs]\nC = [[1]]", "x:6: an arc needs two nodes"),
        (
            "[arcs]\nC = [\n[1, 9],\n[1, 2]]",
            "x:7: there is no node 9\nx:8: consequence arcs go from",
        ),
        ("[arcs]\nO = [[2, 3]]\nI = [[3, 2]]\nC = [[3, 1]]", "is part of a circle of arcs"),
    ];
    for (more, message) in faults {
        let found = Quest::parse("x", &format!("{nodes}{more}")).unwrap_err().to_string();
        assert!(found.contains(message), "{found}");
    }
    let refusal = |text: &str| Quest::parse("x", text).unwrap_err().to_string();
    assert_eq!(refusal("format = 2\nnew = 1"), "x:1: this has format 2, and this version knows 1");
    assert!(refusal("[nodes]").contains("from 1 to 5000 nodes"));
    assert!(refusal(&"#".repeat(2 << 20)).contains("at most 1 MiB"));
}

#[test]
fn a_nodes_text_stays_text_in_a_drawing() {
    let text = r#"[nodes]
        1 = { event = "<script>&lt; \"];\\N\u0000\uFFFF" }"#;
    let quest = Quest::parse("x", text).unwrap();
    assert!(quest.svg(None).contains(r#">&lt;script&gt;&amp;lt; "];\N</text>"#));
    assert!(quest.dot(None).contains(r#"label="EVENT 1\n<script>&amp;lt; \"];\\N", "#));
}
