//! The second pass: counts the words that the vocabulary lacks, and teaches it the commonest.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use storyloom_sdk::{Host, Result};

use super::survey::Survey;
use crate::text::{Capitals, Codec, Symbol, UNKNOWN, Unit, is_capitalised};

/// How many spellings are counted at once. Past that, the rarer half is forgotten.
const COUNTED: usize = 600_000;
/// No longer token is learnt, in bytes.
const LONGEST: usize = 100;
/// How many new words a message lists.
const LISTED: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tally {
    /// Uses where its letter case is its own: not first in a sentence, nor before a name.
    free: u64,
    all: u64,
}

/// `limit` counts the words that the vocabulary has already.
pub fn learn_vocabulary(
    codec: &mut Codec,
    limit: Option<usize>,
    survey: &Survey,
    host: &dyn Host,
) -> Result<()> {
    let mut words = rank(count(codec, survey, host)?, codec);
    let known = codec.vocabulary.learned().len();
    let suitable = (6 * survey.words().isqrt()).clamp(10_000, 65_000) as usize;
    let limit = limit.unwrap_or((suitable.max(known + suitable / 4)).min(250_000));
    let rare = words.split_off(limit.saturating_sub(known).min(words.len()));
    if known > 0 {
        host.log(&match (words.is_empty(), rare.is_empty()) {
            (true, true) => "the text has no new tokens".into(),
            (false, true) => format!("new tokens that are learnt: {}", listed(&words)),
            _ => format!(
                "new tokens that are learnt: {}. Past `vocabulary={limit}`, and so read as unknown: {}",
                listed(&words),
                listed(&rare)
            ),
        });
    }
    codec.vocabulary.learn(words);
    Ok(())
}

fn count(codec: &Codec, survey: &Survey, host: &dyn Host) -> Result<FxHashMap<Box<str>, Tally>> {
    let mut tallies = FxHashMap::<Box<str>, Tally>::default();
    survey.pass("counting", host, |story, is_held| {
        if is_held {
            return Ok(());
        }
        let ([part], _) = codec.read([story]);
        let mut capitals = Capitals::default();
        for (index, symbol) in part.symbols.iter().enumerate() {
            let is_forced = capitals.next(symbol);
            let Symbol::Spelt(spelling) = symbol else { continue };
            let next = part.symbols.get(index + 1).map_or("", Symbol::spelling);
            let tally = match tallies.get_mut(&**spelling) {
                Some(tally) => tally,
                None if spelling.len() > LONGEST => continue,
                None => tallies.entry((**spelling).into()).or_default(),
            };
            tally.all += 1;
            tally.free += u64::from(!is_forced && !is_capitalised(next));
            if tallies.len() > COUNTED {
                let mut all: Vec<_> = tallies.drain().collect();
                all.sort_unstable_by(|a, b| (b.1.all, &a.0).cmp(&(a.1.all, &b.0)));
                tallies.extend(all.into_iter().take(COUNTED / 2));
            }
        }
        Ok(())
    })?;
    Ok(tallies)
}

/// The usual spelling of each unknown word, commonest first.
fn rank(tallies: FxHashMap<Box<str>, Tally>, codec: &Codec) -> Vec<String> {
    let Codec { scheme, usage, vocabulary } = codec;
    let mut words = FxHashMap::<_, (u64, (Tally, &str))>::default();
    for (spelling, &tally) in tallies.iter().filter(|it| vocabulary.token(it.0) == UNKNOWN) {
        let (count, usual) = words.entry(vocabulary.key(spelling)).or_default();
        *count += tally.all;
        *usual = (*usual).max((tally, spelling));
    }
    let spell = |(key, (count, (tally, usual))): (std::borrow::Cow<str>, (u64, (Tally, &str)))| {
        let only_opens = scheme.unit == Unit::Word && tally.free == 0 && is_capitalised(usual);
        let is_lower = only_opens && usage.lexicon.is_ordinary(usual);
        (Reverse(count), if is_lower { key.into_owned() } else { usual.to_owned() })
    };
    let mut ranked: Vec<_> = words.into_iter().map(spell).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, spelling)| spelling).collect()
}

/// `3 ("a", "b", "c")`.
fn listed(words: &[String]) -> String {
    let first =
        Vec::from_iter(words.iter().take(LISTED).map(|word| format!("{word:?}"))).join(", ");
    match words.len() {
        0 => "none".into(),
        count => format!("{count} ({first}{})", if count > LISTED { ", …" } else { "" }),
    }
}
