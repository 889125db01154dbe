//! The globals that give a study its stories, and their question-answer pairs.

use std::sync::Arc;

use storyloom_narrate::{Narrator, Telling};
use storyloom_quest::{Category, Selection};
use storyloom_runtime::{Story, quest_of, with_one_wording};
use storyloom_script::mlua::{IntoLua, Lua, Result, Table, UserDataRef, Value};
use storyloom_story::Plan;

use super::{
    Session,
    arguments::{Named, read},
    inputs::World,
    results::record,
    story::{self, Planned},
};

impl Session<'_> {
    pub(super) fn story_in(
        &self,
        lua: &Lua,
        (world, name, given): (Value, Value, Value),
    ) -> Result<Table> {
        let world: UserDataRef<World> = read(&world, "the first argument of `story_in`")?;
        let name: String = read(&name, "the second argument of `story_in`")?;
        let rules = Named::new(&given, "`story_in`", &["rules"])?.parsed("rules")?;
        let rules = rules.unwrap_or_else(|| self.engine.settings().rules_for(&world.0));
        let plan = self.perform(lua, || {
            self.engine.plan_in(&world.0, &self.sheet(&name, None)?, rules, self.observer)
        })?;
        self.told(lua, &world.0, plan)
    }

    pub(super) fn without_motives(&self, lua: &Lua, story: Value) -> Result<Table> {
        let Planned(plot) = read(&story, "the argument of `without_motives`")?;
        let bare = || self.engine.without_motives(&plot.world, &plot.plan, self.observer);
        self.told(lua, &plot.world, self.perform(lua, bare)?)
    }

    pub(super) fn with_one_wording(&self, lua: &Lua, story: Value) -> Result<Table> {
        let Planned(plot) = read(&story, "the argument of `with_one_wording`")?;
        self.told(lua, &Arc::new(with_one_wording((*plot.world).clone())), plot.plan.clone())
    }

    pub(super) fn quest(&self, lua: &Lua, (story, given): (Value, Value)) -> Result<Table> {
        let Planned(plot) = read(&story, "the first argument of `quest`")?;
        let given = Named::new(&given, "`quest`", &["ask", "all"])?;
        let category = given.parsed("ask")?.unwrap_or(Category::Why);
        let quest = quest_of(&plot.world, &plot.plan);
        let selection = match given.get("all")? {
            Some(true) => Selection::All,
            _ => quest.usual_selection(category),
        };
        // One at a time, so that Lua's memory limit stops a story that has too many.
        let pairs = lua.create_table()?;
        for question in quest.questions(category, selection) {
            for answer in quest.answers(&question, selection) {
                let fields = [
                    ("question", question.text.as_str().into_lua(lua)?),
                    ("answer", answer.text.into_lua(lua)?),
                    ("good", Value::Boolean(answer.is_good())),
                    (
                        "distance",
                        answer.distance.map_or(Ok(Value::Boolean(false)), |it| it.into_lua(lua))?,
                    ),
                ];
                pairs.raw_push(record(lua, "a pair", fields)?)?;
            }
        }
        let fields = [
            ("nodes", quest.structure().nodes().len().into_lua(lua)?),
            ("arcs", quest.structure().arcs().len().into_lua(lua)?),
            ("pairs", Value::Table(pairs)),
            ("svg", quest.svg(None).into_lua(lua)?),
        ];
        record(lua, "a knowledge structure", fields)
    }

    fn told(&self, lua: &Lua, world: &Arc<storyloom_story::World>, plan: Plan) -> Result<Table> {
        let style = self.style(lua, None)?;
        let narration = Narrator::new(world, &style).narrate(&plan, Telling::default());
        story::to_lua(lua, Story::told(plan, narration, Default::default()), Some(world.clone()))
    }
}
