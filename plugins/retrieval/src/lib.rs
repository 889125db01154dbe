//! Case-based retrieval, after Say Anything and Creative Help: find sentences of the corpus that
//! stood in a place like the writer's, and rewrite the best for the writer's story.
//!
//! A suggestion is made in four steps: the `draft` is read, `gather` finds cases in the `index`,
//! `adapt` rewrites each, and `rerank` orders them. `suggest` has the modes, which skip some steps.

mod adapt;
mod case;
mod draft;
mod english;
mod error;
mod gather;
mod index;
mod model;
mod options;
mod regulars;
mod rerank;
mod suggest;
mod terms;
mod train;

use std::path::PathBuf;

use storyloom_sdk::{
    Answer, Call, Continuation, Declaration, Failure, Generator, Host, Request, RequestKind, Score,
    Setup,
};

use crate::{
    draft::{Draft, Side},
    error::Error,
    model::Model,
    suggest::Suggester,
};

storyloom_sdk::export!(Retrieval);

/// The generator.
pub struct Retrieval {
    /// The model and its folder; none while training.
    model: Option<(Model, PathBuf)>,
}

impl Generator for Retrieval {
    fn describe() -> Declaration {
        Declaration {
            name: "retrieval".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            about: "Finds a sentence in a corpus, and adapts it to the writer's story".into(),
            requests: vec![RequestKind::Continue, RequestKind::Score, RequestKind::Train],
            options: options::declare(),
            concurrent: true,
            looks_back: true,
            extends: true,
            ..Declaration::default()
        }
    }

    fn create(setup: Setup, _: &dyn Host) -> Result<Self, Failure> {
        let open = |folder: PathBuf| match Model::open(&folder) {
            Ok(model) => Ok((model, folder)),
            Err(error) => Err(error.placed("read", &folder)),
        };
        Ok(Self { model: setup.model.map(open).transpose()? })
    }

    fn call(&self, Call { request, options, seed }: Call, host: &dyn Host) -> Result<(), Failure> {
        match request {
            Request::Train { out, from, .. } => {
                train::train(&out, from.as_deref(), &options.parse()?, host)
            }
            Request::Continue { after, before, count } => self.with_model(|model| {
                let (draft, options) = (Draft::new(&after, &before), options.parse()?);
                let go_on = || Ok(host.go_on()?);
                let found = Suggester::new(model, &draft, &options, seed, &go_on).suggest(count)?;
                answer(found, &draft, host)
            }),
            Request::Score { after, texts } => {
                self.with_model(|model| score(model, &after.unwrap_or_default(), &texts, host))
            }
            Request::Plan { .. } | Request::Embed { .. } => {
                Err(Failure::Error(format!("retrieval does not {}", request.kind().name())))
            }
        }
    }
}

impl Retrieval {
    fn with_model(&self, work: impl FnOnce(&Model) -> Result<(), Error>) -> Result<(), Failure> {
        let advice = "retrieval needs a model: train one, and give its folder as the generator";
        let (model, folder) = self.model.as_ref().ok_or_else(|| Failure::error(advice))?;
        work(model).map_err(|error| error.placed("read", folder))
    }
}

fn answer(mut found: Vec<Continuation>, draft: &Draft, host: &dyn Host) -> Result<(), Error> {
    if found.is_empty() && draft.has(Side::Later) {
        let cause = "the corpus has no new sentence that could stand there in a story of its own";
        return Err(Failure::Exhausted(cause.into()).into());
    } else if found.is_empty() {
        // The text already has all that could follow, so its story is over.
        let text = String::new();
        found.push(Continuation {
            text,
            score: 0.0,
            ends_story: true,
            stands_alone: true,
            spacing: None,
            source: None,
        });
    }
    found.into_iter().for_each(|suggestion| host.answer(Answer::Continuation(suggestion)));
    Ok(())
}

fn score(model: &Model, context: &str, texts: &[String], host: &dyn Host) -> Result<(), Error> {
    if context.trim().is_empty() {
        let advice =
            "retrieval scores a text by its relevance to a context; give one with `--after`";
        return Err(Failure::error(advice).into());
    }
    let query = model.index.query(terms::terms(context).into_iter().map(|term| (term, 1.0)))?;
    for text in texts {
        host.go_on()?;
        let score = model.index.score(&query, text).into();
        host.answer(Answer::Score(Score { score, tokens: None, unknown: None }));
    }
    Ok(())
}
