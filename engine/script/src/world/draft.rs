//! The world that a script has declared so far, and the mistakes that it has made.

use std::{
    cell::{RefCell, RefMut},
    collections::BTreeMap,
    ffi::c_void,
    mem,
    rc::Rc,
};

use mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, Value};
use storyloom_story::{Ending, Origin, Problem, Problems, Rules, World};

use super::{
    expect,
    rule::Pending,
    word::{Handle, TYPE_NAME, Word},
};
use crate::sandbox::tested::{Test, test_of_call};

/// The most parts that a script may make. They are outside Lua's memory limit.
const MAX_PARTS: usize = 1_000_000;
/// A script that has made this many mistakes, counting repeats, is stopped.
const MAX_MISTAKES: usize = 200;

/// Shared by all of the language's functions.
#[derive(Clone)]
pub(crate) struct Draft(Rc<RefCell<State>>);

struct State {
    world: World,
    /// The place of anything that has no better one.
    top: Origin,
    has_ending: bool,
    pending: Pending,
    mistakes: Vec<Problem>,
    /// For each declaration that has not had its table, the function that takes it and what to report.
    unfinished: BTreeMap<usize, (*const c_void, Problem)>,
    /// How many of Lua's comparisons have been reported, whose booleans are yet to turn up.
    comparisons: usize,
    parts: usize,
}

impl Draft {
    pub fn new(title: &str, file: &str) -> Self {
        let top = Origin { file: file.into(), line: 1 };
        let world = World::empty(title, Rules::Intentional, &top);
        let (mistakes, unfinished) = Default::default();
        Self(Rc::new(RefCell::new(State {
            world,
            top,
            has_ending: false,
            pending: Pending::default(),
            mistakes,
            unfinished,
            comparisons: 0,
            parts: 0,
        })))
    }

    /// A draft for a script that does not have to make a world, since this one is whole already.
    pub fn of(world: World) -> Self {
        let draft = Self::new("", "");
        draft.0.borrow_mut().has_ending = true;
        *draft.world() = world;
        draft
    }

    /// Makes the `{ ... }` that follows a name a function's argument, and a mistake to leave out.
    pub fn tabled(
        &self,
        call: &Call,
        what: &str,
        body: impl Fn(&Call, Table) -> Result<Value> + 'static,
    ) -> Result<Function> {
        let origin = call.origin.clone();
        let number = self.spend(1)?;
        let missing = Problem::at(&origin, format!("{what} needs a `{{ ... }}`"));
        let function = self.function(call.lua, move |call, table: Value| {
            let call = &Call { origin: origin.clone(), ..*call };
            let Value::Table(table) = table else { return call.value(Word::Mistake) };
            call.draft.0.borrow_mut().unfinished.remove(&number);
            body(call, table)
        })?;
        self.0.borrow_mut().unfinished.insert(number, (function.to_pointer(), missing));
        Ok(function)
    }

    /// Whether a value is only the trace of another mistake, which is then on record.
    fn excuses(&self, value: &Value) -> bool {
        let state = &mut *self.0.borrow_mut();
        match value {
            Value::Boolean(_) if state.comparisons > 0 => state.comparisons -= 1,
            Value::Function(function) => {
                let mut all = state.unfinished.values();
                let Some((_, missing)) = all.rfind(|it| it.0 == function.to_pointer()) else {
                    return false;
                };
                if !state.mistakes.contains(missing) {
                    state.mistakes.push(missing.clone());
                }
            }
            _ => return false,
        }
        true
    }

    /// Notes a reported `<` or `<=`, whose result Lua turns into a boolean whatever it is given.
    pub(super) fn note_comparison(&self) {
        self.0.borrow_mut().comparisons += 1;
    }

