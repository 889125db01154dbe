//! A game as requests and replies in JSON, for a game engine or a page to drive. None names a file.

use serde::{Deserialize, Serialize};
use storyloom_runtime::{Error, Result};
use storyloom_story::{NamedStep, Step, Tags, World};

use crate::{Cause, Event, Game, Lapse, Look, Outlook, Save, Why};

/// What a client can ask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's line tells of its fields")]
pub enum Request {
    /// The last turn again.
    Turn {},
    /// Make the move with this `action` and `args`.
    Move {
        action: String,
        #[serde(default)]
        args: Vec<String>,
    },
    /// Let the others act.
    Wait {},
    /// Take back the last turn.
    Undo {},
    /// Set `facts` and numbers, each an s-expression.
    Set { facts: Vec<String> },
    /// Make a step happen, whatever its actors want.
    Force {
        action: String,
        #[serde(default)]
        args: Vec<String>,
    },
    /// How things stand with the thing called `at`, or with the player.
    Look { at: Option<String> },
    /// Every fact that holds, and every number.
    Facts {},
    /// The reasons for the `event` with this number, or for the last.
    Why {
        #[serde(default, deserialize_with = "crate::whole::whole")]
        event: Option<usize>,
    },
    /// Every turn so far.
    Story {},
    /// The game as a save.
    Save {},
    /// Go on from a `save`.
    Load { save: Box<Save> },
    /// Begin again, perhaps with another `player` or `seed`.
    Restart {
        player: Option<String>,
        #[serde(default, deserialize_with = "crate::whole::whole")]
        seed: Option<u64>,
    },
}

/// What a client is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "reply", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's line tells of its fields")]
pub enum Reply {
    /// To any request that can change the game, and to `turn`.
    Turn(View),
    /// Unasked, when the world has been edited and the game replayed in it.
    Reloaded(View),
    /// Unasked, when the edited world cannot be used, with a `message` that says why.
    NotReloaded { message: String },
    /// To `look`.
    Look(Look),
    /// To `facts`, with each of the `facts` as `set` takes it.
    Facts { facts: Vec<String> },
    /// To `why`.
    Why(Why),
    /// To `story`, with the `turns` from the opening on.
    Story { turns: Vec<TurnRecord> },
    /// To `save`, with the `save` for `load`.
    Save { save: Box<Save> },
    /// To a request that has failed and changed nothing, with a `message` that says why.
    Error { message: String },
}

/// The last turn, and what the player can do next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The name of the player's character.
    pub player: String,
    /// The last turn.
    #[serde(flatten)]
    pub turn: TurnRecord,
    /// Where the game is going.
    pub status: Status,
    /// The ending that it has reached, or that there is a plan for.
    pub ending: Option<EndingRecord>,
    /// The player's moves.
    pub moves: Vec<MoveRecord>,
    /// The index of the move that the plan counts on.
    pub hint: Option<usize>,
    /// After a load or a reload, what no longer applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lapse: Option<Lapse>,
}

/// An [`Outlook`] by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// There is a plan for an ending.
    Heading,
    /// There is, and it has waited some turns for the player.
    Waiting,
    /// No plan was found within the budget.
    Adrift,
    /// No plan can reach any ending.
    DeadEnd,
    /// The game is over.
    Ended,
}

/// A [`Turn`](crate::Turn) by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnRecord {
    /// Its number, from 0 for the opening.
    pub turn: usize,
    /// Its prose.
    pub text: String,
    /// Its events.
    pub events: Vec<EventRecord>,
}

/// An [`Event`] by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventRecord {
    /// Its number, from 1.
    pub number: usize,
    /// Its action, unless the game set facts.
    pub action: Option<String>,
    /// The action's arguments.
    pub args: Vec<String>,
    /// Who did it.
    pub actors: Vec<String>,
    /// Whose choice it was.
    pub cause: Cause,
    /// Whether it is kept from the player.
    pub secret: bool,
    /// The sentence that tells it.
    pub text: String,
    /// The facts and intentions that it changed, and the new value of each number.
    pub changes: Vec<String>,
    /// Its action's tags, filled in.
    pub tags: Tags,
}

/// A [`Move`](crate::Move) by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveRecord {
    /// What to call it.
    pub label: String,
    /// What to send with `move`.
    #[serde(flatten)]
    pub step: NamedStep,
    /// Its action's tags, filled in.
    pub tags: Tags,
}

/// An ending by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EndingRecord {
    /// Its name.
    pub name: String,
    /// Its place among the world's endings, from 0 for the best.
    pub rank: usize,
    /// Its tags.
    pub tags: Tags,
}

