//! Small random worlds, in a form of their own and as PDDL.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_story::{Constraint, Demand, Number, PredicateId, World, pddl};

pub const CAST: usize = 2;
const FACTS: usize = 4;
const GOALS: usize = 3;
/// The greatest value of the one number, which starts at 0.
pub const MOST: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Named(usize),
    /// The action's one parameter.
    Param,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    Fact(usize),
    Has(Who),
    Intends(Who, usize),
    Delegated(Who, usize, Who),
    /// The number is at least this, from 1.
    AtLeast(usize),
}

pub type Literal = (Atom, bool);

/// Alternatives, each a conjunction.
pub type Either = Vec<Vec<Literal>>;

#[derive(Clone, Debug)]
pub struct Action {
    pub has_param: bool,
    pub actors: Vec<Who>,
    pub needs: Vec<Either>,
    /// Conditions, each with what it asserts.
    pub makes: Vec<(Vec<Literal>, Vec<Literal>)>,
    /// What it adds to the number.
    pub rise: isize,
}

#[derive(Clone, Copy, Debug)]
pub enum Moment {
    Event(usize),
    State(Literal),
}

#[derive(Clone, Debug)]
pub struct Toy {
    pub goals: Vec<Vec<Literal>>,
    pub actions: Vec<Action>,
    pub trigger: Option<(Vec<Literal>, Literal)>,
    pub start: Vec<Atom>,
    pub ending: Vec<Literal>,
    pub never: Option<Moment>,
    pub in_order: Vec<Moment>,
    pub least: usize,
    pub imagination: usize,
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn some<T>(&mut self, counts: &[usize], mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..*counts.choose(&mut self.0).unwrap()).map(|_| make(self)).collect()
    }

    fn who(&mut self, has_param: bool) -> Who {
        if has_param && !self.one_in(4) { Who::Param } else { Who::Named(self.below(CAST)) }
    }

    fn literal(&mut self, has_param: bool) -> Literal {
        let atom = if self.one_in(3) {
            Atom::Has(self.who(has_param))
        } else {
            Atom::Fact(self.below(FACTS))
        };
        (atom, !self.one_in(4))
    }

    fn literals(&mut self, counts: &[usize], has_param: bool) -> Vec<Literal> {
        self.some(counts, |dice| dice.literal(has_param))
    }

    fn action(&mut self, previous: Option<Literal>) -> Action {
        let has_param = self.one_in(3);
        let actors = self.some(&[0, 1, 1, 1, 1, 1, 2], |dice| dice.who(has_param));
        let mut needs = self.some(&[0, 0, 1], |dice| vec![dice.literals(&[1], has_param)]);
        // Most actions build on the one before, which makes for longer stories.
        needs.extend(previous.filter(|_| !self.one_in(4)).map(|it| vec![vec![it]]));
        if self.one_in(8) {
            needs.push(self.some(&[2], |dice| dice.literals(&[1, 1, 2], has_param)));
        }
        let mut plain = vec![(Atom::Fact(self.below(FACTS)), !self.one_in(6))];
        plain.extend(self.literals(&[0, 1, 1, 2], has_param));
        if self.one_in(3) {
            let (to, goal) = (self.who(has_param), self.below(GOALS));
            plain.push((Atom::Intends(to, goal), !self.one_in(8)));
            plain.extend(
                actors
                    .first()
                    .filter(|_| self.one_in(2))
                    .map(|&by| (Atom::Delegated(by, goal, to), true)),
            );
        }
        let mut makes = vec![(Vec::new(), plain)];
        if self.one_in(6) {
            makes.push((self.literals(&[1, 2], has_param), self.literals(&[1], has_param)));
        }
        Action { has_param, actors, needs, makes, rise: 0 }
    }

    fn bound(&mut self) -> Literal {
        (Atom::AtLeast(1 + self.below(MOST)), !self.one_in(3))
    }

    fn moment(&mut self, actions: usize) -> Moment {
        if self.one_in(2) {
            Moment::Event(self.below(actions))
        } else {
            Moment::State(self.literal(false))
        }
    }
}

impl Toy {
    pub fn random(seed: u64) -> Self {
        let dice = &mut Dice(ChaCha8Rng::seed_from_u64(seed));
        let mut actions: Vec<Action> = Vec::new();
        for _ in 0..4 + dice.below(3) {
            actions.push(dice.action(actions.last().map(|it| it.makes[0].1[0])));
        }
        let made = |dice: &mut Dice| actions[dice.below(actions.len())].makes[0].1[0];
        let mut goals: Vec<Vec<Literal>> = Vec::new();
        while goals.len() < GOALS {
            let mut goal = vec![if dice.one_in(4) { dice.literal(false) } else { made(dice) }];
            goal.extend(
                dice.literals(&[0, 0, 0, 1], false)
                    .into_iter()
                    .filter(|it| it.0 != goal[0].0)
                    .collect::<Vec<_>>(),
            );
            if !goals
                .iter()
                .any(|it| it.len() == goal.len() && it.iter().all(|part| goal.contains(part)))
            {
                goals.push(goal);
            }
        }
        let mut start = Vec::from_iter(dice.literals(&[0, 1, 2], false).into_iter().map(|it| it.0));
        start.extend(
            dice.some(&[1, 2, 3, 4], |dice| Atom::Intends(dice.who(false), dice.below(GOALS))),
        );
        let mut ending = dice.some(&[1, 2, 2], made);
        ending.extend(dice.literals(&[0, 0, 1], false));
        if seed % 5 == 4 {
            for action in &mut actions {
                action.rise = [0, 1, 1, 2, -1, -1][dice.below(6)];
                action.needs.extend(dice.one_in(4).then(|| vec![vec![dice.bound()]]));
            }
            goals[0] = vec![dice.bound()];
            ending.extend(dice.one_in(3).then(|| dice.bound()));
        }
        Self {
            goals,
            trigger: dice.one_in(6).then(|| (dice.literals(&[1, 2], false), dice.literal(false))),
            start,
            ending,
            never: dice.one_in(8).then(|| dice.moment(actions.len())),
            in_order: dice.some(&[0, 0, 0, 0, 0, 0, 0, 1, 2], |dice| dice.moment(actions.len())),
            least: if dice.one_in(10) { 3 } else { 0 },
            imagination: 1 + dice.below(2),
            actions,
        }
    }

