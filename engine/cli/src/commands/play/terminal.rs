//! A game in prose, with numbered moves and typed commands.

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
};

use storyloom_play::{Event, Game, Lapse, Move, Outlook, Save, Turn};
use storyloom_runtime::{Error, Result};
use storyloom_story::{Moment, Step};

use super::{Args, Screen};
use crate::{console::Console, report};

/// How many moves are listed unless all are asked for.
const LISTED: usize = 20;
/// Where lines are broken at a terminal.
const WIDTH: usize = 80;

const HELP: &str = "\
Type a move's number, or some of its words. Or:
  wait, 0        let the others act
  moves [WORDS]  list every move, or those with these words
  look [NAME]    see how things stand with you, or with anyone or anything
  hint           see what the story wants of you
  why [EVENT]    explain the last turn, or an event by its number or words
  story          retell the game, with the numbers of its events
  undo           take back a turn
  restart        begin again
  save [FILE]    save the game
  load [FILE]    go on from a saved game
  set FACT       change the world: set (at Ada mill), set (= (gold Ada) 3)
  force STEP     make something happen: force (walk Bram mill fair)
  quit";

const COMMANDS: [&str; 14] = [
    "help", "wait", "moves", "look", "hint", "why", "story", "undo", "restart", "save", "load",
    "set", "force", "quit",
];

pub struct Terminal<'a> {
    console: &'a Console,
    /// Where `save` and `load` go unless they are told.
    file: PathBuf,
}

impl Screen for Terminal<'_> {
    fn begin(&mut self, game: &Game, lapse: Option<Lapse>) -> Result<()> {
        let (world, player) = (game.world(), game.player());
        self.say(&format!(
            "{}. You are {}; `help` lists the commands.\n",
            world.name, world[player].name
        ));
        self.resume(game, lapse)?;
        prompt();
        Ok(())
    }

    fn line(&mut self, game: &mut Game, line: Result<String>) -> bool {
        match line.and_then(|line| self.obey(game, &line)) {
            Ok(true) => {}
            Ok(false) => return false,
            Err(error) => self.say(&error.to_string()),
        }
        prompt();
        true
    }

    fn reloaded(&mut self, game: &Game, outcome: Result<Option<Lapse>>) {
        self.say("");
        let shown = outcome.and_then(|lapse| {
            self.say("[The world has changed, and the game was replayed in it.]\n");
            self.resume(game, lapse)
        });
        if let Err(error) = shown {
            report::show(&error, self.console);
            self.say("[The game goes on in the world as it was.]");
        }
        prompt();
    }
}

impl<'a> Terminal<'a> {
    pub fn new(console: &'a Console, args: &Args) -> Self {
        let named = || {
            PathBuf::from(args.world.file_name().unwrap_or_default()).with_extension("save.json")
        };
        Self { console, file: args.load.clone().unwrap_or_else(named) }
    }

