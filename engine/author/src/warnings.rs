//! Parts of a world that can play no part in any story, and so look like slips.

use std::collections::BTreeSet;

use storyloom_story::{
    ActionId, Atom, AtomPattern, Condition, Effect, Effort, Ending, GoalPattern, Halt, Moment,
    NumberId, Origin, Problem, Rules, StepPattern, ThingId, Value, World,
};

use crate::{
    chain::Chain,
    diagnosis::beginning,
    outlook::{Level, Outlook, Pattern, Range, View},
    words::Words,
};

/// The work allowed for each sort of warning.
const WARNING: u64 = 20_000_000;

/// Each action that can never happen, ending that can never come, character with no possible
/// motive, goal that moves nobody and fact that nothing reads, in the order of their lines. Each is
/// proven, so a large world may get fewer than its due.
pub fn warnings(world: &World, rules: Rules, effort: &mut Effort) -> Result<Vec<Problem>, Halt> {
    warnings_in(&Outlook::at_start(world, rules, effort)?, effort)
}

/// The same, given the outlook from the start.
pub(crate) fn warnings_in(outlook: &Outlook, effort: &mut Effort) -> Result<Vec<Problem>, Halt> {
    let (words, mut found) = (Words::new(outlook.world), unread_facts(outlook.world));
    found.extend(futile_goals(outlook, &words));
    if let Some(view) = outlook.view(Level::Possible, effort)? {
        effort.within(WARNING, |it| dead_actions(outlook, &view, &words, &mut found, it))?;
        effort.within(WARNING, |it| dead_endings(outlook, &view, &words, &mut found, it))?;
        if outlook.rules != Rules::Causal {
            effort.within(WARNING, |it| idle_characters(outlook, &view, &words, &mut found, it))?;
        }
    }
    found.sort_by_key(|it| it.origin.clone().map(|at| (at.file, at.line)));
    Ok(found)
}

fn dead_actions(
    outlook: &Outlook,
    view: &View,
    words: &Words,
    found: &mut Vec<Problem>,
    effort: &mut Effort,
) -> Result<(), Halt> {
    let chain = Chain::new(outlook, view, words, beginning(0));
    let (world, mut dead) = (outlook.world, Vec::new());
    for (index, action) in world.actions.iter().enumerate() {
        let steps = StepPattern { action: ActionId(index), args: Vec::new() };
        let is_pointless = outlook.grounded.as_ref().is_some_and(|it| {
            let mut ops = it.task.ops().filter(|&op| steps.matches(&it.task[op].operator.step));
            // The player's moves need no motive.
            ops.all(|op| {
                let mut actors = it.task[op].operator.actors.iter();
                actors.any(|&actor| Some(actor) != world.player && it.is_pointless_for(op, actor))
            })
        });
        let why = chain.why_never(&steps, effort)?.or_else(|| {
            is_pointless.then(|| "one of its actors always lacks a goal that it serves".to_owned())
        });
        let message = why.map(|why| format!("`{}` can never happen: {why}", action.name));
        dead.extend(message.map(|message| (&action.origin, message)));
    }
    // A world need not use every action of a kit, but should have a use for one.
    let is_slip = |origin: &Origin| {
        let declared = || world.actions.iter().filter(|it| it.origin == *origin).count();
        !world.kits.contains(origin)
            || dead.iter().filter(|it| it.0 == origin).count() == declared()
    };
    found.extend(dead.iter().filter(|it| is_slip(it.0)).map(|it| Problem::at(it.0, it.1.clone())));
    Ok(())
}

/// With only one ending, the diagnosis says this.
fn dead_endings(
    outlook: &Outlook,
    view: &View,
    words: &Words,
    found: &mut Vec<Problem>,
    effort: &mut Effort,
) -> Result<(), Halt> {
    let (chain, endings) = (Chain::new(outlook, view, words, beginning(0)), &outlook.world.endings);
    for ending in endings.iter().filter(|_| endings.len() > 1) {
        if let Some(lack) = chain.lacks_of(ending, effort)?.first() {
            let message = format!(
                "{}: it needs {}, which is never so",
                never_comes(ending),
                words.lack(lack)
            );
            found.push(Problem::at(&ending.origin, message));
        }
    }
    Ok(())
}

/// How a warning about an ending begins.
pub(crate) fn never_comes(ending: &Ending) -> String {
    format!("the ending `{}` can never come", ending.name)
}

