//! Both sides of the ABI, joined by a real C table but with no dynamic library between them.
#![allow(unsafe_code)]

use std::{
    sync::{
        Barrier, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

use storyloom_sdk::{
    abi::{self, PluginTable, export::table, import::Plugin},
    corpus::{self, Split, Story},
    *,
};

/// Does what the text of a `continue` request says.
struct Obedient {
    model: Option<std::path::PathBuf>,
    inside: AtomicUsize,
}

impl Generator for Obedient {
    fn describe() -> Declaration {
        Declaration {
            name: "obedient".into(),
            version: "1.2.3".into(),
            about: "Does as it is told".into(),
            requests: vec![RequestKind::Continue],
            options: vec![OptionSpec {
                name: "heat".into(),
                accepts: OptionType::Number { min: 0.0, max: 2.5 },
                default: Some(OptionValue::Number(1.0)),
                help: "How hot".into(),
                requests: vec![RequestKind::Continue],
            }],
            ..Declaration::default()
        }
    }

    fn create(setup: Setup, _: &dyn Host) -> Result<Self> {
        assert!(setup.model != Some("cursed".into()), "no such model");
        Ok(Self { model: setup.model, inside: AtomicUsize::new(0) })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        let Request::Continue { after, .. } = &call.request else { unreachable!() };
        match after.as_str() {
            "panic" => panic!("lost the plot {}", call.seed),
            "limit" => {
                host.answer(say("so far"));
                return Err(Failure::Limit("too long".into()));
            }
            "not a number" => {
                host.answer(Answer::Score(Score { score: f64::NAN, tokens: None, unknown: None }))
            }
            "until cancelled" => loop {
                host.go_on()?;
                host.log("again");
            },
            "bulk" => {
                let reply = host.service("reverse", Message::with_data(&7, vec![0, 1, 255])?)?;
                host.answer(say(&format!("{} {:?}", reply.control::<u8>()?, reply.data)));
            }
            "corpus" => {
                for story in corpus::stories(host, Split::Train) {
                    host.answer(say(&story?.name));
                }
            }
            "alone" => {
                assert_eq!(self.inside.fetch_add(1, SeqCst), 0, "calls overlapped");
                (0..100).for_each(|_| thread::yield_now());
                self.inside.fetch_sub(1, SeqCst);
            }
            _ => {
                let echo = format!("{after} {:?} {} {:?}", self.model, call.seed, call.options.0);
                host.answer(say(&echo));
            }
        }
        Ok(())
    }
}

fn say(text: &str) -> Answer {
    let text = text.to_owned();
    Answer::Continuation(Continuation {
        text,
        score: 0.1 + 0.2,
        ends_story: false,
        stands_alone: false,
        spacing: None,
        source: None,
    })
}

/// Keeps its notices, and cancels after the third.
#[derive(Default)]
struct Recorder {
    notices: Mutex<Vec<Notice>>,
    batches: AtomicUsize,
    panics: bool,
}

impl Host for Recorder {
    fn notify(&self, notice: Notice) {
        assert!(!self.panics);
        self.notices.lock().unwrap().push(notice);
    }

    fn cancelled(&self) -> bool {
        self.notices.lock().unwrap().len() >= 3
    }

    fn service(&self, name: &str, request: Message) -> Result<Message> {
        assert!(!self.panics, "the service broke");
        if name == "reverse" {
            return Ok(Message { data: request.data.into_iter().rev().collect(), ..request });
        }
        let batch = self.batches.fetch_add(1, SeqCst);
        assert_eq!(request.control::<corpus::Read>()?.rewind, batch == 0);
        let names = [&["a", "b"][..], &["c"], &[]][batch];
        let story = |name: &&str| Story { name: name.to_string(), paragraphs: Vec::new() };
        Message::new(&names.iter().map(story).collect::<Vec<_>>())
    }
}

fn load(table: PluginTable) -> Result<Plugin> {
    // SAFETY: the table lives for ever, and its functions are in this program.
    unsafe { Plugin::new(Box::leak(Box::new(table))) }
}

fn open(model: &str) -> Result<abi::import::Instance> {
    let setup = Setup { model: Some(model.into()), world: None };
    load(table::<Obedient>())?.create(&setup, &Recorder::default())
}

fn order(after: &str) -> Call {
    let options = Options([("heat".to_owned(), OptionValue::Number(2.0))].into());
    Call {
        request: Request::Continue { after: after.into(), before: String::new(), count: 1 },
        options,
        seed: u64::MAX,
    }
}

fn ask(after: &str) -> (Result<()>, Vec<Notice>) {
    let host = Recorder::default();
    let outcome = open("tales").unwrap().call(&order(after), &host);
    (outcome, host.notices.into_inner().unwrap())
}

fn answers(texts: &[&str]) -> Vec<Notice> {
    texts.iter().map(|text| Notice::Answer(say(text))).collect()
}

#[test]
fn the_declaration_crosses_unchanged() {
    assert_eq!(*load(table::<Obedient>()).unwrap().declaration(), Obedient::describe());
}

#[test]
fn a_call_and_its_answer_cross_unchanged() {
    let echo = "Ça \0 \"va\"\n Some(\"tales\") 18446744073709551615 {\"heat\": Number(2.0)}";
    assert_eq!(ask("Ça \0 \"va\"\n"), (Ok(()), answers(&[echo])));
}

#[test]
fn a_service_carries_json_and_bulk_data_both_ways() {
    assert_eq!(ask("bulk"), (Ok(()), answers(&["7 [255, 1, 0]"])));
}

#[test]
fn the_corpus_is_read_batch_after_batch_to_its_end() {
    assert_eq!(ask("corpus"), (Ok(()), answers(&["a", "b", "c"])));
}

#[test]
fn answers_before_a_failure_stand() {
    assert_eq!(ask("limit"), (Err(Failure::Limit("too long".into())), answers(&["so far"])));
}

#[test]
fn the_host_can_cancel_a_call() {
    let again = Notice::Log("again".into());
    assert_eq!(ask("until cancelled"), (Err(Failure::Cancelled), vec![again; 3]));
}

#[test]
fn a_panic_in_a_call_is_an_error_and_the_instance_lives_on() {
    let (instance, host) = (open("tales").unwrap(), Recorder::default());
    let lost = Failure::Error(format!("panicked: lost the plot {}", u64::MAX));
    assert_eq!(instance.call(&order("panic"), &host), Err(lost));
    assert_eq!(instance.call(&order("hello"), &host), Ok(()));
}

#[test]
fn a_panic_in_create_is_an_error() {
    assert_eq!(open("cursed").unwrap_err(), Failure::error("panicked: no such model"));
}

#[test]
fn a_panic_in_the_host_stops_the_call_and_does_not_unwind_into_the_plugin() {
    let (instance, host) = (open("tales").unwrap(), Recorder { panics: true, ..<_>::default() });
    let outcome = instance.call(&order("until cancelled"), &host);
    assert_eq!(outcome, Err(Failure::error("the host panicked on a notice")));
    let outcome = instance.call(&order("bulk"), &host);
    assert_eq!(outcome, Err(Failure::error("panicked: the service broke")));
}

#[test]
fn an_answer_that_json_cannot_hold_fails_the_call() {
    let (outcome, notices) = ask("not a number");
    assert!(outcome.unwrap_err().to_string().contains("malformed"));
    assert_eq!(notices, []);
}

#[test]
fn calls_are_queued_unless_the_plugin_is_concurrent() {
    let (instance, start) = (open("tales").unwrap(), Barrier::new(4));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                start.wait();
                for _ in 0..20 {
                    instance.call(&order("alone"), &Recorder::default()).unwrap();
                }
            });
        }
    });
}

#[test]
fn bad_tables_are_refused_with_the_cause() {
    let good = table::<Obedient>;
    let refusal = |table| load(table).unwrap_err().to_string();
    assert!(refusal(PluginTable { version: 99, ..good() }).contains("plugin ABI 99"));
    assert!(refusal(PluginTable { size: 8, ..good() }).contains("lacks a function"));
    assert!(refusal(PluginTable { call: None, ..good() }).contains("lacks a function"));
    // SAFETY: a null table is allowed.
    let null = unsafe { Plugin::new(std::ptr::null()) };
    assert!(null.unwrap_err().to_string().contains("no table"));
}

#[test]
fn a_table_with_more_fields_than_ours_is_accepted() {
    let size = size_of::<PluginTable>() as u32 + 16;
    assert!(load(PluginTable { size, ..table::<Obedient>() }).is_ok());
}