    pub fn world(&self) -> RefMut<'_, World> {
        RefMut::map(self.0.borrow_mut(), |state| &mut state.world)
    }

    pub(super) fn pending(&self) -> RefMut<'_, Pending> {
        RefMut::map(self.0.borrow_mut(), |state| &mut state.pending)
    }

    /// How many mistakes have been recorded.
    pub fn mistakes(&self) -> usize {
        self.0.borrow().mistakes.len()
    }

    /// A Lua function that is given the draft and the line that called it.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        lua: &Lua,
        body: impl Fn(&Call, A) -> Result<R> + 'static,
    ) -> Result<Function> {
        let draft = self.clone();
        lua.create_function(move |lua, args| body(&draft.call(lua), args))
    }

    pub fn call<'a>(&'a self, lua: &'a Lua) -> Call<'a> {
        let origin = crate::origin(lua).unwrap_or_else(|| self.0.borrow().top.clone());
        Call { lua, draft: self, origin }
    }

    /// Records a mistake, and gives the value that stands for what was meant.
    pub fn mistaken_word(&self, lua: &Lua, message: String) -> Result<Value> {
        let call = self.call(lua);
        call.mistake(message)?;
        call.value(Word::Mistake)
    }

    pub fn mistake(&self, origin: &Origin, message: impl Into<String>) -> Result<()> {
        let mistakes = &mut self.0.borrow_mut().mistakes;
        if mistakes.len() >= MAX_MISTAKES {
            return Err(Error::runtime("the script was stopped here, after too many mistakes"));
        }
        mistakes.push(Problem::at(origin, message));
        Ok(())
    }

    /// Counts parts against the limit, and gives a number that no other part has.
    pub fn spend(&self, parts: usize) -> Result<usize> {
        let state = &mut *self.0.borrow_mut();
        state.parts += parts;
        if state.parts > MAX_PARTS {
            return Err(Error::runtime(format!("the world has over {MAX_PARTS} parts")));
        }
        Ok(state.parts)
    }

    /// Adds an ending, which is worse than those before it.
    pub fn add_ending(&self, ending: Ending) -> Result<()> {
        if !mem::replace(&mut self.0.borrow_mut().has_ending, true) {
            self.world().endings.clear();
        }
        let plain = self.world().endings.iter().find(|it| it.name == Ending::PLAIN).cloned();
        if let Some(Ending { origin: first, .. }) = plain.filter(|_| ending.name == Ending::PLAIN) {
            let hint = "to have several, name each: `ending \"wedding\" { ... }`";
            return self.mistake(
                &ending.origin,
                format!("the world already has an ending, at {first}; {hint}"),
            );
        }
        self.world().endings.push(ending);
        Ok(())
    }

    /// The checked world, given how the script ended.
    pub fn finish(
        &self,
        ran: std::result::Result<(), Problems>,
    ) -> std::result::Result<World, Problems> {
        let state = &mut *self.0.borrow_mut();
        let mut problems = mem::take(&mut state.mistakes);
        match ran {
            // Lua's complaint about the stand-in for a mistake would only repeat it.
            Err(failure) if !problems.is_empty() && failure.to_string().contains(TYPE_NAME) => {}
            Err(failure) => problems.extend(failure.0),
            Ok(()) => {
                problems.extend(mem::take(&mut state.unfinished).into_values().map(|it| it.1));
                // A mistake may have been `ending`, misspelt.
                if !state.has_ending && problems.is_empty() {
                    let message = "the world has no ending; add `ending { ... }`";
                    problems.push(Problem::at(&state.top, message));
                }
                problems.extend(expect::name_endings(&mut state.world));
                problems.extend(match state.world.check() {
                    Ok(()) => state.pending.clashes(&state.world),
                    Err(found) => found.0,
                });
            }
        }
        let place = |problem: &Problem| problem.origin.clone().map(|at| (at.file, at.line));
        problems.sort_by_cached_key(|problem| (place(problem), problem.message.clone()));
        problems.dedup();
        if problems.is_empty() { Ok(state.world.clone()) } else { Err(Problems(problems)) }
    }
}

/// One call from the script to a function of the language.
pub(crate) struct Call<'a> {
    pub lua: &'a Lua,
    pub draft: &'a Draft,
    pub origin: Origin,
}

impl Call<'_> {
    pub fn mistake(&self, message: impl Into<String>) -> Result<()> {
        self.draft.mistake(&self.origin, message)
    }

    /// Records that `found` is not what was `wanted`, unless it stands for an earlier mistake.
    pub fn expected<T>(&self, wanted: &str, found: &Value) -> Result<Option<T>> {
        let found = match Word::of(found) {
            Some(Word::Mistake) => return Ok(None),
            None if self.draft.excuses(found) => return Ok(None),
            Some(word @ (Word::Number(_) | Word::Quantity(_))) => format!(
                "{}; compare it, as with `at_least(...)`, or change it, as with `add(...)`",
                word.describe(&self.draft.world())
            ),
            Some(word) => word.describe(&self.draft.world()),
            None => match found {
                Value::Nil => "nil".to_owned(),
                Value::String(text) => format!("the text \"{:.40}\"", text.to_string_lossy()),
                Value::Boolean(_) => "a boolean; write `no(...)` for `not`, \
                    `all { ... }` for `and`, `either { ... }` for `or`, \
                    and `same(a, b)` or `exactly(number, 3)` for `==`"
                    .to_owned(),
                Value::Integer(_) => "a number".to_owned(),
                other => format!("a {}", other.type_name()),
            },
        };
        self.mistake(format!("expected {wanted}, but found {found}")).map(|()| None)
    }

    /// Hands a word to the script. Its number orders it among a table's keys.
    pub(super) fn value(&self, word: Word) -> Result<Value> {
        if matches!(word, Word::Formula(_) | Word::Event(_))
            && let Some(test) = test_of_call(self.lua, &self.origin)
        {
            self.mistake(match test {
                Test::And => "Lua's `and` would drop the condition before it; write `all { a, b }`",
                Test::Or => "Lua's `or` would drop the condition after it; write `either { a, b }`",
                Test::Then => "Lua's `if` takes any condition for true; write `when(a) { b }`",
            })?;
        }
        let object = self.lua.create_userdata(Handle { word, draft: self.draft.clone() })?;
        object.set_user_value(self.draft.spend(1)?)?;
        Ok(Value::UserData(object))
    }
}
