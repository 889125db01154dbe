//! Case-based retrieval, after Say Anything and Creative Help: find the corpus sentences most like
//! the writer's last, and suggest the sentences that came after them.

mod build;
mod cases;
mod layout;
mod read_only;
mod suggest;

use storyloom_sdk::{
    Answer, Call, Declaration, Failure, Generator, Host, OptionSpec, OptionType, OptionValue,
    Request, RequestKind, Result, Score, Setup,
};

use cases::Cases;

storyloom_sdk::export!(Retrieval);

/// The generator.
pub struct Retrieval {
    /// None while training.
    cases: Option<Cases>,
}

impl Generator for Retrieval {
    fn describe() -> Declaration {
        let option = |name: &str, accepts, default, help: &str| OptionSpec {
            name: name.into(),
            accepts,
            default: Some(default),
            help: help.into(),
            requests: vec![RequestKind::Continue],
        };
        Declaration {
            name: "retrieval".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            about: "Suggests what followed the most similar sentence in a corpus".into(),
            requests: vec![RequestKind::Continue, RequestKind::Score, RequestKind::Train],
            options: vec![
                option(
                    "context",
                    OptionType::Integer { min: 1, max: 100 },
                    OptionValue::Integer(1),
                    "How many of the text's last sentences to match",
                ),
                option(
                    "repeats",
                    OptionType::Boolean,
                    OptionValue::Boolean(false),
                    "Whether to suggest sentences that the text already has",
                ),
            ],
            concurrent: true,
            looks_back: false,
            resumes: false,
            extends: false,
        }
    }

    fn create(setup: Setup, _: &dyn Host) -> Result<Self> {
        Ok(Self { cases: setup.model.as_deref().map(Cases::open).transpose()? })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        match call.request {
            Request::Train { out, .. } => build::build(&out, host),
            Request::Continue { after, count, .. } => {
                let options = call.options.parse()?;
                suggest::suggest(self.cases()?, &after, count, &options, call.seed, host)
            }
            Request::Score { after, texts } => self.score(&after.unwrap_or_default(), &texts, host),
            Request::Plan { .. } | Request::Embed { .. } => {
                Err(Failure::error("retrieval does not plan or embed"))
            }
        }
    }
}

impl Retrieval {
    fn cases(&self) -> Result<&Cases> {
        let advice = "retrieval needs a model: train one, and give its folder as the generator";
        self.cases.as_ref().ok_or_else(|| Failure::error(advice))
    }

    fn score(&self, context: &str, texts: &[String], host: &dyn Host) -> Result<()> {
        if context.trim().is_empty() {
            return Err(Failure::error(
                "retrieval scores a text by its relevance to a context; give one with `--after`",
            ));
        }
        let context = layout::terms(context).collect();
        for text in texts {
            host.go_on()?;
            let score = self.cases()?.relevance(&context, text)?;
            host.answer(Answer::Score(Score { score, tokens: None, unknown: None }));
        }
        Ok(())
    }
}
