//! A suggestion as it is drawn: which tokens may come next, and how it is written out.

use storyloom_sdk::{Continuation, network::Token};
use storyloom_text::{detokenise, ends_sentence, is_word};

use crate::{
    capitals::{Capitals, capitalise},
    model::{Context, Model},
    quotes::{CLOSE, OPEN, Quotes},
    vocabulary::{CLOSING, OPENING, SENTENCE, STORY, UNKNOWN, Vocabulary},
};

/// What all the drafts for one text share.
pub struct Brief<'a> {
    vocabulary: &'a Vocabulary,
    context: &'a Context,
    /// The writer's unfinished sentence; empty at the start of one.
    begun: &'a [Token],
    quotes: Quotes,
    marks: Vec<Token>,
    stops: Vec<Token>,
    /// Marks that come in pairs, other than quotes. In a corpus they mostly hold an editor's notes.
    brackets: Vec<Token>,
}

impl<'a> Brief<'a> {
    pub fn new(model: &'a Model, context: &'a Context) -> Self {
        let vocabulary = &model.vocabulary;
        let is_mark = |&(_, spelling): &(Token, &str)| !is_word(spelling.trim_start_matches('\''));
        let marks: Vec<_> = vocabulary.learned().filter(is_mark).collect();
        let those = |test: fn(&str) -> bool| {
            marks.iter().filter(|mark| test(mark.1)).map(|mark| mark.0).collect()
        };
        Self {
            vocabulary,
            context,
            begun: context.sentences().next_back().unwrap_or_default(),
            quotes: context.reader.style().unwrap_or(model.quotes),
            marks: those(|_| true),
            stops: those(ends_sentence),
            brackets: those(|mark| "()[]{}_*".contains(mark)),
        }
    }

    /// Whether there is any word to suggest.
    pub fn has_words(&self) -> bool {
        self.vocabulary.learned().count() > self.marks.len()
    }
}

#[derive(Clone)]
pub struct Draft<'a> {
    brief: &'a Brief<'a>,
    tokens: Vec<Token>,
    /// The speeches that are open, outermost first.
    open: Vec<Quotes>,
    /// The tokens as the writer will see them.
    spellings: Vec<String>,
    capitals: Capitals,
    has_word: bool,
    /// The tokens' log-probability.
    score: f64,
    /// [`SENTENCE`] or [`STORY`], once the network has ended the sentence.
    ending: Option<Token>,
}

impl<'a> Draft<'a> {
    pub fn new(brief: &'a Brief<'a>) -> Self {
        let mut capitals = Capitals::default();
        for &token in brief.begun {
            capitals.next(if token == UNKNOWN { "word" } else { brief.vocabulary.spelling(token) });
        }
        let open = brief.context.reader.open.clone();
        let (tokens, spellings) = Default::default();
        Self { brief, tokens, open, spellings, capitals, has_word: false, score: 0.0, ending: None }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// The token that the network reads next.
    pub fn input(&self) -> Token {
        self.tokens.last().copied().unwrap_or(self.brief.context.next_input())
    }

    /// What may not come next. `is_last` says that no more will fit after it.
    pub fn forbidden(&self, is_last: bool) -> Vec<Token> {
        let Brief { marks, stops, brackets, .. } = self.brief;
        let mut forbidden = vec![UNKNOWN, if self.open.is_empty() { CLOSING } else { OPENING }];
        let after_space = self.tokens.is_empty() && self.brief.context.spaced;
        if is_last && !self.has_word {
            forbidden.extend([STORY, SENTENCE, OPENING, CLOSING].iter().chain(marks));
        } else if after_space || [STORY, SENTENCE, OPENING].contains(&self.input()) {
            forbidden.extend([STORY, SENTENCE, CLOSING].iter().chain(marks));
        } else if !self.has_word {
            forbidden.extend([STORY, SENTENCE].iter().chain(stops));
        }
        forbidden.extend(brackets);
        forbidden.sort_unstable();
        forbidden.dedup();
        forbidden
    }

    pub fn push(&mut self, token: Token, score: f32) {
        self.score += f64::from(score);
        if [STORY, SENTENCE].contains(&token) {
            self.ending = Some(token);
            return;
        }
        match token {
            OPENING => self.open.push(self.brief.quotes),
            CLOSING => drop(self.open.pop()),
            _ => self.has_word |= !self.brief.marks.contains(&token),
        }
        let spelling = self.brief.vocabulary.spelling(token);
        let cased =
            if self.capitals.next(spelling) { capitalise(spelling) } else { spelling.into() };
        self.spellings.push(cased.replace('\'', self.brief.quotes.apostrophe()));
        self.tokens.push(token);
    }

    /// Whether it ends as a sentence should, and is not one that the story already has.
    pub fn is_sound(&self) -> bool {
        let Brief { context, stops, .. } = self.brief;
        let last = self.tokens.iter().rfind(|&&token| token != CLOSING);
        self.has_ended()
            && (stops.is_empty() || last.is_some_and(|last| stops.contains(last)))
            && !context.sentences().any(|sentence| sentence == self.tokens)
    }

    /// The suggestion, with every speech closed. Its score is its mean log-probability a token.
    pub fn finish(mut self) -> Continuation {
        self.spellings.extend(self.open.iter().map(|_| CLOSE.to_owned()));
        // Spacing goes by the vocabulary's marks, which cannot be mistaken; then come the writer's.
        let mut open = self.brief.context.reader.open.clone();
        let restyle = |character: char| {
            if OPEN.contains(character) {
                open.push(self.brief.quotes);
                self.brief.quotes.0
            } else if CLOSE.contains(character) {
                open.pop().unwrap_or(self.brief.quotes).1
            } else {
                character
            }
        };
        Continuation {
            text: detokenise(&self.spellings).chars().map(restyle).collect(),
            score: self.score / (self.tokens.len() + usize::from(self.has_ended())) as f64,
            ends_story: self.ending == Some(STORY),
            stands_alone: false,
            source: None,
        }
    }
}
