//! Fills in one template: agreement, tense, denial, and goals as verb phrases.

use std::ptr;

use rand::seq::IndexedRandom;
use storyloom_story::{Fact, Goal, Literal, Param, ThingId};

use super::Realiser;
use crate::{
    discourse::borrowed,
    english::nouns::Case,
    template::{Piece, Template},
    unworded,
};

/// What stands in a slot.
#[derive(Clone)]
pub enum Filler<'p> {
    /// Several are joined with `and`.
    Things(Vec<ThingId>),
    /// A goal, and who is to reach it.
    Goal(&'p Literal<Fact>, Option<ThingId>),
}

/// The form of a clause's first verb, and of those that share its subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `she was`
    Past,
    /// `she was still`
    Still,
    /// `be`
    Bare,
    /// `her to be`
    Infinitive,
}

/// A template with all that it needs to be said.
pub struct Clause<'p> {
    pub template: Template,
    pub fillers: Vec<Filler<'p>>,
    /// The template says what is no longer so.
    pub undone: bool,
}

impl Clause<'_> {
    /// The one thing that is the subject, if the verb comes straight after it.
    pub fn subject(&self) -> Option<ThingId> {
        match &self.fillers[self.template.predicate()?.0] {
            Filler::Things(things) if things.len() == 1 => Some(things[0]),
            _ => None,
        }
    }

    /// What follows the verb in a clause such as `{who} [be] rich`.
    pub fn quality(&self) -> Option<&str> {
        match self.template.predicate()?.1 {
            [Piece::Verb { base, denied: false, .. }, Piece::Text(quality)]
                if base == "be" && !self.undone =>
            {
                Some(quality)
            }
            _ => None,
        }
    }

    fn has_verb(&self) -> bool {
        self.template.0.iter().any(|piece| matches!(piece, Piece::Verb { .. }))
    }
}

impl<'p> Realiser<'_> {
    /// One of an author's templates: not the last one used, if there is another.
    pub fn choose(&mut self, texts: &[String], params: &[Param]) -> Option<Template> {
        let fresh: Vec<_> = texts
            .iter()
            .filter(|text| texts.len() == 1 || !self.used.contains(&ptr::from_ref(*text)))
            .collect();
        let text = *fresh.choose(&mut self.rng)?;
        texts.iter().for_each(|text| _ = self.used.remove(&ptr::from_ref(text)));
        self.used.insert(ptr::from_ref(text));
        Template::parse(text, params).ok()
    }

