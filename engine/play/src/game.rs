//! One player's game.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_runtime::{Error, Result};
use storyloom_story::{Fact, Literal, Status, Step, Term, ThingId, World, did_you_mean};

use crate::{
    Cause, Deed, Event, Position, Save, Stage, Turn,
    director::{Director, Round},
    turn::{Draft, Reason},
};

/// A game under way. A clone is a fork that costs a few pointers, and shares the past.
///
/// One seed and the same moves give the same game. A method that fails changes nothing.
#[derive(Clone)]
pub struct Game {
    pub(crate) stage: Arc<Stage>,
    pub(crate) player: ThingId,
    pub(crate) seed: u64,
    pub(crate) turn: Arc<Turn>,
    /// The save that it came from, while some of that does not apply and nothing new has happened.
    pub(crate) shelved: Option<Arc<Save>>,
}

/// Where a game is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outlook {
    /// There is a plan for the ending with this index.
    Heading(usize),
    /// No plan was found within the budget.
    Adrift,
    /// It is proven that no plan reaches any ending. Moves can still be made.
    DeadEnd,
    /// The ending with this index has come about, and the game is over.
    Ended(usize),
}

impl Game {
    /// The most turns that a game can have.
    pub const MOST_TURNS: usize = 10_000;

    /// Opens a game as the character of this name or, with none, the world's `player`.
    pub fn new(stage: &Arc<Stage>, player: Option<&str>, seed: u64) -> Result<Self> {
        let mut game = Self::unplanned(stage, player, seed)?;
        game.settle(Director::default())?;
        Ok(game)
    }

    /// The same, before the planner has been asked anything.
    pub(crate) fn unplanned(stage: &Arc<Stage>, player: Option<&str>, seed: u64) -> Result<Self> {
        let (player, position) = (cast(stage.world(), player)?, stage.start.clone());
        let turn = stage.with(|machine| {
            let (text, audience) = machine.open(player, seed);
            let ending = machine.is_complete(&position.state, &position.passed).then_some(0);
            let (number, events, count, director, imposed, previous) = Default::default();
            Turn {
                number,
                events,
                text,
                position,
                ending,
                count,
                audience,
                director,
                imposed,
                previous,
            }
        });
        Ok(Self { stage: stage.clone(), player, seed, turn: Arc::new(turn), shelved: None })
    }

    /// Gives the last turn, which nothing else may hold, a plan: this director's, if it holds.
    pub(crate) fn settle(&mut self, mut director: Director) -> Result<()> {
        let mut draft = Draft::after(&self.turn);
        director.take_stock(&mut self.round(&mut draft))?;
        drop(draft);
        Arc::get_mut(&mut self.turn).expect("the turn is new").director = director;
        Ok(())
    }

    /// Its stage.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// Its world.
    pub fn world(&self) -> &World {
        self.stage.world()
    }

    /// The player's character.
    pub fn player(&self) -> ThingId {
        self.player
    }

    /// The source of all its chance.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The last turn; at first, the opening.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Every turn, from the opening on.
    pub fn turns(&self) -> Vec<&Turn> {
        let mut turns = Vec::from_iter(self.turn.back());
        turns.reverse();
        turns
    }

