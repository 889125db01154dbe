//! `narrate`, `read_back`, `question` and `answer`: from plans to prose, and back.

use std::sync::Arc;

use storyloom_narrate::{Category, Length, Narrator, Node, Order, Style, Telling, arrange};
use storyloom_runtime::Story;
use storyloom_script::mlua::{Error, Lua, Result, Table, UserDataRef, Value};
use storyloom_story::Plan;

use super::{
    Session,
    arguments::{Count, Named, Text, read},
    inputs::World,
    story::{self, Planned, Plot},
};

impl Session<'_> {
    /// The style of a name or, with none, of the settings.
    pub(super) fn style(&self, lua: &Lua, name: Option<String>) -> Result<Arc<Style>> {
        self.perform(lua, || {
            let path = name.map(|name| self.script(&name)).transpose()?;
            self.engine.style(path.as_deref(), &self.for_worlds, &mut self.sources.borrow_mut())
        })
    }

    pub(super) fn narrate(&self, lua: &Lua, (story, given): (Value, Value)) -> Result<Table> {
        let Planned(plot) = read(&story, "the first argument of `narrate`")?;
        let keys = ["style", "seed", "intentions", "ordering", "sentences", "words"];
        let given = Named::new(&given, "`narrate`", &keys)?;
        let count =
            |key| given.get::<Option<Count<100_000>>>(key).map(|it| it.map(|it| it.0.get()));
        let pad_to = match (count("sentences")?, count("words")?) {
            (Some(_), Some(_)) => {
                return Err(Error::runtime("`narrate` takes `sentences` or `words`, not both"));
            }
            (sentences, words) => sentences.map(Length::Sentences).or(words.map(Length::Words)),
        };
        let intentions = given.get::<Option<bool>>("intentions")?.unwrap_or(true);
        let telling = Telling { seed: self.draw(&given)?, intentions, pad_to };
        let plan = match given.get::<Option<i64>>("ordering")? {
            Some(seed) => arrange(&plot.plan, Order::Shuffled(seed as u64)),
            None => plot.plan.clone(),
        };
        let style = self.style(lua, given.get("style")?)?;
        let narration = Narrator::new(&plot.world, &style).narrate(&plan, telling);
        story::to_lua(
            lua,
            Story::told(plan, narration, Default::default()),
            Some(plot.world.clone()),
        )
    }

    pub(super) fn read_back(
        &self,
        lua: &Lua,
        (world, text, given): (Value, Value, Value),
    ) -> Result<Table> {
        let world: UserDataRef<World> = read(&world, "the first argument of `read_back`")?;
        let Text(text) = read(&text, "the second argument of `read_back`")?;
        let given = Named::new(&given, "`read_back`", &["rules", "style"])?;
        let (rules, style) = (given.parsed("rules")?, self.style(lua, given.get("style")?)?);
        let story = self.perform(lua, || {
            self.engine.read_back(&world.0, &text, rules, &style, self.observer)
        })?;
        story::to_lua(lua, story, Some(world.0.clone()))
    }

    pub(super) fn question(&self, _: &Lua, args: (Value, Value, Value)) -> Result<String> {
        word("`question`", args, |narrator, plan, kind, node| narrator.question(plan, kind, node))
    }

    pub(super) fn answer(&self, _: &Lua, args: (Value, Value, Value)) -> Result<String> {
        word("`answer`", args, |narrator, plan, kind, node| narrator.answer(plan, kind, node))
    }
}

fn word(
    what: &str,
    (story, kind, given): (Value, Value, Value),
    say: fn(&Narrator, &Plan, Category, Node) -> String,
) -> Result<String> {
    let Planned(plot) = read(&story, &format!("the first argument of {what}"))?;
    let kind: String = read(&kind, &format!("the second argument of {what}"))?;
    let node = node(&plot, &Named::new(&given, what, &["step", "by", "frame"])?, what)?;
    let kind = kind.parse().map_err(Error::runtime)?;
    Ok(say(&Narrator::new(&plot.world, &Style::default()), &plot.plan, kind, node))
}

fn node(plot: &Plot, given: &Named, what: &str) -> Result<Node> {
    let index = |key: &str, all: usize| match given.get::<Option<Count>>(key)?.map(|it| it.0.get())
    {
        Some(it) if it > all => {
            Err(Error::runtime(format!("the story has no {key} {it}; it has {all}")))
        }
        found => Ok(found.map(|it| it - 1)),
    };
    let step = index("step", plot.real.len())?.map(|it| plot.real[it]);
    match (step, given.get::<Option<String>>("by")?, index("frame", plot.plan.frames.len())?) {
        (Some(event), None, None) => Ok(Node::Event(event)),
        (None, None, Some(frame)) => Ok(Node::Goal(frame)),
        (Some(event), Some(name), None) => {
            let mut actors = plot.plan.events[event].actors.iter();
            let actor = actors.find(|&&it| plot.world[it].name.eq_ignore_ascii_case(&name));
            let stranger = || Error::runtime(format!("{name} is not an actor of that step"));
            actor.map(|&it| Node::Deed(event, it)).ok_or_else(stranger)
        }
        _ => Err(Error::runtime(format!("{what} takes `step`, `step` and `by`, or `frame`"))),
    }
}
