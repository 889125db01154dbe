//! What each check asks of a plugin.

use std::{
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use storyloom_sdk::{Request, RequestKind};

use super::{
    Check, Verdict, read, rules,
    samples::{self, Sample},
    trial::{Trial, Tried},
    write,
};
use crate::{Error, History, Observer, Result, Silent, Tell, model::Model};

/// The file in which one process leaves its answers for another.
const FIRST_ANSWERS: &str = "answers.json";
/// How long a cancelled call may go on.
const GRACE: Duration = Duration::from_secs(5);

impl Trial<'_> {
    pub fn run(&self, check: Check) -> Tried {
        match check {
            Check::Declaration => match &rules::declaration(self.plugin.declaration())[..] {
                [] => Ok(()),
                faults => Err(Verdict::failed(faults.join("\n"), "change its declaration")),
            },
            Check::Training => self.training(),
            Check::Answers => self.answers(),
            Check::Counts => self.counts(),
            Check::Seeds => self.seeds(),
            Check::Cancellation => self.cancellation(),
            Check::BadRequests => self.bad_requests(),
            Check::BadModels => self.bad_models(),
            Check::Overlap => self.overlap(),
        }
    }

    fn training(&self) -> Tried {
        if !self.trains_here() {
            let why = self.given.as_ref().map_or("it does not train", |_| "a model was given");
            return Err(Verdict::skipped(why));
        }
        let mend = "read the stories from the `corpus` service, and write into `out` what `create` \
                    then opens";
        self.train("model", &Silent).map_err(|error| self.fault(&error, mend))?;
        self.open().map(drop)
    }

    fn answers(&self) -> Tried {
        let generator = self.open()?;
        let first = self.usual_answers(&generator)?;
        write(&self.folder.join(FIRST_ANSWERS), &first).map_err(impossible)?;
        for Sample { about, request, .. } in samples::usual(self.plugin.declaration()) {
            let (Request::Plan { history, .. }, Some(world)) = (request, generator.world()) else {
                continue;
            };
            self.step(&about);
            let tell = Tell { history: History::Steps(history), ..Tell::default() };
            let params = self.params(RequestKind::Plan);
            let mend = "begin with the `history`, and keep to the `rules`";
            (generator.find_plans(world, &tell, &params, &Silent, &mut |_, _| {}))
                .map_err(|error| self.fault(&error, mend))?;
        }
        Ok(())
    }

    fn counts(&self) -> Tried {
        let generator = self.open()?;
        for count in [1, 2, 7] {
            for sample in samples::counted(self.plugin.declaration(), count) {
                let given = self.demand(&generator, &sample)?.len();
                if !rules::is_right_count(&sample.request, given) {
                    let mend = "give no more than `count` answers, and one for each of `texts`";
                    return Err(self.failed(&format!("it gave {given} answers"), mend));
                }
            }
        }
        Ok(())
    }

    fn seeds(&self) -> Tried {
        let generator = self.open()?;
        let first: Vec<_> = read(&self.folder.join(FIRST_ANSWERS)).map_err(impossible)?;
        self.repeats(&generator, &first, "in another process")?;
        self.repeats(&generator, &first, "when it was asked again")
    }

    fn cancellation(&self) -> Tried {
        let generator = self.open()?;
        let first = self.usual_answers(&generator)?;
        let mend = "poll `cancelled` in every long loop, and then fail with the kind `cancelled`";
        let judge = |outcome: Result<()>, stop: &Stop| match outcome {
            Err(error @ Error::Generator { .. }) => Err(self.fault(&error, mend)),
            // The engine ends a program that does not listen, which is allowed.
            _ if stop.since() > GRACE && !self.plugin.is_program() => {
                Err(self.failed(&format!("it went on for over {} s", GRACE.as_secs()), mend))
            }
            _ => Ok(()),
        };
        for mut sample in samples::counted(self.plugin.declaration(), 2000) {
            sample.about += ", cancelled at once";
            let stop = Stop::default();
            judge(self.ask(&generator, &sample, &stop).1, &stop)?;
        }
        self.repeats(&generator, &first, "after a cancelled call")?;
        if self.trains_here() {
            let stop = Stop::default();
            judge(self.train("stopped", &stop), &stop)?;
            let stopped = self.folder.join("stopped");
            if Model::find(&stopped).is_ok_and(|model| model.is_some()) {
                self.step("opening what a cancelled `train` left");
                let mend = "leave `out` either empty or a model that opens";
                self.open_model(Some(&stopped)).map_err(|error| self.fault(&error, mend))?;
            }
        }
        Ok(())
    }

    fn bad_requests(&self) -> Tried {
        let generator = self.open()?;
        let first = self.usual_answers(&generator)?;
        for sample in samples::odd(self.plugin.declaration()) {
            let (answers, outcome) = self.ask(&generator, &sample, &Silent);
            self.survives(outcome)?;
            self.is_well_formed(&sample, &answers)?;
        }
        self.repeats(&generator, &first, "after the odd requests")
    }

    fn bad_models(&self) -> Tried {
        let Some(model) = self.model().and_then(|it| Model::find(&it).ok()?) else {
            return Err(Verdict::skipped("it has no model"));
        };
        for (index, (about, kept)) in
            [("missing", None), ("empty", Some(0.0)), ("cut short", Some(0.5))].iter().enumerate()
        {
            let about = format!("a model whose files are {about}");
            self.step(&format!("opening {about}"));
            let copy = self.folder.join(format!("damaged-{index}"));
            samples::damage(&model, &copy, *kept).map_err(impossible)?;
            match self.open_model(Some(&copy)) {
                Err(error) => self.survives(Err(error))?,
                Ok(generator) => {
                    for mut sample in samples::counted(self.plugin.declaration(), 1) {
                        sample.about += &format!(", with {about}");
                        self.survives(self.ask(&generator, &sample, &Silent).1)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn overlap(&self) -> Tried {
        if self.plugin.is_program() || !self.plugin.declaration().concurrent {
            return Err(Verdict::skipped("its calls do not overlap"));
        }
        let generator = self.open()?;
        let ask = |seed| -> Tried<Vec<_>> {
            let samples = samples::usual(self.plugin.declaration()).into_iter();
            samples.map(|it| self.demand(&generator, &Sample { seed, ..it })).collect()
        };
        let alone = Vec::from_iter((0..4).map(ask));
        for _ in 0..4 {
            let together = thread::scope(|scope| {
                let threads = [0, 1, 2, 3].map(|seed| scope.spawn(move || ask(seed)));
                threads.map(|thread| thread.join().expect("a plugin's panic ends at the ABI"))
            });
            if alone != together {
                let mend = "share nothing that a call changes, or do not declare `concurrent`";
                return Err(Verdict::failed("four calls at once gave other answers", mend));
            }
        }
        Ok(())
    }
}

/// The scratch folder has failed, which is not the plugin's fault.
fn impossible(error: Error) -> Verdict {
    Verdict::skipped(&error.to_string())
}

/// Cancels a call as soon as it has begun: the first look is the engine's, before the call.
#[derive(Default)]
struct Stop {
    begun: OnceLock<Instant>,
}

impl Stop {
    fn since(&self) -> Duration {
        self.begun.get().map(Instant::elapsed).unwrap_or_default()
    }
}

impl Observer for Stop {
    fn cancelled(&self) -> bool {
        self.begun.set(Instant::now()).is_err()
    }
}
