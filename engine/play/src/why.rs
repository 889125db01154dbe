//! Why an event happened, in the world's words.

use serde::{Deserialize, Serialize};
use storyloom_runtime::{Error, Result};
use storyloom_story::{Atom, Literal};
use storyloom_text::english::capitalised;

use crate::{Cause, Deed, Event, Game, stage::Machine};

/// The reasons for one event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Why {
    /// The event's number.
    pub event: usize,
    /// Whose choice it was.
    pub cause: Cause,
    /// The motive of each actor who needed one.
    pub motives: Vec<Motive>,
    /// What it needed that an earlier event had brought about.
    pub supports: Vec<Support>,
    /// All of that in prose, a sentence to a line.
    pub text: String,
}

/// What an actor was after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motive {
    /// The actor's name.
    pub actor: String,
    /// What the actor wanted: `to be rid of the genie`.
    pub goal: String,
    /// The number of the event that gave the goal, unless it was held from the start.
    pub given_by: Option<usize>,
    /// What the actor meant to do next, unless this step was the last: `slay the dragon`.
    pub next: Option<String>,
}

/// Something that made an event possible.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Support {
    /// `the dragon was dead`
    pub fact: String,
    /// The number of the event that made it so.
    pub event: usize,
}

impl Game {
    /// Explains the event with this number or, with none, the last.
    pub fn why(&self, event: Option<usize>) -> Result<Why> {
        let (events, world) = (Vec::from_iter(self.events()), self.world());
        let number = event.unwrap_or(events.len());
        let Some((event, earlier)) = events.get(..number).and_then(<[_]>::split_last) else {
            return Err(Error::input(match events.len() {
                0 => "nothing has happened yet".to_owned(),
                count => format!("there is no event {number}; they run from 1 to {count}"),
            }));
        };
        let source = |literal: &Literal| earlier.iter().rfind(|it| it.changes.contains(literal));
        self.stage.with(|machine| {
            let mut lines = vec![machine.sentence(event)];
            lines.extend(cause(event).map(str::to_owned));
            let (mut motives, mut supports) = (Vec::new(), Vec::new());
            for reason in &event.reasons {
                let (actor, intention) = (world[reason.actor].name.clone(), reason.intention());
                let (goal, origin) = (machine.narrator.literal_clause(&intention), source(&intention));
                let since = origin.map_or("from the start".to_owned(), |it| format!("ever since {}", machine.cite(it)));
                lines.push(format!("{actor} had wanted {goal} {since}."));
                let next = reason.next.as_ref().map(|step| {
                    let next = machine.imagined(step);
                    let own = machine.narrator.deed(&next, reason.actor);
                    own.unwrap_or_else(|| format!("see that {}", machine.narrator.event_clause(&next)))
                });
                lines.push(match &next {
                    Some(next) => format!("This was so that {actor} could then {next}."),
                    None => "This was to bring that about.".to_owned(),
                });
                motives.push(Motive { actor, goal, given_by: origin.map(|it| it.number), next });
            }
            let needs = machine.literals(event.needs.iter().copied());
            for need in &needs {
                let (Atom::Fact(fact), Some(origin)) = (&need.atom, source(need)) else { continue };
                let outdoes = |other: &Literal| {
                    matches!(&other.atom, Atom::Fact(it) if world.outdoes((it, other.positive), (fact, need.positive)))
                };
                if !needs.iter().any(outdoes) {
                    let fact = machine.narrator.literal_clause(need);
                    lines.push(format!("It was possible because {fact}, after {}.", machine.cite(origin)));
                    supports.push(Support { fact, event: origin.number });
                }
            }
            let text = Vec::from_iter(lines.iter().map(|it| capitalised(it))).join("\n");
            Ok(Why { event: number, cause: event.cause, motives, supports, text })
        })
    }
}

/// Whose choice an event was, unless its motives say.
fn cause(event: &Event) -> Option<&'static str> {
    match (event.cause, &event.deed) {
        (Cause::Player, _) => Some("The player chose it."),
        (Cause::Game, Deed::Step(_)) => Some("The game forced it."),
        (Cause::Chance, _) => Some("It came by chance."),
        (Cause::Story, _) if event.reasons.is_empty() => {
            Some("The story needed it on the way to its ending.")
        }
        (Cause::Errand, _) if event.reasons.is_empty() => {
            Some("It was on the way to a character's goal.")
        }
        (Cause::Game | Cause::Story | Cause::Errand, _) => None,
    }
}

impl Machine<'_> {
    /// `Aladdin slew the dragon`
    fn recall(&mut self, event: &Event) -> String {
        match &event.deed {
            Deed::Step(step) => {
                let step = self.imagined(step);
                self.narrator.event_clause(&step)
            }
            Deed::Set(all) => {
                let all = Vec::from_iter(all.iter().map(|it| self.world.display_status(it)));
                format!("the game set {}", all.join(", "))
            }
        }
    }

    /// The same as a sentence, which leans on no other.
    pub(crate) fn sentence(&mut self, event: &Event) -> String {
        capitalised(&format!("{}.", self.recall(event)))
    }

    fn cite(&mut self, event: &Event) -> String {
        format!("{} (event {})", self.recall(event), event.number)
    }
}
