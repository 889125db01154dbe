//! The values that a world's script holds, and what calling or indexing one does.

use std::rc::Rc;

use mlua::{
    AnyUserData, MetaMethod, Result, UserData, UserDataFields, UserDataMethods, Value, Variadic,
};
use storyloom_story::{
    ActionId, Domain, KindId, NumberId, Param, PredicateId, Quantity, StepPattern, ThingId, World,
    did_you_mean,
};

use super::{
    constrain, declare,
    draft::{Call, Draft},
    formula::{self, Argument, Formula},
    number, rule, wording,
};

#[derive(Clone)]
pub(super) enum Word {
    Kind(KindId),
    Thing(ThingId),
    /// Two variables with one name and domain are the same variable.
    Variable(Rc<Param>),
    Fact(PredicateId),
    Number(NumberId),
    Quantity(Rc<Quantity<Argument>>),
    Formula(Rc<Formula>),
    /// Templates for when a condition holds.
    Case(Rc<Formula>, Rc<[String]>),
    /// An action or a happening.
    Action(ActionId),
    Event(Rc<StepPattern>),
    /// In an event, any argument.
    Any,
    /// Stands for something that has been reported, and causes no further message.
    Mistake,
}

impl Word {
    pub fn of(value: &Value) -> Option<Self> {
        Some(value.as_userdata()?.borrow::<Handle>().ok()?.word.clone())
    }

    fn name<'a>(&'a self, world: &'a World) -> Option<&'a str> {
        match self {
            Self::Kind(id) => Some(&world[*id].name),
            Self::Thing(id) => Some(&world[*id].name),
            Self::Variable(param) => Some(&param.name),
            Self::Fact(id) => Some(&world[*id].name),
            Self::Action(id) => Some(&world[*id].name),
            Self::Number(id) => Some(&world[*id].name),
            Self::Quantity(it) => Some(&world[it.number].name),
            Self::Case(..) | Self::Formula(_) | Self::Event(_) | Self::Any | Self::Mistake => None,
        }
    }

    pub fn describe(&self, world: &World) -> String {
        let sort = match self {
            Self::Kind(_) => "the kind",
            Self::Thing(_) => "the thing",
            Self::Variable(param) if param.domain == Domain::Goals => "the goal",
            Self::Variable(_) => "the variable",
            Self::Fact(_) => "the fact",
            Self::Number(_) | Self::Quantity(_) => "the number",
            Self::Case(..) => "wording under `when`, which only an action's `says` can take",
            Self::Formula(_) => "a condition",
            Self::Action(_) => "the action",
            Self::Event(_) => "an event",
            Self::Any => "`any`, which only an event can take",
            Self::Mistake => "a mistake",
        };
        self.name(world).map_or(sort.to_owned(), |name| format!("{sort} `{name}`"))
    }
}

/// What Lua's own messages call a word.
pub(super) const TYPE_NAME: &str = "world part";

/// A word, as Lua holds it.
pub(super) struct Handle {
    pub word: Word,
    pub draft: Draft,
}

impl UserData for Handle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, TYPE_NAME);
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(
            MetaMethod::Call,
            |lua, (this, args): (AnyUserData, Variadic<Value>)| {
                let handle = this.borrow::<Self>()?;
                let made = apply(&handle.draft.call(lua), &handle.word, &args)?;
                Ok(made.unwrap_or(Value::UserData(this)))
            },
        );
        methods.add_meta_method(MetaMethod::Index, |lua, this, key: Value| {
            index(&this.draft.call(lua), &this.word, &key)
        });
        let compare = "write `at_least(a, b)`, `at_most`, `more_than` or `less_than`";
        for (method, sign, instead) in [
            (MetaMethod::Lt, "`<` and `>`", compare),
            (MetaMethod::Le, "`<=` and `>=`", compare),
            (MetaMethod::Add, "`+` and `-`", "write `add(number, 1)` in `makes`"),
            (MetaMethod::Sub, "`+` and `-`", "write `subtract(number, 1)` in `makes`"),
        ] {
            methods.add_meta_function(method, move |lua, (left, right): (Value, Value)| {
                let handle = [&left, &right]
                    .into_iter()
                    .find_map(|it| it.as_userdata()?.borrow::<Self>().ok());
                let Some(handle) = handle else { return Ok(Value::Nil) };
                if instead == compare {
                    handle.draft.note_comparison();
                }
                if matches!(handle.word, Word::Mistake) {
                    return handle.draft.call(lua).value(Word::Mistake);
                }
                handle.draft.mistaken_word(
                    lua,
                    format!("Lua's {sign} cannot look into a world's number; {instead}"),
                )
            });
        }
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| {
            let world = this.draft.world();
            Ok(this.word.name(&world).map_or_else(|| this.word.describe(&world), str::to_owned))
        });
    }
}

/// What calling a word makes; nothing, if the call only adds to the word itself.
fn apply(call: &Call, word: &Word, args: &[Value]) -> Result<Option<Value>> {
    let made = match (word, args) {
        (Word::Kind(id), [Value::Table(table)]) => {
            return declare::parents(call, *id, table).map(|()| None);
        }
        (Word::Thing(id), [Value::Table(table)]) => {
            return declare::details(call, *id, table).map(|()| None);
        }
        (Word::Action(id), [Value::Table(table)]) => {
            return rule::amend(call, *id, table).map(|()| None);
        }
        (Word::Fact(_) | Word::Number(_), [Value::Table(table)]) => {
            return wording::amend(call, word, table).map(|()| None);
        }
        (Word::Number(id), args) => {
            number::quantity(call, *id, args)?.map(|it| Word::Quantity(it.into()))
        }
        (Word::Kind(id), [name]) => declare::variable(call, name, Domain::Things(vec![*id]))?,
        (Word::Fact(id), args) => formula::fact(call, *id, args)?.map(Word::Formula),
        (Word::Action(id), args) => constrain::event(call, *id, args)?,
        (Word::Mistake, _) => None,
        (Word::Variable(param), [Value::Table(_)]) if param.domain != Domain::Goals => {
            let name = &param.name;
            call.mistake(format!(
                "`{name}` is a variable, and takes no table; for a thing, write `.named \"{name}\"` after its kind"
            ))?;
            None
        }
        _ => {
            let what = word.describe(&call.draft.world());
            call.mistake(format!("{what} cannot be called like this; is a comma missing?"))?;
            None
        }
    };
    call.value(made.unwrap_or(Word::Mistake)).map(Some)
}

fn index(call: &Call, word: &Word, key: &Value) -> Result<Value> {
    let Some(key) = key.as_string().map(|key| key.to_string_lossy()) else { return Ok(Value::Nil) };
    let name = word.name(&call.draft.world()).map(str::to_owned);
    match (word, key.as_str(), name) {
        (Word::Mistake, ..) => call.value(Word::Mistake),
        (_, "name", Some(name)) => call.lua.create_string(name).map(Value::String),
        (&Word::Kind(id), "named", _) => {
            let named = move |call: &Call, name: Value| match Word::of(&name) {
                Some(Word::Kind(_)) => {
                    call.draft.mistaken_word(call.lua, "write `.named`, with a dot".to_owned())
                }
                _ => declare::thing(call, id, &name),
            };
            call.draft.function(call.lua, named).map(Value::Function)
        }
        _ => {
            let what = word.describe(&call.draft.world());
            let hint =
                did_you_mean(&key, [if let Word::Kind(_) = word { "named" } else { "name" }]);
            call.draft.mistaken_word(call.lua, format!("{what} has no `{key}`{hint}"))
        }
    }
}
