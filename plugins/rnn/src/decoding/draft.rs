//! A suggestion as it is drawn, in either direction: which tokens may come next, and where it ends.

use storyloom_sdk::network::Token;
use storyloom_text::sentences;

use super::{
    brief::Brief,
    flaws::{self, Grade},
    prose,
};
use crate::{
    context::Context,
    text::{
        CLITICS, CLOSING, Direction, Level, OPENING, REVERSE, Roster, SLOTS, SPACE, Slot, Symbol,
        UNKNOWN, Unit, Who,
    },
};

/// A stranger is let into a story only where the model gives someone new this chance, as after
/// `a girl named`.
const INTRODUCTION: f32 = 0.1;

pub struct Draft<'a> {
    brief: &'a Brief<'a>,
    direction: Direction,
    roster: Roster,
    /// Which of the corpus's names a stranger gets.
    pick: usize,
    /// How many more tokens it may have.
    room: usize,
    /// The token that the network reads next.
    pub input: Token,
    /// Whether it is kept from repeating itself, and past half its room from pausing at a comma,
    /// and not only judged afterwards.
    pub is_steered: bool,
    /// In the order of drawing.
    symbols: Vec<Symbol<'a>>,
    /// The log-probability of each token.
    scores: Vec<f32>,
    /// How many speeches it is inside.
    depth: usize,
    has_word: bool,
    has_intruder: bool,
    ending: Option<Level>,
}

/// A finished draft.
pub struct Candidate<'a> {
    pub text: String,
    /// In the text's order.
    pub symbols: Vec<Symbol<'a>>,
    pub score: f64,
    pub ends_story: bool,
    pub grade: Grade,
}

