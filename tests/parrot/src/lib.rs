//! A text model whose every answer can be worked out by hand, and that misbehaves on request.
//!
//! It learns the sentences of its corpus, and recites them in order.

use std::{fs, thread, time::Duration};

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
        Declaration {
            name: "parrot".into(),
            version: "0.0.7".into(),
            about: "Recites its corpus".into(),
            requests: vec![RequestKind::Train, RequestKind::Continue, RequestKind::Score],
            options: vec![
                option(
                    "then",
                    OptionType::Choice { choices: endings },
                    "finish",
                    "What to do once the model is saved",
                    RequestKind::Train,
                ),
                option("squawk", OptionType::Text, "", "What to say first", RequestKind::Continue),
            ],
            concurrent: true,
            looks_back: false,
            resumes: false,
            extends: false,
        }
    }

    fn create(setup: Setup, _: &dyn Host) -> Result<Self> {
        let text = setup.model.map(|model| fs::read_to_string(model.join("sentences.txt")));
        let text = text.transpose().map_err(Failure::error)?.unwrap_or_default();
        Ok(Self { sentences: text.lines().map(String::from).collect() })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        let option = |name: &str| call.options.0[name].to_string();
        match &call.request {
            Request::Train { out, .. } => {
                let mut sentences = Vec::new();
                for story in corpus::stories(host, Split::Train) {
                    sentences.extend(story?.paragraphs.concat());
                }
                fs::write(out.join("sentences.txt"), sentences.join("\n"))
                    .map_err(Failure::error)?;
                host.log("saved");
                return end(&option("then"), host);
            }
            Request::Continue { after, count, .. } => {
                let last = self.sentences.iter().position(|known| after.ends_with(known));
                let rest = self.sentences.iter().zip(1..).skip(last.map_or(0, |last| last + 1));
                for (sentence, number) in rest.take(*count) {
                    host.answer(Answer::Continuation(Continuation {
                        text: option("squawk") + sentence,
                        score: call.seed as f64,
                        ends_story: number == self.sentences.len(),
                        stands_alone: true,
                        source: None,
                    }));
                }
            }
            // Every word has a chance of a quarter, and only `a` is unknown.
            Request::Score { texts, .. } => {
                for text in texts {
                    let tokens = text.split_whitespace().count() as u64;
                    let unknown = text.split_whitespace().filter(|&word| word == "a").count();
                    host.answer(Answer::Score(Score {
                        score: tokens as f64 * 0.25_f64.ln(),
                        tokens: Some(tokens),
                        unknown: Some(unknown as u64),
                    }));
                }
            }
            Request::Plan { .. } | Request::Embed { .. } => unreachable!("it is not declared"),
        }
        Ok(())
    }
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
