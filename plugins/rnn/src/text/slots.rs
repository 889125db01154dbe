//! Names as slots. A character's first mention is the token for someone new of their gender. They
//! then hold a numbered slot of that gender, whose token is every later mention.

use std::ops::Range;

use storyloom_sdk::network::Token;
use storyloom_text::names::{Cast, CharacterId, Gender};

use super::vocabulary::CLOSING;

const GENDERS: [Option<Gender>; 3] = [Some(Gender::Male), Some(Gender::Female), None];
/// How many characters of one gender hold slots at once.
const NUMBERS: usize = 8;

/// For each gender, the token for someone new and then those of its slots.
pub const SLOTS: Range<Token> = CLOSING + 1..CLOSING + 1 + (GENDERS.len() * (NUMBERS + 1)) as Token;

/// A character of one story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Who {
    /// A place in the story's cast, or beyond its end for a stranger.
    pub id: usize,
    pub gender: Option<Gender>,
}

/// What one of the [`SLOTS`] stands for at some point in a story.
#[derive(Debug, PartialEq)]
pub enum Slot {
    New(Option<Gender>),
    Held(Who),
    Vacant,
}

/// Who holds each slot, and when they were last mentioned.
#[derive(Clone, Default)]
pub struct Roster {
    holders: [Vec<(Who, usize)>; GENDERS.len()],
    mentions: usize,
}

impl Who {
    pub fn of(cast: &Cast, character: CharacterId) -> Self {
        Self { id: character.0, gender: cast[character].gender }
    }
}

impl Roster {
    /// The token for this mention. If no slot is vacant, a newcomer takes the longest unused.
    pub fn mention(&mut self, who: Who) -> Token {
        let gender = who.gender.map_or(GENDERS.len() - 1, |gender| gender as usize);
        let holders = &mut self.holders[gender];
        self.mentions += 1;
        let held = holders.iter().position(|holder| holder.0 == who);
        let stalest = || (0..NUMBERS).min_by_key(|&number| holders[number].1);
        match held.or_else(|| (holders.len() == NUMBERS).then(stalest).flatten()) {
            Some(number) => holders[number] = (who, self.mentions),
            None => holders.push((who, self.mentions)),
        }
        SLOTS.start + (gender * (NUMBERS + 1) + held.map_or(0, |number| number + 1)) as Token
    }

    pub fn has(&self, who: Who) -> bool {
        self.holders.iter().flatten().any(|holder| holder.0 == who)
    }

    pub fn slot(&self, token: Token) -> Slot {
        match place(token) {
            (gender, 0) => Slot::New(GENDERS[gender]),
            (gender, number) => {
                self.holders[gender].get(number - 1).map_or(Slot::Vacant, |it| Slot::Held(it.0))
            }
        }
    }
}

/// How a vocabulary's file lists one of the [`SLOTS`].
pub fn spelling(token: Token) -> String {
    let (gender, number) = place(token);
    let gender = ["male", "female", "person"][gender];
    if number == 0 { format!("<new {gender}>") } else { format!("<{gender} {number}>") }
}

fn place(token: Token) -> (usize, usize) {
    let index = (token - SLOTS.start) as usize;
    (index / (NUMBERS + 1), index % (NUMBERS + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ninth_woman_takes_the_slot_that_has_gone_longest_unused() {
        let mut roster = Roster::default();
        let mut mention = |id| spelling(roster.mention(Who { id, gender: Some(Gender::Female) }));
        assert!((1..=8).all(|id| mention(id) == "<new female>"));
        let expected = ["<female 1>", "<new female>", "<female 2>", "<new female>", "<female 3>"];
        assert_eq!([1, 9, 9, 2, 2].map(mention), expected);
    }
}
