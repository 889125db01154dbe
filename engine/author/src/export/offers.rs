//! Which few of a turn's moves a branching story offers.

use std::collections::BTreeMap;

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_play::{Game, Outlook};
use storyloom_runtime::{Observer, Result};
use storyloom_story::{Step, Value};

use crate::pilot::{Pilot, move_in, play_on, take};

/// A move after which no ending comes by this turn is not offered.
const MOST_TURNS: usize = 200;
/// How many other moves are tried for each place that is left among the choices.
const TRIES: usize = 2;

/// A game, and the same game played on to an ending.
#[derive(Clone)]
pub struct Line {
    pub game: Game,
    end: Game,
}

impl Line {
    /// None unless the pilot reaches an ending.
    pub fn through(game: Game, mut pilot: Pilot, observer: &dyn Observer) -> Result<Option<Self>> {
        let mut end = game.clone();
        play_on(&mut end, MOST_TURNS, observer, |game| pilot.choose(game))?;
        Ok(end.turn().ending.is_some().then_some(Self { game, end }))
    }

    /// The same line a turn later, unless it has ended.
    pub fn next(&self) -> Option<Self> {
        let mut game = self.end.clone();
        for _ in 0..self.turns_left().checked_sub(1)? {
            game.undo();
        }
        Some(Self { game, end: self.end.clone() })
    }

    /// The move that has just been made.
    pub fn step(&self) -> Option<&Step> {
        move_in(self.game.turn())
    }

    /// How many turns there are to its end.
    pub fn turns_left(&self) -> usize {
        self.end.turn().number - self.game.turn().number
    }

    /// The index of the ending that it reaches.
    pub fn ending(&self) -> Option<usize> {
        self.end.turn().ending
    }
}

/// The lines to offer from a game, in the order of its moves. The `known` one is among them.
///
/// After it come the hint and a move toward each other ending and, if a choice `is_due`, moves
/// unlike those.
pub fn offers(
    game: &Game,
    known: Line,
    (width, is_due): (usize, bool),
    observer: &dyn Observer,
) -> Result<Vec<Line>> {
    let mut picker = Picker { game, lines: vec![known], width, observer };
    picker.offer(game.hint()?.as_ref(), Pilot::default())?;
    picker.other_endings()?;
    if is_due || picker.lines.len() > 1 {
        picker.other_moves()?;
    }
    let mut lines = picker.lines;
    lines.sort_by_key(|line| (line.step().is_none(), line.step().cloned()));
    Ok(lines)
}

struct Picker<'a> {
    game: &'a Game,
    lines: Vec<Line>,
    width: usize,
    observer: &'a dyn Observer,
}

impl Picker<'_> {
    fn room(&self) -> usize {
        self.width - self.lines.len()
    }

    fn has(&self, step: Option<&Step>) -> bool {
        self.lines.iter().any(|line| line.step() == step)
    }

    fn reaches(&self, ending: usize) -> bool {
        self.lines.iter().any(|line| line.ending() == Some(ending))
    }

    fn after(&self, step: Option<&Step>) -> Result<Game> {
        let mut game = self.game.clone();
        take(&mut game, step).map(|()| game)
    }

    fn offer(&mut self, step: Option<&Step>, pilot: Pilot) -> Result<()> {
        if !self.has(step) {
            self.lines.extend(Line::through(self.after(step)?, pilot, self.observer)?);
        }
        Ok(())
    }

    fn other_endings(&mut self) -> Result<()> {
        for ending in 1..self.game.world().endings.len() {
            if self.room() > 0 && !self.reaches(ending) {
                let mut pilot = Pilot::toward(ending);
                let step = pilot.choose(self.game)?;
                if pilot.is_aiming() {
                    self.offer(step.as_ref(), pilot)?;
                }
            }
        }
        Ok(())
    }

    /// Fills the places that are left, first with moves that turn the story to a new ending.
    fn other_moves(&mut self) -> Result<()> {
        let past = Vec::from_iter(self.game.turns().into_iter().map(|turn| &turn.position));
        let mut tried = Vec::new();
        for step in self.candidates()? {
            if tried.len() == TRIES * self.room() {
                break;
            }
            let game = self.after(Some(&step))?;
            let promise = match game.outlook() {
                _ if past.contains(&game.position()) => continue,
                Outlook::DeadEnd => continue,
                Outlook::Heading(ending) | Outlook::Ended(ending) if !self.reaches(ending) => 0,
                Outlook::Heading(_) | Outlook::Ended(_) => 1,
                Outlook::Adrift => 2,
            };
            tried.push((promise, game));
        }
        tried.sort_by_key(|it| it.0);
        let mut detour = None;
        for (_, game) in tried {
            let is_new = self.lines.iter().all(|line| line.game.position() != game.position());
            if is_new
                && self.room() > 0
                && let Some(line) = Line::through(game, Pilot::default(), self.observer)?
            {
                match line.next().is_some_and(|next| past.contains(&next.game.position())) {
                    true => _ = detour.get_or_insert(line),
                    false => self.lines.push(line),
                }
            }
        }
        // A move that is at once undone is only better than no choice.
        self.lines.extend(detour.filter(|_| self.lines.len() == 1));
        Ok(())
    }

    /// One step of each action that is not on offer, before a second of any. Orders, of which there
    /// are hundreds and few are apt, come last in each round.
    fn candidates(&self) -> Result<Vec<Step>> {
        let mut steps = if self.room() > 0 { self.game.legal_steps()? } else { Vec::new() };
        let mut random = ChaCha8Rng::seed_from_u64(self.game.seed());
        random.set_stream((self.game.events().count() + steps.len()) as u64);
        steps.retain(|step| !self.has(Some(step)));
        steps.shuffle(&mut random);
        let mut seen = BTreeMap::new();
        let mut round = |step: &Step| *seen.entry(step.action).and_modify(|n| *n += 1).or_insert(0);
        self.lines.iter().filter_map(Line::step).for_each(|step| _ = round(step));
        let is_order = |step: &Step| step.args.iter().any(|arg| matches!(arg, Value::Goal(_)));
        let mut ranked =
            Vec::from_iter(steps.into_iter().map(|it| (round(&it), is_order(&it), it)));
        ranked.sort_by_key(|&(round, is_order, _)| (round, is_order));
        Ok(ranked.into_iter().map(|it| it.2).take(2 * TRIES * self.width).collect())
    }
}