    pub fn fact(&mut self, literal: &Literal<&Fact>) -> Clause<'p> {
        let predicate = &self.cast.world[literal.atom.predicate];
        let (wording, params) = (&predicate.wording, &predicate.params);
        let (says, opposite) = match self.choose(&wording.says, params) {
            Some(says) => (says, None),
            None => unworded::fact(predicate),
        };
        let denial =
            (!literal.positive).then(|| self.choose(&wording.says_not, params).or(opposite));
        let undone = matches!(denial, Some(None));
        Clause {
            template: denial.flatten().unwrap_or(says),
            fillers: fillers(literal.atom),
            undone,
        }
    }

    pub fn say(&mut self, clause: &Clause, form: Form) {
        if clause.undone && !clause.has_verb() {
            self.page.write("it was no longer so that ");
        }
        self.pieces(&clause.template.0, clause, form, None);
    }

    /// Says a clause from its verb on, for a subject that has been said or is understood.
    pub fn say_predicate(&mut self, clause: &Clause, form: Form, subject: Option<ThingId>) {
        let pieces = clause.template.predicate().map_or(&clause.template.0[..], |(_, rest)| rest);
        self.pieces(pieces, clause, form, subject);
    }

    fn pieces(
        &mut self,
        pieces: &[Piece],
        clause: &Clause,
        mut form: Form,
        mut subject: Option<ThingId>,
    ) {
        let mut undone = clause.undone;
        let (mut subjects, mut verbs) = (0, 0);
        if subject.is_none() {
            self.plural = false;
        }
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) => self.page.write(text),
                Piece::Verb { base, past, denied } => {
                    self.page.local = subject;
                    let text = conjugate(base, past, form, self.plural, *denied, undone);
                    self.page.write(&text);
                    (undone, subjects, verbs) = (false, 0, verbs + 1);
                    form = if form == Form::Still { Form::Past } else { form };
                }
                Piece::Slot(slot) | Piece::Owner(slot) => match &clause.fillers[*slot] {
                    Filler::Goal(goal, agent) => {
                        self.voiced = true;
                        self.aim(&borrowed(goal), *agent);
                    }
                    Filler::Things(things) if matches!(piece, Piece::Owner(_)) => {
                        _ = self.things(things, Case::Possessive, false)
                    }
                    Filler::Things(things) if is_subject(pieces, index) => {
                        // A new subject starts a clause of its own.
                        form = if verbs > 0 { Form::Past } else { form };
                        let case =
                            if form == Form::Infinitive { Case::Object } else { Case::Subject };
                        let listed = subjects > 0 || leads_on(&pieces[index + 1..]);
                        self.plural = self.things(things, case, listed) || subjects > 0;
                        (subject, subjects) = (things.last().copied(), subjects + 1);
                    }
                    Filler::Things(things) => {
                        _ = self.things(things, Case::Object, leads_on(&pieces[index + 1..]))
                    }
                },
            }
        }
    }

    /// Mentions things as a list, and gives whether that is plural.
    fn things(&mut self, things: &[ThingId], case: Case, by_name: bool) -> bool {
        let mut plural = things.len() > 1;
        for (index, &thing) in things.iter().enumerate() {
            self.page.write(separator(index, things.len()));
            plural |= match by_name || things.len() > 1 {
                true => self.page.name(thing, case),
                false => self.page.mention(thing, case),
            };
        }
        plural
    }

    /// Says a goal as what `agent` is to do: `get him the lamp`.
    pub fn aims(&mut self, goal: &Goal, agent: ThingId) {
        for (index, part) in goal.literals().iter().enumerate() {
            self.page.write(separator(index, goal.literals().len()));
            self.aim(&borrowed(part), Some(agent));
        }
    }

    fn aim(&mut self, goal: &Literal<&Fact>, agent: Option<ThingId>) {
        match self.own_aim(goal, agent) {
            Ok(clause) => self.say_predicate(&clause, Form::Bare, agent),
            Err(clause) => {
                self.page.write("see that ");
                self.say(&clause, Form::Past);
            }
        }
    }

    /// A goal that is best told as another's state: wanted `the dragon to be dead`.
    pub fn wished_state(&mut self, goal: &Goal, who: ThingId) -> Option<Clause<'p>> {
        let [only] = goal.literals() else { return None };
        self.own_aim(&borrowed(only), Some(who)).err().filter(|it| it.subject().is_some())
    }

    /// A clause for the goal that `agent` can be the subject of, or else the plain fact.
    fn own_aim(
        &mut self,
        goal: &Literal<&Fact>,
        agent: Option<ThingId>,
    ) -> Result<Clause<'p>, Clause<'p>> {
        let predicate = &self.cast.world[goal.atom.predicate];
        let wording = &predicate.wording;
        let texts = if goal.positive { &wording.aims } else { &wording.aims_not };
        let mut aims: Vec<_> =
            texts.iter().flat_map(|it| Template::parse(it, &predicate.params)).collect();
        if aims.is_empty() && wording.says.is_empty() {
            aims = unworded::aims(self.cast.world, predicate, goal.positive);
        }
        let mut aim = |fits: &dyn Fn(&Template) -> bool| {
            let fitting: Vec<_> = aims.iter().filter(|it| fits(it)).collect();
            let template = (*fitting.choose(&mut self.rng)?).clone();
            Some(Clause { template, fillers: fillers(goal.atom), undone: false })
        };
        let own =
            aim(&|it| it.predicate().is_some_and(|(slot, _)| Some(goal.atom.args[slot]) == agent));
        let anyones = aim(&|it| matches!(it.0[0], Piece::Verb { .. }));
        let plain = self.fact(goal);
        match own {
            Some(own) => Ok(own),
            None if agent.is_some() && plain.subject() == agent => Ok(plain),
            None => anyones.ok_or(plain),
        }
    }
}

fn fillers<'p>(fact: &Fact) -> Vec<Filler<'p>> {
    fact.args.iter().map(|&thing| Filler::Things(vec![thing])).collect()
}

/// What goes before an item of a list.
pub fn separator(index: usize, length: usize) -> &'static str {
    match index {
        0 => "",
        _ if index + 1 == length => " and ",
        _ => ", ",
    }
}

/// Whether these pieces carry on the noun phrase before them.
fn leads_on(rest: &[Piece]) -> bool {
    match rest {
        [Piece::Text(gap), Piece::Slot(_), ..] if gap == " and " || gap == ", " => true,
        [Piece::Text(text), ..] => [", wh", " who", " which"].iter().any(|it| text.starts_with(it)),
        _ => false,
    }
}

/// Whether a slot opens the template, or comes straight before a verb, alone or in a list.
fn is_subject(pieces: &[Piece], index: usize) -> bool {
    let is_adverb = |gap: &str| {
        gap.trim().ends_with("ly")
            || crate::english::among("also always never soon still", gap.trim())
    };
    match &pieces[index + 1..] {
        _ if index == 0 => true,
        [Piece::Text(gap), Piece::Verb { .. }, ..] => {
            gap == " " || is_adverb(gap) && !gap.trim().contains(' ')
        }
        [Piece::Text(gap), Piece::Slot(_), ..] if gap == " and " || gap == ", " => {
            let opens = !pieces[..index].iter().any(|piece| matches!(piece, Piece::Verb { .. }));
            opens && is_subject(pieces, index + 2)
        }
        _ => false,
    }
}

fn conjugate(
    base: &str,
    past: &str,
    form: Form,
    plural: bool,
    denied: bool,
    undone: bool,
) -> String {
    let past = if base == "be" && plural { "were" } else { past };
    let adverb = match (denied, undone) {
        (true, false) => "not ",
        (false, true) => "no longer ",
        _ => "",
    };
    let still = if form == Form::Still { "still " } else { "" };
    match form {
        Form::Bare => format!("{adverb}{base}"),
        Form::Infinitive => format!("{adverb}to {base}"),
        _ if base == "be" => format!("{past} {still}{adverb}").trim_end().to_owned(),
        _ if base == "can" && !adverb.is_empty() => format!("{still}could {}", adverb.trim_end()),
        _ if adverb == "not " => format!("{still}did not {base}"),
        _ => format!("{still}{adverb}{past}"),
    }
}
