//! The plugin through its `Generator` interface, with a host that holds the corpus in memory.

use std::{collections::BTreeSet, fs, path::Path, sync::Mutex};

use storyloom_retrieval::Retrieval;
use storyloom_sdk::{
    Answer, Call, Continuation, Failure, Generator, Host, Message, Notice, OptionValue, Options,
    Request, Result, Setup,
    corpus::{Read, Story},
};
use tempfile::TempDir;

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

fn train(texts: &[impl AsRef<str>], cancelled: bool) -> (TempDir, Result<()>) {
    let story = |(n, text): (usize, &str)| Story {
        name: format!("story {n}"),
        paragraphs: storyloom_text::paragraphs(text),
    };
    let stories = texts.iter().map(AsRef::as_ref).enumerate().map(story).collect();
    let host = TestHost { stories, cancelled, ..TestHost::default() };
    let out = TempDir::new().unwrap();
    let request = Request::Train { out: out.path().into(), from: None, resume: false };
    let call = Call { request, options: Options::default(), seed: 0 };
    let result = Retrieval::create(Setup::default(), &host).unwrap().call(call, &host);
    (out, result)
}

fn open(model: &Path) -> Result<Retrieval> {
    Retrieval::create(Setup { model: Some(model.into()), world: None }, &TestHost::default())
}

struct Model {
    retrieval: Retrieval,
    options: Options,
    _folder: TempDir,
}

impl Model {
    fn new(texts: &[impl AsRef<str>]) -> Self {
        let (folder, result) = train(texts, false);
        result.unwrap();
        let defaults = Retrieval::describe().options.into_iter();
        let options = Options(defaults.map(|o| (o.name, o.default.unwrap())).collect());
        Self { retrieval: open(folder.path()).unwrap(), options, _folder: folder }
    }

    fn ask(&self, request: Request, seed: u64) -> Result<Vec<Answer>> {
        let host = TestHost::default();
        self.retrieval.call(Call { request, options: self.options.clone(), seed }, &host)?;
        Ok(host.answers.into_inner().unwrap())
    }

    fn suggest(&self, after: &str, count: usize, seed: u64) -> Vec<Continuation> {
        let answers = self
            .ask(Request::Continue { after: after.into(), before: String::new(), count }, seed)
            .unwrap();
        let continuation = |answer| match answer {
            Answer::Continuation(continuation) => continuation,
            other => panic!("{other:?}"),
        };
        answers.into_iter().map(continuation).collect()
    }

    fn texts(&self, after: &str, count: usize, seed: u64) -> Vec<String> {
        self.suggest(after, count, seed).into_iter().map(|c| c.text).collect()
    }
}

const TALES: [&str; 3] = [
    "A fox saw grapes. He jumped high.\n\nThey were sour.",
    "A crow held cheese. The fox praised her. She sang.",
    "Wolves don’t sleep. Sheep do.",
];

#[test]
fn the_last_sentence_is_matched_and_its_successor_returned_with_its_source() {
    let best = &Model::new(&TALES).suggest("I held cheese. Then GRAPES fell.", 1, 0)[0];
    assert_eq!((best.text.as_str(), best.ends_story), ("He jumped high.", false));
    let source = best.source.clone().unwrap();
    assert_eq!((&*source.story, source.matched.as_deref()), ("story 0", Some("A fox saw grapes.")));
}

#[test]
fn a_story_ends_with_its_last_sentence_and_never_runs_into_the_next() {
    let model = Model::new(&TALES);
    assert!(model.suggest("Who jumped?", 1, 0)[0].ends_story);
    for suggestion in model.suggest("Sour!", 10, 0) {
        assert_eq!((suggestion.score, suggestion.source.unwrap().matched), (0.0, None));
        assert!(!TALES.iter().any(|tale| tale.starts_with(&suggestion.text)));
    }
}

#[test]
fn the_writers_text_is_never_query_syntax() {
    let model = Model::new(&TALES);
    assert_eq!(model.texts("text:* AND (-cheese^9 \"", 9, 0), ["The fox praised her."]);
    assert_eq!(model.texts("Don't", 9, 0), ["Sheep do."]);
    assert_eq!(model.texts("***", 9, 0).len(), 5);
}

#[test]
fn an_empty_text_gets_openings() {
    let mut openings = Model::new(&TALES).texts(" ", usize::MAX, 0);
    openings.sort();
    assert_eq!(openings, ["A crow held cheese.", "A fox saw grapes.", "Wolves don’t sleep."]);
}

#[test]
fn the_seed_alone_chooses_among_all_equal_matches() {
    let tales: Vec<_> = (0..300).map(|n| format!("The old king slept. He dreamt {n}.")).collect();
    let (one, other) = (Model::new(&tales), Model::new(&tales));
    let picks = |model: &Model| (0..200).flat_map(|s| model.texts("An old king", 1, s)).collect();
    let picked: Vec<_> = picks(&one);
    assert_eq!(picked, picks(&other));
    // 200 fair draws from 300 give 146 distinct, give or take 5.
    assert!(picked.iter().collect::<BTreeSet<_>>().len() > 125);
}

