//! Reads prose back into a world's events.
//!
//! A sentence becomes `token`s with `mention`s, and then `clause`s. Each clause is matched to the
//! templates, `literal`ly or else `loose`ly, which gives `claim`s. The state then `settle`s which
//! step is meant. Whatever fits no step, or several, is a [`Doubt`] and changes nothing.

mod claim;
mod clause;
mod hedge;
mod idiom;
mod literal;
mod loose;
mod mention;
mod phrase;
mod sentence;
mod settle;
mod token;

use rustc_hash::FxHashSet;
use storyloom_story::{
    ActionId, Bound, Effort, Halt, MOST_STEPS, NumberId, PredicateId, Problem, Quantity, Step,
    ThingId, World,
    ground::{Simulator, State},
};

use crate::{
    Narration, Sentence, Style, Tense,
    english::{among, senses, verbs},
    phrasebook::{self, Phrasebook},
    style::Phrase,
    template::Template,
};
use claim::{Claim, Target};
use literal::Patterns;
use loose::Frames;
use mention::{Memory, Names};
use sentence::{Meaning, Part};
use settle::Verdict;
use token::Token;

/// A sentence with more words and marks than this is not read.
const LONGEST_SENTENCE: usize = 500;

/// What was made of some prose.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Its sentences, each with the steps and the facts that were read in it.
    pub narration: Narration,
    /// For each sentence, the line on which it begins, from 1.
    pub lines: Vec<usize>,
    /// The events, each of which can happen in its turn.
    pub steps: Vec<Step>,
    /// What was not read, in order.
    pub doubts: Vec<Doubt>,
    /// The tense of most of its verbs.
    pub(crate) tense: Option<Tense>,
    /// The things that it has mentioned, and those of its last sentence if that was understood.
    pub(crate) known: Vec<ThingId>,
    pub(crate) last: Vec<ThingId>,
}

/// A sentence, or a part of one, that was not read as an event or a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    /// The sentence's index.
    pub sentence: usize,
    /// Why not.
    pub trouble: Trouble,
    /// The same in words.
    pub message: String,
}

/// Why something was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// It matches nothing in the world.
    Unmatched,
    /// It fits more than one event equally.
    Ambiguous,
    /// It is understood, and tells an event that cannot happen there.
    Impossible,
}

impl Reading {
    /// How many sentences were understood in full, whether or not their events could happen.
    pub fn understood(&self) -> usize {
        let unread = self.doubts.iter().filter(|it| it.trouble != Trouble::Impossible);
        self.narration.sentences.len()
            - unread.map(|it| it.sentence).collect::<FxHashSet<_>>().len()
    }
}

/// Reads prose about one world.
pub struct Reader<'w> {
    book: Phrasebook<'w>,
    simulator: Simulator<'w>,
    names: Names,
    /// The templates of events and facts, those of goals, and the styles' own sentences.
    statements: Patterns,
    aims: Patterns,
    asides: Patterns,
    frames: Frames,
    /// Every form of the world's verbs, and of those of wishing.
    verbs: FxHashSet<String>,
    wishes: FxHashSet<String>,
}

/// A reading in progress.
struct Progress {
    reading: Reading,
    state: State,
    memory: Memory,
    /// How many more verbs have been in the past tense than in the present.
    past: isize,
}

