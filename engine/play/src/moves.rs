//! What the player can do, and what each move is called.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use storyloom_runtime::{Error, Result};
use storyloom_story::{
    ActionId, Atom, Domain, Effect, Effort, Fact, Literal, Param, Rules, Step, Term, ThingId,
    Value, World,
};

use crate::{
    Game, Position,
    director::Course,
    stage::{Machine, Outcome},
    turn::Reason,
};

/// The most work that goes into listing the steps of one action: some 300,000 of them.
const LISTING: u64 = 20_000_000;
/// What opens a clause that a label leaves out.
const SEQUELS: [&str; 4] = [", and ", ", who ", ", whose ", ", which "];

/// Something that the player can do now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The step to [`play`](Game::play).
    pub step: Step,
    /// What to call it: `slay the dragon`. No other move on offer has the same.
    pub label: String,
}

/// Each literal that a step can make true, with the characters who might take such a step.
pub(crate) type Tasks = BTreeMap<Literal<Fact>, BTreeSet<ThingId>>;

impl Game {
    /// The player's moves, in the order of the world's actions. One can also [`wait`](Self::wait).
    pub fn moves(&self) -> Result<Vec<Move>> {
        self.stage.with(|machine| {
            let steps = self.steps(machine)?;
            let labels = machine.labels(&steps, self.player);
            Ok(steps.into_iter().zip(labels).map(|(step, label)| Move { step, label }).collect())
        })
    }

    /// The steps of those moves, for a caller that needs no labels.
    pub fn legal_steps(&self) -> Result<Vec<Step>> {
        self.stage.with(|machine| self.steps(machine))
    }

    /// The move that the plan counts on, if there is one to make now.
    pub fn hint(&self) -> Result<Option<Step>> {
        self.stage.with(|machine| self.awaited(machine))
    }

    /// Whether the story has stood still for some turns for want of that move.
    pub fn is_awaited(&self) -> Result<bool> {
        Ok(self.turn.director.is_stalled() && self.hint()?.is_some())
    }

    fn awaited(&self, machine: &mut Machine) -> Result<Option<Step>> {
        self.next_move(self.turn.director.story.as_ref(), machine)
    }

    /// The player's first step in a course that can be taken now.
    pub(crate) fn next_move(
        &self,
        story: Option<&Course>,
        machine: &mut Machine,
    ) -> Result<Option<Step>> {
        let Some(story) = story.filter(|_| self.turn.ending.is_none()) else { return Ok(None) };
        for (index, planned) in story.steps.iter().enumerate() {
            if planned.actors.contains(&self.player)
                && story.can_lead_with(index, machine, self.position())?
            {
                return Ok(Some(planned.step.clone()));
            }
        }
        Ok(None)
    }

    fn steps(&self, machine: &mut Machine) -> Result<Vec<Step>> {
        let (hint, mut legal) = (self.awaited(machine)?, Vec::new());
        for action in (0..self.world().actions.len()).filter(|_| self.turn.ending.is_none()) {
            legal.extend(machine.legal(ActionId(action), Some(self.player), self.position())?);
        }
        // Where two could swap roles to the same effect, one step stands for both: the plan's, or
        // else the one that the player leads.
        legal.sort_by_cached_key(|(step, _)| {
            (Some(step) != hint.as_ref(), machine.actors(step)[0] != self.player)
        });
        let (mut steps, mut joint) = (BTreeSet::from_iter(hint), HashSet::new());
        for (step, outcome) in legal {
            let mut things = step.args.clone();
            things.sort();
            if machine.is_sensible(&step, &outcome)
                && self.consent(machine, &step).is_ok()
                && (machine.actors(&step).len() == 1
                    || joint.insert((step.action, things, outcome.position())))
            {
                steps.insert(step);
            }
        }
        Ok(steps.into_iter().collect())
    }

