//! Metrics of stories in a world. Every generator's prose is read back by the same reader, the
//! planner's too, and what the item's opening already told earns nothing.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashSet;
use storyloom_narrate::{Style, Trouble};
use storyloom_quest::{Category, NodeKind, Structure};
use storyloom_runtime::{Digest, Engine, Observer, Result, Story};
use storyloom_story::{NamedStep, Plan, World, ground::Simulator, validate::Run};

use super::{Case, Measure, Metric, Scale, hits};
use crate::{experiment::Task, statistics::Total};

/// What a generator added to a story, in a world's terms.
pub struct Reading {
    /// Among its sentences.
    understood: Total,
    /// Whether it tells an event, and none that cannot happen.
    valid: bool,
    ending: bool,
    /// Among its acts.
    motivated: Total,
    answered: Total,
    /// Its steps, in whatever order. None if there are none.
    plot: Option<u64>,
}

/// Reads the stories of one world.
pub struct Critic<'a> {
    pub engine: &'a Engine,
    pub world: &'a World,
    pub style: Arc<Style>,
    pub observer: &'a dyn Observer,
}

impl<'a> Critic<'a> {
    pub fn understood(self: Rc<Self>) -> Metric<'a> {
        let about = "Share of a story's sentences that are read as the world's events or facts";
        self.share(about, |reading| reading.understood)
    }

    pub fn valid(self: Rc<Self>) -> Metric<'a> {
        let about = "Share of stories that tell an event, and none that cannot happen";
        self.metric(about, |reading| reading.valid.into())
    }

    pub fn ending(self: Rc<Self>) -> Metric<'a> {
        let about = "Share of stories whose possible events reach the world's ending";
        self.metric(about, |reading| reading.ending.into())
    }

    pub fn motivated(self: Rc<Self>) -> Metric<'a> {
        let about = "Share of a story's acts that serve a goal of each actor";
        self.share(about, |reading| reading.motivated)
    }

    pub fn quest(self: Rc<Self>) -> Metric<'a> {
        let about = "Share of a story's acts for which QUEST has a good answer to “why?”";
        self.share(about, |reading| reading.answered)
    }

    pub fn new_plot(self: Rc<Self>, known: &[String]) -> Result<Metric<'a>> {
        let is_new = self.novelty(known)?;
        let about =
            "Share of stories whose steps are not those that end a known story, in any order";
        Ok(self.metric(about, move |reading| is_new(reading).into()))
    }

    pub fn success(self: Rc<Self>, known: &[String]) -> Result<Metric<'a>> {
        let is_new = self.novelty(known)?;
        let about = "Share of stories that are valid, reach the ending and have a new plot";
        Ok(self.metric(about, move |it| (it.valid && it.ending && is_new(it)).into()))
    }

    pub fn variety(self: Rc<Self>) -> Metric<'a> {
        let units = Box::new(move |case: &Case| Ok(vec![self.reading(case)?.plot.unwrap_or(0)]));
        let measure = Measure::Pooled { unit: "stories", units };
        Metric::new("Different plots ÷ all stories", &[Task::Tell], measure)
    }

    /// A story with nothing to count earns nothing, and is not left out.
    fn share(self: Rc<Self>, about: &str, of: fn(&Reading) -> Total) -> Metric<'a> {
        let metric = self.metric(about, move |it| of(it).sum / of(it).weight.max(1.0));
        Metric { scale: Scale::Fraction, ..metric }
    }

    fn metric(self: Rc<Self>, about: &str, of: impl Fn(&Reading) -> f64 + 'a) -> Metric<'a> {
        let measure = Box::new(move |case: &Case| Ok(Some(Total::one(of(self.reading(case)?)))));
        let metric = Metric::new(about, &[Task::Tell], Measure::Each(measure));
        Metric { digits: 2, scale: Scale::Share, worst: Some(0.0), ..metric }
    }

    /// To finish an opening as a known story finishes is to replay it, so every tail counts.
    fn novelty(&self, known: &[String]) -> Result<impl Fn(&Reading) -> bool + use<>> {
        let mut tails = FxHashSet::default();
        for text in known {
            let steps = self.read(text)?.plan.map(|plan| self.steps(&plan)).unwrap_or_default();
            tails.extend((0..steps.len()).filter_map(|first| plot(&steps[first..])));
        }
        Ok(move |reading: &Reading| reading.plot.is_some_and(|plot| !tails.contains(&plot)))
    }

    fn read(&self, text: &str) -> Result<Story> {
        self.engine.read_back(self.world, text, None, &self.style, self.observer)
    }

    /// The steps that happen, each with its index in the plan.
    fn steps(&self, plan: &Plan) -> Vec<(usize, NamedStep)> {
        let real = plan.events.iter().enumerate().filter(|(_, event)| event.branch.is_none());
        real.map(|(at, event)| (at, self.world.name_step(&event.step))).collect()
    }

    fn reading<'c>(&self, case: &'c Case) -> Result<&'c Reading> {
        if let Some(reading) = case.reading.get() {
            return Ok(reading);
        }
        let opening = case.output.opening(case.item);
        let story = self.read(&case.output.story(case.item))?;
        let plan = story.plan.as_ref().expect("what is read back has a plan");
        let mut added = self.steps(plan);
        for told in &case.item.history {
            if let Some(at) = added.iter().position(|(_, step)| step == told) {
                added.remove(at);
            }
        }
        let given = storyloom_text::sentences(opening).len();
        let troubles = |sentence| {
            story.doubts.iter().filter(move |it| it.sentence == sentence).map(|it| it.trouble)
        };
        let own = given..story.sentences.len();

        let acts = added.iter().map(|it| it.0).filter(|&at| !plan.events[at].actors.is_empty());
        let has_motive = |at: usize| {
            let frames = || plan.frames.iter().filter(|frame| frame.steps.contains(&at));
            plan.events[at].actors.iter().all(|&actor| frames().any(|frame| frame.actor == actor))
        };
        let structure = Structure::of_plan(plan);
        let has_answer = |at: usize| {
            let is_own = |&node: &_| {
                structure[node].kind == NodeKind::Event
                    && structure[node].source.is_some_and(|it| it.step == at)
            };
            structure
                .ids()
                .filter(is_own)
                .any(|node| !structure.search(Category::Why, node).is_empty())
        };
        let reading = Reading {
            understood: hits(
                own.clone().map(|at| troubles(at).all(|it| it == Trouble::Impossible)),
            ),
            valid: !added.is_empty() && own.flat_map(troubles).all(|it| it != Trouble::Impossible),
            ending: self.reaches_ending(plan)?,
            motivated: hits(acts.clone().map(has_motive)),
            answered: hits(acts.map(has_answer)),
            plot: plot(&added),
        };
        Ok(case.reading.get_or_init(|| reading))
    }

    fn reaches_ending(&self, plan: &Plan) -> Result<bool> {
        let mut simulator = Simulator::new(self.world)?;
        let mut run = Run::new(simulator.start().clone());
        for event in plan.events.iter().filter(|event| event.branch.is_none()) {
            let operator = simulator.shared_operator(&event.step);
            run.take(&simulator, &operator)?;
        }
        Ok(simulator.ending().holds(run.last()))
    }
}

fn plot(steps: &[(usize, NamedStep)]) -> Option<u64> {
    steps.iter().map(|(_, step)| Digest::of(step).short()).reduce(u64::wrapping_add)
}
