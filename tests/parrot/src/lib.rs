//! A text model whose every answer can be worked out by hand, and that misbehaves on request.
//!
//! It learns the sentences of its corpus, and recites them in order. With `PARROT_IS_PLAIN` in the
//! environment it declares that it can neither look back, resume nor extend.

mod mischief;
mod vice;

use std::{env, fs, path::Path, thread, time::Duration};

use storyloom_sdk::{corpus::Split, *};

struct Parrot {
    sentences: Vec<String>,
}

export!(Parrot);

impl Generator for Parrot {
    fn describe() -> Declaration {
        let option = |name: &str, accepts, default: &str, help: &str, request| OptionSpec {
            name: name.into(),
            accepts,
            default: Some(OptionValue::Text(default.into())),
            help: help.into(),
            requests: vec![request],
        };
        let endings = ["finish", "wait", "hang", "fail", "panic"].map(String::from).into();
        let clever = env::var_os("PARROT_IS_PLAIN").is_none();
        Declaration {
            name: "parrot".into(),
            version: if vice::has("nameless") { "" } else { "0.0.7" }.into(),
            about: "Recites its corpus".into(),
            requests: vec![
                RequestKind::Train,
                RequestKind::Continue,
                RequestKind::Score,
                RequestKind::Embed,
            ],
            options: vec![
                option(
                    "then",
                    OptionType::Choice { choices: endings },
                    "finish",
                    "What to do once the model is saved",
                    RequestKind::Train,
                ),
                OptionSpec {
                    name: "until".into(),
                    accepts: OptionType::Integer { min: 0, max: i64::MAX },
                    default: Some(OptionValue::Integer(i64::MAX)),
                    help: "After how many of the corpus's sentences to save".into(),
                    requests: vec![RequestKind::Train],
                },
                option("squawk", OptionType::Text, "", "What to say first", RequestKind::Continue),
                option(
                    "order",
                    OptionType::Choice { choices: vec!["kept".into(), "any".into()] },
                    "kept",
                    "Whether to say the next sentence, or any later one",
                    RequestKind::Continue,
                ),
                option(
                    "memory",
                    OptionType::Choice { choices: vec!["none".into(), "good".into()] },
                    "none",
                    "Whether a word of the context is twice as likely as another",
                    RequestKind::Score,
                ),
            ],
            concurrent: true,
            looks_back: clever,
            resumes: clever,
            extends: clever,
            ..Declaration::default()
        }
    }

    fn create(setup: Setup, _: &dyn Host) -> Result<Self> {
        let sentences = read(setup.model.as_deref());
        assert!(sentences.is_ok() || !vice::has("trusting"), "no sentences");
        Ok(Self { sentences: sentences? })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        mischief::note(&call)?;
        mischief::obey(&call)?;
        let call = vice::indulge(call);
        let option = |name: &str| call.options.0[name].to_string();
        match &call.request {
            Request::Train { out, from, resume } => {
                let until = option("until").parse().map_err(Failure::error)?;
                learn(out, from.as_deref(), *resume, until, call.seed, host)?;
                host.log("saved");
                return end(&option("then"), host);
            }
            Request::Continue { after, before, count } => {
                let last = self.sentences.iter().position(|known| after.ends_with(known));
                let next = self.sentences.iter().position(|known| before.starts_with(known));
                let gap = last.map_or(0, |last| last + 1)..next.unwrap_or(self.sentences.len());
                let mut gap = Vec::from_iter(gap);
                if next.is_some() && last.is_none() {
                    gap.reverse();
                }
                if option("order") == "any" && !gap.is_empty() {
                    let skipped = call.seed as usize % gap.len();
                    gap.rotate_left(skipped);
                }
                for index in gap.into_iter().take(*count) {
                    let (story, original) = ("the corpus".into(), self.sentences[index].clone());
                    host.answer(Answer::Continuation(Continuation {
                        text: option("squawk") + &original,
                        score: call.seed as f64,
                        ends_story: index + 1 == self.sentences.len(),
                        stands_alone: true,
                        spacing: None,
                        source: Some(Source { story, matched: None, original }),
                    }));
                }
            }
            // The number of words, and a half for each question.
            Request::Embed { texts } => {
                for text in texts {
                    let mut vector = vec![text.split_whitespace().count() as f32];
                    vector.extend(text.matches('?').map(|_| 0.5));
                    host.answer(Answer::Embedding(vector));
                }
            }
            // Every word has a chance of a quarter, and only `a` is unknown.
            Request::Score { after, texts } => {
                let heard = after.as_deref().filter(|_| option("memory") == "good");
                let heard = Vec::from_iter(heard.unwrap_or_default().split_whitespace());
                for text in texts {
                    let tokens = text.split_whitespace().count() as u64;
                    let unknown = text.split_whitespace().filter(|&word| word == "a").count();
                    let again = text.split_whitespace().filter(|word| heard.contains(word)).count();
                    host.answer(Answer::Score(Score {
                        score: tokens as f64 * 0.25_f64.ln() + again as f64 * 2_f64.ln(),
                        tokens: Some(tokens),
                        unknown: Some(unknown as u64),
                    }));
                }
            }
            Request::Plan { .. } => unreachable!("it is not declared"),
        }
        Ok(())
    }
}

