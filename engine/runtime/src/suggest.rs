//! `suggest`: what could follow a text.

use storyloom_sdk::{Answer, Call, Continuation, Request, RequestKind};

use crate::{Error, Generator, Observer, Params, Result, host::Job};

impl Generator {
    /// Hands over up to `count` suggestions for what follows `after`, best first.
    ///
    /// Fewer than `count` is no error, and the observer hears why. None at all is.
    pub fn suggest(
        &self,
        after: &str,
        count: usize,
        params: &Params,
        observer: &dyn Observer,
        mut each: impl FnMut(Continuation) + Send,
    ) -> Result<()> {
        let call = Call {
            options: self.options(RequestKind::Continue, params)?,
            request: Request::Continue { after: after.to_owned(), before: String::new(), count },
            seed: params.seed,
        };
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