impl<'w> Reader<'w> {
    /// It also knows the sentences that these styles add of their own, such as "The end."
    ///
    /// That fails only if a trigger never stops firing.
    pub fn new(world: &'w World, styles: &[&Style]) -> Result<Self, Problem> {
        let book = Phrasebook::new(world);
        let (mut statements, mut aims, mut asides) = <(Patterns, Patterns, Patterns)>::default();
        let (mut frames, mut verbs) = (Frames::default(), FxHashSet::default());
        let mut add = |target, name, said: &[&[Template]], unsaid: Option<Template>| {
            let patterns = if let Target::Aim(..) = target { &mut aims } else { &mut statements };
            said.iter().copied().flatten().for_each(|it| patterns.add(target, it));
            for template in said.iter().copied().flatten().chain(&unsaid) {
                frames.add(target, template, name, &book.cast);
                verbs.extend(template.verbs().flat_map(|it| it.forms()));
            }
        };
        // What is named for a verb is understood by that verb, whatever its templates say.
        for (index, action) in world.actions.iter().enumerate() {
            let reads = phrasebook::variants(world, &action.wording.reads, &action.params);
            let named = phrasebook::from_action_name(&book.cast, action).into_iter().next();
            add(
                Target::Event(ActionId(index)),
                &action.name,
                &[&book.events[index], &reads],
                named,
            );
        }
        for (index, predicate) in world.predicates.iter().enumerate() {
            let (id, name) = (PredicateId(index), &predicate.name);
            let reads = phrasebook::parse(&predicate.wording.reads, &predicate.params);
            let named = world
                .bound(id, true)
                .is_none()
                .then(|| phrasebook::from_fact_name(&book.cast, predicate));
            add(Target::Fact(id, true), name, &[&book.fact(id, true).says, &reads], named);
            add(Target::Fact(id, false), name, &[&book.fact(id, false).says], None);
            for holds in [true, false] {
                let words = book.fact(id, holds);
                let mut own = words.says.clone();
                own.retain(|it| it.subject().is_some());
                add(Target::Aim(id, holds), name, &[&words.aims, &own, &words.see_that], None);
            }
        }
        // A value is read as the tightest bound from below, or the least value as that from above.
        for (index, number) in world.numbers.iter().enumerate() {
            let of = Quantity::<ThingId> { number: NumberId(index), args: Vec::new() };
            for value in number.min..=number.max {
                let bound =
                    if value > number.min { Bound::AtLeast(value) } else { Bound::AtMost(value) };
                let reads = phrasebook::numbers::parse(
                    world,
                    of.number,
                    &number.wording.reads,
                    value,
                    None,
                );
                if let Ok(it) = world.bounded(&of, bound) {
                    let target = Target::Fact(it.atom.predicate, it.positive);
                    add(target, &number.name, &[book.value(of.number, value), &reads], None);
                }
            }
        }
        let closings = world.endings.iter().flat_map(|it| &it.says);
        let framing = world.opening.iter().flat_map(|it| &it.says).chain(closings);
        let sentences =
            Vec::from_iter(framing.flat_map(|it| storyloom_text::paragraphs(it).concat()));
        phrasebook::variants(world, &sentences, &[]).iter().for_each(|it| asides.add_aside(it));
        for phrase in
            [Phrase::Announce, Phrase::AnnounceMore, Phrase::Nothing, Phrase::Close, Phrase::Filler]
        {
            styles.iter().flat_map(|it| it.phrase(phrase)).for_each(|it| asides.add_aside(it));
        }
        Ok(Self {
            simulator: Simulator::new(world)?,
            names: Names::new(&book.cast),
            wishes: senses::WISHES.split_whitespace().flat_map(verbs::forms).collect(),
            book,
            statements,
            aims,
            asides,
            frames,
            verbs,
        })
    }

    /// Reads a story from its beginning.
    pub fn read(&mut self, text: &str, effort: &mut Effort) -> Result<Reading, Halt> {
        let state = self.simulator.start().clone();
        let mut so_far =
            Progress { reading: Reading::default(), state, memory: Memory::default(), past: 0 };
        // Sentences lose their line ends, but keep every other character.
        let lines = text.lines().zip(1..);
        let mut lines = lines.flat_map(|(line, number)| {
            line.chars().filter(|it| !it.is_whitespace()).map(move |_| number)
        });
        for (paragraph, sentences) in storyloom_text::paragraphs(text).into_iter().enumerate() {
            let mut quoted = false;
            for text in sentences {
                let mut own =
                    lines.by_ref().take(text.chars().filter(|it| !it.is_whitespace()).count());
                so_far.reading.lines.push(own.next().unwrap_or(1));
                own.for_each(drop);
                effort.spend(text.len())?;
                let tokens = token::tokenise(&text, &mut quoted);
                so_far.reading.narration.sentences.push(Sentence {
                    text,
                    paragraph,
                    ..Sentence::default()
                });
                self.sentence(tokens, &mut so_far, effort)?;
            }
        }
        let Progress { mut reading, mut memory, past, .. } = so_far;
        reading.tense = (past != 0).then_some(if past > 0 { Tense::Past } else { Tense::Present });
        reading.known = memory.known.into_iter().collect();
        if reading.doubts.last().is_none_or(|it| it.sentence + 1 < reading.lines.len()) {
            reading.last = memory.recent.pop_front().unwrap_or_default();
        }
        Ok(reading)
    }

