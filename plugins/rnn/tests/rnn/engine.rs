//! As much of an engine as the plugin needs: a corpus, the CPU's networks, and a record of notices.

use std::{
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use storyloom_compute::{DeviceChoice, Networks};
use storyloom_rnn::Rnn;
use storyloom_sdk::{
    Answer, Call, Continuation, Generator, Host, Message, Notice, OptionValue, Options, Request,
    Result, Score, Setup,
    corpus::{self, Read, Split, Story},
    network::{self, Command, Token},
};
use tempfile::TempDir;

pub struct Engine {
    pub train: Vec<String>,
    pub valid: Vec<String>,
    /// The call is cancelled after this many training steps.
    pub cancel_at: usize,
    /// From this training step on, the loss is not a number.
    pub break_at: usize,
    /// Whether a weight reads as not a number, though the loss is sound.
    pub ruined: bool,
    pub steps: AtomicUsize,
    /// How many tokens of context the network has read.
    pub read: AtomicUsize,
    pub notices: Mutex<Vec<Notice>>,
    /// All that the network has been trained to predict.
    pub targets: Mutex<Vec<Token>>,
    networks: Networks,
}

impl Host for Engine {
    fn notify(&self, notice: Notice) {
        self.notices.lock().unwrap().push(notice);
    }

    fn cancelled(&self) -> bool {
        self.steps.load(Relaxed) >= self.cancel_at
    }

    fn service(&self, name: &str, request: Message) -> Result<Message> {
        if name == corpus::SERVICE {
            let Read { split, rewind } = request.control()?;
            let texts = if split == Split::Train { &self.train } else { &self.valid };
            let story = |text: &String| Story {
                name: String::new(),
                paragraphs: storyloom_text::paragraphs(text),
            };
            return Message::new(&texts.iter().filter(|_| rewind).map(story).collect::<Vec<_>>());
        }
        match request.control()? {
            network::Request::Use(_, Command::Train(_)) => {
                self.steps.fetch_add(1, Relaxed);
                let tokens: Vec<Token> = network::values(&request.data)?;
                self.targets.lock().unwrap().extend(&tokens[tokens.len() / 2..]);
            }
            network::Request::Use(_, Command::Loss) if self.steps.load(Relaxed) > self.break_at => {
                return Message::with_data(&(), f32::NAN.to_ne_bytes().into());
            }
            network::Request::Use(_, Command::ReadWeights(..))
                if self.ruined && self.steps.load(Relaxed) > 0 =>
            {
                let mut reply = self.networks.serve(request, &|_| {})?;
                reply.data[..4].copy_from_slice(&f32::NAN.to_ne_bytes());
                return Ok(reply);
            }
            network::Request::Use(_, Command::Step) => {
                self.read.fetch_add(request.data.len() / 4, Relaxed);
            }
            _ => {}
        }
        self.networks.serve(request, &|line| self.log(line))
    }
}

impl Engine {
    pub fn new(train: Vec<String>) -> Self {
        let (valid, steps, read, notices, targets) = Default::default();
        let networks = Networks::new(DeviceChoice::Cpu);
        Self {
            train,
            valid,
            cancel_at: usize::MAX,
            break_at: usize::MAX,
            ruined: false,
            steps,
            read,
            notices,
            targets,
            networks,
        }
    }

    pub fn train(&self, out: &Path, options: &str) -> Result<()> {
        self.run(Request::Train { out: out.into(), from: None, resume: false }, options)
    }

    pub fn resume(&self, out: &Path, options: &str) -> Result<()> {
        self.run(Request::Train { out: out.into(), from: None, resume: true }, options)
    }

    pub fn extend(&self, from: &Path, out: &Path, options: &str) -> Result<()> {
        self.run(
            Request::Train { out: out.into(), from: Some(from.into()), resume: false },
            options,
        )
    }

    /// Trains a model and opens it.
    pub fn learn(&self, options: &str) -> Rnn {
        let folder = TempDir::new().unwrap();
        self.train(folder.path(), options).unwrap();
        self.open(folder.path()).unwrap()
    }

    fn run(&self, request: Request, options: &str) -> Result<()> {
        self.call(&Rnn::create(Setup::default(), self)?, request, options, 1).map(drop)
    }

    pub fn open(&self, model: &Path) -> Result<Rnn> {
        Rnn::create(Setup { model: Some(model.into()), world: None }, self)
    }

    pub fn suggest(
        &self,
        rnn: &Rnn,
        after: &str,
        count: usize,
        options: &str,
        seed: u64,
    ) -> Vec<Continuation> {
        self.fill(rnn, [after, ""], count, options, seed).unwrap()
    }

    pub fn fill(
        &self,
        rnn: &Rnn,
        sides: [&str; 2],
        count: usize,
        options: &str,
        seed: u64,
    ) -> Result<Vec<Continuation>> {
        let [after, before] = sides.map(String::from);
        let answers = self.call(rnn, Request::Continue { after, before, count }, options, seed)?;
        let suggestion = |answer| match answer {
            Answer::Continuation(suggestion) => suggestion,
            other => panic!("{other:?}"),
        };
        Ok(answers.into_iter().map(suggestion).collect())
    }

    pub fn score(&self, rnn: &Rnn, after: Option<&str>, texts: &[impl ToString]) -> Vec<Score> {
        self.score_with(rnn, after, texts, "").unwrap()
    }

    pub fn score_with(
        &self,
        rnn: &Rnn,
        after: Option<&str>,
        texts: &[impl ToString],
        options: &str,
    ) -> Result<Vec<Score>> {
        let texts = texts.iter().map(ToString::to_string).collect();
        let score = |answer| match answer {
            Answer::Score(score) => score,
            other => panic!("{other:?}"),
        };
        let answers =
            self.call(rnn, Request::Score { after: after.map(Into::into), texts }, options, 1);
        Ok(answers?.into_iter().map(score).collect())
    }

    pub fn log_lines(&self) -> Vec<String> {
        let line = |notice: &Notice| match notice {
            Notice::Log(line) => Some(line.clone()),
            _ => None,
        };
        self.notices.lock().unwrap().iter().filter_map(line).collect()
    }

    /// `options` is such as `epochs=1 hidden=8`.
    pub fn call(
        &self,
        rnn: &Rnn,
        request: Request,
        options: &str,
        seed: u64,
    ) -> Result<Vec<Answer>> {
        let defaults =
            Rnn::describe().options.into_iter().filter_map(|spec| Some((spec.name, spec.default?)));
        let set = options.split_whitespace().filter_map(|option| option.split_once('='));
        let read =
            |value: &str| serde_json::from_str(value).unwrap_or(OptionValue::Text(value.into()));
        let set = set.map(|(name, value)| (name.to_owned(), read(value)));
        self.notices.lock().unwrap().clear();
        rnn.call(Call { request, options: Options(defaults.chain(set).collect()), seed }, self)?;
        let answer = |notice: &Notice| match notice {
            Notice::Answer(answer) => Some(answer.clone()),
            _ => None,
        };
        Ok(self.notices.lock().unwrap().iter().filter_map(answer).collect())
    }
}
