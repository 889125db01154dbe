//! What a step does to a state.

use std::{collections::BTreeSet, convert::Infallible, ops::ControlFlow};

use rustc_hash::FxHashMap;

use super::{
    Formula, Lit, Outcome, State,
    bindings::{Extents, Join},
    instantiate::Atoms,
};
use crate::{Atom, Condition, Effect, Fact, Literal, Problem, Step, Term, ThingId, Value, World};

/// A trigger that fires this often for the same things after one step is taken never to stop.
const MOST_FIRINGS: usize = 1_000;

/// A condition with its effects: the body of a step, or a trigger for particular things.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// When it applies.
    pub condition: Formula,
    /// What it asserts.
    pub outcomes: Vec<Outcome>,
}

/// A step that is ready to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Operator {
    /// The action and its arguments.
    pub step: Step,
    /// Who does it, each once.
    pub actors: Vec<ThingId>,
    /// Its precondition and effects.
    pub rule: Rule,
}

/// An `intends` atom taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Intention {
    /// The atom itself.
    pub lit: Lit,
    /// Who wants.
    pub actor: ThingId,
    /// What is wanted: all of these.
    pub goal: Vec<Lit>,
}

/// What a step did, the triggers that it set off included.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// What it rested on in the state before, in order.
    pub needs: Vec<Lit>,
    /// What it asserted, whether or not that was so already, in order.
    pub asserts: Vec<Lit>,
    /// The state that it left.
    pub after: State,
}

/// Runs the steps of one world.
#[derive(Clone, Debug)]
pub struct Simulator<'w> {
    world: &'w World,
    pub(super) extents: Extents,
    pub(super) atoms: Atoms,
    /// Each trigger for each binding that the unchanging facts allow, with the trigger's index.
    triggers: Vec<(usize, Rule)>,
    /// For each atom, the triggers that mention it.
    watchers: FxHashMap<usize, Vec<usize>>,
    start: State,
    ending: Formula,
}

impl<'w> Simulator<'w> {
    /// Sets up the first state. That fails only if a trigger never stops firing.
    pub fn new(world: &'w World) -> Result<Self, Problem> {
        let extents = Extents::new(world);
        let mut atoms = Atoms::default();
        let outcomes = atoms.outcomes(&extents, &world.start, &mut Vec::new());
        let ending = atoms.formula(&extents, &world.ending, true, &mut Vec::new());
        let mut scene = Scene::from(State::default());
        scene.enact(&Rule { condition: Formula::TRUE, outcomes });
        let (triggers, watchers, start) = (Vec::new(), FxHashMap::default(), scene.after.clone());
        let mut simulator = Self { world, extents, atoms, triggers, watchers, start, ending };
        simulator.ground_triggers();
        simulator.settle(&mut scene, (0..simulator.triggers.len()).collect())?;
        simulator.start = scene.after;
        Ok(simulator)
    }

    fn ground_triggers(&mut self) {
        let rigid = self.world.rigid_predicates();
        let possible = |this: &Self, fact: &Fact<Term>, positive: bool, scope: &[Value]| {
            let atom = || this.atoms.numbered.get_index_of(&Atom::Fact(fact.bind(scope)));
            !rigid[fact.predicate.0]
                || atom().map_or(!positive, |atom| this.start.holds(Lit::new(atom, positive)))
        };
        for (index, trigger) in self.world.triggers.iter().enumerate() {
            let values = |domain| self.extents.things(domain).into_owned();
            let candidates = (trigger.params.iter())
                .map(|param| values(&param.domain).into_iter().map(Value::Thing).collect());
            let join = Join::new(candidates.collect(), &trigger.condition);
            join.run(self, &mut Vec::new(), &possible, &mut |this, scope| {
                if let Some(scope) = scope {
                    let rule = this.rule(&trigger.condition, &trigger.effects, scope);
                    this.triggers.push((index, rule));
                }
                ControlFlow::<Infallible>::Continue(())
            });
        }
        for (index, (_, rule)) in self.triggers.iter().enumerate() {
            for lit in rule.reads().into_iter().chain(rule.writes()) {
                self.watchers.entry(lit.atom()).or_default().push(index);
            }
        }
    }

    fn rule(&mut self, condition: &Condition, effects: &[Effect], scope: &mut Vec<Value>) -> Rule {
        let condition = self.atoms.formula(&self.extents, condition, true, scope);
        Rule { condition, outcomes: self.atoms.outcomes(&self.extents, effects, scope) }
    }