    /// The other actors' reasons for joining in a step of the player's, or why there are none.
    pub(crate) fn consent(&self, machine: &mut Machine, step: &Step) -> Result<Vec<Reason>> {
        let (world, now, actors) = (self.world(), self.position(), machine.actors(step));
        if !actors.contains(&self.player) {
            return Err(
                self.refuse(step, &format!("it is not a step of {}", world[self.player].name))
            );
        }
        if actors.len() == 1 || self.stage.rules == Rules::Causal {
            return Ok(Vec::new());
        }
        let director = &self.turn.director;
        let mut planned = director.story.iter().chain(&director.errands).flat_map(|it| &it.steps);
        if let Some(planned) = planned.find(|it| it.step == *step && it.has_motives(machine, now)) {
            return Ok(planned.reasons.clone());
        }
        // One that cannot happen is refused for that.
        let Ok(Ok(outcome)) = machine.take(step, now) else { return Ok(Vec::new()) };
        let (before, after) = (&now.state, &outcome.scene.after);
        let held = machine.simulator.minds().intentions().iter().filter(|it| before.holds(it.lit));
        let furthered =
            held.filter(|it| it.goal.iter().any(|&lit| after.holds(lit) && !before.holds(lit)));
        let furthered = machine.literals(furthered.map(|it| it.lit));
        let reason = |&actor: &ThingId| {
            let goal = furthered.iter().find_map(|it| match &it.atom {
                Atom::Intends { who, goal } if *who == actor => Some(goal.clone()),
                _ => None,
            });
            let refusal =
                || self.refuse(step, &format!("{} has no reason to join in", world[actor].name));
            Ok(Reason { actor, goal: goal.ok_or_else(refusal)?, next: None, lapses: true })
        };
        actors.iter().filter(|&&actor| actor != self.player).map(reason).collect()
    }
}

impl Machine<'_> {
    /// The steps of an action that can happen and would change something, in order. With an `actor`,
    /// only that character's.
    pub(crate) fn legal(
        &mut self,
        id: ActionId,
        actor: Option<ThingId>,
        now: &Position,
    ) -> Result<Vec<(Step, Outcome)>> {
        let action = &self.world[id];
        let roles = action.actors.iter().copied().filter(|&role| match role {
            Term::Thing(thing) => Some(thing) == actor,
            Term::Variable(_) => true,
        });
        let roles = Vec::from_iter(roles.map(Some).chain(actor.is_none().then_some(None)));
        let mut steps = BTreeSet::new();
        for role in roles {
            let mut candidates = Vec::from_iter(action.params.iter().map(|it| self.values(it)));
            if let Some(Term::Variable(at)) = role {
                candidates[at.0].retain(|value| value.thing() == actor);
            }
            let possible = Effort::new(&|| false).within(LISTING, |effort| {
                self.simulator.possible(id, candidates, &now.state, effort)
            });
            let too_many = || Error::Limit(format!("`{}` has too many steps to list", action.name));
            steps.extend(
                possible.ok().flatten().ok_or_else(too_many)?.into_iter().map(|it| it.step),
            );
        }
        let mut legal = Vec::new();
        for step in steps {
            if let Ok(outcome) = self.take(&step, now)?
                && !self.is_idle(&step, &outcome, now)
            {
                legal.push((step, outcome));
            }
        }
        Ok(legal)
    }

    fn values(&mut self, param: &Param) -> Vec<Value> {
        match param.domain {
            Domain::Things(_) => {
                self.simulator.things(param).into_iter().map(Value::Thing).collect()
            }
            Domain::Goals => {
                let tasks = self.tasks.get_or_insert_with(|| tasks(self.world));
                tasks.keys().cloned().map(Value::Goal).collect()
            }
        }
    }

    /// Whether each goal that a step passes on is one that its new holder might reach.
    fn is_sensible(&self, step: &Step, outcome: &Outcome) -> bool {
        let Some(tasks) = self.tasks.as_ref() else { return true };
        let asserted = outcome.scene.asserts.iter().map(|&lit| self.simulator.literal(lit).atom);
        asserted.into_iter().all(|atom| match &atom {
            Atom::Intends { who, goal } => goal.literals().iter().all(|task| {
                !step.args.contains(&Value::Goal(task.clone()))
                    || tasks.get(task).is_some_and(|able| able.contains(who))
            }),
            _ => true,
        })
    }

    /// A label for each step. Steps that the world words alike get the arguments that differ.
    fn labels(&mut self, steps: &[Step], player: ThingId) -> Vec<String> {
        let world = self.world;
        let mut labels = Vec::from_iter(steps.iter().map(|step| self.label(step, player)));
        let mut alike = BTreeMap::<String, Vec<usize>>::new();
        for (index, label) in labels.iter().enumerate() {
            alike.entry(label.clone()).or_default().push(index);
        }
        for group in alike.values().filter(|group| group.len() > 1) {
            let parts = |index: usize| {
                let named = world.name_step(&steps[index]);
                Vec::from_iter([named.action].into_iter().chain(named.args))
            };
            let all = Vec::from_iter(group.iter().map(|&index| parts(index)));
            let differs = |at: usize| all.iter().any(|parts| parts.get(at) != all[0].get(at));
            let shown =
                Vec::from_iter((0..all.iter().map(Vec::len).max().unwrap_or(0)).map(differs));
            for (&index, parts) in group.iter().zip(&all) {
                let own = parts.iter().zip(&shown).filter(|it| *it.1).map(|it| it.0.as_str());
                labels[index] += &format!(" ({})", Vec::from_iter(own).join(", "));
            }
        }
        labels
    }

    fn label(&mut self, step: &Step, player: ThingId) -> String {
        let (world, event) = (self.world, self.imagined(step));
        let deed = self.narrator.deed(&event, player).unwrap_or_else(|| {
            let things = step.args.iter().filter_map(Value::thing).filter(|&it| it != player);
            let names = Vec::from_iter(things.map(|it| world[it].name.as_str())).join(", ");
            let name = &world[step.action].name;
            if names.is_empty() { name.clone() } else { format!("{name}: {names}") }
        });
        // What comes of a deed is for the turn to tell.
        let end = SEQUELS.iter().filter_map(|it| deed.find(it)).min().unwrap_or(deed.len());
        let deed = deed[..end].to_owned();
        let others = event.actors.iter().filter(|&&it| it != player).map(|&it| &*world[it].name);
        match Vec::from_iter(others.filter(|name| !deed.contains(name))).join(" and ") {
            others if others.is_empty() => deed,
            others => format!("{deed} with {others}"),
        }
    }
}