fn read(model: Option<&Path>) -> Result<Vec<String>> {
    let text = model.map(|model| fs::read_to_string(model.join("sentences.txt")));
    let text = text.transpose().map_err(Failure::error)?.unwrap_or_default();
    Ok(text.lines().map(String::from).collect())
}

/// After sentence n the loss is 60 / n, and after every second one the validation loss is 1 more.
fn learn(
    out: &Path,
    from: Option<&Path>,
    resume: bool,
    until: usize,
    seed: u64,
    host: &dyn Host,
) -> Result<()> {
    let mut all = read(from)?;
    let inherited = all.len();
    for story in corpus::stories(host, Split::Train) {
        all.extend(story?.paragraphs.concat());
    }
    let known = read(Some(out).filter(|out| resume && out.join("sentences.txt").exists()))?;
    if !all.starts_with(&known) {
        return Err(Failure::error("this is another corpus"));
    }
    let (first, total) = (known.len().saturating_sub(inherited) + 1, all.len() - inherited);
    host.log(&format!("learning from sentence {first} with seed {seed}"));
    let report = |done: usize, loss: f64| {
        let validation = done.is_multiple_of(2).then(|| ("validation_loss".into(), loss + 1.0));
        host.progress(Progress {
            stage: "learning".into(),
            unit: "sentences".into(),
            done: done as u64,
            total: Some(total as u64),
            figures: [("loss".into(), loss)].into_iter().chain(validation).collect(),
        });
    };
    let last = until.min(total);
    (first..=last).for_each(|done| report(done, 60.0 / done as f64));
    if last > 0 {
        let (draft, text) = (out.join("draft"), all[..inherited + last].join("\n"));
        let saved =
            fs::write(&draft, text).and_then(|()| fs::rename(draft, out.join("sentences.txt")));
        saved.map_err(Failure::error)?;
    }
    if last < total {
        // Work that is lost, since it comes after the checkpoint.
        report(last + 2, 99.0);
    }
    Ok(())
}

fn end(how: &str, host: &dyn Host) -> Result<()> {
    match how {
        "finish" => Ok(()),
        "fail" => Err(Failure::error("fell off its perch")),
        "panic" => panic!("saw the cat"),
        _ => {
            while !host.cancelled() {
                thread::sleep(Duration::from_millis(5));
            }
            if how == "hang" {
                host.log("not listening");
                thread::sleep(Duration::MAX);
            }
            Err(Failure::Cancelled)
        }
    }
}