    /// Every event, in order.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.turns().into_iter().flat_map(|turn| &turn.events)
    }

    /// How things stand.
    pub fn position(&self) -> &Position {
        &self.turn.position
    }

    /// Where it is going.
    pub fn outlook(&self) -> Outlook {
        self.turn.ending.map_or_else(|| self.turn.director.outlook(self.world()), Outlook::Ended)
    }

    /// Takes a legal step of the player's, and lets the others act.
    pub fn play(&mut self, step: &Step) -> Result<&Turn> {
        let mut draft = self.draft()?;
        let reasons = self.stage.with(|machine| self.consent(machine, step))?;
        self.enact(&mut draft, Deed::Step(step.clone()), (Cause::Player, reasons))?;
        self.conclude(draft, Director::respond)
    }

    /// Lets the others act.
    pub fn wait(&mut self) -> Result<&Turn> {
        self.conclude(self.draft()?, Director::respond)
    }

    /// Sets facts and numbers at once, and lets triggers fire. Nobody else acts.
    pub fn set(&mut self, statuses: &[Status]) -> Result<&Turn> {
        self.intervene(Deed::Set(statuses.to_vec()))
    }

    /// Takes any step that can happen, whatever its actors want. Nobody else acts.
    pub fn force(&mut self, step: &Step) -> Result<&Turn> {
        self.intervene(Deed::Step(step.clone()))
    }

    /// Takes back the last turn, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let previous = self.turn.previous.clone();
        previous.map(|turn| (self.turn, self.shelved) = (turn, None)).is_some()
    }

    fn intervene(&mut self, deed: Deed) -> Result<&Turn> {
        let mut draft = self.draft()?;
        self.enact(&mut draft, deed, (Cause::Game, Vec::new()))?;
        self.conclude(draft, Director::reconsider)
    }

    pub(crate) fn draft(&self) -> Result<Draft> {
        match self.turn.ending {
            Some(_) => Err(Error::input("the game is over")),
            None if self.turn.number >= Self::MOST_TURNS => {
                Err(Error::input(format!("a game has at most {} turns", Self::MOST_TURNS)))
            }
            None => Ok(Draft::after(&self.turn)),
        }
    }

    /// Adds an event to a turn, if it can happen.
    pub(crate) fn enact(
        &self,
        draft: &mut Draft,
        deed: Deed,
        why: (Cause, Vec<Reason>),
    ) -> Result<()> {
        self.stage.with(|machine| {
            let outcome = match &deed {
                Deed::Step(step) => machine.take(step, &draft.position)?,
                Deed::Set(statuses) => {
                    machine.impose(literals(self.world(), statuses)?, &draft.position)?
                }
            };
            let outcome = outcome.map_err(|refusal| {
                let why = machine.explain(&refusal, deed.step(), &draft.position);
                match deed.step() {
                    Some(step) => self.refuse(step, &why),
                    None => Error::input(format!("that cannot be set: {why}")),
                }
            })?;
            draft.record(machine, deed, why, outcome);
            Ok(())
        })
    }

    pub(crate) fn refuse(&self, step: &Step, why: &str) -> Error {
        Error::input(format!("{} cannot happen: {why}", self.world().show_step(step)))
    }

    fn conclude(
        &mut self,
        mut draft: Draft,
        direct: fn(&mut Director, &mut Round) -> Result<()>,
    ) -> Result<&Turn> {
        let mut director = self.turn.director.clone();
        direct(&mut director, &mut self.round(&mut draft))?;
        self.commit(draft, director);
        Ok(&self.turn)
    }

    pub(crate) fn commit(&mut self, draft: Draft, director: Director) {
        let seed = self.random().next_u64();
        self.turn = Arc::new(self.stage.with(|machine| draft.finish(machine, director, seed)));
        self.shelved = None;
    }

    pub(crate) fn round<'a>(&'a self, draft: &'a mut Draft) -> Round<'a> {
        let (stage, player) = (&*self.stage, self.player);
        Round { stage, player, draft, random: self.random(), budget: stage.budget }
    }

    /// The chance of the turn to come.
    fn random(&self) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(self.turn.number as u64);
        random
    }
}

/// The literals that make all the statuses hold, unless two of them disagree.
fn literals(world: &World, statuses: &[Status]) -> Result<Vec<Literal<Fact>>> {
    let mut all = Vec::new();
    for status in statuses {
        all.extend(world.literals_for(status).into_iter().map(|literal| (literal, status)));
    }
    all.sort();
    let clash = all.windows(2).find(|it| it[0].0.atom == it[1].0.atom && it[0].0 != it[1].0);
    if let Some([one, other]) = clash {
        let [one, other] = [one, other].map(|it| world.show_status(it.1));
        return Err(Error::input(format!("{one} and {other} cannot both be set")));
    }
    Ok(all.into_iter().map(|it| it.0).collect())
}

/// Everyone who is an actor of some action, in the world's order.
pub fn characters(world: &World) -> Vec<ThingId> {
    let mut all = Vec::new();
    for action in &world.actions {
        for actor in &action.actors {
            match *actor {
                Term::Thing(thing) => all.push(thing),
                Term::Variable(at) => all.extend(world.things_in(&action.params[at.0])),
            }
        }
    }
    all.sort();
    all.dedup();
    all
}

/// The character of this name, or of the only name with this word in it.
fn cast(world: &World, name: Option<&str>) -> Result<ThingId> {
    let all = characters(world);
    let names = Vec::from_iter(all.iter().map(|&it| world[it].name.as_str()));
    let choice = match names.len() {
        0 => "nobody in this world can act".to_owned(),
        _ => format!("the characters are {}", names.join(", ")),
    };
    match (name, world.player, &all[..]) {
        (None, Some(player), _) | (None, None, &[player]) => Ok(player),
        (None, None, _) => Err(Error::Usage(format!(
            "the world has no `player`, so choose one with `--as`; {choice}"
        ))),
        (Some(name), ..) => thing_named(world, name, &all).ok_or_else(|| {
            let hint = Some(did_you_mean(name, names)).filter(|it| !it.is_empty());
            let hint = hint.unwrap_or(format!("; {choice}"));
            Error::input(format!("no character is called `{name}`{hint}"))
        }),
    }
}

/// The thing with this name in any letter case, or else the only one `among` these with this word.
pub(crate) fn thing_named(world: &World, name: &str, among: &[ThingId]) -> Option<ThingId> {
    let name = name.trim().to_lowercase();
    let lower = |thing: ThingId| world[thing].name.to_lowercase();
    let exact = among.iter().chain(&world.player).copied().find(|&it| lower(it) == name);
    let has_word = |&it: &ThingId| format!(" {} ", lower(it)).contains(&format!(" {name} "));
    match Vec::from_iter(among.iter().copied().filter(has_word))[..] {
        [only] => exact.or(Some(only)),
        _ => exact,
    }
}
