//! What a step does to a state.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    Bounded, Cast, Extents, Formula, Lit, Minds, Monitor, Outcome, Rule, State, instantiate::Atoms,
    join::Join, task::OPERATOR_WORK,
};
use crate::{
    ActionId, Condition, Effect, Effort, Fact, Halt, Literal, Param, PredicateId, Problem,
    Situation, Step, Term, ThingId, Value, World,
};

/// A trigger that fires this often for the same things after one step is taken never to stop.
const MOST_FIRINGS: usize = 1_000;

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
    extents: Extents,
    atoms: Atoms,
    /// Each trigger for each binding that the unchanging facts allow.
    triggers: Vec<Rule>,
    /// For each of those, the trigger's index in the world.
    owners: Vec<usize>,
    /// For each atom, the triggers that mention it.
    watchers: FxHashMap<usize, Vec<usize>>,
    start: State,
    ending: Formula,
    monitor: Monitor,
    /// What [`Self::bounded`] has grounded so far.
    shared: FxHashMap<Step, Arc<Bounded>>,
}

impl<'w> Simulator<'w> {
    /// Sets up the first state. That fails only if a trigger never stops firing.
    pub fn new(world: &'w World) -> Result<Self, Problem> {
        Self::with(world, &world.rigid_predicates())
    }

    /// The same for a game, which may [`impose`](Self::impose) facts that no step can change.
    pub fn for_game(world: &'w World) -> Result<Self, Problem> {
        Self::with(world, &vec![false; world.predicates.len()])
    }

    /// `rigid` says of each predicate whether it stays as it is at the start.
    fn with(world: &'w World, rigid: &[bool]) -> Result<Self, Problem> {
        let extents = Extents::new(world);
        let mut atoms = Atoms::new(world);
        let outcomes = atoms.outcomes(world, &extents, &world.start, &mut Vec::new());
        let ending = atoms.formula(&extents, &world.ending(), true, &mut Vec::new());
        let monitor = Monitor::new(&world.constraints, |it| {
            atoms.formula(&extents, it, true, &mut Vec::new())
        });
        let mut scene = Scene::from(State::default());
        scene.enact(&Rule { condition: Formula::TRUE, outcomes });
        let (triggers, watchers, start) = (Vec::new(), FxHashMap::default(), scene.after.clone());
        let mut simulator = Self {
            world,
            extents,
            atoms,
            triggers,
            watchers,
            start,
            ending,
            monitor,
            owners: Vec::new(),
            shared: FxHashMap::default(),
        };
        simulator.ground_triggers(rigid);
        simulator.settle(&mut scene, (0..simulator.triggers.len()).collect())?;
        simulator.start = scene.after;
        Ok(simulator)
    }

    /// Takes its start, ending and constraints from a game of `world`, and keeps its numbering.
    pub fn situate(&mut self, world: &World, situation: &Situation) {
        self.start = situation.state(self);
        self.ending = self.formula(&situation.ending(world));
        self.monitor = Monitor::new(&situation.constraints(world), |it| self.formula(it));
    }

    /// Binds each trigger's variables, and notes which atoms each must watch.
    fn ground_triggers(&mut self, rigid: &[bool]) {
        for (index, trigger) in self.world.triggers.iter().enumerate() {
            let possible = |fact: &Fact<Term>, positive, scope: &[Value]| {
                !rigid[fact.predicate.0]
                    || self.atoms.admits(fact.bind(scope), positive, |lit| self.start.holds(lit))
            };
            // The world's check has bounded this work, so nothing halts it.
            let (effort, mut scopes) = (&mut Effort::new(&|| false), Vec::new());
            _ = self.candidates(&trigger.params, &Cast::default(), effort).and_then(|candidates| {
                let join = Join::new(candidates, &trigger.condition);
                join.run(&mut Vec::new(), &possible, effort, &mut |scope, _| {
                    scopes.push(scope.clone());
                    Ok(())
                })
            });
            for mut scope in scopes {
                let rule = self.rule(&trigger.condition, &trigger.effects, &mut scope);
                self.triggers.push(rule);
                self.owners.push(index);
            }
        }
        for (index, rule) in self.triggers.iter().enumerate() {
            for lit in rule.reads().into_iter().chain(rule.writes()) {
                self.watchers.entry(lit.atom()).or_default().push(index);
            }
        }
    }

    fn rule(&mut self, condition: &Condition, effects: &[Effect], scope: &mut Vec<Value>) -> Rule {
        let condition = self.atoms.formula(&self.extents, condition, true, scope);
        Rule { condition, outcomes: self.atoms.outcomes(self.world, &self.extents, effects, scope) }
    }

    /// The values that each parameter can take.
    fn candidates(
        &self,
        params: &[Param],
        cast: &Cast,
        effort: &mut Effort,
    ) -> Result<Vec<Vec<Value>>, Halt> {
        params.iter().map(|it| cast.values(self.world, &self.extents, &it.domain, effort)).collect()
    }

    /// Visits the steps of an action for which each plain fact in the precondition is `possible`,
    /// or is of a `trusted` predicate.
    pub(crate) fn steps(
        &self,
        action: ActionId,
        cast: &Cast,
        possible: &impl Fn(Lit) -> bool,
        trusted: &[PredicateId],
        effort: &mut Effort,
        visit: &mut impl FnMut(&Step, &mut Effort) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let schema = &self.world[action];
        let mut candidates = self.candidates(&schema.params, cast, effort)?;
        if let Some(actors) = &cast.actors {
            for actor in schema.actors.iter().filter_map(|term| term.variable()) {
                candidates[actor.0].retain(|it| it.thing().is_some_and(|it| actors.contains(&it)));
            }
        }
        let join = Join::new(candidates, &schema.precondition);
        let possible = |fact: &Fact<Term>, positive, scope: &[Value]| {
            trusted.contains(&fact.predicate)
                || self.atoms.admits(fact.bind(scope), positive, possible)
        };
        join.run(&mut Vec::new(), &possible, effort, &mut |scope, effort| {
            let step = Step { action, args: std::mem::take(scope) };
            let visited = visit(&step, effort);
            *scope = step.args;
            visited
        })
    }

