//! A plugin that is rebuilt while the engine runs.

use std::{
    fs,
    num::NonZeroUsize,
    sync::{Arc, Mutex},
    thread,
};

use storyloom_runtime::{
    Engine, Gap, Generator, Observer, Params, Settings, Silent, Tell, Workers,
};
use storyloom_sdk::Progress;

use crate::{
    programs::CHAIN,
    user::{User, library, walk},
    watching::WAITING,
};

fn engine(user: &User) -> Engine {
    let settings = Settings { plugin_dirs: vec![user.path("mine")], ..Settings::default() };
    Engine::new(Default::default(), settings)
}

fn open(engine: &Engine, user: &User) -> Generator {
    engine.open(user.path("model").to_str().unwrap(), None).unwrap()
}

fn workers(user: &User) -> Workers {
    Workers::new(user.program.clone(), vec!["worker".into()], NonZeroUsize::new(1))
}

/// Writes over the parrot, as `cp` does, with a build whose refusal has another word.
fn rebuild_parrot(user: &User, old: &str, new: &str) {
    let file = user.path("mine").join(library("parrot"));
    let (mut bytes, old) = (fs::read(&file).unwrap(), format!("would not {old}"));
    let at = bytes.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
    bytes[at..][..old.len()].copy_from_slice(format!("would not {new}").as_bytes());
    fs::write(file, bytes).unwrap();
}

fn refusal(parrot: &Generator) -> String {
    let gap = Gap { after: "Fail!", before: "" };
    parrot.suggest(gap, 1, &Params::default(), &Silent, |_| {}).unwrap_err().to_string()
}

#[derive(Default)]
struct Lines(Mutex<Vec<String>>);

impl Observer for Lines {
    fn log(&self, line: &str) {
        self.0.lock().unwrap().push(line.to_owned());
    }
}

#[test]
fn a_generator_runs_the_new_code_though_a_thread_holds_the_olds_thread_local() {
    let user = User::with_parrot();
    let engine = engine(&user);
    let here = open(&engine, &user);
    let both = [&here, &here.apart(&workers(&user))];
    let first = Arc::downgrade(&here.plugin());
    let reload = || {
        assert!(both.iter().all(|it| refusal(it).ends_with("would not talk")));
        rebuild_parrot(&user, "talk", "sing");
        assert_eq!(engine.refresh_plugins(&Silent).len(), 1);
        assert!(both.iter().all(|it| refusal(it).ends_with("would not sing")));
    };
    thread::scope(|scope| scope.spawn(reload).join().unwrap());
    assert!(first.upgrade().is_none(), "the old build's bytes, model and workers are let go");
    assert!(engine.refresh_plugins(&Silent).is_empty());
}

#[test]
fn a_broken_or_missing_build_leaves_the_old_one_in_use_and_is_reported_once() {
    let user = User::with_parrot();
    let (engine, lines) = (engine(&user), Lines::default());
    let parrot = open(&engine, &user);
    let whole = fs::read(parrot.plugin().path()).unwrap();
    fs::write(parrot.plugin().path(), &whole[..whole.len() / 2]).unwrap();
    assert!([(); 2].iter().all(|()| engine.refresh_plugins(&lines).is_empty()));
    fs::remove_dir_all(user.path("mine")).unwrap();
    assert!(engine.refresh_plugins(&lines).is_empty());

    assert!(refusal(&open(&engine, &user).apart(&workers(&user))).ends_with("would not talk"));
    let lines = lines.0.into_inner().unwrap();
    assert!(
        matches!(&lines[..], [it] if it.ends_with("the earlier build stays in use")),
        "{lines:?}"
    );
}

#[test]
fn a_request_ends_on_the_build_that_it_began_with() {
    struct Rebuilder<'a>(&'a User, &'a Engine);
    impl Observer for Rebuilder<'_> {
        fn progress(&self, _: &Progress) {
            let loud = CHAIN.replace("\"text\": text,", "\"text\": text and 'Oh! ' + text,");
            self.0.write("mine/storyloom-chain.py", loud);
            self.1.refresh_plugins(&Silent);
        }
    }
    let user = User::new();
    user.write("mine/storyloom-chain.py", CHAIN);
    user.write("one.txt", "She sang.");
    user.run("train chain one.txt --out model --plugin-dir mine").exits(0);
    let engine = engine(&user);
    let (chain, mut told) = (open(&engine, &user), Vec::new());
    for count in [2, 1] {
        let (tell, observer) = (Tell { count, ..Tell::default() }, Rebuilder(&user, &engine));
        chain.tell(&tell, &Params::default(), &observer, |story| told.push(story.text)).unwrap();
    }
    assert_eq!(told, ["She sang.", "She sang.", "Oh! She sang."]);

    // A new worker of a script that has since been broken runs the last good one.
    user.write("mine/storyloom-chain.py", "declaration(");
    assert!(engine.refresh_plugins(&Silent).is_empty());
    let mut said = String::new();
    let another = open(&engine, &user);
    another.suggest(Gap::default(), 1, &Params::default(), &Silent, |it| said = it.text).unwrap();
    assert_eq!(said, "Oh! She sang.");
}

#[test]
fn tell_watches_a_plugin_even_if_it_has_never_loaded() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &["ABI=99"]);
    let mut watching = user.start("tell fair.lua --watch --plugin-dir mine -g plotter");
    watching.says("built for plugin ABI 99");
    user.install_plotter("mine", "plotter", &["FAILURE=\"error\""]);
    watching.says("that is all I know");
    user.write(format!("mine/{}", library("plotter")), "half a library");
    watching.says("the earlier build stays in use");
    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair")]);
    watching.prints("walked to the fair");
}

#[test]
fn eval_does_not_reuse_the_results_of_the_old_build() {
    let user = User::with_parrot();
    let lua = r#"experiment { title = "Refusals", items = { { after = "Fail!" }, { after = "A fox" } },
        generators = { generator "model" }, metrics = { "length" } }"#;
    user.write("mine.lua", lua);
    let mut watching = user.start("eval mine.lua --watch --out run");
    watching.prints("would not talk");
    watching.says(WAITING);
    rebuild_parrot(&user, "talk", "sing");
    watching.says("2 made, 0 already stored");
    watching.prints("would not sing");
}
