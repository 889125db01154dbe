//! Actions, happenings and triggers: as they are declared, added to later, and completed.

use std::{collections::BTreeMap, mem, rc::Rc};

use mlua::{Function, Result, Table, Value};
use storyloom_story::{Action, ActionId, Condition, Effect, Param, Problem, Term, Trigger, World};

use super::{
    declare::Declaration,
    draft::{Call, Draft},
    exclusion::{self, Assignment},
    formula::Formula,
    lower::Scope,
    word::Word,
    wording,
};

/// What an action or a happening takes, both when it is declared and afterwards.
pub(super) const KEYS: &[&str] =
    &["needs", "makes", "with", "says", "reads", "secret", "weight", "tags"];
/// Weights lie within this factor of 1.
const HEAVIEST: f64 = 1e6;

/// What can only be settled once the script has ended.
#[derive(Default)]
pub(super) struct Pending {
    pub start: Vec<Assignment>,
    actions: BTreeMap<ActionId, Vec<Assignment>>,
    triggers: Vec<Vec<Assignment>>,
    /// Those who take part in an action and are not its actors.
    company: BTreeMap<ActionId, Vec<Term>>,
    /// Each `able`.
    abilities: Vec<(Param, Rc<Formula>)>,
}

pub(super) fn action(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    let by = call.one_or_more(&declared.table, "by")?;
    if by.is_empty() {
        let name = &declared.name;
        call.mistake(format!("action `{name}` needs `by`; what nobody does is a `happening`"))?;
    }
    add_action(call, declared, &by)
}

pub(super) fn happening(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    add_action(call, declared, &[])
}

fn add_action(call: &Call, declared: Declaration, by: &[Value]) -> Result<Option<Word>> {
    let Declaration { name, params, table } = declared;
    let actors = terms(call, &Scope::new(call.draft, format!("`{name}`"), &params), by)?;
    let (effects, tags, wording) = Default::default();
    let (precondition, origin) = (ALWAYS, call.origin.clone());
    let id = ActionId(call.draft.world().actions.len());
    let action =
        Action { name, params, actors, precondition, effects, weight: 1.0, tags, wording, origin };
    call.draft.world().actions.push(action);
    fill(call, id, &table).map(|()| Some(Word::Action(id)))
}

/// `walk { needs = awake(who) }`
pub(super) fn amend(call: &Call, id: ActionId, table: &Table) -> Result<()> {
    let what = Word::Action(id).describe(&call.draft.world());
    if !call.items(table, &what, KEYS)?.is_empty() {
        call.mistake(format!(
            "each item of {what} needs a key; for an event, write its arguments in `( )`"
        ))?;
    }
    fill(call, id, table)
}

/// Adds a table's needs and effects to an action, and takes its other keys over any that it had.
fn fill(call: &Call, id: ActionId, table: &Table) -> Result<()> {
    let mut action = call.draft.world()[id].clone();
    let mut scope = Scope::new(call.draft, format!("`{}`", action.name), &action.params);
    let company = terms(call, &scope, &call.one_or_more(table, "with")?)?;
    wording::reword(call, table, &mut action.wording, Some(&mut scope))?;
    action.wording.secret = secret(call, &mut scope, table)?.or(action.wording.secret);
    let assignments = body(call, scope, table, &mut action.precondition, &mut action.effects)?;
    action.tags.extend(call.tags(table)?);
    action.weight = weight(call, &table.raw_get("weight")?)?.unwrap_or(action.weight);
    call.draft.world().actions[id.0] = action;
    call.draft.pending().actions.entry(id).or_default().extend(assignments);
    call.draft.pending().company.entry(id).or_default().extend(company);
    Ok(())
}

pub(super) fn trigger(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    let Declaration { name, params, table } = declared;
    let (mut condition, mut effects, origin) = (ALWAYS, Vec::new(), call.origin.clone());
    let scope = Scope::new(call.draft, format!("`{name}`"), &params);
    let assignments = body(call, scope, &table, &mut condition, &mut effects)?;
    call.draft.pending().triggers.push(assignments);
    call.draft.world().triggers.push(Trigger { name, params, condition, effects, origin });
    Ok(None)
}

const ALWAYS: Condition = Condition::All(Vec::new());
/// Stands for a condition that was a mistake.
pub(super) const NEVER: Condition = Condition::Any(Vec::new());

