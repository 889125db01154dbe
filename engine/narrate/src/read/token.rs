//! A sentence as words, each with its part of speech as far as a list can tell.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mention::Mention;
use crate::{
    english::{among, is_adverb, lexicon, senses, verbs},
    template::{Piece, Template},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A noun, a verb or an adjective.
    Word,
    Article,
    /// The `'s` of a possessive.
    Owner,
    Pronoun,
    Preposition,
    Particle,
    Adverb,
    /// A form of `be`, `have` or `do`.
    Auxiliary,
    Modal,
    Denial,
    /// A word or a mark that may begin a clause.
    Connective,
    /// Any other mark.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    /// In lower case.
    pub word: String,
    pub class: Class,
    pub capital: bool,
    /// Whether it is a form of a verb that is known.
    pub verb: bool,
    pub quoted: bool,
    /// The mention that begins here.
    pub mention: Option<Mention>,
}

static CLASSES: LazyLock<FxHashMap<&str, Class>> = LazyLock::new(|| {
    let lists = [
        (lexicon::PREPOSITIONS, Class::Preposition),
        (lexicon::PARTICLES, Class::Particle),
        ("forth over", Class::Particle),
        (senses::ADVERBS, Class::Adverb),
        ("a an another some that the these this those", Class::Article),
        (
            "he her herself him himself his it its itself she their them themselves they",
            Class::Pronoun,
        ),
        ("am are be been being did do does had has have having is was were", Class::Auxiliary),
        ("can could may might must ought shall should will would", Class::Modal),
        (senses::DENIALS, Class::Denial),
        (senses::HEDGES, Class::Denial),
        (senses::CONNECTIVES, Class::Connective),
        (", ; : — – -- ( ) which who", Class::Connective),
    ];
    let words =
        |(list, class): (&'static str, _)| list.split_whitespace().map(move |it| (it, class));
    lists.into_iter().flat_map(words).collect()
});

/// Every form of the verbs that need no world to be known.
static COMMON_VERBS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let listed = senses::SYNONYMS.iter().chain([&senses::WISHES, &senses::VAGUE]);
    let listed = listed.flat_map(|list| list.split_whitespace());
    listed.chain(verbs::IRREGULARS.keys().copied()).flat_map(verbs::forms).collect()
});

impl Token {
    fn new(text: &str, quoted: bool) -> Self {
        let word = text.to_lowercase().replace('’', "'");
        let class = CLASSES.get(&*word).copied().unwrap_or_else(|| match &*word {
            "'s" => Class::Owner,
            word if !storyloom_text::is_word(word) => Class::Mark,
            word if word.ends_with("ly") && is_adverb(word) => Class::Adverb,
            _ => Class::Word,
        });
        let (capital, verb) = (text.starts_with(char::is_uppercase), COMMON_VERBS.contains(&word));
        Self { word, class, capital, verb, quoted, mention: None }
    }

    /// Whether it has this class, and is no name that only looks so.
    pub fn is(&self, class: Class) -> bool {
        self.class == class && self.mention.as_ref().is_none_or(|_| class == Class::Pronoun)
    }
}

/// Splits a sentence into tokens. `quoted` is whether speech is open, before it and then after.
pub fn tokenise(sentence: &str, quoted: &mut bool) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    for text in storyloom_text::tokens(sentence) {
        let before =
            sentence[..text.as_ptr().addr() - sentence.as_ptr().addr()].chars().next_back();
        let opens = before.is_none_or(|it| it.is_whitespace() || "(—".contains(it));
        let split = |ends: [&str; 2]| ends.into_iter().find_map(|end| text.strip_suffix(end));
        let parts = match text {
            "'" | "’" if !opens && before == Some('s') && !*quoted => ["'s", ""],
            "\"" | "“" | "”" | "'" | "‘" | "’" | "«" | "»" => {
                *quoted = opens;
                continue;
            }
            _ if let Some(owner) = split(["'s", "’s"]) => [owner, "'s"],
            _ if let Some(verb) = split(["n't", "n’t"]) => [verb, "not"],
            _ if let Some(who) = split(["'ll", "’ll"]).or(split(["'d", "’d"])) => {
                [who, "would"]
            }
            _ => [text, ""],
        };
        tokens.extend(parts.iter().filter(|it| !it.is_empty()).map(|it| Token::new(it, *quoted)));
        match &mut tokens[..] {
            [first] if among("imagine suppose", &first.word) => first.class = Class::Denial,
            [.., at, _, last] if at.word == "in" && among("mind thoughts", &last.word) => {
                last.class = Class::Denial
            }
            _ => {}
        }
    }
    tokens
}

/// The tokens of a fixed text.
pub fn words(text: &str) -> Vec<Token> {
    tokenise(text, &mut false)
}

/// A template as the tokens of a sentence in the past tense, with a mention for each slot.
pub fn of_template(template: &Template) -> Vec<Token> {
    let mut tokens = Vec::new();
    for piece in &template.pieces {
        match piece {
            Piece::Text(text) => tokens.extend(words(text)),
            Piece::Verb(verb) => {
                tokens.extend(verb.denied.then(|| Token::new("not", false)));
                tokens.push(Token { verb: true, ..Token::new(&verb.past, false) });
            }
            Piece::Slot(slot) => {
                let mention = Some(Mention::of_slot(*slot, tokens.len() + 1));
                tokens.push(Token { mention, ..Token::new("slot", false) });
            }
        }
    }
    tokens
}
