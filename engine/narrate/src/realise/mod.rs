//! Finds the words for each move, and joins clauses into sentences.

mod clause;
mod page;

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_story::{Atom, Event, Fact, Goal, Literal, ThingId, Value};

use crate::{
    Narration,
    cast::Cast,
    discourse::{Move, Reason, Source, Success},
    english::{among, lexicon, nouns::Case},
    template::Piece,
    unworded,
};
use clause::{Clause, Filler, Form, separator};
use page::Page;

/// The most clauses in one sentence, and the most things in one subject.
const LONGEST_LIST: usize = 3;

pub fn realise(cast: &Cast, paragraphs: &[Vec<Move>], seed: u64) -> Narration {
    let mut realiser = Realiser {
        cast,
        page: Page::new(cast),
        rng: ChaCha8Rng::seed_from_u64(seed),
        used: HashSet::new(),
        phrase: "",
        purpose: "",
        open: None,
        plural: false,
        voiced: false,
        wanter: None,
        doer: None,
    };
    for moves in paragraphs {
        moves.iter().for_each(|it| realiser.tell(it));
        realiser.open = None;
        realiser.page.end_paragraph();
    }
    realiser.page.finish()
}

struct Realiser<'c> {
    cast: &'c Cast<'c>,
    page: Page<'c>,
    rng: ChaCha8Rng,
    /// The template that was last used from each list, by address.
    used: HashSet<*const String>,
    /// The last stock phrase.
    phrase: &'static str,
    /// The last one that gave an act's purpose, which a reader still hears several sentences on.
    purpose: &'static str,
    /// The sort and subject of the sentence in progress, if one more clause may join it.
    open: Option<(Sort, ThingId)>,
    /// Whether the last subject was plural.
    plural: bool,
    /// Whether the last act's sentence gave the goal that it passed on.
    voiced: bool,
    /// Whose goal the last sentence gave.
    wanter: Option<ThingId>,
    /// Whose act the last sentence gave.
    doer: Option<ThingId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    State,
    Want,
    Act,
}

