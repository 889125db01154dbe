//! A story as a protocol holds it.

use std::sync::Arc;

use storyloom_narrate::Trouble;
use storyloom_runtime::Story;
use storyloom_script::{
    make_strict,
    mlua::{Lua, Result, Table, UserData, UserDataRef, Value},
};
use storyloom_story::{Plan, PlanRecord, World};

use super::{arguments::Argument, results::set_or_false, shaping};

/// The plan behind a story's table, which a protocol cannot look into or change.
pub struct Plot {
    pub world: Arc<World>,
    pub plan: Plan,
    /// For each of the story's `steps`, its index in the plan, which also has imagined events.
    pub real: Vec<usize>,
}

impl UserData for Plot {}

/// A story that has a plan.
pub struct Planned(pub UserDataRef<Plot>);

impl Argument for Planned {
    fn expected() -> String {
        "a story that has steps".into()
    }

    fn read(value: &Value) -> Option<Self> {
        let plot: Value = value.as_table()?.raw_get("plot").ok()?;
        plot.as_userdata()?.borrow().ok().map(Self)
    }
}

impl Plot {
    /// The places in `steps`, from 1, of those of some events that happen.
    fn steps(&self, events: &[usize]) -> Vec<usize> {
        events.iter().filter_map(|it| Some(self.real.binary_search(it).ok()? + 1)).collect()
    }

    fn frames(&self, lua: &Lua) -> Result<Vec<Table>> {
        let frames = PlanRecord::new(&self.world, &self.plan).frames.into_iter();
        let tables = frames.map(|frame| {
            let table = lua.create_table_from([("actor", frame.actor), ("goal", frame.goal)])?;
            set_or_false(&table, "motive", self.steps(frame.motive.as_slice()).pop())?;
            table.set("steps", self.steps(&frame.steps))?;
            make_strict(lua, &table, "a frame").map(|()| table)
        });
        tables.collect()
    }

    fn sentences(&self, lua: &Lua, story: &Story) -> Result<Vec<Table>> {
        let mut doubts = story.doubts.iter().peekable();
        let tables = story.sentences.iter().enumerate().map(|(index, sentence)| {
            let table = lua.create_table_from([("text", &*sentence.text)])?;
            table.set("steps", self.steps(&sentence.steps))?;
            let facts = sentence.facts.iter().map(|fact| self.world.show_literal(fact));
            table.set("facts", Vec::from_iter(facts))?;
            let own = std::iter::from_fn(|| doubts.next_if(|it| it.sentence == index));
            let trouble = Vec::from_iter(own).first().map(|it| match it.trouble {
                Trouble::Unmatched => "unmatched",
                Trouble::Ambiguous => "ambiguous",
                Trouble::Impossible => "impossible",
            });
            set_or_false(&table, "trouble", trouble)?;
            make_strict(lua, &table, "a sentence").map(|()| table)
        });
        tables.collect()
    }
}

pub fn to_lua(lua: &Lua, mut story: Story, world: Option<Arc<World>>) -> Result<Table> {
    let table = lua.create_table_from([("text", &*story.text)])?;
    let plot = world.zip(story.plan.take()).map(|(world, plan)| {
        let real = (0..plan.events.len()).filter(|&it| plan.events[it].branch.is_none()).collect();
        Plot { world, plan, real }
    });
    let steps = plot.as_ref().map(|it| shaping::steps(lua, &it.world, &it.plan));
    set_or_false(&table, "steps", steps.transpose()?)?;
    set_or_false(&table, "frames", plot.as_ref().map(|it| it.frames(lua)).transpose()?)?;
    set_or_false(
        &table,
        "sentences",
        plot.as_ref().map(|it| it.sentences(lua, &story)).transpose()?,
    )?;
    set_or_false(&table, "plot", plot)?;
    let understood = story.stats.get("understood").filter(|_| !story.sentences.is_empty());
    set_or_false(
        &table,
        "understood",
        understood.map(|&it| it as f64 / story.sentences.len() as f64),
    )?;
    table.set("stats", story.stats)?;
    make_strict(lua, &table, "a story").map(|()| table)
}
