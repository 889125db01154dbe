//! What is called impossible is held against every state of small random worlds.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use storyloom_story::{
    ActionId, Atom, Constraint, Demand, Effort, Fact, Literal, PredicateId, Rules, Step, ThingId,
    Validator, Value, World,
    ground::{Simulator, State},
    pddl,
};

use super::{Chain, disprove, target::sharpen};
use crate::{
    Cause,
    outlook::{Backward, Level, Outlook, Pattern},
    warnings,
    words::Words,
};

const THINGS: [&str; 2] = ["a", "b"];
const FACTS: [(&str, usize); 5] = [("p", 0), ("q", 0), ("r", 1), ("s", 1), ("t", 2)];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    fn term(&mut self, terms: &[&'static str]) -> &'static str {
        terms.choose(&mut self.0).unwrap()
    }

    fn some(&mut self, least: usize, mut make: impl FnMut(&mut Self) -> String) -> String {
        (0..least + self.below(2)).map(|_| make(self)).collect()
    }

    fn fact(&mut self, terms: &[&'static str]) -> String {
        let (name, arity) = FACTS[self.below(FACTS.len())];
        format!("({name} {})", Vec::from_iter((0..arity).map(|_| self.term(terms))).join(" "))
    }

    fn literal(&mut self, terms: &[&'static str]) -> String {
        if self.below(4) == 0 { format!("(not {})", self.fact(terms)) } else { self.fact(terms) }
    }

    fn condition(&mut self, terms: &[&'static str]) -> String {
        let wider = &[terms, &["?z", "?z"]].concat();
        match self.below(12) {
            0 => format!("(or {}{})", self.condition(terms), self.condition(terms)),
            1 => format!("(not (and {}{}))", self.condition(terms), self.literal(terms)),
            2 => format!("(exists (?z) (and {}))", self.some(1, |it| it.literal(wider))),
            3 => format!("(forall (?z) {})", self.literal(wider)),
            4 => format!("(not (= {} {}))", self.term(terms), self.term(terms)),
            _ => self.literal(terms),
        }
    }

    fn effect(&mut self, terms: &[&'static str]) -> String {
        let wider = &[terms, &["?z", "?z"]].concat();
        match self.below(10) {
            0 => format!("(when {} {})", self.condition(terms), self.literal(terms)),
            1 => format!("(forall (?z) (when {} {}))", self.literal(wider), self.literal(wider)),
            2 => format!("(intends {} {})", self.term(terms), self.literal(&THINGS)),
            _ => self.literal(terms),
        }
    }
}

fn random_world(seed: u64) -> Option<World> {
    let dice = &mut Dice(ChaCha8Rng::seed_from_u64(seed));
    let terms = &["a", "b", "?x", "?x", "?y"];
    let mut domain =
        "(define (domain it) (:constants a b) (:predicates (p) (q) (r ?x) (s ?x) (t ?x ?y))"
            .to_owned();
    for index in 0..3 {
        domain += &format!(
            "\n(:action act{index} :parameters (?x ?y) :agents ({}) :precondition (and {}) :effect (and {}))",
            dice.term(&["", "?x", "?x", "?x ?y"]),
            dice.some(1, |it| it.condition(terms)),
            dice.some(1, |it| it.effect(terms)),
        );
    }
    if dice.below(3) == 0 {
        let (context, implies) = (dice.condition(terms), dice.fact(terms));
        domain += &format!("\n(:axiom :vars (?x ?y) :context {context} :implies {implies})");
    }
    let problem = format!(
        "(define (problem it) (:init {}{}) (:goal (and {})))",
        dice.some(2, |it| it.fact(&THINGS)),
        dice.some(1, |it| format!("(intends {} {})", it.term(&THINGS), it.literal(&THINGS))),
        dice.some(1, |it| it.condition(&THINGS)),
    );
    let source = |text| pddl::Source { file: "toy", text };
    let mut world = pddl::read(source(&(domain + ")")), source(&problem)).ok()?;
    let moment = world.parse_moments(dice.term(&["(act0)", "(act1 a)"])).unwrap().remove(0);
    let demands = [Demand::Never(moment.clone()), Demand::InOrder(vec![moment])];
    let demand = demands.into_iter().nth(dice.below(5));
    world.constraints.extend(demand.map(|demand| Constraint { demand, origin: None }));
    Some(world)
}

fn tuples(arity: usize) -> impl Iterator<Item = Vec<ThingId>> {
    (0..1 << arity).map(move |bits: usize| (0..arity).map(|it| ThingId(bits >> it & 1)).collect())
}

fn all_steps() -> Vec<Step> {
    let step =
        |action, args: Vec<_>| Step { action, args: args.into_iter().map(Value::Thing).collect() };
    (0..3).flat_map(|action| tuples(2).map(move |args| step(ActionId(action), args))).collect()
}

/// Each literal about the world that is true in some state, and each action that is ever taken.
fn explore(world: &World) -> (FxHashSet<Literal<Fact>>, FxHashSet<ActionId>) {
    let mut simulator = Simulator::new(world).unwrap();
    let operators = Vec::from_iter(all_steps().iter().map(|step| simulator.operator(step)));
    let mut pending = vec![simulator.start().clone()];
    let mut states = FxHashSet::from_iter(pending.clone());
    let (mut literals, mut taken) = (FxHashSet::default(), FxHashSet::default());
    while let Some(state) = pending.pop() {
        let atoms = Vec::from_iter(
            state.changes_from(&State::default()).map(|it| simulator.literal(it).atom),
        );
        for (index, (_, arity)) in FACTS.into_iter().enumerate() {
            for atom in tuples(arity).map(|args| Fact { predicate: PredicateId(index), args }) {
                literals
                    .insert(Literal { positive: atoms.contains(&Atom::Fact(atom.clone())), atom });
            }
        }
        for operator in &operators {
            if let Some(scene) = simulator.attempt(operator, &state).unwrap() {
                taken.insert(operator.step.action);
                pending.extend(states.insert(scene.after.clone()).then_some(scene.after));
            }
        }
    }
    (literals, taken)
}

/// Whether these steps, with at most so many more, make a story.
fn has_story(validator: &mut Validator, steps: &mut Vec<Step>, more: usize) -> bool {
    if validator.begin(steps).is_err() {
        return false;
    }
    let story = steps.clone().into();
    validator.accept(&story, &mut Effort::new(&|| false)).unwrap().is_some()
        || more > 0
            && all_steps().into_iter().any(|step| {
                steps.push(step);
                let found = has_story(validator, steps, more - 1);
                steps.pop();
                found
            })
}

#[test]
fn no_link_of_a_chain_holds_in_any_state_whether_or_not_the_world_is_grounded() {
    let (effort, mut links) = (&mut Effort::new(&|| false), [0, 0]);
    for (seed, world) in (0..1_500).filter_map(|seed| Some((seed, random_world(seed)?))) {
        let (literals, _) = explore(&world);
        let simulator = Simulator::new(&world).unwrap();
        let start = simulator.start().clone();
        let passed = simulator.monitor().begin(&start).unwrap();
        let mut outlook = Outlook::new(simulator, start, Rules::Causal, effort).unwrap();
        for count in &mut links {
            let mut view = outlook.view(Level::Possible, effort).unwrap().unwrap();
            if view.exact.is_none() {
                sharpen(&outlook, &mut view, &passed, effort).unwrap();
            }
            let words = Words::new(&world);
            let mut chain = Chain::new(&outlook, &view, &words, "at the start");
            chain.targets(&passed, effort).unwrap();
            for literal in &literals {
                let pattern = Pattern::exactly(literal);
                assert!(view.prospects.allows(&pattern, effort).unwrap(), "world {seed}");
                assert!(!chain.has_seen(&pattern), "world {seed}: {pattern:?}");
            }
            *count += chain.seen.len();
            outlook.grounded = None;
        }
    }
    assert!(links.iter().all(|&count| count > 500), "{links:?}");
}

#[test]
fn working_backward_rules_out_nothing_that_holds_in_a_state_wherever_the_work_runs_out() {
    let (effort, mut gains) = (&mut Effort::new(&|| false), 0);
    for (seed, world) in (0..3_000).filter_map(|seed| Some((seed, random_world(seed)?))) {
        let (literals, _) = explore(&world);
        let simulator = Simulator::new(&world).unwrap();
        let start = simulator.start().clone();
        let mut outlook = Outlook::new(simulator, start, Rules::Causal, effort).unwrap();
        outlook.grounded = None;
        let mut prospects = outlook.view(Level::Possible, effort).unwrap().unwrap().prospects;
        for allowance in [20, 100, 500, 1_000_000] {
            let mut backward = Backward::new(&outlook, &mut prospects);
            for literal in &literals {
                for positive in [false, true] {
                    let pattern = Pattern { positive, ..Pattern::exactly(literal) };
                    let refute = |it: &mut Effort| {
                        backward.refute_next(&mut std::iter::once(pattern), 0, it)
                    };
                    gains += usize::from(effort.within(allowance, refute).unwrap() == Some(true));
                }
            }
        }
        for pattern in literals.iter().map(Pattern::exactly) {
            assert!(prospects.allows(&pattern, effort).unwrap(), "world {seed}: {pattern:?}");
        }
    }
    assert!(gains > 10, "{gains}");
}

#[test]
fn a_world_that_is_disproved_has_no_short_story() {
    let mut causes = Vec::new();
    for (seed, rules) in (0..4_500).zip(Rules::ALL.into_iter().cycle()) {
        let Some(world) = random_world(seed) else { continue };
        if let Some(proof) = disprove(&world, rules, &[], &mut Effort::new(&|| false)).unwrap() {
            let more = if rules == Rules::Conflict { 2 } else { 3 };
            let validator = &mut Validator::new(&world, rules).unwrap();
            assert!(!has_story(validator, &mut Vec::new(), more), "world {seed}: {proof}");
            let names = |words| proof.notes.iter().any(|note| note.message.contains(words));
            let culprit = match proof.cause {
                Cause::Motive => names("motive"),
                Cause::Constraint => names("a constraint says"),
                _ => true,
            };
            assert!(culprit, "world {seed}: {proof}");
            causes.push(proof.cause);
        }
    }
    for cause in [Cause::Means, Cause::Constraint, Cause::Motive] {
        assert!(causes.iter().filter(|&&it| it == cause).count() >= 5, "{cause:?}");
    }
}

#[test]
fn an_action_that_is_warned_of_is_never_taken() {
    let mut warned = 0;
    for (seed, world) in (0..500).filter_map(|seed| Some((seed, random_world(seed)?))) {
        let (_, taken) = explore(&world);
        for warning in warnings(&world, Rules::Causal, &mut Effort::new(&|| false)).unwrap() {
            let names =
                |it: &ActionId| warning.message.starts_with(&format!("`{}`", world[*it].name));
            assert!(!taken.iter().any(names), "world {seed}: {warning}");
            warned += usize::from(warning.message.contains("can never happen"));
        }
    }
    assert!(warned > 100, "{warned}");
}