    /// The same world, read from PDDL, with a limit on length if `most` is given.
    pub fn world(&self, most: Option<usize>) -> World {
        let mut domain =
            String::from("(define (domain toy) (:constants c0 c1) (:predicates (has ?c)");
        domain.extend((0..FACTS).map(|fact| format!(" (p{fact})")));
        domain.extend((1..=MOST).map(|level| format!(" (n{level})")));
        domain += ")\n";
        for (index, action) in self.actions.iter().enumerate() {
            let either = |it: &Either| format!("(or {})", joined(it, |branch| self.all(branch)));
            let when = |(condition, made): &(Vec<_>, Vec<_>)| match condition[..] {
                [] => self.all(made),
                _ => format!("(when {} {})", self.all(condition), self.all(made)),
            };
            domain += &format!(
                "(:action a{index} :parameters ({}) :agents ({}) :precondition (and {}) :effect (and {} {}))\n",
                if action.has_param { "?c" } else { "" },
                joined(&action.actors, |&it| who(it)),
                joined(&action.needs, either),
                joined(&action.makes, when),
                arithmetic(action.rise),
            );
        }
        if let Some((condition, made)) = &self.trigger {
            domain += &format!(
                "(:axiom :context {} :implies {})",
                self.all(condition),
                self.literal(*made)
            );
        }
        domain += ")";
        let start = joined(&self.start, |&atom| self.literal((atom, true)));
        let problem =
            format!("(define (problem it) (:init {start}) (:goal {}))", self.all(&self.ending));
        let source = |text| pddl::Source { file: "toy", text };
        let mut world = pddl::read(source(&domain), source(&problem)).unwrap();
        if self.counts() {
            let first =
                PredicateId(world.predicates.iter().position(|it| it.name == "n1").unwrap());
            let (name, origin) = ("n".to_owned(), world.ending_origin().clone());
            let (params, wording, max) = (Vec::new(), Default::default(), MOST as i32);
            world.numbers.push(Number {
                name,
                params,
                min: 0,
                max,
                default: 0,
                first,
                wording,
                origin,
            });
        }

        let moment = |moment: &Moment| {
            let text = match *moment {
                Moment::Event(action) => format!("(a{action})"),
                Moment::State(literal) => self.literal(literal),
            };
            world.parse_moments(&text).unwrap().remove(0)
        };
        let mut demands = vec![Demand::AtLeast(self.least)];
        demands.push(Demand::InOrder(self.in_order.iter().map(moment).collect()));
        demands.extend(self.never.iter().map(moment).map(Demand::Never));
        demands.extend(most.map(Demand::AtMost));
        world.constraints =
            demands.into_iter().map(|demand| Constraint { demand, origin: None }).collect();
        world.imagination = self.imagination;
        world
    }

    /// Whether it has the number.
    pub fn counts(&self) -> bool {
        matches!(self.goals[0][0].0, Atom::AtLeast(_))
    }

    fn all(&self, literals: &[Literal]) -> String {
        format!("(and {})", joined(literals, |&it| self.literal(it)))
    }

    fn literal(&self, (atom, positive): Literal) -> String {
        let atom = match atom {
            Atom::Fact(fact) => format!("(p{fact})"),
            Atom::AtLeast(level) => format!("(n{level})"),
            Atom::Has(it) => format!("(has {})", who(it)),
            Atom::Intends(it, goal) => {
                format!("(intends {} {})", who(it), self.all(&self.goals[goal]))
            }
            Atom::Delegated(by, goal, to) => {
                format!("(delegated {} {} {})", who(by), self.all(&self.goals[goal]), who(to))
            }
        };
        if positive { atom } else { format!("(not {atom})") }
    }
}

/// A change of the number, as the world language writes it.
fn arithmetic(rise: isize) -> String {
    let sign = |level| if rise > 0 { format!("(n{level})") } else { format!("(not (n{level}))") };
    let effects = (1..=MOST as isize).filter(|_| rise != 0).map(|level| match level - rise {
        before if (1..=MOST as isize).contains(&before) => {
            format!("(when {} {})", sign(before), sign(level))
        }
        _ => sign(level),
    });
    effects.collect()
}

fn who(who: Who) -> String {
    match who {
        Who::Named(index) => format!("c{index}"),
        Who::Param => "?c".to_owned(),
    }
}

fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    Vec::from_iter(items.iter().map(show)).join(" ")
}

impl Who {
    pub fn bind(self, arg: usize) -> usize {
        match self {
            Self::Named(index) => index,
            Self::Param => arg,
        }
    }
}

impl Atom {
    /// Its bit in a state.
    pub fn bit(self, arg: usize) -> u32 {
        1 << match self {
            Self::Fact(fact) => fact,
            Self::AtLeast(level) => FACTS + CAST + CAST * GOALS + CAST * CAST * GOALS + level - 1,
            Self::Has(who) => FACTS + who.bind(arg),
            Self::Intends(who, goal) => FACTS + CAST + who.bind(arg) * GOALS + goal,
            Self::Delegated(by, goal, to) => {
                FACTS + CAST + CAST * GOALS + (by.bind(arg) * CAST + to.bind(arg)) * GOALS + goal
            }
        }
    }
}