    /// The world that it runs.
    pub fn world(&self) -> &'w World {
        self.world
    }

    /// The first state, after any triggers.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// What must hold in the last state.
    pub fn ending(&self) -> &Formula {
        &self.ending
    }

    /// How many atoms have been numbered so far.
    pub fn atom_count(&self) -> usize {
        self.atoms.numbered.len()
    }

    /// The intentions that have been numbered so far.
    pub fn intentions(&self) -> &[Intention] {
        &self.atoms.intentions
    }

    /// The triggers, each for particular things, in the order in which they are tried.
    pub fn triggers(&self) -> impl Iterator<Item = &Rule> {
        self.triggers.iter().map(|(_, rule)| rule)
    }

    /// The literal that a number stands for.
    pub fn literal(&self, lit: Lit) -> Literal {
        Literal { atom: self.atoms.numbered[lit.atom()].clone(), positive: lit.is_positive() }
    }

    /// Binds an action's variables to a step's arguments, which must be of the right kinds.
    pub fn operator(&mut self, step: &Step) -> Operator {
        let action = &self.world[step.action];
        let mut actors = Vec::new();
        for actor in action.actors.iter().map(|term| term.bind(&step.args)) {
            if !actors.contains(&actor) {
                actors.push(actor);
            }
        }
        let rule = self.rule(&action.precondition, &action.effects, &mut step.args.clone());
        Operator { step: step.clone(), actors, rule }
    }

    /// Takes a step whose precondition holds. That fails only if a trigger never stops firing.
    pub fn apply(&self, operator: &Operator, before: &State) -> Result<Scene, Problem> {
        let mut scene = Scene::from(before.clone());
        let changed = scene.enact(&operator.rule);
        self.settle(&mut scene, self.watching(&changed).collect())?;
        let Scene { needs, asserts, after } = &mut scene;
        for (lits, state) in [(needs, before), (asserts, after)] {
            lits.retain(|&lit| state.holds(lit));
            lits.sort_unstable();
            lits.dedup();
        }
        Ok(scene)
    }

    /// Fires the first trigger that would change something, until there is none.
    fn settle(&self, scene: &mut Scene, mut agenda: BTreeSet<usize>) -> Result<(), Problem> {
        let mut firings = FxHashMap::<usize, usize>::default();
        while let Some(index) = agenda.pop_first() {
            let (trigger, rule) = &self.triggers[index];
            if !rule.condition.holds(&scene.after) {
                continue;
            }
            let lengths = (scene.needs.len(), scene.asserts.len());
            let changed = scene.enact(rule);
            if changed.is_empty() {
                scene.needs.truncate(lengths.0);
                scene.asserts.truncate(lengths.1);
                continue;
            }
            let count = firings.entry(index).or_default();
            *count += 1;
            if *count > MOST_FIRINGS {
                let trigger = &self.world.triggers[*trigger];
                let message = format!(
                    "the trigger `{}` never stops firing: it turns itself on again, \
                     or another trigger undoes it",
                    trigger.name
                );
                return Err(Problem::at(&trigger.origin, message));
            }
            agenda.extend(self.watching(&changed));
        }
        Ok(())
    }

    /// The indices of the triggers that a change in these literals' atoms can set off.
    pub(super) fn watching(&self, lits: &[Lit]) -> impl Iterator<Item = usize> {
        lits.iter().filter_map(|lit| self.watchers.get(&lit.atom())).flatten().copied()
    }
}

impl Rule {
    /// Every literal in its conditions.
    pub fn reads(&self) -> Vec<Lit> {
        let mut lits = Vec::new();
        self.condition.lits(&mut lits);
        self.outcomes.iter().for_each(|outcome| outcome.condition.lits(&mut lits));
        lits
    }

    /// Every literal that it can assert.
    pub fn writes(&self) -> impl Iterator<Item = Lit> {
        self.outcomes.iter().flat_map(|outcome| outcome.lits.iter().copied())
    }
}

impl From<State> for Scene {
    fn from(state: State) -> Self {
        Self { needs: Vec::new(), asserts: Vec::new(), after: state }
    }
}

impl Scene {
    /// Applies a rule whose condition holds, and returns the literals that became true.
    fn enact(&mut self, rule: &Rule) -> Vec<Lit> {
        let state = &mut self.after;
        let first = self.asserts.len();
        rule.condition.needs(state, &mut self.needs);
        for outcome in rule.outcomes.iter().filter(|outcome| outcome.condition.holds(state)) {
            outcome.condition.needs(state, &mut self.needs);
            self.asserts.extend(&outcome.lits);
        }
        let asserted = &self.asserts[first..];
        let mut changed: Vec<_> = asserted.iter().copied().filter(|&l| !state.holds(l)).collect();
        // Deletions go first, so that adding wins.
        for positive in [false, true] {
            asserted.iter().filter(|l| l.is_positive() == positive).for_each(|&l| state.set(l));
        }
        changed.retain(|&lit| state.holds(lit));
        changed
    }
}
