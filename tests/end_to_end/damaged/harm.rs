//! Seeded damage to sound files, and a process in which a hang or a runaway allocation is a failure.

use std::{
    env, fs,
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    process::Command,
    thread,
};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::user::User;

/// Set in the process that [`confined`] starts.
const CONFINED: &str = "STORYLOOM_TEST_CONFINED";
/// Multiplies the number of cases, for a longer search.
const EFFORT: &str = "STORYLOOM_TEST_EFFORT";

const NUMBERS: [&str; 9] = [
    "0",
    "1",
    "-1",
    "65536",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
    "1e308",
    "-1e999",
];
const NESTS: [(&str, &str); 7] =
    [("(", ")"), ("[", "]"), ("{", "}"), ("{\"a\":", "}"), ("(and ", ")"), ("a.", ""), ("> ", "")];
const ODDITIES: [&str; 10] = ["\"", "'", "\n", "\r", "\0", ",", "é", "\u{feff}", "\"\"", "%"];

/// Runs the calling test again in a process of its own, which has 1 GB and far more processor time
/// than it needs.
pub fn confined(test: impl FnOnce(&User)) {
    if env::var_os(CONFINED).is_some() {
        return test(&User::new());
    }
    let (user, name) = (User::new(), thread::current().name().unwrap().to_owned());
    let script = r#"ulimit -d 1000000; ulimit -t 300; exec "$0" --exact "$1" --nocapture"#;
    let mut again = Command::new("sh");
    again.args(["-c", script]).arg(env::current_exe().unwrap()).arg(name);
    again.env_remove("XDG_CONFIG_HOME").env_remove("XDG_CACHE_HOME").env("HOME", user.home());
    let run = again.envs([(CONFINED, "1"), ("RAYON_NUM_THREADS", "2")]).output().unwrap();
    let report = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    // A plugin's panic becomes an error, but is printed all the same.
    let is_clean = report.contains("ok. 1 passed") && !report.contains("panicked");
    assert!(is_clean, "{}\n{report}", run.status);
}

/// Each case's seed, and its random numbers.
pub fn seeds(cases: u64) -> impl Iterator<Item = (u64, ChaCha8Rng)> {
    let effort = env::var(EFFORT).map_or(1, |times| times.parse().unwrap());
    (0..cases * effort).map(|seed| (seed, ChaCha8Rng::seed_from_u64(seed)))
}

/// Damages a file in so many ways, and has it read each time. It must be read when sound, refused
/// at least once, and never cause a panic.
pub fn survives(path: &Path, cases: u64, mut read: impl FnMut() -> anyhow::Result<()>) {
    let sound = fs::read(path).unwrap();
    read().unwrap();
    let mut refused = 0;
    for (seed, mut random) in seeds(cases) {
        let times = random.random_range(1..=2);
        fs::write(path, (0..times).fold(sound.clone(), |it, _| harm(it, &mut random))).unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(&mut read));
        let outcome = outcome.unwrap_or_else(|_| panic!("{} with seed {seed}", path.display()));
        refused += usize::from(outcome.is_err());
    }
    assert!(refused > 0, "no damage to {} was noticed", path.display());

    // A sparse file, which is more than the memory can hold.
    let mut file = fs::File::create(path).unwrap();
    file.write_all(&sound).and_then(|()| file.set_len(1 << 31)).unwrap();
    let refusal = read().map_err(|error| error.to_string());
    assert!(
        refusal.as_ref().is_err_and(|it| !it.contains("memory")),
        "{}: {refusal:?}",
        path.display()
    );
    fs::write(path, sound).unwrap();
}

/// Mostly changes one value and leaves sound JSON, so that more than the parser is tried.
pub fn harm_json(sound: &Value, random: &mut ChaCha8Rng) -> Vec<u8> {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let within = |(key, it)| pointers(it, format!("{at}/{key}"));
        let inner = match value {
            Value::Array(all) => {
                (0..).map(|it: u32| it.to_string()).zip(all).flat_map(within).collect()
            }
            Value::Object(all) => all.keys().cloned().zip(all.values()).flat_map(within).collect(),
            _ => Vec::new(),
        };
        [inner, vec![at]].concat()
    }
    if random.random_ratio(1, 3) {
        return harm(sound.to_string().into(), random);
    }
    let (mut json, places) = (sound.clone(), pointers(sound, String::new()));
    let [at, other] = [(); 2].map(|()| places.choose(random).unwrap());
    let value = json.pointer_mut(at).unwrap();
    *value = match value.take() {
        _ if random.random_ratio(1, 5) => sound.pointer(other).unwrap().clone(),
        Value::Number(_) => NUMBERS.choose(random).unwrap().parse().unwrap_or(json!(1e-300)),
        Value::String(text) => String::from_utf8_lossy(&harm(text.into(), random)).into(),
        Value::Array(all) => {
            let length = *[0, 2, 100, 1000].choose(random).unwrap();
            all.iter().cycle().take(length).cloned().collect()
        }
        _ => [json!(null), json!({}), json!([])].choose(random).unwrap().clone(),
    };
    json.to_string().into()
}

pub fn harm(mut bytes: Vec<u8>, random: &mut ChaCha8Rng) -> Vec<u8> {
    let [at, other] = [(); 2].map(|()| random.random_range(0..=bytes.len()));
    // The run of such bytes that is at a place, or else the next.
    let run = |at: usize, is_in: fn(&u8) -> bool| {
        let inside = (at..bytes.len()).chain(0..at).find(|&it| is_in(&bytes[it])).unwrap_or(at);
        let start = inside - bytes[..inside].iter().rev().take_while(|it| is_in(it)).count();
        start..inside + bytes[inside..].iter().take_while(|it| is_in(it)).count()
    };
    let [word, other_word] = [at, other].map(|at| run(at, u8::is_ascii_alphanumeric));
    let [line, other_line] = [at, other].map(|at| run(at, |&byte| byte != b'\n'));
    let (place, new) = match random.random_range(0..12) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (at..bytes.len().min(at + 1), vec![random.random()]),
        2 => (word, Vec::new()),
        3 | 4 => (word, bytes[other_word].to_vec()),
        5 => (line, bytes[other_line].to_vec()),
        6 | 7 => (run(at, u8::is_ascii_digit), NUMBERS.choose(random).unwrap().bytes().collect()),
        8 => (at..at, ODDITIES.choose(random).unwrap().bytes().collect()),
        9 => {
            let (open, close) = NESTS.choose(random).unwrap();
            let depth = *[3, 100, 30_000].choose(random).unwrap();
            let nest = [
                open.repeat(depth).as_bytes(),
                &bytes[word.clone()],
                close.repeat(depth).as_bytes(),
            ]
            .concat();
            (word, nest)
        }
        10 => {
            let copy = [&bytes[line.clone()], b"\n"].concat();
            (line.start..line.start, copy.repeat(20_000 / copy.len().max(40)))
        }
        // A binary file has its counts at one end.
        _ => {
            let start = *[0, at, bytes.len().saturating_sub(8)].choose(random).unwrap();
            (
                start..bytes.len().min(start + 8),
                (u64::MAX >> random.random_range(0..40)).to_le_bytes().into(),
            )
        }
    };
    bytes.splice(place, new);
    bytes
}
