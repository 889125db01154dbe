//! A text model's stories: one sentence after another.

use storyloom_sdk::{Answer, Call, Continuation, Options, Progress, Request, RequestKind};
use storyloom_text::{composed, ends_sentence};

use super::{Story, Tell, derive};
use crate::{
    Error, Gap, Generator, History, Observer, Params, Result, Silent, host::Job, prose::ReadBack,
};

impl Generator {
    pub(super) fn write_stories(
        &self,
        tell: &Tell,
        params: &Params,
        observer: &dyn Observer,
        found: &mut usize,
        each: &mut dyn FnMut(Story),
    ) -> Result<()> {
        if !tell.constraints.is_empty()
            || tell.ending.is_some()
            || tell.history != History::default()
        {
            return Err(Error::Usage(format!(
                "{} writes text and does not plan, so it cannot keep to constraints or a history, or to an ending; \
                 it takes an opening, and `--max-sentences`",
                self.name()
            )));
        }
        let options = self.options(RequestKind::Continue, params)?;
        let job = Job::new(observer, params.time_limit);
        let read_back = |world| {
            let rules = tell.rules.unwrap_or(self.settings.rules_for(world));
            ReadBack::new(world, rules, &*self.style(params)?)
        };
        let mut reader = self.world().map(read_back).transpose()?;
        let (mut capped, mut dry) = (0, 0);
        while *found < tell.count {
            // A space or a blank line at its end says that a word or a paragraph is over.
            let mut draft =
                Draft { text: tell.opening.trim_start().to_owned(), ..Draft::default() };
            let outcome = self.write(&mut draft, tell, &options, derive(params.seed, *found), &job);
            // A story that was stopped half way is handed over, but does not count as found.
            if outcome.is_ok() || draft.sentences > 0 {
                let full = draft.sentences == tell.max_sentences;
                capped += usize::from(!draft.ended && full);
                dry += usize::from(!draft.ended && !full);
                let mut story = draft.into();
                // What was written in time is read, whatever the clock says now.
                reader
                    .iter_mut()
                    .try_for_each(|it| it.complete(&mut story, &Job::new(&Silent, None)))?;
                each(story);
            }
            outcome?;
            *found += 1;
            observer.progress(&Progress {
                stage: "telling".to_owned(),
                unit: "stories".to_owned(),
                done: *found as u64,
                total: Some(tell.count as u64),
                ..Progress::default()
            });
        }
        let cap = format!("at {} sentences; `--max-sentences` sets that", tell.max_sentences);
        for (cut, why) in [(capped, cap), (dry, format!("when {} had no more to say", self.name()))]
        {
            match (cut, tell.count) {
                (0, _) => {}
                (_, 1) => observer.log(&format!("the story was cut off {why}")),
                (_, all) => observer.log(&format!("{cut} of {all} stories were cut off {why}")),
            }
        }
        Ok(())
    }

    /// Adds sentences until the story ends, the model runs dry or the cap is reached.
    fn write(
        &self,
        draft: &mut Draft,
        tell: &Tell,
        options: &Options,
        seed: u64,
        job: &Job,
    ) -> Result<()> {
        while !draft.ended && draft.sentences < tell.max_sentences {
            let call = Call {
                request: Request::Continue {
                    after: composed(&draft.text),
                    before: String::new(),
                    count: 1,
                },
                options: options.clone(),
                seed: derive(seed, draft.sentences),
            };
            let mut next = None;
            let outcome = self.call(&call, job, &mut |answer| match answer {
                Answer::Continuation(sentence) if next.is_none() => {
                    next = Some(sentence);
                    Ok(())
                }
                _ => Err(self.stray_answer()),
            });
            let next = match (outcome, next) {
                (Ok(()) | Err(Error::Exhausted(_)), Some(next)) => next,
                (Ok(()) | Err(Error::Exhausted(_)), None) if draft.sentences > 0 => break,
                (Ok(()), None) => return Err(self.fault("it found nothing to add")),
                (Err(error), _) => return Err(error),
            };
            draft.ended = next.ends_story;
            if next.text.is_empty() {
                break;
            }
            draft.add(&next);
        }
        Ok(())
    }
}

/// A text model's story so far.
#[derive(Default)]
struct Draft {
    text: String,
    sentences: usize,
    ended: bool,
}

impl Draft {
    fn add(&mut self, next: &Continuation) {
        let inked = self.text.trim_end();
        if next.stands_alone && inked.ends_with(char::is_alphanumeric) && !ends_sentence(&self.text)
        {
            self.text.insert(inked.len(), '.');
        }
        if (Gap { after: &self.text, before: "" }).spacing(next).leading {
            self.text.push(' ');
        }
        self.text.push_str(&next.text);
        self.sentences += 1;
    }
}

impl From<Draft> for Story {
    fn from(Draft { mut text, sentences, ended }: Draft) -> Self {
        text.truncate(text.trim_end().len());
        let stats = [("sentences", sentences as u64), ("ended", ended.into())];
        Self::of_text(text, stats.map(|(name, n)| (name.to_owned(), n)).into())
    }
}