/// Those who might act, if only they had a reason.
fn idle_characters(
    outlook: &Outlook,
    view: &View,
    words: &Words,
    found: &mut Vec<Problem>,
    effort: &mut Effort,
) -> Result<(), Halt> {
    let (mut able, mut moved) = (BTreeSet::<ThingId>::new(), BTreeSet::new());
    if let Some(grounded) = &outlook.grounded {
        for op in grounded.task.ops() {
            let actors = &grounded.task[op].operator.actors;
            able.extend(actors);
            moved.extend(actors.iter().filter(|&&it| !grounded.is_pointless_for(op, it)));
        }
    } else {
        able = outlook.actors(&view.prospects, effort)?;
    }
    moved.extend(outlook.world.player);
    for &character in able.difference(&moved) {
        let who = words.thing(character);
        let why = match view.prospects.allows(&Pattern::motive(Range::one(character)), effort)? {
            false => format!("nothing gives {who} a goal"),
            true if outlook.grounded.is_none() => continue,
            true => {
                format!("nothing that {who} can do serves a goal that {who} can have and reach")
            }
        };
        let message = format!("{who} can never act, for want of a motive: {why}");
        found.push(Problem::at(&outlook.world[character].origin, message));
    }
    Ok(())
}

/// The goals of the start that can come true, but by no step of those who hold them. Such a goal
/// looks like a motive and is none.
pub(crate) fn futile_goals(outlook: &Outlook, words: &Words) -> Vec<Problem> {
    let Outlook { world, simulator, start, .. } = outlook;
    let Some(grounded) = outlook.grounded.as_ref().filter(|_| outlook.rules != Rules::Causal)
    else {
        return Vec::new();
    };
    let reach = grounded.reach(Level::Possible);
    let futile = simulator.minds().intentions().iter().filter(|it| {
        start.holds(it.lit)
            && !start.holds_all(&it.goal)
            && it.goal.iter().all(|&lit| reach.allows(lit))
            && grounded.motives.aim_of(it.lit).is_none()
            && Some(it.actor) != world.player
    });
    let warnings = futile.filter_map(|it| {
        let Atom::Intends { goal, .. } = simulator.literal(it.lit).atom else { return None };
        let (who, goal) = (words.thing(it.actor), words.goal(&goal));
        let message = format!(
            "{who} wants {goal}, which is no motive, since no step that {who} can take makes it true"
        );
        Some(Problem::at(&world[it.actor].origin, message))
    });
    warnings.collect()
}

fn unread_facts(world: &World) -> Vec<Problem> {
    let mut read = Read { world, facts: vec![false; world.predicates.len()] };
    read.effects(&world.start);
    world.endings.iter().for_each(|it| read.condition(&it.condition));
    let actions = world.actions.iter().map(|it| (&it.precondition, &it.effects));
    for (needs, makes) in
        actions.chain(world.triggers.iter().map(|it| (&it.condition, &it.effects)))
    {
        read.condition(needs);
        read.effects(makes);
    }
    world.actions.iter().flat_map(|it| it.wording.conditions()).for_each(|it| read.condition(it));
    let demanded = world.constraints.iter().flat_map(|it| it.demand.moments()).map(Moment::as_ref);
    for moment in demanded.chain(world.assertions.iter().flat_map(|it| it.moments())) {
        match moment {
            Moment::State(condition) => read.condition(condition),
            Moment::Event(pattern) => {
                for arg in pattern.args.iter().flatten() {
                    if let Value::Goal(goal) = arg {
                        read.facts[goal.atom.predicate.0] = true;
                    }
                }
            }
        }
    }
    let facts = world.plain_predicates().filter(|it| !read.facts[it.0]);
    let facts = facts.map(|it| ("fact", &world[it].name, &world[it].origin));
    let numbers = (0..world.numbers.len()).map(|it| &world[NumberId(it)]);
    let numbers =
        numbers.filter(|it| !read.facts[it.first.0..][..it.levels().count()].contains(&true));
    let unread = facts.chain(numbers.map(|it| ("number", &it.name, &it.origin)));
    let unread = unread.filter(|&(_, _, origin)| !world.kits.contains(origin));
    let warnings = unread.map(|(sort, name, origin)| {
        Problem::at(origin, format!("no condition, goal or constraint names the {sort} `{name}`"))
    });
    warnings.collect()
}

/// For each predicate, whether a condition or a goal names it.
struct Read<'w> {
    world: &'w World,
    facts: Vec<bool>,
}

impl Read<'_> {
    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Atom(Atom::Fact(fact), _) => self.facts[fact.predicate.0] = true,
            Condition::Atom(atom, _) => self.goal(atom),
            Condition::Goal(_) | Condition::Equal(..) => {}
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|part| self.condition(part));
            }
            Condition::Not(inner) | Condition::ForAll(_, inner) | Condition::Exists(_, inner) => {
                self.condition(inner);
            }
        }
    }

    fn effects(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                Effect::Assert(literal, _) => self.goal(&literal.atom),
                Effect::Goal(_) => {}
                Effect::When(condition, inner) if self.world.is_arithmetic(condition, inner) => {}
                Effect::When(condition, inner) => {
                    self.condition(condition);
                    self.effects(inner);
                }
                Effect::ForAll(_, inner) => self.effects(inner),
            }
        }
    }

    fn goal(&mut self, atom: &AtomPattern) {
        if let Atom::Intends { goal, .. } | Atom::Delegated { goal, .. } = atom
            && let GoalPattern::Literals(parts) = goal
        {
            parts.iter().for_each(|part| self.facts[part.atom.predicate.0] = true);
        }
    }
}