impl Realiser<'_> {
    fn tell(&mut self, told: &Move) {
        match told {
            Move::Background(facts) => self.background(facts),
            Move::Want { source: Source::Order, .. } if self.voiced => self.open = None,
            Move::Want { who, goal, source } => self.want(*who, goal, *source),
            Move::Act { event, reason, success } => {
                self.act(event, *reason, success.is_some());
                self.success(*success);
            }
            Move::Results(literals) => {
                let clauses = self.gathered(literals);
                self.list(&["now "], clauses.iter().map(|it| (it, Form::Past)).collect());
            }
            Move::Thwarted { who, goal, meant, pending } => {
                self.thwarted(*who, goal, meant, *pending)
            }
            Move::Ending { changed, still } => self.ending(changed, still),
        }
    }

    /// Starts a sentence with one of some stock phrases.
    fn begin(&mut self, phrases: &[&'static str]) {
        self.page.end_sentence();
        (self.open, self.wanter, self.doer) = (None, None, None);
        self.stock(phrases);
    }

    fn stock(&mut self, phrases: &[&'static str]) {
        let mut index = self.rng.random_range(0..phrases.len());
        if phrases[index] == self.phrase {
            index = (index + 1) % phrases.len();
        }
        self.phrase = phrases[index];
        self.page.write(self.phrase);
    }

    /// Adds a clause to the sentence in progress if the two share a subject, and says whether it did.
    fn join(&mut self, sort: Sort, clause: &Clause) -> bool {
        let subject = clause.subject().filter(|_| clause.template.is_simple());
        let joins = subject.is_some_and(|subject| self.open == Some((sort, subject)));
        if joins {
            self.page.write(" and ");
            self.say_predicate(clause, Form::Past, subject);
            self.open = None;
        }
        joins
    }

    /// Says a clause to which another may be joined.
    fn open_with(&mut self, sort: Sort, clause: &Clause) {
        self.say(clause, Form::Past);
        self.open = clause.subject().filter(|_| clause.template.is_simple()).map(|it| (sort, it));
    }

    fn background(&mut self, facts: &[&Fact]) {
        let literals: Vec<_> = facts.iter().map(|&atom| Literal { atom, positive: true }).collect();
        for clause in self.gathered(&literals) {
            if !self.join(Sort::State, &clause) {
                match self.page.is_blank() {
                    true => self.begin(&["once upon a time, ", "long ago, ", "once, "]),
                    false => self.begin(&[""]),
                }
                self.open_with(Sort::State, &clause);
            }
        }
    }

    /// A clause for each literal, or for a run that differ only in their subjects.
    fn gathered<'p>(&mut self, literals: &[Literal<&Fact>]) -> Vec<Clause<'p>> {
        let cast = self.cast;
        let role = |it: &Literal<&Fact>| it.atom.args.first().map(|&it| cast.member(it).role);
        let alike = |a: &Literal<&Fact>, b: &Literal<&Fact>| {
            role(a) == role(b)
                && (a.positive, a.atom.predicate, a.atom.args.get(1..))
                    == (b.positive, b.atom.predicate, b.atom.args.get(1..))
        };
        let mut clauses = Vec::new();
        for run in literals.chunk_by(alike).flat_map(|run| run.chunks(LONGEST_LIST)) {
            let mut clause = self.fact(&run[0]);
            // "Were a knight" and "drew his sword" cannot be said of several.
            let singular = |piece: &Piece| match piece {
                Piece::Text(text) => {
                    text.split(' ').nth(1).is_some_and(|it| among(lexicon::ARTICLES, it))
                }
                piece => matches!(piece, Piece::Slot(0) | Piece::Owner(0)),
            };
            if matches!(clause.template.predicate(), Some((0, rest)) if !rest.iter().any(singular))
            {
                clause.fillers[0] = Filler::Things(run.iter().map(|it| it.atom.args[0]).collect());
                clauses.push(clause);
            } else {
                clauses.push(clause);
                clauses.extend(run[1..].iter().map(|literal| self.fact(literal)));
            }
        }
        clauses
    }

    /// Says clauses a few to a sentence, the first after one of the `openings`.
    fn list(&mut self, mut openings: &[&'static str], clauses: Vec<(&Clause, Form)>) {
        let shared = |a: &(&Clause, Form), b: &(&Clause, Form)| {
            a.1 == b.1 && a.0.subject().is_some() && a.0.subject() == b.0.subject()
        };
        let runs: Vec<_> = clauses.chunk_by(shared).flat_map(|run| run.chunks(2)).collect();
        for sentence in runs.chunks(LONGEST_LIST) {
            self.begin(openings);
            openings = &[""];
            for (index, run) in sentence.iter().enumerate() {
                self.page.write(if index > 0 { "," } else { "" });
                self.page.write(separator(index, sentence.len()));
                self.say(run[0].0, run[0].1);
                if let [(first, _), (second, form)] = run {
                    self.page.write(" and");
                    if first.quality().is_some()
                        && let Some(quality) = second.quality()
                    {
                        self.page.write(quality);
                    } else {
                        self.page.write(" ");
                        self.say_predicate(second, *form, second.subject());
                    }
                }
            }
        }
    }

    fn want(&mut self, who: ThingId, goal: &Goal, source: Source) {
        let state = self.wished_state(goal, who);
        if state.is_none() && self.open == Some((Sort::Want, who)) {
            self.page.write(" and ");
            (self.page.local, self.open) = (Some(who), None);
        } else {
            let more = self.wanter == Some(who);
            match source {
                Source::Event if !more => self.begin(&["now ", "from that moment "]),
                _ => self.begin(&[""]),
            }
            self.page.mention(who, Case::Subject);
            self.stock(match source {
                _ if more => &[" also wanted "],
                Source::Start => &[" wanted ", " dearly wanted "],
                Source::Reminder => &[" still wanted "],
                Source::Event | Source::Order => &[" wanted "],
            });
            self.open = state.is_none().then_some((Sort::Want, who));
        }
        match state {
            Some(state) => self.say(&state, Form::Infinitive),
            None => {
                self.page.write("to ");
                self.aims(goal, who);
            }
        }
        self.wanter = Some(who);
    }

    /// Tells imagined acts only as what their own actor meant to do.
    fn thwarted(&mut self, who: ThingId, goal: &Goal, meant: &[&Event], pending: bool) {
        let mut acts: Vec<_> = meant.iter().map(|event| self.event(event)).collect();
        acts.retain(|act| act.subject() == Some(who) && act.template.is_simple());
        if !acts.is_empty() {
            self.begin(&[""]);
            self.page.mention(who, Case::Subject);
            self.page.write(if pending { " still meant to " } else { " meant to " });
            for (index, act) in acts.iter().enumerate() {
                self.page.write(separator(index, acts.len()));
                self.say_predicate(act, Form::Bare, Some(who));
            }
        }
        self.begin(&["but "]);
        self.page.mention(who, Case::Possessive);
        self.page.write(" plan to ");
        self.aims(goal, who);
        self.page.write(if pending { " remained unfinished" } else { " would come to nothing" });
    }

    fn event<'p>(&mut self, event: &'p Event) -> Clause<'p> {
        let action = &self.cast.world[event.step.action];
        let template = self.choose(&action.wording.says, &action.params);
        let template = template.unwrap_or_else(|| unworded::event(self.cast, event));
        let args = event.step.args.iter().map(|arg| match arg {
            Value::Thing(thing) => Filler::Things(vec![*thing]),
            Value::Goal(goal) => Filler::Goal(goal, recipient(event, goal)),
        });
        let actors = event.actors.iter().map(|&actor| Filler::Things(vec![actor]));
        Clause { template, fillers: args.chain(actors).collect(), undone: false }
    }

    fn act(&mut self, event: &Event, reason: Reason, succeeds: bool) {
        let clause = self.event(event);
        self.voiced = false;
        // Acts share a sentence only if they share a motive, or have none.
        let aimless = reason == Reason::Unsaid && !succeeds && !event.actors.is_empty();
        let again = self.doer.is_some() && self.doer == clause.subject();
        if (aimless || reason == Reason::Continues) && self.join(Sort::Act, &clause) {
            return;
        }
        let led = clause.subject().is_some_and(|subject| event.actors == [subject]);
        match reason {
            Reason::Unsaid | Reason::Continues if again => {
                self.begin(&["then ", "after that, ", ""])
            }
            Reason::Unsaid | Reason::Continues => self.begin(&[""]),
            Reason::Follows => self.begin(&["so ", "and so "]),

            Reason::Serves(goal) => {
                // An opening phrase would dangle before a sentence with another subject.
                match led {
                    true => {
                        self.phrase = self.purpose;
                        self.begin(&["to ", "hoping to ", "in order to ", "determined to "]);
                        self.purpose = self.phrase;
                    }
                    false => {
                        self.begin(&["because "]);
                        self.page.mention(event.actors[0], Case::Subject);
                        self.page.write(" wanted to ");
                    }
                }
                self.page.coming = Some(event.actors[0]);
                self.aims(goal, event.actors[0]);
                self.page.coming = None;
                self.page.write(", ");
            }
        }
        self.open_with(Sort::Act, &clause);
        self.doer = clause.subject();
        if self.voiced {
            self.open = None;
        }
    }

    fn success(&mut self, success: Option<Success>) {
        match success {
            None => return,
            Some(Success::Ordered) => self.stock(&[", as instructed", ", just as ordered"]),
            Some(Success::Shared) => {
                self.stock(&[", as they had hoped", ", just as they had wished"])
            }
            Some(Success::Own(who)) => {
                self.page.write(", as ");
                if self.page.pronoun(who, Case::Subject).is_some() || self.page.local != Some(who) {
                    self.page.mention(who, Case::Subject);
                    self.page.write(" had ");
                }
                self.page.write("intended");
            }
        }
        self.open = None;
    }

    fn ending(&mut self, changed: &[Literal<&Fact>], still: &[Literal<&Fact>]) {
        let (changed, still) = (self.gathered(changed), self.gathered(still));
        let clauses = changed
            .iter()
            .map(|it| (it, Form::Past))
            .chain(still.iter().map(|it| (it, Form::Still)));
        self.page.start_afresh();
        match self.page.is_blank() {
            true if changed.is_empty() && still.is_empty() => self.begin(&["nothing happened"]),
            true => self.list(&["nothing happened, and "], clauses.collect()),
            false => {
                self.list(&["in the end, ", "at last, ", "when all was done, "], clauses.collect())
            }
        }
    }
}

/// Who comes to want a goal through this event.
fn recipient(event: &Event, task: &Literal<Fact>) -> Option<ThingId> {
    event.asserts.iter().find_map(|literal| match &literal.atom {
        Atom::Intends { who, goal } if goal.literals().contains(task) => Some(*who),
        _ => None,
    })
}
