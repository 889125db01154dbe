//! Templates such as `{who} [walk] to {to}`. `parse` reads one, and `grammar` finds its subjects.

mod amounts;
mod grammar;
mod parse;

pub use amounts::Guard;
pub use parse::fault;

use crate::english::{among, nouns::Case, verbs};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Slot(Slot),
    Verb(Verb),
}

/// `{who}` or `{who's}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The position of the argument.
    pub at: usize,
    pub case: Case,
    /// Whether a pronoun would be wrong here: in a list, or before `who`.
    pub named: bool,
}

/// `[walk]`, `[not walk]`, or `[dive|dove]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verb {
    pub base: String,
    pub past: String,
    pub denied: bool,
    /// Whether it has the first verb's subject, and so takes the form that a sentence asks for.
    pub main: bool,
    pub number: Number,
}

/// What a verb agrees with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
    Singular,
    Plural,
    /// Whatever fills this slot.
    Of(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    pub pieces: Vec<Piece>,
    /// Where the predicate begins, if all before it is a plain subject or nothing.
    split: Option<usize>,
    pub guard: Guard,
}

impl Piece {
    fn slot(at: usize, case: Case) -> Self {
        Self::Slot(Slot { at, case, named: false })
    }

    fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl Verb {
    /// Every form that it may have in prose, the plain one first.
    pub fn forms(&self) -> Vec<String> {
        verbs::forms(&self.base).into_iter().chain([self.past.clone()]).collect()
    }
}

impl Template {
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        slots(&self.pieces)
    }

    pub fn uses(&self, slot: usize) -> bool {
        self.slots().any(|it| it.at == slot)
    }

    pub fn verbs(&self) -> impl Iterator<Item = &Verb> {
        self.pieces
            .iter()
            .filter_map(|it| if let Piece::Verb(verb) = it { Some(verb) } else { None })
    }

    /// The subject and the predicate, if it falls into those.
    pub fn halves(&self) -> Option<(&[Piece], &[Piece])> {
        Some(self.pieces.split_at(self.split?))
    }

    /// The slots that make up the subject.
    pub fn subjects(&self) -> Vec<usize> {
        self.halves().iter().flat_map(|(subject, _)| slots(subject)).map(|it| it.at).collect()
    }

    /// The one slot that is the whole subject.
    pub fn subject(&self) -> Option<usize> {
        if let [Piece::Slot(slot)] = self.halves()?.0 { Some(slot.at) } else { None }
    }

    /// Whether it begins with its verb, as an aim for anyone does.
    pub fn is_predicate(&self) -> bool {
        self.split == Some(0)
    }

    /// Whether it is one short clause, to which another can be joined with `and`.
    pub fn is_simple(&self) -> bool {
        let joins = |text: &str| {
            text.contains(|c: char| ",;:.!?\"“".contains(c))
                || text.split(' ').any(|word| among("and but that who", word))
        };
        self.verbs().count() == 1 && !self.pieces.iter().filter_map(Piece::text).any(joins)
    }

    /// The last slot of `{who} [walk] to {to}`, whose verb a second journey can do without.
    pub fn destination(&self) -> Option<usize> {
        match self.halves()?.1 {
            [_, Piece::Verb(_), Piece::Text(to), Piece::Slot(slot)] if to == " to " => {
                Some(slot.at)
            }
            _ => None,
        }
    }

    /// What follows the verb in `{who} [be] rich`.
    pub fn quality(&self) -> Option<&str> {
        match self.halves()?.1 {
            [_, Piece::Verb(Verb { base, denied: false, .. }), Piece::Text(quality)]
                if base == "be" && !quality.trim().contains(' ') =>
            {
                Some(quality)
            }
            _ => None,
        }
    }

    /// The same, said of what is no longer so.
    pub fn undone(&self) -> Self {
        let mut pieces = self.pieces.clone();
        match self.split.map(|split| &mut pieces[split..]) {
            Some([_, Piece::Verb(Verb { denied: denied @ true, .. }), ..]) => *denied = false,
            Some([Piece::Text(gap), Piece::Verb(verb), rest @ ..]) if gap == " " => match rest {
                [Piece::Text(text), ..] if verb.base == "be" => text.insert_str(0, " no longer"),
                _ => gap.push_str("no longer "),
            },
            _ => return self.after("it [be] no longer so"),
        }
        Self::new(pieces)
    }

    /// The same, as a clause with `that` after some other words.
    pub fn after(&self, words: &str) -> Self {
        let mut pieces = Self::numbered(&format!("{words} that")).pieces;
        for piece in [Piece::Text(" ".to_owned())].iter().chain(&self.pieces) {
            match (pieces.last_mut(), piece) {
                (Some(Piece::Text(last)), Piece::Text(text)) => last.push_str(text),
                _ => pieces.push(piece.clone()),
            }
        }
        Self::new(pieces)
    }
}

fn slots(pieces: &[Piece]) -> impl Iterator<Item = &Slot> {
    pieces.iter().filter_map(|it| if let Piece::Slot(slot) = it { Some(slot) } else { None })
}
