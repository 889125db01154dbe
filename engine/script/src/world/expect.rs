//! Story tests: `test "name" { never = ... }`.

use mlua::{Result, Table, Value};
use storyloom_story::{Assertion, Claim, Moment, Problem, Trial, World};

use super::{constrain, declare::Declaration, draft::Call, lower::Scope, word::Word};

const CLAIMS: [&str; 5] = ["before", "never", "always", "sometime", "finally"];
pub(super) const KEYS: &[&str] =
    &["before", "never", "always", "sometime", "finally", "given", "ending", "only"];

pub(super) fn test(
    call: &Call,
    Declaration { name, table, .. }: Declaration,
) -> Result<Option<Word>> {
    let before = call.draft.mistakes();
    let moments = |key| constrain::moments_in(call, "the test", &call.one_or_more(&table, key)?);
    let condition = |key| match call.one_or_more(&table, key)? {
        parts if parts.is_empty() => Ok(None),
        parts => Scope::new(call.draft, "the test".into(), &[]).condition(&*call.list(&parts)?),
    };
    let order: Vec<Moment> = moments("before")?;
    let mut claims =
        Vec::from_iter(order.windows(2).map(|it| Claim::Before(it[0].clone(), it[1].clone())));
    claims.extend(moments("never")?.into_iter().map(Claim::Never));
    claims.extend(condition("always")?.map(Claim::Always));
    claims.extend(moments("sometime")?.into_iter().map(Claim::Sometime));
    claims.extend(condition("finally")?.map(Claim::Finally));
    if call.one_or_more(&table, "before")?.len() == 1 {
        call.mistake(
            "`before` takes two moments or more, the earliest first: `before = { a, b }`",
        )?;
    } else if call.draft.mistakes() == before && !CLAIMS.iter().any(|key| has(&table, key)) {
        call.mistake(format!(
            "test `{name}` claims nothing; give it one of {}",
            CLAIMS.join(", ")
        ))?;
    }
    let endings = call.each(&call.one_or_more(&table, "ending")?, Call::name)?;
    let (given, only, origin) =
        (moments("given")?, only(call, &table.raw_get("only")?)?, call.origin.clone());
    call.draft.world().assertions.push(Assertion { name, claims, given, endings, only, origin });
    Ok(None)
}

fn has(table: &Table, key: &str) -> bool {
    table
        .raw_get(key)
        .is_ok_and(|it: Value| !it.is_nil() && it.as_table().is_none_or(|it| !it.is_empty()))
}

fn only(call: &Call, value: &Value) -> Result<Option<Trial>> {
    match value.as_string().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        None if value.is_nil() => Ok(None),
        Some("stories") => Ok(Some(Trial::Stories)),
        Some("playthroughs") => Ok(Some(Trial::Playthroughs)),
        _ => call.expected("\"stories\" or \"playthroughs\"", value),
    }
}

/// Spells each ending that a test names as the world does, and finds those that it lacks.
pub(super) fn name_endings(world: &mut World) -> Vec<Problem> {
    let (mut assertions, mut problems) = (std::mem::take(&mut world.assertions), Vec::new());
    for Assertion { endings, origin, .. } in &mut assertions {
        for name in endings {
            match world.ending_named(name) {
                Ok(index) => name.clone_from(&world.endings[index].name),
                Err(problem) => problems.push(Problem::at(origin, problem.message)),
            }
        }
    }
    world.assertions = assertions;
    problems
}
