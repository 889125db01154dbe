//! Who is in a story: its characters' names, where they stand, and their genders.
//!
//! A [`Learner`] reads a corpus once and gives a [`Lexicon`], which a model stores. The lexicon
//! finds the [`Cast`] of any text, whether or not it has seen the names. The cues are English.
//!
//! ```
//! use storyloom_text::names::{Gender, Learner};
//!
//! let mut learner = Learner::default();
//! learner.read(["The rain fell on a rose."]);
//! let lexicon = learner.finish();
//!
//! let text = "Rain fell in Lagos. Ngozi shut her eyes, and Mr. Okafor's dog barked.";
//! let cast = lexicon.cast([text]);
//! let names: Vec<_> = cast.characters.iter().map(|it| (&*it.name, it.gender)).collect();
//! assert_eq!(names, [("Ngozi", Some(Gender::Female)), ("Mr. Okafor", Some(Gender::Male))]);
//! assert_eq!(&text[cast.mentions[1].range.clone()], "Mr. Okafor");
//! ```

mod characters;
mod gender;
mod judge;
mod learner;
mod lexicon;
mod phrase;

use std::ops::{Index, Range};

pub use learner::Learner;
pub use lexicon::Lexicon;
use serde::{Deserialize, Serialize};

/// The names in a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cast {
    /// Those who have a name of their own, in order of first mention.
    pub characters: Vec<Character>,
    /// Where they are named, in the text's order. No two overlap.
    pub mentions: Vec<Mention>,
    /// The capitalised phrases that name no such character, in the text's order.
    pub others: Vec<Other>,
}

/// A place in [`Cast::characters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId(pub usize);

impl Index<CharacterId> for Cast {
    type Output = Character;

    fn index(&self, id: CharacterId) -> &Character {
        &self.characters[id.0]
    }
}

/// Someone with a name. `Ada Byron`, `Ada` and `Miss Byron` are one character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Character {
    /// What the text most often calls them, with any title: the form to write in a new sentence.
    pub name: String,
    /// What titles, pronouns and the name itself show.
    pub gender: Option<Gender>,
    /// How often they are named.
    pub count: usize,
    /// Their last place in [`Cast::mentions`]: the greater, the more recent.
    pub last: usize,
}

/// One use of a character's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Whose name it is.
    pub character: CharacterId,
    /// Which of the text's passages it is in, from 0.
    pub passage: usize,
    /// The bytes of that passage that another name would replace: `the Princess Ada` or
    /// `Mr. Okafor`, without any `'s`.
    pub range: Range<usize>,
    /// Whether `'s`, or an apostrophe after a final s, follows the range.
    pub possessive: bool,
}

/// A capitalised phrase that is not a character's own name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Other {
    /// What it names; never [`Kind::Person`].
    pub kind: Kind,
    /// Which of the text's passages it is in, from 0.
    pub passage: usize,
    /// Its bytes in that passage, without an article or any `'s`.
    pub range: Range<usize>,
}

/// What a capitalised phrase names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A character, by a name of their own.
    Person,
    /// Someone or something by what they are: `the King`, `the Fox`, `Mother`.
    Role,
    /// A place.
    Place,
    /// A day, a people, a deity or an abstraction.
    Thing,
}

/// Which pronouns a character takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gender {
    /// He, him, his.
    Male,
    /// She, her, hers.
    Female,
}
