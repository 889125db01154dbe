//! A problem being generated, with its witness. Holds what all families share: the map, where
//! people and things are, and the bystanders.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt,
};

use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use super::Size;

/// An object, named by its type and a number that says nothing of its part in the story.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    kind: &'static str,
    number: usize,
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.kind, self.number)
    }
}

pub struct Draft {
    /// How many plots the story has: one for each five people.
    pub plots: usize,
    pub facts: BTreeSet<String>,
    pub ending: Vec<String>,
    pub witness: Vec<String>,
    rng: ChaCha8Rng,
    objects: Vec<Object>,
    /// The people and things that have no part yet, and the places where people may start.
    people: Vec<Object>,
    things: Vec<Object>,
    places: Vec<Object>,
    /// Empty where travel is free.
    roads: BTreeSet<(Object, Object)>,
    /// Where the witness has left each person.
    whereabouts: BTreeMap<Object, Object>,
}

impl Draft {
    pub fn new(size: Size, seed: u64) -> Self {
        let mut draft = Self {
            plots: size.people / 5,
            facts: BTreeSet::new(),
            ending: Vec::new(),
            witness: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(seed),
            objects: Vec::new(),
            people: Vec::new(),
            things: Vec::new(),
            places: Vec::new(),
            roads: BTreeSet::new(),
            whereabouts: BTreeMap::new(),
        };
        draft.people = draft.declare("person", size.people);
        draft.things = draft.declare("thing", size.things);
        draft.places = draft.declare("place", size.places);
        draft
    }

    /// Declares objects of a type, and returns them in a random order.
    pub fn declare(&mut self, kind: &'static str, count: usize) -> Vec<Object> {
        let mut objects = Vec::from_iter((1..=count).map(|number| Object { kind, number }));
        self.objects.extend(&objects);
        objects.shuffle(&mut self.rng);
        objects
    }

    /// Joins the places by two-way roads: a random tree, and up to half as many again.
    pub fn lay_roads(&mut self) {
        let count = self.places.len();
        for index in (1..count).chain((1..count).step_by(2)) {
            let (here, there) = (self.places[index], self.places[self.rng.random_range(..index)]);
            for (from, to) in [(here, there), (there, here)] {
                self.roads.insert((from, to));
                self.facts.insert(format!("(road {from} {to})"));
            }
        }
    }

    pub fn any(&mut self, objects: &[Object]) -> Object {
        *objects.choose(&mut self.rng).expect("there is something to choose")
    }

    pub fn place(&mut self) -> Object {
        self.places[self.rng.random_range(..self.places.len())]
    }

    /// A place that [`Self::place`] no longer gives, so that nobody cast later starts there.
    pub fn remote_place(&mut self) -> Object {
        self.places.pop().expect("the size has places enough")
    }

    /// A person who had no part, and their home.
    pub fn person(&mut self) -> (Object, Object) {
        let (who, home) = (self.people.pop().expect("the size has people enough"), self.place());
        self.facts.insert(format!("(at {who} {home})"));
        self.whereabouts.insert(who, home);
        (who, home)
    }

    /// A thing that had no part, and is nowhere yet.
    pub fn thing(&mut self) -> Object {
        self.things.pop().expect("the size has things enough")
    }

    /// Leaves a new thing somewhere, and has `who` go and take it in the witness.
    pub fn fetch(&mut self, who: Object) -> Object {
        let (thing, place) = (self.thing(), self.place());
        self.facts.insert(format!("(lies {thing} {place})"));
        self.go(who, place);
        self.witness.push(format!("(take {who} {thing} {place})"));
        thing
    }

    /// Takes `who` to a place in the witness, by a shortest way.
    pub fn go(&mut self, who: Object, goal: Object) {
        let mut onward = BTreeMap::from([(goal, goal)]);
        let mut frontier = VecDeque::from([goal]);
        while let Some(near) = frontier.pop_front() {
            for &(_, far) in self.roads.iter().filter(|(from, _)| *from == near) {
                onward.entry(far).or_insert_with(|| {
                    frontier.push_back(far);
                    near
                });
            }
        }
        let mut here = self.whereabouts.insert(who, goal).expect("a person is somewhere");
        while here != goal {
            let next = if self.roads.is_empty() { goal } else { onward[&here] };
            self.witness.push(format!("(travel {who} {here} {next})"));
            here = next;
        }
    }

    /// Casts everyone left as a bystander, who wants one of the things left and to be elsewhere.
    /// Half of those things lie about, and bystanders hold the others.
    pub fn bystanders(&mut self) -> Vec<Object> {
        let bystanders = Vec::from_iter((0..self.people.len()).map(|_| self.person().0));
        let things = std::mem::take(&mut self.things);
        for (index, thing) in things.iter().enumerate() {
            let fact = match index % 2 {
                0 => format!("(lies {thing} {})", self.place()),
                _ => format!("(has {} {thing})", self.any(&bystanders)),
            };
            self.facts.insert(fact);
        }
        for who in &bystanders {
            let (thing, place) = (self.any(&things), self.place());
            self.facts.insert(format!("(intends {who} (has {who} {thing}))"));
            self.facts.insert(format!("(intends {who} (at {who} {place}))"));
        }
        bystanders
    }

    /// The problem file, and the witness as a solution file.
    pub fn finish(self, name: &str, domain: &str) -> (String, String) {
        let objects = self.objects.iter().map(|object| format!("{object} - {}", object.kind));
        // Glaive refuses a conjunction of one.
        let goal = match &self.ending[..] {
            [only] => only.clone(),
            all => format!("(and {})", all.join(" ")),
        };
        let [objects, facts, steps] = [objects.collect(), Vec::from_iter(self.facts), self.witness]
            .map(|lines| lines.join("\n    "));
        let problem = format!(
            "(define (problem {name})\n  (:domain {domain})\n  (:objects\n    {objects})\n  \
             (:init\n    {facts})\n  (:goal {goal}))\n"
        );
        (
            problem,
            format!("(define (plan witness)\n  (:problem {name})\n  (:steps\n    {steps}))\n"),
        )
    }
}