    fn sentence(
        &mut self,
        mut tokens: Vec<Token>,
        so_far: &mut Progress,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        if tokens.len() > LONGEST_SENTENCE {
            so_far.doubt(
                Trouble::Unmatched,
                format!("a sentence of over {LONGEST_SENTENCE} words and marks is not read"),
            );
            return Ok(());
        }
        tokens.iter_mut().for_each(|it| it.verb |= self.verbs.contains(&it.word));
        clause::restore_verbs(&mut tokens);
        so_far.memory.mark(&mut tokens, &self.names, &self.book.cast);
        so_far.past += tense(&tokens);
        let parts = self.parts(&tokens);
        if parts.iter().all(|it| matches!(it.meaning, Meaning::Nothing | Meaning::Unknown)) {
            if tokens.iter().any(|it| storyloom_text::is_word(&it.word)) {
                let message = format!("{} matches nothing in this world", so_far.quote());
                so_far.doubt(Trouble::Unmatched, message);
            }
            return Ok(());
        }
        let first = so_far.reading.steps.len();
        for Part { tokens: range, meaning, recalls } in parts {
            match meaning {
                Meaning::Claims(claims) => {
                    self.claims(&claims, if recalls { 0 } else { first }, so_far, effort)?
                }
                Meaning::Unknown => {
                    let words =
                        tokens[range].iter().skip_while(|it| it.class == token::Class::Connective);
                    let words =
                        storyloom_text::detokenise(words.map(|it| &it.word)).replace(" 's", "'s");
                    let message = format!(
                        "in {}, \"{}\" matches nothing in this world",
                        so_far.quote(),
                        words.trim_end_matches('.')
                    );
                    so_far.doubt(Trouble::Unmatched, message);
                }
                Meaning::Remark | Meaning::Nothing => {}
            }
        }
        Ok(())
    }

    /// Takes the step that one of some rival claims tells. It may only recall any from `recalled` on.
    fn claims(
        &mut self,
        claims: &[Claim],
        recalled: usize,
        so_far: &mut Progress,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let (cast, steps) = (&self.book.cast, &so_far.reading.steps);
        let facts: Vec<_> = claims.iter().flat_map(|it| it.literals(cast)).collect();
        match settle::settle(claims, cast, &mut self.simulator, &so_far.state, effort)? {
            Some(Verdict::Happens(_)) if steps.len() == MOST_STEPS => {
                so_far
                    .doubt(Trouble::Impossible, format!("a story has at most {MOST_STEPS} steps"));
            }
            Some(Verdict::Happens(operator)) => {
                so_far.state = self.simulator.apply(&operator, &so_far.state)?.after;
                // The state may have settled which knight `the knight` was.
                let mentioned = claims
                    .iter()
                    .filter(|it| it.admits(&operator.step))
                    .flat_map(|it| it.slots.iter().zip(&operator.step.args));
                mentioned
                    .filter(|it| it.0.is_some())
                    .filter_map(|it| it.1.thing())
                    .for_each(|it| so_far.memory.note(it));
                let step = so_far.reading.steps.len();
                so_far.current().steps.push(step);
                so_far.reading.steps.push(operator.step);
            }
            Some(Verdict::Several(steps)) => {
                let shown: Vec<_> =
                    steps.iter().take(2).map(|it| cast.world.show_step(it)).collect();
                let which = match steps.len() {
                    0 => "too many events".to_owned(),
                    2 => format!("both {}", shown.join(" and ")),
                    all => format!("{} and {} more", shown.join(", "), all - 2),
                };
                let message = format!("{} fits {which}", so_far.quote());
                so_far.doubt(Trouble::Ambiguous, message);
            }
            Some(Verdict::Impossible(why)) if facts.is_empty() => {
                let told = |step| claims.iter().any(|it| it.admits(step));
                if !steps[recalled..].iter().rev().any(told) {
                    so_far.doubt(Trouble::Impossible, why);
                }
            }
            _ if facts.iter().all(|it| *it == facts[0]) => {
                so_far.current().facts.extend(facts.into_iter().next().map(Into::into));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Progress {
    fn current(&mut self) -> &mut Sentence {
        let sentences = &mut self.reading.narration.sentences;
        let last = sentences.len() - 1;
        &mut sentences[last]
    }

    /// The current sentence in quotes, cut short if it is long.
    fn quote(&mut self) -> String {
        const SHOWN: usize = 100;
        let text = &self.current().text;
        let shown: String = text.chars().take(SHOWN).filter(|it| !it.is_control()).collect();
        format!("\"{shown}{}\"", if text.chars().count() > SHOWN { "…" } else { "" })
    }

    fn doubt(&mut self, trouble: Trouble, message: String) {
        self.reading.doubts.push(Doubt {
            sentence: self.reading.lines.len() - 1,
            trouble,
            message,
        });
    }
}

/// 1 if a sentence's first verb that shows a tense is in the past, -1 if in the present, or else 0.
fn tense(tokens: &[Token]) -> isize {
    let mut verbs = tokens.iter().filter(|it| it.verb && !it.quoted && it.mention.is_none());
    let tense = verbs.find_map(|Token { word, .. }| match verbs::is_inflected(word) {
        true if verbs::is_past(word) => Some(1),
        true if word.ends_with('s') || among("am are", word) => Some(-1),
        _ => None,
    });
    tense.unwrap_or(0)
}
