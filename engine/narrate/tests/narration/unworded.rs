//! Worlds with no templates, and files of words for them.

use storyloom_script::load_words;

use crate::*;

#[test]
fn a_world_with_no_templates_is_told_from_its_names() {
    let domain = "(define (domain farm) (:requirements :adl :intentionality)
      (:types person tool place)
      (:predicates (at ?who - person ?where - place) (has ?who - person ?tool - tool)
        (belongsto ?tool - tool ?who - person) (allies ?a ?b - person) (angry ?who - person))
      (:action hurry :parameters (?who - person ?from ?to - place) :agents (?who)
        :precondition (at ?who ?from) :effect (and (at ?who ?to) (not (at ?who ?from))))
      (:action lend :parameters (?who ?other - person ?tool - tool ?place - place) :agents (?who)
        :precondition (and (at ?who ?place) (at ?other ?place) (has ?who ?tool) (belongsto ?tool ?who))
        :effect (and (has ?other ?tool) (not (has ?who ?tool)) (not (angry ?other))))
      (:action make-friends :parameters (?who ?other - person) :agents (?who)
        :precondition (not (angry ?other)) :effect (allies ?who ?other)))";
    let problem = "(define (problem quarrel) (:domain farm)
      (:objects ada farmer - person axe - tool barn orchard - place)
      (:init (at ada barn) (at farmer orchard) (has ada axe) (belongsto axe ada) (angry farmer)
        (intends ada (allies ada farmer)))
      (:goal (allies ada farmer)))";
    let source = |text| pddl::Source { file: "farm.pddl", text };
    let world = pddl::read(source(domain), source(problem)).unwrap();
    let steps = [
        "hurry, ada, barn, orchard",
        "lend, ada, farmer, axe, orchard",
        "make-friends, ada, farmer",
    ];
    assert_tells(
        &tell(&world, &steps, Rules::Intentional),
        &[
            "Ada was at the barn",
            "wanted to be allies with the farmer",
            "Ada hurried",
            "to the orchard",
            "lent the axe to the farmer|lent it to the farmer",
            "the farmer was no longer angry",
            "Ada made friends with the farmer",
        ],
    );
}

#[test]
fn names_alone_give_owners_and_tenses_and_no_result_that_the_act_has_told() {
    let domain = "(define (domain town) (:requirements :adl :intentionality)
      (:types wicked - person person thing place)
      (:predicates (at ?who - person ?where - place) (alive ?who - person)
        (has ?who - person ?it - thing) (arrested ?who ?other - person))
      (:action drags :parameters (?who ?other - person ?from ?to - place) :agents (?who)
        :precondition (at ?other ?from) :effect (at ?other ?to))
      (:action kill :parameters (?who ?other - person ?place - place) :agents (?who)
        :precondition (at ?other ?place) :effect (not (alive ?other)))
      (:action panicked :parameters (?who ?other - person) :agents (?who)
        :precondition (not (alive ?other)) :effect (and))
      (:action arrest :parameters (?who ?other - person ?rope ?loot - thing) :agents (?who)
        :precondition (and) :effect (and (arrested ?who ?other) (not (has ?other ?loot)))))";
    let problem = "(define (problem crime) (:domain town)
      (:objects cy - wicked ada bram - person rope purse - thing adas-room kings-hall - place)
      (:init (at ada adas-room) (alive ada) (has cy purse) (intends bram (arrested bram cy)))
      (:goal (arrested bram cy)))";
    let source = |text| pddl::Source { file: "town.pddl", text };
    let world = pddl::read(source(domain), source(problem)).unwrap();
    let steps = [
        "drags, cy, ada, adas-room, kings-hall",
        "kill, cy, ada, kings-hall",
        "panicked, cy, ada",
        "arrest, bram, cy, rope, purse",
    ];
    let text = tell(&world, &steps, Rules::Causal);
    assert_tells(
        &text,
        &["dragged Ada", "to the king's hall", "killed", "panicked Ada", "arrested Cy with a rope"],
    );
    assert!(!text.contains("Now") && !text.contains("wicked"), "{text}");
    assert_tells(&tell(&world, &steps[3..], Rules::Intentional), &["wanted to arrest Cy"]);
}

fn raid() -> World {
    let domain = "(define (domain raid) (:requirements :adl) (:types person place)
      (:predicates (at ?who - person ?where - place) (armed ?who - person) (tippler ?who - person))
      (:action forcemarch :parameters (?who ?other - person ?from ?to - place) :agents (?who)
        :precondition (and (at ?who ?from) (armed ?who) (tippler ?other))
        :effect (and (at ?who ?to) (at ?other ?to)))
      (:action gale :parameters (?place - place) :precondition (and) :effect (and)))";
    let problem = "(define (problem coast) (:domain raid)
      (:objects vikings james - person lindisfarne fishmarket - place)
      (:init (at vikings fishmarket) (armed vikings) (tippler james))
      (:goal (at james lindisfarne)))";
    let source = |text| pddl::Source { file: "raid.pddl", text };
    pddl::read(source(domain), source(problem)).unwrap()
}

const RAID: [&str; 2] =
    ["forcemarch, vikings, james, fishmarket, lindisfarne", "gale, lindisfarne"];

fn worded(words: &str) -> Result<World, Problems> {
    let world =
        load_words(&Script::embedded("words.lua", words), &Options::default(), raid()).world?;
    check(&world).map(|()| world)
}

#[test]
fn names_give_number_word_class_and_the_parts_of_a_compound() {
    assert_tells(
        &tell(&raid(), &RAID, Rules::Causal),
        &[
            "The Vikings were at the fishmarket and were armed",
            "James was a tippler",
            "forced James to march",
            "to Lindisfarne",
            "was a gale at Lindisfarne",
        ],
    );
}

#[test]
fn a_file_of_words_changes_what_it_names_and_leaves_the_rest() {
    let world = worded(
        "wording.action 'ForceMarch' { says = '{who} [drag] {other} off to {to}' }
         wording.fact 'tippler/1' {}
         wording.thing 'james' { first = 'a monk named James', later = 'Brother James', pronoun = 'he' }",
    );
    let text = tell(&world.unwrap(), &RAID, Rules::Causal);
    assert_tells(
        &text,
        &["were armed", "dragged a monk named James off to Lindisfarne", "Brother James was at"],
    );
    assert!(!text.contains("tippler"), "{text}");
}

#[test]
fn mistakes_in_a_file_of_words_have_their_lines_and_the_nearest_name() {
    let wrong = "wording.action 'forcemach' {}\nwording.thing 'james' { frist = 'x' }\nwording.fact 'armed'";
    assert_tells(
        &worded(wrong).unwrap_err().to_string(),
        &[
            "words.lua:1: the world has no action `forcemach`; did you mean `forcemarch`?",
            "words.lua:2: ",
            "did you mean `first`?",
            "words.lua:3: fact `armed` needs a",
        ],
    );
    let wrong = worded("\nwording.fact 'armed' { says = '{woh} [be] armed' }").unwrap_err();
    assert_tells(&wrong.to_string(), &["words.lua:2: ", "did you mean `who`?"]);
}
