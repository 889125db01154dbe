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

/// Damages a file in so many ways, and has it read each time. It must be read when sound, refused
/// at least once, and never cause a panic.
pub fn survives(path: &Path, cases: u64, mut read: impl FnMut() -> anyhow::Result<()>) {
    let sound = fs::read(path).unwrap();
    let effort = env::var(EFFORT).map_or(1, |times| times.parse().unwrap());
    read().unwrap();
    let mut refused = 0;
    for seed in 0..cases * effort {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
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

fn harm(mut bytes: Vec<u8>, random: &mut ChaCha8Rng) -> Vec<u8> {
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
