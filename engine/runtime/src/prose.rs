//! Reads prose back into a world's events, with their links and frames.

use std::collections::BTreeMap;

use storyloom_narrate::{Reader, Reading, Style};
use storyloom_script::STYLES;
use storyloom_story::{Effort, Halt, Rules, Validator, World};

use crate::{Engine, Error, Observer, Result, Story, host::Job, style};

/// The work that may go into finding the thwarted plans of a story that was read back.
const JUDGING: u64 = 5_000_000;

/// A reader that knows the stock styles' own sentences as well as this one's.
pub(crate) fn reader<'w>(world: &'w World, style: &Style) -> Result<Reader<'w>> {
    let stock: Vec<_> = (0..STYLES.len()).map(style::stock).collect::<Result<_>>()?;
    Ok(Reader::new(world, &Vec::from_iter(stock.iter().map(|it| &**it).chain([style])))?)
}

pub(crate) fn read(reader: &mut Reader, text: &str, job: &Job) -> Result<Reading> {
    reader.read(text, &mut Effort::new(&|| job.go_on().is_err())).map_err(|halt| match halt {
        Halt::Fault(problem) => problem.into(),
        _ => job.go_on().err().unwrap_or(Error::Interrupted),
    })
}

/// Reads stories of one world, and judges them.
pub(crate) struct ReadBack<'w> {
    reader: Reader<'w>,
    validator: Validator<'w>,
}

impl<'w> ReadBack<'w> {
    pub fn new(world: &'w World, rules: Rules, style: &Style) -> Result<Self> {
        Ok(Self { reader: reader(world, style)?, validator: Validator::new(world, rules)? })
    }

    /// Adds to a story what its text tells.
    pub fn complete(&mut self, story: &mut Story, job: &Job) -> Result<()> {
        let reading = read(&mut self.reader, &story.text, job)?;
        let (steps, effort) = (reading.steps.clone().into(), &mut Effort::new(&|| false));
        let judged =
            effort.within(JUDGING, |effort| Ok(self.validator.validate(&steps, effort).ok()));
        let valid = judged.ok().flatten().flatten();
        let is_valid = valid.is_some() && reading.doubts.is_empty();
        story.stats.extend(
            [("understood", reading.understood() as u64), ("valid", is_valid.into())]
                .map(|(name, count)| (name.to_owned(), count)),
        );
        let plan = valid.map_or_else(|| self.validator.describe(&reading.steps), Ok)?;
        // The plan may have imagined events between those that were read.
        let real = (0..plan.events.len()).filter(|&it| plan.events[it].branch.is_none());
        let real: Vec<_> = real.collect();
        story.sentences = reading.narration.sentences;
        story.sentences.iter_mut().flat_map(|it| &mut it.steps).for_each(|it| *it = real[*it]);
        (story.plan, story.doubts) = (Some(plan), reading.doubts);
        Ok(())
    }
}

impl Engine {
    /// The events that a text tells, as far as they can be read and can happen.
    ///
    /// With no `rules`, the settings or else the world say what its frames are.
    pub fn read_back(
        &self,
        world: &World,
        text: &str,
        rules: Option<Rules>,
        style: &Style,
        observer: &dyn Observer,
    ) -> Result<Story> {
        let mut story = Story::of_text(text.to_owned(), BTreeMap::new());
        let mut reader =
            ReadBack::new(world, rules.unwrap_or(self.settings.rules_for(world)), style)?;
        reader.complete(&mut story, &Job::new(observer, self.settings.time_limit))?;
        Ok(story)
    }
}
