//! What a writer would wince at, and so has a draft drawn again.

use rustc_hash::FxHashSet;
use storyloom_text::{
    ends_sentence,
    english::nouns::{indefinite_article, is_article},
    names::{Gender, Kind, Lexicon},
};

use super::{brief::Brief, prose};
use crate::text::{
    CLITICS, Codec, Direction, RESERVED, Symbol, UNKNOWN, Unit, Who, is_capitalised,
};

/// So many of the vocabulary's first tokens are taken for function words, in any language.
const COMMONEST: usize = 30;

/// So many words in a row may not come twice in a sentence.
pub const RUN: usize = 3;

/// How fit a draft is to be suggested, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// It ran out of room.
    Cut,
    /// It does not begin or end as a sentence does.
    Fragment,
    Flawed,
    Sound,
}

/// `symbols` are in the text's order.
pub fn grade(brief: &Brief, symbols: &[Symbol]) -> Grade {
    let inked: Vec<_> = symbols.iter().filter(|symbol| !symbol.is_blank()).collect();
    if !is_whole(brief, &inked) {
        return Grade::Fragment;
    }
    let is_flawed = nests_speech(brief, &inked)
        || has_wrong_article(brief, &inked)
        || (brief.codec.scheme.slots
            && (misnames(brief, &inked)
                || misgenders(brief, symbols)
                || has_outsider(brief, &inked)
                || has_stray_pronoun(brief, &inked)))
        || (!brief.is_formulaic && (stutters(brief, symbols) || is_in_story(brief, &inked)));
    if is_flawed { Grade::Flawed } else { Grade::Sound }
}

/// Whether it begins and ends as a sentence should, where the story leaves that to it.
fn is_whole(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let [earlier, later] = brief.sides;
    let first = symbols.iter().find(|it| ***it != Symbol::Open);
    let last = symbols.iter().rfind(|it| ***it != Symbol::Close);
    let stops = &brief.kinds.stops;
    let is_stop = |it: &&&Symbol| stops.contains(&brief.codec.vocabulary.token(it.spelling()));
    let is_given = brief.codec.scheme.unit == Unit::Token;
    (is_given || !earlier.is_finished || first.is_some_and(|first| first.is_word()))
        && if later.is_finished {
            stops.is_empty() || last.filter(is_stop).is_some()
        } else {
            last.is_some_and(|last| last.spelling() != ".")
        }
}

fn nests_speech(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let mut depth = brief.sides[0].depth;
    symbols.iter().any(|symbol| {
        depth = depth.saturating_sub(usize::from(**symbol == Symbol::Close));
        depth += usize::from(**symbol == Symbol::Open);
        **symbol == Symbol::Open && depth > 1
    })
}

/// `Ada saw Ada`, `the Ada`, `Ada Bram`, or a stray `'s` or `Mr`.
fn misnames(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let (codec, before) = (brief.codec, brief.sides[0].symbols.last());
    let mut named = FxHashSet::default();
    let jars = |pair: &[&Symbol]| {
        let first = pair[0].spelling().to_lowercase();
        let is_title = codec.usage.titles.contains(&first) && Some(pair[0]) != before;
        let is_article = codec.scheme.unit == Unit::Word && is_article(&first);
        match pair[1] {
            Symbol::Name(_) => pair[0].is_name() || is_article || is_title,
            second => CLITICS.contains(&second.spelling()) && !pair[0].is_name(),
        }
    };
    // A slot holds its own title.
    let is_abbreviated =
        |it: &Symbol| it.is_word() && !ends_sentence(&format!("{}.", it.spelling()));
    symbols.iter().any(|it| if it.is_name() { !named.insert(it) } else { is_abbreviated(it) })
        || with_neighbours(brief, symbols).windows(2).any(jars)
}

/// `a daughter named James`.
fn misgenders(brief: &Brief, symbols: &[Symbol]) -> bool {
    const NOBODY: &str = "Xyl";
    let begun = brief.sides[0].sentences().next_back().unwrap_or_default();
    symbols.iter().any(|symbol| match *symbol {
        Symbol::Name(who) if brief.is_stranger(who) => {
            let text =
                prose::write(brief, &[begun, symbols].concat()).replace(brief.name(who), NOBODY);
            let cast = Lexicon::default().cast([text.as_str()]).characters;
            cast.iter().any(|it| {
                it.name.ends_with(NOBODY) && it.gender.is_some() && it.gender != who.gender
            })
        }
        _ => false,
    })
}

