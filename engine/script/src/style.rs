//! The language of styles: `based_on`, `choose` and `phrase`. The narrator knows what they may name.

use std::{cell::RefCell, rc::Rc};

use mlua::{Lua, Result, Value};
use storyloom_story::{Origin, Problems, Rules, StyleEntry, StyleSheet, World};

use crate::{
    Options, Script, Sources,
    world::{Call, Draft, run},
};

/// The stock styles, each a name and its source. The first is the default.
pub const STYLES: [(&str, &str); 2] = [
    ("tale", include_str!("../../../scripts/styles/tale.lua")),
    ("plain", include_str!("../../../scripts/styles/plain.lua")),
];

type Shared = Rc<RefCell<StyleSheet>>;

/// Runs a style's script in a fresh sandbox. The files that it reads are added to `sources`.
pub fn load_style(
    script: &Script,
    options: &Options,
    sources: &mut Sources,
) -> std::result::Result<StyleSheet, Problems> {
    let sheet = Shared::default();
    // The draft gathers mistakes and bounds the script's size; its world stays empty.
    let draft = Draft::of(World::empty("", Rules::Causal, &Origin::default()));
    let loaded = run(script, options, draft, |lua, draft| install(lua, draft, &sheet));
    sources.extend(loaded.sources);
    loaded.world.map(|_| sheet.take())
}

fn install(lua: &Lua, draft: &Draft, sheet: &Shared) -> Result<()> {
    let (globals, [base, choices, phrases]) = (lua.globals(), [(); 3].map(|()| sheet.clone()));
    let based_on = move |call: &Call, name: Value| based_on(call, &name, &base);
    let choose = move |call: &Call, table: Value| choose(call, &table, &choices);
    let phrase = move |call: &Call, name: Value| {
        let (name, sheet) = (call.name(&name)?, phrases.clone());
        let what = format!("phrase `{}`", name.as_deref().unwrap_or("?"));
        call.draft.tabled(call, &what.clone(), move |call, table| {
            let value = call.each(&call.items(&table, &what, &[])?, Call::text)?;
            let entry = |name| StyleEntry { name, value, origin: call.origin.clone() };
            sheet.borrow_mut().phrases.extend(name.clone().map(entry));
            Ok(Value::Nil)
        })
    };
    globals.set("based_on", draft.function(lua, based_on)?)?;
    globals.set("choose", draft.function(lua, choose)?)?;
    globals.set("phrase", draft.function(lua, phrase)?)
}

fn based_on(call: &Call, name: &Value, sheet: &Shared) -> Result<()> {
    let Some(name) = call.name(name)? else { return Ok(()) };
    let Some((name, source)) = STYLES.iter().find(|(it, _)| it.eq_ignore_ascii_case(&name)) else {
        let known = STYLES.map(|(name, _)| name).join(", ");
        return call.mistake(format!("no stock style is called `{name}`; they are {known}"));
    };
    if *sheet.borrow() != StyleSheet::default() {
        return call.mistake("`based_on` comes once, before all that changes the style");
    }
    let script = Script::embedded(*name, *source);
    let stock = load_style(&script, &Options::default(), &mut Sources::default());
    sheet.replace(stock.map_err(mlua::Error::external)?);
    Ok(())
}

fn choose(call: &Call, table: &Value, sheet: &Shared) -> Result<()> {
    let Value::Table(table) = table else {
        return call
            .expected::<()>("a table, as in `choose { tense = \"past\" }`", table)
            .map(drop);
    };
    for pair in table.pairs::<Value, Value>() {
        let (key, value) = pair?;
        if !key.is_string() {
            return call.mistake("each choice needs a key, as in `choose { tense = \"past\" }`");
        }
        let value = if value.is_string() { call.text(&value)? } else { Some(value.to_string()?) };
        if let Some((name, value)) = call.name(&key)?.zip(value) {
            sheet.borrow_mut().choices.push(StyleEntry {
                name,
                value,
                origin: call.origin.clone(),
            });
        }
    }
    Ok(())
}