impl<'a> Draft<'a> {
    pub fn new(brief: &'a Brief<'a>, context: &Context, room: usize, pick: usize) -> Self {
        Self {
            brief,
            direction: context.direction,
            roster: context.roster.clone(),
            pick,
            room,
            input: context.input,
            is_steered: false,
            symbols: Vec::new(),
            scores: Vec::new(),
            depth: brief.near(context.direction).depth,
            has_word: false,
            has_intruder: false,
            ending: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some() || self.room == 0
    }

    /// Whether it is to run into an unfinished sentence, and so must not end one.
    fn is_bridge(&self) -> bool {
        !self.brief.far(self.direction).is_finished
    }

    /// What may not come next.
    pub fn forbidden(&self) -> Vec<Token> {
        let Brief { codec, kinds, .. } = self.brief;
        let is_forward = self.direction == Direction::Forward;
        let [enters, leaves] = if is_forward { [OPENING, CLOSING] } else { [CLOSING, OPENING] };
        let mut forbidden = vec![UNKNOWN, REVERSE, if self.depth == 0 { leaves } else { enters }];
        forbidden.extend(&kinds.brackets);
        forbidden.extend(SLOTS.filter(|&slot| self.named(slot).is_none()));
        if codec.scheme.unit == Unit::Token {
            forbidden.push(enters);
        }

        let near = self.brief.near(self.direction);
        let last = self.symbols.last().or(near.symbols.last());
        let is_first = self.symbols.is_empty();
        let needs_word = self.room == 1 && !self.has_word;
        let begins_word = is_forward
            && ((is_first && near.is_spaced)
                || last.is_none_or(|last| last.ends_sentence() || *last == Symbol::Open));
        let may_end = self.has_word && !begins_word && !self.is_bridge();
        let is_allowed = |level: &Level| {
            codec.scheme.marks.contains(level)
                && (may_end || (*level == Level::Clause && !needs_word))
        };
        forbidden.extend(Level::ALL.into_iter().filter(|it| !is_allowed(it)).map(Level::token));
        if needs_word {
            forbidden.extend(kinds.marks.iter().chain(&[OPENING, CLOSING]));
        } else if begins_word {
            forbidden.extend(kinds.marks.iter().chain(&[CLOSING]));
        } else if self.is_bridge() || (is_forward && !self.has_word) {
            forbidden.extend(&kinds.stops);
        }
        if is_first && is_forward && !needs_word && !begins_word {
            forbidden.extend(self.clinging());
        }
        if self.is_steered && !self.brief.is_formulaic && codec.scheme.unit != Unit::Char {
            forbidden.extend(self.echoes());
            if self.symbols.len() >= self.room {
                forbidden.extend(kinds.marks.iter().filter(|mark| !kinds.stops.contains(mark)));
            }
        }
        forbidden.sort_unstable();
        forbidden.dedup();
        forbidden
    }

    /// The words that would repeat a run of the draft's own, unless they are all that there are.
    fn echoes(&self) -> Vec<Token> {
        let Brief { codec, kinds, per_word, .. } = self.brief;
        let echo = |run: &[Symbol]| {
            let (last, before) = run.split_last()?;
            (last.is_word() && self.symbols.ends_with(before))
                .then(|| codec.vocabulary.token(last.spelling()))
        };
        let echoes: Vec<_> = self.symbols.windows(flaws::RUN * per_word).filter_map(echo).collect();
        let words = codec.vocabulary.learned().len() - kinds.marks.len();
        if echoes.len() < words { echoes } else { Vec::new() }
    }

    /// The tokens that would change the writer's last word, where that is whole.
    fn clinging(&self) -> Vec<Token> {
        let vocabulary = &self.brief.codec.vocabulary;
        match self.brief.codec.scheme.unit {
            Unit::Char if vocabulary.token(" ") != UNKNOWN && self.brief.stops_after_word() => {
                let clings =
                    |&(_, it): &(Token, &str)| "'-".contains(it) || Symbol::from(it).is_word();
                vocabulary.learned().filter(clings).map(|it| it.0).chain(SLOTS).collect()
            }
            Unit::Word => CLITICS.map(|clitic| vocabulary.token(clitic)).into(),
            Unit::Char | Unit::Token => Vec::new(),
        }
    }

    /// Whom a slot would name.
    fn named(&self, slot: Token) -> Option<Who> {
        match self.roster.slot(slot) {
            _ if !self.brief.codec.scheme.slots => None,
            Slot::New(gender) => self.brief.newcomer(gender, &self.roster, self.pick),
            Slot::Held(who) => Some(who),
            Slot::Vacant => None,
        }
    }

    pub fn push(&mut self, token: Token, score: f32) {
        (self.input, self.room) = (token, self.room - 1);
        let level = Level::ALL.into_iter().find(|level| level.token() == token);
        let who = SLOTS.contains(&token).then(|| self.named(token)).flatten();
        let symbol = match (token, level, who) {
            (_, Some(level), _) => Symbol::End(level),
            (_, _, Some(who)) => {
                let is_new = self.brief.is_stranger(who) && !self.roster.has(who);
                self.has_intruder |= is_new && self.brief.has_text() && score.exp() < INTRODUCTION;
                self.roster.mention(who);
                Symbol::Name(who)
            }
            (OPENING, ..) => Symbol::Open,
            (CLOSING, ..) => Symbol::Close,
            _ => self.brief.codec.vocabulary.spellings()[token as usize].as_str().into(),
        };
        self.scores.push(score);
        if symbol.ends_sentence() {
            self.ending = level;
            return;
        }
        if matches!(symbol, Symbol::Open | Symbol::Close) {
            let enters = (symbol == Symbol::Open) == (self.direction == Direction::Forward);
            self.depth = if enters { self.depth + 1 } else { self.depth.saturating_sub(1) };
        }
        let is_spelt = matches!(symbol, Symbol::Spelt(_));
        let is_word = symbol.is_name() || (is_spelt && !self.brief.kinds.marks.contains(&token));
        self.has_word |= is_word;
        self.symbols.push(symbol);
        if is_word && !self.brief.codec.scheme.marks.contains(&Level::Sentence) {
            self.cut_at_sentence();
        }
    }

    /// With no mark to say so, a sentence is known to be over only once another has begun.
    fn cut_at_sentence(&mut self) {
        let overruns = |symbols: &[Symbol]| {
            let text = prose::write(self.brief, &self.direction.order(symbols.to_vec()));
            sentences(&text).len() > 1
        };
        if !overruns(&self.symbols) {
            return;
        }
        // What lies between two sentences' words belongs to the first, but for an opening quote.
        let is_spare = |symbol: &Symbol| match self.direction {
            Direction::Forward => *symbol == Symbol::Open || *symbol == SPACE,
            Direction::Reverse => *symbol != Symbol::Open && !symbol.is_word(),
        };
        let mut kept = &self.symbols[..self.symbols.len() - 1];
        while let [rest @ .., last] = kept
            && is_spare(last)
        {
            kept = rest;
        }
        if kept.iter().any(Symbol::is_word) {
            self.symbols.truncate(kept.len());
            self.scores.truncate(self.symbols.len());
            self.ending = Some(Level::Sentence);
        }
    }

    /// Its score is its mean log-probability a token.
    pub fn finish(&self) -> Candidate<'a> {
        let mut symbols = self.direction.order(self.symbols.clone());
        prose::balance(&mut symbols, self.brief.sides);
        let grade = match () {
            _ if self.ending.is_none() && !self.is_bridge() => Grade::Cut,
            _ if self.has_intruder => flaws::grade(self.brief, &symbols).min(Grade::Flawed),
            _ => flaws::grade(self.brief, &symbols),
        };
        if self.brief.codec.scheme.unit != Unit::Token {
            prose::close_bracket(&mut symbols, self.brief.sides);
        }
        Candidate {
            text: prose::write(self.brief, &symbols),
            score: f64::from(self.scores.iter().sum::<f32>()) / self.scores.len() as f64,
            ends_story: self.ending == Some(Level::Story)
                && self.direction == Direction::Forward
                && self.brief.sides[1].symbols.is_empty(),
            grade,
            symbols,
        }
    }
}
