//! Narration for a game: a story in instalments, how things stand, and single clauses.

use storyloom_story::{Atom, Bound, Event, Fact, Literal, Plan, Quantity, ThingId};

use crate::{
    Narration, Narrator, Tense,
    discourse::{self, Cue, Fabula, Motive, Source, Speech, Truth},
    realise::Realiser,
    style::Voice,
};

/// The place of some events in a story that is told as it happens.
#[derive(Clone, Copy)]
pub struct Instalment<'a> {
    /// The things that have been introduced.
    pub known: &'a [ThingId],
    /// Whether the audience knows a fact or an intention that held before the events.
    pub has_heard: &'a dyn Fn(&Literal) -> bool,
    /// Whether the story ends here.
    pub is_last: bool,
    /// Chooses among ways of saying the same thing.
    pub seed: u64,
}

/// A plan with nothing in it.
static NOTHING: Plan = Plan {
    start: Vec::new(),
    events: Vec::new(),
    links: Vec::new(),
    frames: Vec::new(),
    orderings: Vec::new(),
};

impl Narrator<'_> {
    /// Tells a plan's events as the next part of a story, and gives all that is then introduced.
    /// A frame with no steps is a motive that nobody has yet acted on.
    pub fn instalment(&self, plan: &Plan, place: &Instalment) -> (Narration, Vec<ThingId>) {
        let fabula = Fabula::new(&self.book, plan, &plan.frames);
        let speeches = discourse::instalment(fabula, self.style, place);
        let mut realiser =
            self.realiser(plan, self.style.voice, Some(place.seed)).resumed(place.known);
        if !place.is_last {
            realiser.remark_on_nothing();
        }
        realiser.instalment(&speeches)
    }

    /// Begins a story with the world's opening words and then these facts and intentions, and gives
    /// all that is then introduced.
    pub fn open(&self, literals: &[Literal], seed: u64) -> (Narration, Vec<ThingId>) {
        let (values, speeches) = self.statements(literals);
        let mut realiser = self.realiser(&values, self.style.voice, Some(seed));
        realiser.open();
        realiser.instalment(&speeches)
    }

    /// States facts and intentions, and gives all that is then introduced. The tense is the style's
    /// unless one is given.
    pub fn describe(
        &self,
        literals: &[Literal],
        known: &[ThingId],
        tense: Option<Tense>,
        seed: Option<u64>,
    ) -> (Narration, Vec<ThingId>) {
        let (values, speeches) = self.statements(literals);
        let voice = Voice { tense: tense.unwrap_or(self.style.voice.tense), ..self.style.voice };
        self.realiser(&values, voice, seed).resumed(known).instalment(&speeches)
    }

    /// A plan that starts with the values of the numbers, and the speech acts that state it all.
    fn statements<'p>(&self, literals: &'p [Literal]) -> (Plan, Vec<Speech<'p>>) {
        // Of the bounds on one number, the tightest gives its value.
        let (world, mut values) = (self.book.world, NOTHING.clone());
        let truths = || literals.iter().filter_map(Truth::about_world);
        let is_outdone = |it: Truth| {
            truths().any(|other| world.outdoes((other.fact, other.holds), (it.fact, it.holds)))
        };
        for Truth { fact, holds } in truths().filter(|&it| !is_outdone(it)) {
            if let Some((number, Bound::AtLeast(value) | Bound::AtMost(value))) =
                world.bound(fact.predicate, holds)
            {
                let all = world.valued(&Quantity { number, args: fact.args.clone() }, value);
                values.start.extend(all.into_iter().filter(|it| it.positive).map(Literal::from));
            }
        }
        let news = literals.iter().filter(|it| !Truth::about_world(it).is_some_and(is_outdone));
        let speeches = news.filter_map(|literal| match &literal.atom {
            Atom::Fact(_) => Some(Speech::State(Truth::about_world(literal)?, Cue::Background)),
            Atom::Intends { who, goal } if literal.positive => {
                Some(Speech::Want(Motive { who: *who, goal, source: None }, Source::Given))
            }
            _ => None,
        });
        let subject = literals.first().and_then(|literal| match &literal.atom {
            Atom::Fact(fact) => fact.args.first().copied(),
            Atom::Intends { who, .. } => Some(*who),
            Atom::Delegated { .. } => None,
        });
        (values, subject.map(Speech::Introduce).into_iter().chain(speeches).collect())
    }

    /// Those of a state's facts that would not go without saying.
    pub fn remarkable(&self, state: Vec<Literal>) -> Vec<Literal> {
        let plan = Plan { start: state, ..NOTHING.clone() };
        let fabula = Fabula::new(&self.book, &plan, &[]);
        let stated =
            |it: &&Literal| Truth::about_world(it).is_some_and(|it| fabula.is_worth_stating(it));
        plan.start.iter().filter(stated).cloned().collect()
    }

    /// Whether the world has words for telling in passing that a fact holds, or that it does not.
    pub fn is_tellable(&self, fact: &Fact, holds: bool) -> bool {
        self.book.fact(fact.predicate, holds).tellable
    }

    /// Whether a fact says that its first argument is at its second.
    pub fn locates(&self, fact: &Fact) -> bool {
        Fabula::new(&self.book, &NOTHING, &[]).locates(fact)
    }

    /// What an event is for one of its actors to do: `slay the dragon`.
    pub fn deed(&self, event: &Event, actor: ThingId) -> Option<String> {
        self.plainly(Tense::Present).deed(event, actor)
    }

    /// `Aladdin slew the dragon`
    pub fn event_clause(&self, event: &Event) -> String {
        self.plainly(Tense::Past).event_clause(event)
    }

    /// The same for a step of a plan, in the words that suit the state before it.
    pub fn step_clause(&self, plan: &Plan, step: usize) -> String {
        self.plainly_in(plan, Tense::Past).step_clause(step)
    }

    /// `the dragon was dead` or, of an intention, what is wanted: `to be rid of the genie`.
    pub fn literal_clause(&self, literal: &Literal) -> String {
        self.plainly(Tense::Past).literal_clause(literal)
    }

    /// With full names, and the first template that suits.
    fn plainly(&self, tense: Tense) -> Realiser<'_> {
        self.plainly_in(&NOTHING, tense)
    }

    fn plainly_in<'a>(&'a self, plan: &'a Plan, tense: Tense) -> Realiser<'a> {
        let everything = Vec::from_iter((0..self.book.world.things.len()).map(ThingId));
        self.realiser(plan, Voice { tense, ..Voice::default() }, None).resumed(&everything)
    }
}