    /// The steps of an action that can happen in a state, with each argument drawn from its list.
    pub fn possible(
        &mut self,
        action: ActionId,
        candidates: Vec<Vec<Value>>,
        state: &State,
        effort: &mut Effort,
    ) -> Result<Vec<Operator>, Halt> {
        let holds = |fact: &Fact<Term>, positive, scope: &[Value]| {
            self.atoms.admits(fact.bind(scope), positive, |lit| state.holds(lit))
        };
        let mut steps = Vec::new();
        let join = Join::new(candidates, &self.world[action].precondition);
        join.run(&mut Vec::new(), &holds, effort, &mut |scope, effort| {
            steps.push(Step { action, args: scope.clone() });
            effort.spend(OPERATOR_WORK)
        })?;
        let operators = steps.iter().map(|step| self.operator(step));
        Ok(operators.filter(|it| it.rule.condition.holds(state)).collect())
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

    /// Puts another ending in its place, and gives the old one.
    pub fn replace_ending(&mut self, ending: Formula) -> Formula {
        std::mem::replace(&mut self.ending, ending)
    }

    /// Adds the looser bounds on numbers that these literals imply.
    pub(super) fn add_implied(&self, lits: &mut Vec<Lit>) {
        self.atoms.add_implied(lits);
    }

    /// How many atoms have been numbered so far.
    pub(super) fn atom_count(&self) -> usize {
        self.atoms.numbered.len()
    }

    /// The author's constraints.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The intentions and delegations that have been numbered so far.
    pub fn minds(&self) -> &Minds {
        &self.atoms.minds
    }

    /// The triggers, each for particular things, in the order in which they are tried.
    pub fn triggers(&self) -> &[Rule] {
        &self.triggers
    }

    /// The literal that a number stands for.
    pub fn literal(&self, lit: Lit) -> Literal {
        Literal { atom: self.atoms.numbered[lit.atom()].clone(), positive: lit.is_positive() }
    }

    /// The things that a variable can stand for.
    pub fn things(&self, param: &Param) -> Vec<ThingId> {
        self.extents.things(&param.domain).into_owned()
    }

    /// A literal's number.
    pub fn lit(&mut self, literal: Literal) -> Lit {
        self.atoms.lit(literal)
    }

    /// The same, if it has one already.
    pub fn known(&self, literal: &Literal) -> Option<Lit> {
        self.atoms.numbered.get_index_of(&literal.atom).map(|it| Lit::new(it, literal.positive))
    }

    /// Whether a condition holds in a state, given a step's arguments.
    pub fn holds(&self, condition: &Condition, args: &[Value], state: &State) -> bool {
        self.world().holds(condition, args, &|atom| {
            let lit = self.known(&Literal { atom: atom.clone(), positive: true });
            lit.is_some_and(|lit| state.holds(lit))
        })
    }

    /// A condition with no free variable, ready to test.
    pub fn formula(&mut self, condition: &Condition) -> Formula {
        self.atoms.formula(&self.extents, condition, true, &mut Vec::new())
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

    /// As [`Self::operator`], with its bounds, for a step that is likely to be asked for again.
    pub fn bounded(&mut self, step: &Step) -> Arc<Bounded> {
        if let Some(known) = self.shared.get(step) {
            return Arc::clone(known);
        }
        let bounded = Arc::new(Bounded::new(self.operator(step), self, &self.triggers));
        self.shared.insert(step.clone(), Arc::clone(&bounded));
        bounded
    }

    /// The operator of [`Self::bounded`].
    pub fn shared_operator(&mut self, step: &Step) -> Arc<Operator> {
        Arc::clone(&self.bounded(step).operator)
    }

    /// Takes a step if it can happen.
    pub fn attempt(&self, operator: &Operator, before: &State) -> Result<Option<Scene>, Problem> {
        operator.rule.condition.holds(before).then(|| self.apply(operator, before)).transpose()
    }

    /// Takes a step whose precondition holds. That fails only if a trigger never stops firing.
    pub fn apply(&self, operator: &Operator, before: &State) -> Result<Scene, Problem> {
        self.run(&operator.rule, before)
    }

    /// Asserts literals as a step would, and lets the triggers fire.
    pub fn impose(&self, lits: Vec<Lit>, before: &State) -> Result<Scene, Problem> {
        let outcomes = vec![Outcome::plain(lits)];
        self.run(&Rule { condition: Formula::TRUE, outcomes }, before)
    }

    fn run(&self, rule: &Rule, before: &State) -> Result<Scene, Problem> {
        let mut scene = Scene::from(before.clone());
        let changed = scene.enact(rule);
        self.settle(&mut scene, self.watching(&changed).collect())?;
        let Scene { needs, asserts, after } = &mut scene;
        // A payment from a purse that was far from full has not made room in it.
        asserts.retain(|&lit| !(before.holds(lit) && self.atoms.is_usual_bound(lit)));
        needs.retain(|&lit| before.holds(lit));
        self.add_implied(needs);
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
            let rule = &self.triggers[index];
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
                let trigger = &self.world.triggers[self.owners[index]];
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
            outcome.needs(&mut self.needs, |condition, needs| condition.needs(state, needs));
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
