//! The model of the audience: what it believes, and what it has in mind.

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_story::ThingId;

use super::{Belief, Cue, Motive, Reason, Speech, Truth};

/// A motive stays fresh through so many statements about other things.
const FRESH: usize = 2;
/// A goal is kept in mind through so many acts.
const ATTENTION: usize = 8;

#[derive(Default)]
pub struct Audience<'p> {
    beliefs: FxHashSet<Belief<'p>>,
    /// The motives that it has in mind, and how many acts have served them since they were told.
    focus: Vec<Motive<'p>>,
    acts: usize,
    /// For each character, the goal that it was reminded of, until it hears of another.
    recalled: FxHashMap<ThingId, Motive<'p>>,
    /// How much has been said since a motive was, unless an event has been too.
    since_motive: Option<usize>,
    /// The first place where it heard that someone is.
    pub setting: Option<ThingId>,
    /// The last event that it heard of.
    pub event: Option<usize>,
    /// How much has been said in this paragraph.
    pub paragraph: usize,
}

impl<'p> Audience<'p> {
    pub fn believes(&self, belief: Belief<'p>) -> bool {
        self.beliefs.contains(&belief)
    }

    /// Takes it to know something from long ago, which it does not have in mind.
    pub fn assume(&mut self, belief: Belief<'p>) {
        self.beliefs.insert(belief);
    }

    pub fn learn(&mut self, belief: Belief<'p>) {
        match belief {
            Belief::Changed(fact) => {
                for holds in [true, false] {
                    self.beliefs.remove(&Belief::Holds(Truth { fact, holds }));
                }
            }
            Belief::Intends(motive) => self.attend(motive),
            Belief::Setting(place) => self.setting = self.setting.or(Some(place)),
            _ => {}
        }
        self.beliefs.insert(belief);
    }

    /// Moves its attention on.
    pub fn hear(&mut self, speech: &Speech<'p>) {
        self.paragraph += 1;
        match speech {
            Speech::Pause => self.paragraph = 0,
            Speech::Want(motive, _) => self.attend(*motive),
            Speech::Narrate(told) => {
                self.acts = if told.reason == Reason::Continues { self.acts + 1 } else { 1 };
                (self.event, self.since_motive) = (Some(told.event), None);
                match told.reason {
                    Reason::Serves(motive) | Reason::Resumes(motive) => {
                        self.recalled.insert(motive.who, motive);
                        self.focus = vec![motive];
                    }
                    Reason::Unsaid => self.focus.clear(),
                    Reason::Follows | Reason::Continues => {}
                }
            }
            Speech::State(_, Cue::Result) => {}
            _ => self.since_motive = self.since_motive.map(|since| since + 1),
        }
    }

    fn attend(&mut self, motive: Motive<'p>) {
        if self.since_motive != Some(0) {
            self.focus.clear();
        }
        self.focus.push(motive);
        self.recalled.remove(&motive.who);
        (self.acts, self.since_motive) = (0, Some(0));
    }

    /// Whether it would take the next act to serve this motive without being told.
    pub fn has_in_mind(&self, motive: Motive<'p>) -> bool {
        self.focus.contains(&motive) && self.acts < ATTENTION
    }

    /// Whether it has only just heard motives, and none but these characters'.
    pub fn expects(&self, motives: &[Motive<'p>]) -> bool {
        self.since_motive.is_some_and(|since| since <= FRESH)
            && motives.iter().any(|motive| self.focus.contains(motive))
            && self.focus.iter().all(|told| motives.iter().any(|it| it.who == told.who))
    }

    /// Whether it has been reminded that a character is after this, and has heard of no other goal.
    pub fn knows_bent(&self, motive: Motive<'p>) -> bool {
        self.recalled.get(&motive.who) == Some(&motive)
    }

    /// Whether the last act that it heard of served this motive.
    pub fn is_following(&self, motive: Motive<'p>) -> bool {
        self.has_in_mind(motive) && self.acts > 0
    }
}