/// What the actions can bring about and who can take them, judged by kinds alone. Anyone might set
/// off a trigger.
fn tasks(world: &World) -> Tasks {
    let mut tasks = Tasks::new();
    for action in &world.actions {
        for &actor in &action.actors {
            gather(world, &action.effects, &action.params, Some(actor), &mut tasks);
        }
    }
    for trigger in &world.triggers {
        gather(world, &trigger.effects, &trigger.params, None, &mut tasks);
    }
    tasks
}

fn gather(
    world: &World,
    effects: &[Effect],
    scope: &[Param],
    actor: Option<Term>,
    tasks: &mut Tasks,
) {
    let things = |term: Term| match term {
        Term::Thing(thing) => vec![thing],
        Term::Variable(at) => world.things_in(&scope[at.0]),
    };
    for effect in effects {
        match effect {
            Effect::When(_, inner) => gather(world, inner, scope, actor, tasks),
            Effect::ForAll(params, inner) => {
                gather(world, inner, &[scope, params].concat(), actor, tasks)
            }
            Effect::Assert(Literal { atom: Atom::Fact(fact), positive }, _) => {
                let mut bindings = vec![Vec::new()];
                for choices in fact.args.iter().map(|&term| things(term)) {
                    let longer = |args: &Vec<_>| {
                        Vec::from_iter(choices.iter().map(|it| [args, &[*it][..]].concat()))
                    };
                    bindings = bindings.iter().flat_map(longer).collect();
                }
                let anyone = actor.map_or_else(|| crate::characters(world), things);
                let own = fact.args.iter().position(|&term| Some(term) == actor);
                for args in bindings {
                    let able = own.map_or_else(|| anyone.clone(), |at| vec![args[at]]);
                    let atom = Fact { predicate: fact.predicate, args };
                    tasks.entry(Literal { atom, positive: *positive }).or_default().extend(able);
                }
            }
            Effect::Assert(..) | Effect::Goal(_) => {}
        }
    }
}