#[test]
fn suggestions_are_distinct_however_many_copies_outrank_them() {
    let mut tales = vec!["The king slept. He snored."; 500];
    tales.push("A king rode far away. He fell.");
    assert_eq!(Model::new(&tales).texts("The king slept.", 5, 0), ["He snored.", "He fell."]);
}

#[test]
fn a_text_is_not_offered_its_own_sentences_unless_repeats_are_on() {
    let mut model = Model::new(&["It rained. It poured. It rained. It poured."]);
    let end = &model.suggest("It rained. It poured.", 1, 0)[0];
    assert_eq!((end.text.as_str(), end.ends_story), ("", true));
    model.options.0.insert("repeats".into(), OptionValue::Boolean(true));
    assert_eq!(model.texts("It rained. It poured.", 1, 0), ["It rained."]);
}

#[test]
fn a_wider_context_matches_earlier_sentences() {
    let mut model = Model::new(&TALES);
    model.options.0.insert("context".into(), OptionValue::Integer(2));
    assert_eq!(model.texts("Cheese! Yes.", 9, 0), ["The fox praised her."]);
}

#[test]
fn the_ranking_is_that_of_brute_force_bm25() {
    let words =
        |n: usize| (0..3 + n % 7).map(move |i| format!("w{}", (n * 31 + i * i * n) % 97 / 3));
    let keys: Vec<Vec<String>> = (0..2000).map(|n| words(n).collect()).collect();
    let tales: Vec<_> =
        (0..).zip(&keys).map(|(n, k)| format!("{}. Then {n}.", k.join(" "))).collect();
    let model = Model::new(&tales);
    let total = 2.0 * keys.len() as f64;
    let mean_length = keys.iter().map(Vec::len).sum::<usize>() as f64 / total;
    for query in [5, 76, 1234].map(|n| words(n).collect::<BTreeSet<_>>()) {
        let mut scores = vec![0.0; keys.len()];
        for word in &query {
            let holders = keys.iter().filter(|key| key.contains(word)).count() as f64;
            let idf = (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
            for (score, key) in scores.iter_mut().zip(&keys) {
                let count = key.iter().filter(|w| *w == word).count() as f64;
                let norm = 1.2 * (0.25 + 0.75 * key.len() as f64 / mean_length);
                *score += idf * 2.2 * count / (count + norm);
            }
        }
        scores.sort_by(|a: &f64, b| b.total_cmp(a));
        let found = model.suggest(&query.into_iter().collect::<Vec<_>>().join(" "), 20, 0);
        assert_eq!(found.len(), 20);
        assert!(found.iter().zip(scores).all(|(found, score)| (found.score - score).abs() < 1e-3));
    }
}

#[test]
fn a_score_is_the_texts_bm25_for_the_context_and_needs_one() {
    let model = Model::new(&["Red fox. End.", "Old hen. End."]);
    let texts = vec!["Fox.".to_owned(), "Hen.".to_owned()];
    let request =
        |after: Option<&str>| Request::Score { after: after.map(Into::into), texts: texts.clone() };
    let answers = model.ask(request(Some("A fox came.")), 0).unwrap();
    let [Answer::Score(fox), Answer::Score(hen)] = &answers[..] else { panic!("{answers:?}") };
    // One of four sentences has the word, and the text is of the mean length, so this is the idf.
    assert!((fox.score - (1.0f64 + 3.5 / 1.5).ln()).abs() < 1e-6);
    assert_eq!(hen.score, 0.0);
    assert!(model.ask(request(None), 0).unwrap_err().to_string().contains("--after"));
}

#[test]
fn a_cancelled_or_useless_build_leaves_nothing() {
    let (out, result) = train(&TALES, true);
    assert_eq!(result, Err(Failure::Cancelled));
    assert_eq!(fs::read_dir(&out).unwrap().count(), 0);
    for tales in [&[][..], &["One line.", "Another."]] {
        let (out, result) = train(tales, false);
        assert!(result.unwrap_err().to_string().contains("two sentences"));
        assert_eq!(fs::read_dir(&out).unwrap().count(), 0);
    }
}

#[test]
fn opening_a_model_writes_nothing() {
    let (out, _) = train(&TALES, false);
    let lock = out.path().join("index/.tantivy-meta.lock");
    fs::remove_file(&lock).unwrap();
    open(out.path()).unwrap();
    assert!(!lock.exists());
}

#[test]
fn a_damaged_or_newer_model_is_refused() {
    let (out, _) = train(&TALES, false);
    let message = || open(out.path()).err().unwrap().to_string();
    fs::write(out.path().join("index/meta.json"), "{").unwrap();
    assert!(message().contains("cannot read the index"));
    fs::write(out.path().join("retrieval.json"), r#"{"format": 2}"#).unwrap();
    assert!(message().contains("format 2"));
}
