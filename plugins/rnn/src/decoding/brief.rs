//! What all the drafts for one place in a story share.

use rustc_hash::FxHashSet;
use storyloom_sdk::network::Token;
use storyloom_text::{
    ends_sentence,
    names::{Cast, CharacterId, Gender},
};

use super::prose::Style;
use crate::{
    model::Settings,
    text::{CLITICS, Codec, Direction, Roster, Side, Symbol, Unit, Who, is_spaced},
};

pub struct Brief<'a> {
    pub codec: &'a Codec,
    pub is_formulaic: bool,
    /// About how many tokens make a word.
    pub per_word: usize,
    /// The text before the place, and the text after it.
    pub sides: &'a [Side<'a>; 2],
    pub kinds: Kinds,
    pub style: Style<'a>,
    /// The story's cast, and then the corpus's names that it does not have.
    people: Vec<(Who, &'a str)>,
    cast: usize,
    /// The words that the story has, without any `'s`.
    pub used: FxHashSet<Token>,
}

/// The vocabulary's tokens that are not words.
pub struct Kinds {
    pub marks: Vec<Token>,
    pub stops: Vec<Token>,
    /// Marks that come in pairs, other than quotes. In a corpus they mostly hold an editor's notes.
    pub brackets: Vec<Token>,
}

impl<'a> Brief<'a> {
    pub fn new(
        codec: &'a Codec,
        settings: &Settings,
        texts: [&str; 2],
        sides: &'a [Side<'a>; 2],
        cast: &'a Cast,
    ) -> Self {
        let own = cast.characters.iter().enumerate();
        let own = own.map(|(id, it)| (Who::of(cast, CharacterId(id)), it.name.as_str()));
        let is_unused = |it: &&(String, Gender)| texts.iter().all(|text| !text.contains(&it.0));
        let strangers = (cast.characters.len()..).zip(codec.usage.people.iter().filter(is_unused));
        let strangers = strangers.map(|(id, it)| (Who { id, gender: Some(it.1) }, it.0.as_str()));
        let symbols = sides.iter().flat_map(|side| &side.symbols);
        Self {
            codec,
            is_formulaic: settings.formulaic,
            per_word: per_word(codec),
            sides,
            kinds: Kinds::new(codec),
            style: Style::new(codec, texts, sides),
            people: own.chain(strangers).collect(),
            cast: cast.characters.len(),
            used: symbols
                .map(|it| codec.vocabulary.token(it.spelling().trim_end_matches("'s")))
                .collect(),
        }
    }

    /// The side that a draft goes on from.
    pub fn near(&self, direction: Direction) -> &'a Side<'a> {
        &self.sides[direction as usize]
    }

    /// The side that it goes towards.
    pub fn far(&self, direction: Direction) -> &'a Side<'a> {
        &self.sides[1 - direction as usize]
    }

    pub fn has_text(&self) -> bool {
        self.sides.iter().any(|side| !side.symbols.is_empty())
    }

    pub fn name(&self, who: Who) -> &'a str {
        self.people[who.id].1
    }

    /// The story's own characters.
    pub fn cast(&self) -> impl Iterator<Item = Who> {
        self.people[..self.cast].iter().map(|person| person.0)
    }

    pub fn is_stranger(&self, who: Who) -> bool {
        who.id >= self.cast
    }

    /// Someone who has no slot yet: one of the cast if there is such, or else the `pick`th stranger.
    pub fn newcomer(&self, gender: Option<Gender>, roster: &Roster, pick: usize) -> Option<Who> {
        let is_free = |who: &Who| who.gender == gender && !roster.has(*who);
        let free: Vec<_> = self.people.iter().map(|person| person.0).filter(is_free).collect();
        let first = *free.first()?;
        Some(if self.is_stranger(first) { free[pick % free.len()] } else { first })
    }

    /// Whether a model of characters should take the word that the text stops in as whole.
    pub fn stops_after_word(&self) -> bool {
        let symbols = &self.sides[0].symbols;
        let is_letter = |it: &Symbol| it.is_word() && !it.is_name();
        let start = symbols.iter().rposition(|it| !is_letter(it)).map_or(0, |at| at + 1);
        let word: String = symbols[start..].iter().map(Symbol::spelling).collect();
        let lexicon = &self.codec.usage.lexicon;
        symbols.last().is_some_and(Symbol::is_name)
            || word == "I"
            || (!word.is_empty() && (lexicon.is_ordinary(&word) || lexicon.kind(&word).is_some()))
    }
}

/// In a script without spaces, such as Chinese, even a model of words has a token for each character.
fn per_word(Codec { scheme, vocabulary, .. }: &Codec) -> usize {
    let commonest = vocabulary.learned().map(|it| it.1).find(|it| Symbol::from(*it).is_word());
    if commonest.is_some_and(|word| !is_spaced(word, word)) && scheme.unit != Unit::Token {
        2
    } else {
        scheme.unit.per_word()
    }
}

impl Kinds {
    fn new(codec: &Codec) -> Self {
        let is_mark = |&(_, spelling): &(Token, &str)| match codec.scheme.unit {
            Unit::Token => !spelling.contains(char::is_alphanumeric),
            Unit::Word | Unit::Char => {
                !Symbol::from(spelling).is_word() || CLITICS.contains(&spelling)
            }
        };
        let marks: Vec<_> = codec.vocabulary.learned().filter(is_mark).collect();
        let those = |test: fn(&str) -> bool| {
            marks.iter().filter(|mark| test(mark.1)).map(|mark| mark.0).collect()
        };
        Self {
            marks: those(|_| true),
            stops: those(|mark| mark != " " && ends_sentence(mark)),
            brackets: those(|mark| "()[]{}_*".contains(mark)),
        }
    }
}