/// `a elbow`, `an king` or `the.`, in English. Before `h`, `u`, `eu` and `on` the letter is no guide.
fn has_wrong_article(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let Codec { scheme, vocabulary, .. } = brief.codec;
    let jars = |pair: &[&Symbol]| {
        let [article, word] = [0, 1].map(|at| pair[at].spelling().to_lowercase());
        let is_clear = word.starts_with(|first: char| first.is_ascii_lowercase())
            && !["h", "u", "eu", "ew", "on"].iter().any(|start| word.starts_with(start));
        (is_clear && matches!(&*article, "a" | "an") && article != indefinite_article(&word))
            || (is_article(&article) && word.starts_with([',', '.', ';', ':', '!', '?']))
    };
    scheme.unit == Unit::Word
        && vocabulary.token("the") != UNKNOWN
        && with_neighbours(brief, symbols).windows(2).any(jars)
}

fn with_neighbours<'a>(brief: &Brief<'a>, symbols: &[&'a Symbol<'a>]) -> Vec<&'a Symbol<'a>> {
    let [before, after] = brief.sides.each_ref().map(|side| side.symbols.last());
    before.into_iter().chain(symbols.iter().copied()).chain(after).collect()
}

/// Whether it speaks of someone or somewhere from another story as if this one had them: `Troy`,
/// or `the old king` where there has been no king.
fn has_outsider(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let Codec { usage, vocabulary, .. } = brief.codec;
    let is_outsider = |(index, symbol): (usize, &&Symbol)| {
        let word = symbol.spelling().trim_end_matches("'s");
        let is_name = is_capitalised(word)
            && matches!(usage.lexicon.kind(word), Some(Kind::Person | Kind::Place));
        let is_definite =
            symbols[index.saturating_sub(3)..index].iter().any(|it| it.spelling() == "the");
        (is_name || (is_definite && usage.roles.contains(&*vocabulary.key(word))))
            && !brief.used.contains(&vocabulary.token(word))
    };
    brief.has_text() && symbols.iter().enumerate().any(is_outsider)
}

/// `he said`, in a story that so far has only women, or the other way round.
fn has_stray_pronoun(brief: &Brief, symbols: &[&Symbol]) -> bool {
    const PRONOUNS: [(Gender, [&str; 4]); 2] = [
        (Gender::Male, ["he", "him", "his", "himself"]),
        (Gender::Female, ["she", "her", "hers", "herself"]),
    ];
    let Codec { usage, vocabulary, .. } = brief.codec;
    let is_told = |word: &str| {
        let token = vocabulary.token(word);
        token != UNKNOWN && brief.used.contains(&token)
    };
    let is_stray = |(gender, pronouns): (Gender, [&str; 4])| {
        let is_pronoun = |it: &&Symbol| pronouns.contains(&&*vocabulary.key(it.spelling()));
        let Some(first) = symbols.iter().position(is_pronoun) else { return false };
        let may_be = |who: Who| who.gender.is_none_or(|own| own == gender);
        let is_meant = |symbol: &&Symbol| match **symbol {
            Symbol::Name(who) => may_be(who),
            _ => usage.roles.contains(&*vocabulary.key(symbol.spelling())),
        };
        !(brief.cast().any(may_be)
            || pronouns.into_iter().chain(usage.roles.iter().map(String::as_str)).any(is_told)
            || symbols[..first].iter().any(is_meant))
    };
    brief.cast().next().is_some() && PRONOUNS.into_iter().any(is_stray)
}

/// Whether it has a run of three words twice, or a word that carries meaning.
fn stutters(brief: &Brief, symbols: &[Symbol]) -> bool {
    let Codec { scheme, vocabulary, .. } = brief.codec;
    let is_content = |symbol: &&Symbol| {
        symbol.is_word()
            && vocabulary.token(symbol.spelling()) as usize >= RESERVED + COMMONEST
            && !Lexicon::default().is_ordinary(symbol.spelling())
    };
    let (mut runs, mut words) = (FxHashSet::default(), FxHashSet::default());
    symbols.windows(RUN * brief.per_word).any(|run| !runs.insert(run))
        || (scheme.unit == Unit::Word
            && brief.per_word == 1
            && symbols.iter().filter(is_content).any(|it| !words.insert(it)))
}

fn is_in_story(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let vocabulary = &brief.codec.vocabulary;
    let same = |(a, b): (&Symbol, &&Symbol)| match (a, b) {
        (Symbol::Spelt(a), Symbol::Spelt(b)) => vocabulary.key(a) == vocabulary.key(b),
        _ => a == *b,
    };
    [Direction::Forward, Direction::Reverse].into_iter().any(|direction| {
        let symbols = direction.order(symbols.to_vec());
        brief.near(direction).sentences().any(|sentence| {
            let inked = sentence.iter().filter(|symbol| !symbol.is_blank());
            inked.clone().zip(&symbols).all(same) && inked.count() == symbols.len()
        })
    })
}
