//! The plugin through its `Generator` interface, with a host that holds the corpus in memory.

mod adapting;
mod models;
mod regulars;
mod suggesting;

use std::{path::Path, sync::Mutex};

use storyloom_retrieval::Retrieval;
use storyloom_sdk::{
    Answer, Call, Continuation, Generator, Host, Message, Notice, OptionValue, Options, Request,
    Result, Setup,
    corpus::{Read, Story},
};
use tempfile::TempDir;

const TALES: [&str; 3] = [
    "A fox saw grapes. He jumped high.\n\nThey were sour.",
    "A crow held cheese. The fox praised her. She sang.",
    "Wolves don’t sleep. Sheep do.",
];

#[derive(Default)]
struct TestHost {
    stories: Vec<Story>,
    cancelled: bool,
    answers: Mutex<Vec<Answer>>,
}

impl Host for TestHost {
    fn notify(&self, notice: Notice) {
        if let Notice::Answer(answer) = notice {
            self.answers.lock().unwrap().push(answer);
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled
    }

    fn service(&self, _: &str, request: Message) -> Result<Message> {
        Message::new(&if request.control::<Read>()?.rewind { &self.stories[..] } else { &[] })
    }
}

impl TestHost {
    fn with(texts: &[impl AsRef<str>]) -> Self {
        let story = |(n, text): (usize, &str)| Story {
            name: format!("story {n}"),
            paragraphs: storyloom_text::paragraphs(text),
        };
        let stories = texts.iter().map(AsRef::as_ref).enumerate().map(story).collect();
        Self { stories, ..Self::default() }
    }

    fn train(&self, from: Option<&Path>, options: Options) -> (TempDir, Result<()>) {
        let out = TempDir::new().unwrap();
        let request =
            Request::Train { out: out.path().into(), from: from.map(Into::into), resume: false };
        let retrieval = Retrieval::create(Setup::default(), self).unwrap();
        (out, retrieval.call(Call { request, options, seed: 0 }, self))
    }
}

fn defaults() -> Options {
    let declared = Retrieval::describe().options.into_iter();
    Options(declared.map(|option| (option.name, option.default.unwrap())).collect())
}

fn open(model: &Path) -> Result<Retrieval> {
    Retrieval::create(Setup { model: Some(model.into()), world: None }, &TestHost::default())
}

struct Model {
    retrieval: Retrieval,
    options: Options,
    folder: TempDir,
}

impl Model {
    fn new(texts: &[impl AsRef<str>]) -> Self {
        Self::of(TestHost::with(texts).train(None, defaults()))
    }

    fn of((folder, trained): (TempDir, Result<()>)) -> Self {
        trained.unwrap();
        Self { retrieval: open(folder.path()).unwrap(), options: defaults(), folder }
    }

    fn set(mut self, option: &str, value: OptionValue) -> Self {
        self.options.0.insert(option.into(), value);
        self
    }

    fn mode(self, mode: &str) -> Self {
        self.set("mode", OptionValue::Text(mode.into()))
    }

    fn ask(&self, request: Request, seed: u64) -> Result<Vec<Answer>> {
        let host = TestHost::default();
        self.retrieval.call(Call { request, options: self.options.clone(), seed }, &host)?;
        Ok(host.answers.into_inner().unwrap())
    }

    fn fill(
        &self,
        after: &str,
        before: &str,
        count: usize,
        seed: u64,
    ) -> Result<Vec<Continuation>> {
        let request = Request::Continue { after: after.into(), before: before.into(), count };
        let continuation = |answer| match answer {
            Answer::Continuation(continuation) => continuation,
            other => panic!("{other:?}"),
        };
        Ok(self.ask(request, seed)?.into_iter().map(continuation).collect())
    }

    fn best(&self, after: &str) -> Continuation {
        self.fill(after, "", 1, 0).unwrap().remove(0)
    }

    fn texts(&self, after: &str, count: usize, seed: u64) -> Vec<String> {
        self.fill(after, "", count, seed).unwrap().into_iter().map(|it| it.text).collect()
    }
}