/// Does what is asked. If that fails the reply says why, and the game is as it was.
pub fn answer(game: &mut Game, request: &Request) -> Reply {
    let mut next = game.clone();
    let reply = attempt(&mut next, request).inspect(|_| *game = next);
    reply.unwrap_or_else(|error| Reply::Error { message: error.to_string() })
}

fn attempt(game: &mut Game, request: &Request) -> Result<Reply> {
    let stage = game.stage().clone();
    let (world, mut lapse) = (stage.world(), None);
    let step = |action: &String, args: &Vec<String>| {
        world.parse_step(&NamedStep { action: action.clone(), args: args.clone() })
    };
    match request {
        Request::Turn {} => {}
        Request::Move { action, args } => _ = game.play(&step(action, args)?)?,
        Request::Wait {} => _ = game.wait()?,
        Request::Undo {} => {
            game.undo().then_some(()).ok_or_else(|| Error::input("there is nothing to undo"))?
        }
        Request::Set { facts } => {
            let statuses = facts.iter().map(|it| Ok(world.parse_status(it)?));
            game.set(&statuses.collect::<Result<Vec<_>>>()?)?;
        }
        Request::Force { action, args } => _ = game.force(&step(action, args)?)?,
        Request::Load { save } => (*game, lapse) = Game::load(&stage, save)?,
        Request::Restart { player, seed } => {
            let player = player.as_deref().unwrap_or(&world[game.player()].name);
            *game = Game::new(&stage, Some(player), seed.unwrap_or(game.seed()))?;
        }
        Request::Look { at } => return Ok(Reply::Look(game.look(at.as_deref())?)),
        Request::Facts {} => {
            let facts = game.statuses().iter().map(|it| world.show_status(it)).collect();
            return Ok(Reply::Facts { facts });
        }
        Request::Why { event } => return Ok(Reply::Why(game.why(*event)?)),
        Request::Story {} => {
            let turns = game.turns().into_iter().map(|turn| TurnRecord::new(game, turn)).collect();
            return Ok(Reply::Story { turns });
        }
        Request::Save {} => return Ok(Reply::Save { save: Box::new(game.save()) }),
    }
    Ok(Reply::Turn(View::new(game, lapse)?))
}

impl View {
    /// A game as it stands.
    pub fn new(game: &Game, lapse: Option<Lapse>) -> Result<Self> {
        let (world, moves, hint) = (game.world(), game.moves()?, game.hint()?);
        let (status, ending) = match game.outlook() {
            Outlook::Heading(ending) if game.is_awaited()? => (Status::Waiting, Some(ending)),
            Outlook::Heading(ending) => (Status::Heading, Some(ending)),
            Outlook::Adrift => (Status::Adrift, None),
            Outlook::DeadEnd => (Status::DeadEnd, None),
            Outlook::Ended(ending) => (Status::Ended, Some(ending)),
        };
        let ending = ending.map(|rank| EndingRecord::new(world, rank));
        Ok(Self {
            player: world[game.player()].name.clone(),
            turn: TurnRecord::new(game, game.turn()),
            status,
            ending,
            hint: moves.iter().position(|it| Some(&it.step) == hint.as_ref()),
            moves: moves.into_iter().map(|it| MoveRecord::new(world, &it.step, it.label)).collect(),
            lapse,
        })
    }
}

impl EndingRecord {
    /// Names the ending with this index.
    pub fn new(world: &World, rank: usize) -> Self {
        let ending = &world.endings[rank];
        Self { name: ending.name.clone(), rank, tags: ending.tags.clone() }
    }
}

impl MoveRecord {
    fn new(world: &World, step: &Step, label: String) -> Self {
        Self { label, step: world.name_step(step), tags: world.tags_of(step) }
    }
}

impl TurnRecord {
    /// Names a turn of this game.
    pub fn new(game: &Game, turn: &crate::Turn) -> Self {
        let events = turn.events.iter().map(|event| EventRecord::new(game, event)).collect();
        Self { turn: turn.number, text: turn.text.clone(), events }
    }
}

impl EventRecord {
    fn new(game: &Game, event: &Event) -> Self {
        let (world, step) = (game.world(), event.deed.step());
        let (action, args) =
            step.map(|it| world.name_step(it)).map(|it| (it.action, it.args)).unzip();
        Self {
            number: event.number,
            action,
            args: args.unwrap_or_default(),
            actors: event.actors.iter().map(|&actor| world[actor].name.clone()).collect(),
            cause: event.cause,
            secret: event.secret,
            text: event.text.clone(),
            changes: game.show_changes(event),
            tags: step.map(|step| world.tags_of(step)).unwrap_or_default(),
        }
    }
}
