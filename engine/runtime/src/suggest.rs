//! `suggest`: what could follow a text, or come before one.

use storyloom_sdk::{Answer, Call, Continuation, Request, RequestKind};

use crate::{Error, Generator, Observer, Params, Result, host::Job};

/// The place in a story that a sentence is wanted for. With neither side, it is the opening.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap<'a> {
    /// The text that the sentence comes after. It may stop in mid-sentence.
    pub after: &'a str,
    /// The text that the sentence comes before.
    pub before: &'a str,
}

impl Generator {
    /// Hands over up to `count` suggestions for a gap, best first.
    ///
    /// Fewer than `count` is no error, and the observer hears why. None at all is.
    pub fn suggest(
        &self,
        Gap { after, before }: Gap,
        count: usize,
        params: &Params,
        observer: &dyn Observer,
        mut each: impl FnMut(Continuation) + Send,
    ) -> Result<()> {
        let options = self.options(RequestKind::Continue, params)?;
        let before = if before.trim().is_empty() { "" } else { before };
        if !before.is_empty() && !self.plugin().declaration().looks_back {
            return Err(Error::input(format!(
                "{} cannot suggest what comes before a text; leave out `--before`, or use a model \
                 whose plugin takes it (see `storyloom plugins`)",
                self.name()
            )));
        }
        let request = Request::Continue { after: after.into(), before: before.into(), count };
        let call = Call { request, options, seed: params.seed };
        let mut found = 0;
        let outcome = self.call(&call, &Job::new(observer, params.time_limit), &mut |answer| {
            match answer {
                Answer::Continuation(suggestion) if found < count => each(suggestion),
                _ => return Err(self.stray_answer()),
            }
            found += 1;
            Ok(())
        });
        self.tally(outcome, found, count, "suggestions", observer)
    }

    /// Running short of answers is an error only when there are none.
    pub(crate) fn tally(
        &self,
        outcome: Result<()>,
        found: usize,
        count: usize,
        plural: &str,
        observer: &dyn Observer,
    ) -> Result<()> {
        let reason = match outcome {
            Ok(()) | Err(Error::Exhausted(_) | Error::Limit(_)) if found == count => return Ok(()),
            // Only a plugin that says so has a proof.
            Ok(()) if found == 0 => return Err(self.fault(format!("it found no {plural}"))),
            Ok(()) => format!("{} has no more", self.name()),
            Err(Error::Exhausted(reason) | Error::Limit(reason)) if found > 0 => reason,
            Err(error) => return Err(error),
        };
        observer.log(&format!("only {found} of {count} {plural}: {reason}"));
        Ok(())
    }
}