/// Adds a table's `needs` and `makes` to those that a rule has.
fn body(
    call: &Call,
    mut scope: Scope,
    table: &Table,
    condition: &mut Condition,
    effects: &mut Vec<Effect>,
) -> Result<Vec<Assignment>> {
    let needs = call.list(&call.one_or_more(table, "needs")?)?;
    let makes = call.list(&call.one_or_more(table, "makes")?)?;
    conjoin(condition, scope.condition(&needs)?.unwrap_or(NEVER));
    let made = scope.makes(&makes, Some(condition))?;
    made.needs.into_iter().for_each(|need| conjoin(condition, need));
    effects.extend(made.effects);
    Ok(made.assignments)
}

fn conjoin(condition: &mut Condition, more: Condition) {
    *condition = match mem::replace(condition, ALWAYS) {
        only if more == ALWAYS => only,
        Condition::All(parts) if parts.is_empty() => more,
        Condition::All(parts) => Condition::All(parts.into_iter().chain([more]).collect()),
        only => Condition::All(vec![only, more]),
    };
}

fn terms(call: &Call, scope: &Scope, values: &[Value]) -> Result<Vec<Term>> {
    call.each(values, |call, value| match call.argument(value)? {
        Some(argument) => scope.term(&argument, &call.origin),
        None => Ok(None),
    })
}

/// `secret = true`, or a condition. `false` is refused, since that is what `not lit` gives.
fn secret(call: &Call, scope: &mut Scope, table: &Table) -> Result<Option<Condition>> {
    match call.one_or_more(table, "secret")?.as_slice() {
        [] => Ok(None),
        [Value::Boolean(true)] => Ok(Some(ALWAYS)),
        parts => scope.condition(&*call.list(parts)?),
    }
}

fn weight(call: &Call, value: &Value) -> Result<Option<f64>> {
    match value.as_number().or(value.as_integer().map(|it| it as f64)) {
        None if value.is_nil() => Ok(None),
        None => call.expected("a weight, such as 3 or 0.1", value),
        Some(weight) if (1.0 / HEAVIEST..=HEAVIEST).contains(&weight) => Ok(Some(weight)),
        Some(weight) => {
            let hint =
                if weight == 0.0 { "; to rule an action out, write `never { ... }`" } else { "" };
            let message =
                format!("a weight is from {} to {HEAVIEST}, not {weight}{hint}", 1.0 / HEAVIEST);
            call.mistake(message).map(|()| None)
        }
    }
}

/// `able(who) { alive(who) }`
pub(super) fn able(call: &Call, variable: Value) -> Result<Function> {
    let param = call.param(&variable)?;
    call.draft.tabled(call, "`able(...)`", move |call, table| {
        let condition = call.list(&[Value::Table(table)])?;
        if let Some(param) = &param {
            let before = call.draft.mistakes();
            Scope::new(call.draft, "`able`".into(), std::slice::from_ref(param))
                .condition(&condition)?;
            if call.draft.mistakes() == before {
                call.draft.pending().abilities.push((param.clone(), condition));
            }
        }
        Ok(Value::Nil)
    })
}

/// Makes each action need those who take part in it to be able.
pub(super) fn require_abilities(draft: &Draft) -> Result<()> {
    let abilities = draft.pending().abilities.clone();
    let count = draft.world().actions.len();
    for (param, ability) in abilities {
        let concerned = draft.world().things_in(&param);
        for id in (0..count).map(ActionId) {
            let Action { params, actors: mut party, .. } = draft.world()[id].clone();
            party.extend(draft.pending().company.get(&id).into_iter().flatten());
            for member in party {
                let things = match member {
                    Term::Thing(thing) => vec![thing],
                    Term::Variable(at) => draft.world().things_in(&params[at.0]),
                };
                let fitting =
                    things.iter().filter(|it| concerned.binary_search(it).is_ok()).count();
                if fitting > 0 {
                    let mut scope = Scope::new(draft, "`able`".into(), &params);
                    let need =
                        scope.condition_of(member, &param, &ability, fitting == things.len())?;
                    conjoin(&mut draft.world().actions[id.0].precondition, need.unwrap_or(NEVER));
                }
            }
        }
    }
    Ok(())
}

impl Pending {
    /// Each place where a checked world may give a one-of fact or a number two values at once.
    pub fn clashes(&self, world: &World) -> Vec<Problem> {
        let actions = self.actions.iter().map(|(&id, all)| {
            (&world[id].name, (&world[id].precondition, world[id].params.len()), all)
        });
        let triggers = world.triggers.iter().zip(&self.triggers);
        let rules = actions
            .chain(triggers.map(|(it, all)| (&it.name, (&it.condition, it.params.len()), all)));
        let clashes =
            rules.flat_map(|(name, needs, all)| exclusion::in_rule(world, name, needs, all));
        clashes.chain(exclusion::in_start(world, &self.start)).collect()
    }
}