    /// Does what a line says, and says whether to go on.
    fn obey(&mut self, game: &mut Game, line: &str) -> Result<bool> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (word, rest, moves) = (word.to_lowercase(), rest.trim(), game.moves()?);
        // A world may have a move such as `save the princess`.
        let is_move = !rest.is_empty()
            && moves.iter().any(|it| it.label.to_lowercase().starts_with(&line.to_lowercase()));
        let argument = Some(rest).filter(|it| !it.is_empty());
        match if is_move { "move" } else { &word } {
            "" => {}
            "quit" | "exit" => return Ok(false),
            "help" | "?" => self.console.print(HELP),
            "wait" | "0" if game.turn().ending.is_none() => {
                game.wait().map(drop).and_then(|()| self.show(game))?
            }
            "moves" => self.list(&moves, &matching(&moves, rest), usize::MAX),
            "look" => {
                let look =
                    game.look(Some(rest.trim_start_matches("at ")).filter(|it| !it.is_empty()))?;
                let all = [look.text, look.numbers.join(", ")];
                let all = Vec::from_iter(all.into_iter().filter(|it| !it.is_empty())).join("\n");
                self.say(&if all.is_empty() {
                    format!("There is nothing to say of {}.", look.at)
                } else {
                    all
                });
            }
            "hint" => {
                let hint = game.hint()?;
                match moves.iter().position(|it| Some(&it.step) == hint.as_ref()) {
                    Some(index) => self.list(&moves, &[index], 1),
                    None => self.say("The story needs nothing of you just now."),
                }
            }
            "why" => self.why(game, rest)?,
            "story" => self.story(game),
            "undo" if game.undo() => self.show(game)?,
            "undo" => self.say("There is nothing to undo."),
            "restart" => {
                *game =
                    Game::new(game.stage(), Some(&game.world()[game.player()].name), game.seed())?;
                self.show(game)?;
            }
            "save" | "load" => {
                let file =
                    argument.map_or(self.file.clone(), |it| it.trim_matches(['"', '\'']).into());
                if word == "save" {
                    game.save().write(&file)?;
                    self.say(&format!("Saved in {}.", file.display()));
                } else {
                    let lapse;
                    (*game, lapse) = Game::load(game.stage(), &Save::read(&file)?)?;
                    self.resume(game, lapse)?;
                }
                self.file = file;
            }
            "set" if argument.is_some() => {
                game.set(&[game.world().parse_status(rest)?])?;
                self.show(game)?;
            }
            "force" if argument.is_some() => {
                game.force(&step(game, rest)?)?;
                self.show(game)?;
            }
            _ => self.choose(game, &moves, line)?,
        }
        Ok(true)
    }

    /// Makes the move that a number or some words pick out.
    fn choose(&self, game: &mut Game, moves: &[Move], line: &str) -> Result<()> {
        let exact = moves.iter().position(|it| it.label.eq_ignore_ascii_case(line));
        let chosen = match line.trim_end_matches('.').parse::<usize>() {
            Ok(number) => Vec::from_iter(number.checked_sub(1).filter(|&it| it < moves.len())),
            Err(_) => exact.map_or_else(|| matching(moves, line), |it| vec![it]),
        };
        match chosen[..] {
            [] if game.turn().ending.is_some() => {
                Err(Error::input("The game is over; `undo`, `restart` or `quit`."))
            }
            [] => {
                let hint = storyloom_story::did_you_mean(line, COMMANDS);
                let hint = if hint.is_empty() { "; `moves` and `help` list them." } else { &hint };
                Err(Error::input(format!("That is no move or command{hint}")))
            }
            [only] => game.play(&moves[only].step).map(drop).and_then(|()| self.show(game)),
            _ => {
                self.say("Which?");
                self.list(moves, &chosen, LISTED);
                Ok(())
            }
        }
    }

    /// A turn to a line, since a sentence may lean on those before it.
    fn story(&self, game: &Game) {
        for turn in game.turns() {
            let numbers = Vec::from_iter(told(turn).map(|it| it.number.to_string())).join(", ");
            if !numbers.is_empty() {
                self.say(&format!("{numbers:>4}. {}", turn.text.replace("\n\n", " ")));
            }
        }
    }

    fn why(&self, game: &Game, which: &str) -> Result<()> {
        let numbers = |turn: &Turn| Vec::from_iter(told(turn).map(|it| it.number));
        let events = match which.parse() {
            Ok(number) => vec![number],
            Err(_) if which.is_empty() => {
                let last = game.turns().into_iter().map(numbers).rfind(|it| !it.is_empty());
                last.ok_or_else(|| Error::input("nothing has happened yet"))?
            }
            Err(_) => {
                let event =
                    game.turns().into_iter().flat_map(told).rfind(|it| has_words(&it.text, which));
                let none = || Error::input("No event has those words; `story` lists them.");
                vec![event.ok_or_else(none)?.number]
            }
        };
        for event in events {
            let why = game.why(Some(event))?;
            self.say(&format!("{:>4}. {}", why.event, why.text.replace('\n', "\n      ")));
        }
        Ok(())
    }

    fn resume(&self, game: &Game, lapse: Option<Lapse>) -> Result<()> {
        if let Some(lapse) = lapse {
            self.say(&format!(
                "[Play stops short, since {lapse}. That turn and any after it come back if the \
                 world is mended before you move.]\n"
            ));
        }
        self.show(game)
    }

    /// The last turn, and what can be done next.
    fn show(&self, game: &Game) -> Result<()> {
        self.say(&format!("{}\n", game.turn().text));
        match game.outlook() {
            Outlook::Ended(index) => {
                let endings = &game.world().endings;
                let rank = format!(
                    ": {} (ending {} of {})",
                    endings[index].name,
                    index + 1,
                    endings.len()
                );
                let rank = if endings.len() > 1 { &rank } else { "" };
                self.say(&format!("[The end{rank}. You can `undo`, `restart` or `quit`.]"));
                return Ok(());
            }
            Outlook::DeadEnd => {
                self.say("[A dead end: no ending can be reached from here. You can `undo`.]")
            }
            _ if game.is_awaited()? => {
                self.say("[The story is waiting for you; `hint` says for what.]")
            }
            Outlook::Heading(_) | Outlook::Adrift => {}
        }
        let moves = game.moves()?;
        self.list(&moves, &Vec::from_iter(0..moves.len()), LISTED);
        self.say("   0. wait");
        Ok(())
    }

    fn list(&self, moves: &[Move], chosen: &[usize], most: usize) {
        for &index in chosen.iter().take(most) {
            self.say(&format!("{:>4}. {}", index + 1, moves[index].label));
        }
        if chosen.len() > most {
            self.say(&format!("      and {} more; see `moves`", chosen.len() - most));
        }
    }

    fn say(&self, text: &str) {
        let width = if io::stdout().is_terminal() { WIDTH } else { usize::MAX };
        let fill = |line: &str| {
            let indent = if line.starts_with(' ') { "      " } else { "" };
            textwrap::fill(line, textwrap::Options::new(width).subsequent_indent(indent))
        };
        self.console.print(&Vec::from_iter(text.split('\n').map(fill)).join("\n"));
    }
}

fn prompt() {
    let mut out = io::stdout().lock();
    // A closed output is noticed by the next line that is printed.
    _ = out.write_all(if io::stdin().is_terminal() { b"> " } else { b"\n" }).and(out.flush());
}

/// The events that the player knows of.
fn told(turn: &Turn) -> impl DoubleEndedIterator<Item = &Event> {
    turn.events.iter().filter(|it| !it.secret)
}

fn matching(moves: &[Move], words: &str) -> Vec<usize> {
    (0..moves.len()).filter(|&it| has_words(&moves[it].label, words)).collect()
}

/// Whether each of the words begins a word of the text, in any letter case.
fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (text.to_lowercase(), words.to_lowercase());
    let begins =
        |word: &str| text.split(|it: char| !it.is_alphanumeric()).any(|it| it.starts_with(word));
    let mut typed =
        words.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).peekable();
    (typed.peek().is_some() || words.is_empty()) && typed.all(begins)
}

/// Reads `(ACTION ARG...)`.
fn step(game: &Game, text: &str) -> Result<Step> {
    if let [Moment::Event(pattern)] = &game.world().parse_moments(text)?[..]
        && let Some(args) = pattern.args.iter().cloned().collect::<Option<Vec<_>>>()
        && args.len() == game.world()[pattern.action].params.len()
    {
        return Ok(Step { action: pattern.action, args });
    }
    Err(Error::input("`force` takes one action with all its arguments, in brackets"))
}
