//! What QUEST needs of the engine: a structure in the narrator's words, and a study's two stories.

use std::path::Path;

use storyloom_narrate::{Narrator, Node, Style};
use storyloom_quest::{Category, Quest, Source, Wording};
use storyloom_story::{Effort, Plan, Rejection, Rules, Story, Validator, World};

use crate::{
    Engine, Error, History, Observer, Result,
    host::{Job, SEARCH_LIMIT},
};

/// A plan's knowledge structure. A step is worded alike in every story that has it.
pub fn quest_of(world: &World, plan: &Plan) -> Quest {
    let style = Style::default();
    let narrator = Narrator::new(world, &style);
    Quest::of_plan(plan, |Source { step, actor }| {
        let node = actor.map_or(Node::Event(step), |actor| Node::Deed(step, actor));
        Wording {
            // The answer to "how" is the bare sentence.
            statement: narrator.answer(plan, Category::How, node).trim_end_matches('.').to_owned(),
            questions: Category::ALL.map(|kind| narrator.question(plan, kind, node)),
            answers: Category::ALL.map(|kind| narrator.answer(plan, kind, node)),
        }
    })
}

/// The world with only the first way to say each event and fact. A study's stories and questions then tell a
/// step in the same words, and the conditions do not differ by a choice of phrase.
pub fn with_one_wording(mut world: World) -> World {
    let of_actions = world.actions.iter_mut().map(|it| &mut it.wording);
    for it in of_actions.chain(world.predicates.iter_mut().map(|it| &mut it.wording)) {
        // All of `aims` stay, since which one fits depends on whose aim it is.
        it.says.truncate(1);
        it.says_not.truncate(1);
    }
    world
}

impl Engine {
    /// Reads a knowledge structure that was written by hand.
    pub fn structure(&self, path: &Path) -> Result<Quest> {
        let text = storyloom_text::read_text(path, self.settings.encoding.unwrap_or_default())?;
        Ok(Quest::parse(&path.to_string_lossy(), &text)?)
    }

    /// The plan of the one story in a file, which is read and judged as `check` does.
    pub fn plan_in(
        &self,
        world: &World,
        path: &Path,
        rules: Rules,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        let mut last = None;
        let keep = |plan| last = Some(plan);
        let count = self.judge_file(world, path, &History::default(), rules, observer, keep)?;
        let several = || format!("{} holds {count} stories, and one is wanted", path.display());
        last.filter(|_| count == 1).ok_or_else(|| Error::input(several()))
    }

    /// The story as a planner that knows no motives could have told it: without the steps that the
    /// ending can do without, and without frames. Riedl and Young's two stories are related so.
    pub fn without_motives(
        &self,
        world: &World,
        plan: &Plan,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        let job = Job::new(observer, self.settings.time_limit.or(Some(SEARCH_LIMIT)));
        let mut validator = Validator::new(world, Rules::Causal)?;
        let mut effort = Effort::new(&|| false);
        let real = plan.events.iter().filter(|event| event.branch.is_none());
        let mut story = Story::from(Vec::from_iter(real.map(|event| event.step.clone())));
        // From the end, so that a step goes after those that alone needed it.
        for index in (0..story.steps.len()).rev() {
            job.go_on()?;
            let step = story.steps.remove(index);
            if !matches!(validator.accept(&story, &mut effort), Ok(Some(_))) {
                story.steps.insert(index, step);
            }
        }
        validator.validate(&story, &mut effort).map_err(|rejection| match rejection {
            Rejection::Invalid(problems) => problems.into(),
            Rejection::Undecided(problem) => Error::Limit(problem.to_string()),
        })
    }
}
