//! How things stand, as the player sees it.

use serde::{Deserialize, Serialize};
use storyloom_narrate::Tense;
use storyloom_runtime::{Error, Result};
use storyloom_story::{
    Atom, Fact, Literal, Quantity, Status, ThingId, did_you_mean, ground::State,
};

use crate::{Event, Game, game::thing_named, stage::Machine};

/// How things stand with one character, place or object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// Its name.
    pub at: String,
    /// In prose: what is true of it, what it wants, and who is in the same place.
    pub text: String,
    /// Each number that is about it, or about nothing in particular: `gold(Ada) = 3`. One that is
    /// also about something else is left out while it has its default.
    pub numbers: Vec<String>,
}

impl Game {
    /// Looks at the thing of this name or, with none, at the player's character.
    pub fn look(&self, at: Option<&str>) -> Result<Look> {
        let world = self.world();
        let everything = Vec::from_iter((0..world.things.len()).map(ThingId));
        let thing = at.map_or(Ok(self.player), |name| {
            thing_named(world, name, &everything).ok_or_else(|| {
                let hint = did_you_mean(name, world.things.iter().map(|it| it.name.as_str()));
                Error::input(format!("nothing is called `{name}`{hint}"))
            })
        })?;
        let (narration, _) = self.stage.with(|machine| {
            let around = machine.around(thing, &self.position().state);
            machine.narrator.describe(&around, &everything, Some(Tense::Present), None)
        });
        let is_own = |status: &Status| match status {
            Status::Number(Quantity { number, args }, value) => match &args[..] {
                [] => at.is_none(),
                [only] => *only == thing,
                [first, ..] => *first == thing && *value != world[*number].default,
            },
            _ => false,
        };
        let numbers =
            self.statuses().into_iter().filter(is_own).map(|it| world.display_status(&it));
        Ok(Look {
            at: world[thing].name.clone(),
            text: narration.text(),
            numbers: numbers.collect(),
        })
    }

    /// What an event changed, as s-expressions, with each number once and at its new value.
    pub(crate) fn show_changes(&self, event: &Event) -> Vec<String> {
        let world = self.world();
        let holds = |fact: &Fact| {
            let literal = Literal { atom: Atom::Fact(fact.clone()), positive: true };
            self.stage.with(|machine| machine.is_true(&literal, &event.position.state))
        };
        let mut shown = Vec::new();
        for change in &event.changes {
            let text = match &change.atom {
                Atom::Fact(fact) if let Some((number, _)) = world.bound(fact.predicate, true) => {
                    let quantity = Quantity { number, args: fact.args.clone() };
                    world.show_status(&Status::Number(
                        quantity.clone(),
                        world.value(&quantity, holds),
                    ))
                }
                _ => world.show_literal(change),
            };
            shown.extend((!shown.contains(&text)).then_some(text));
        }
        shown
    }

    /// Every fact that holds, and every number's value.
    pub fn statuses(&self) -> Vec<Status> {
        let atoms = self.stage.atoms(self.position()).into_iter();
        self.world().statuses(atoms.filter_map(|atom| match atom {
            Atom::Fact(fact) => Some(fact),
            _ => None,
        }))
    }
}

impl Machine<'_> {
    /// What is worth saying of a thing: where it is, its own facts and numbers, its unmet goals,
    /// others' facts about it, and then who shares its place and what has changed there.
    pub(crate) fn around(&self, thing: ThingId, state: &State) -> Vec<Literal> {
        let start = self.simulator.start();
        let stated = self.changes(state, &self.obvious);
        let (mut facts, mut goals) = (Vec::<(Fact, Literal)>::new(), Vec::new());
        for literal in stated {
            match &literal.atom {
                Atom::Fact(fact)
                    if (self.world.bound(fact.predicate, true).is_none()
                        || fact.args == [thing])
                        && self.narrator.is_tellable(fact, literal.positive) =>
                {
                    facts.push((fact.clone(), literal));
                }
                Atom::Intends { who, goal }
                    if *who == thing && !self.are_true(goal.literals(), state) =>
                {
                    goals.push(literal);
                }
                _ => {}
            }
        }
        let mut take = |wanted: &dyn Fn(&Fact, &Literal) -> bool| {
            Vec::from_iter(facts.extract_if(.., |(fact, literal)| wanted(fact, literal)))
        };
        let is_at = |fact: &Fact, it: &Literal| it.positive && self.narrator.locates(fact);
        let whereabouts = take(&|fact, it| fact.args.first() == Some(&thing) && is_at(fact, it));
        let place = whereabouts.first().map_or(thing, |it| it.0.args[1]);
        let own = take(&|fact, _| fact.args.first() == Some(&thing));
        let company = take(&|fact, it| fact.args.get(1) == Some(&place) && is_at(fact, it));
        let others = take(&|fact, _| fact.args.contains(&thing));
        let is_here = |it: &ThingId| *it == place || company.iter().any(|at| at.0.args[0] == *it);
        let news =
            take(&|fact, it| fact.args.first().is_none_or(is_here) && !self.is_true(it, start));
        let literals = |all: Vec<(Fact, Literal)>| Vec::from_iter(all.into_iter().map(|it| it.1));
        let [whereabouts, own, others, company, news] =
            [whereabouts, own, others, company, news].map(literals);
        [whereabouts, own, goals, others, company, news].concat()
    }
}
