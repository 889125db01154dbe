//! One game at the server, which follows its world from edition to edition.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use storyloom_play::{
    Game, Save, Stage,
    protocol::{self, Reply, Request, View},
};

use crate::{live::Edition, reply::blocking, studio::Shared};

/// How often the games are looked over.
const ROUND: Duration = Duration::from_secs(1);

pub struct Seat {
    held: Held,
    pub generator: String,
    /// The last edition that the game has been played in.
    edition: u64,
}

enum Held {
    Game(Box<Game>),
    /// A game holds its stage's workers, and a save holds none.
    Save(Box<Save>),
}

impl Seat {
    pub fn new(game: Game, generator: String, edition: u64) -> Self {
        Self { held: Held::Game(Box::new(game)), generator, edition }
    }

    /// Whether the game is on the stage that a new one would get.
    pub fn is_current(&self, edition: &Edition) -> bool {
        let offered = edition.generator(Some(&self.generator));
        offered.is_ok_and(|it| matches!(it.stage.get(), Some(Ok(stage)) if self.is_on(stage)))
    }

    /// Moves the game to the stage of this edition. What comes back is to be said in place of the
    /// request's answer: after an edit, always to `turn`, and to any other unless the player's
    /// place was kept.
    pub fn follow(&mut self, stage: &Arc<Stage>, edition: u64, request: &Request) -> Option<Reply> {
        if self.is_on(stage) {
            return None;
        }
        let save = self.save();
        let loaded =
            Game::load(stage, &save).and_then(|(game, lapse)| Ok((View::new(&game, lapse)?, game)));
        match loaded {
            Ok((view, game)) => {
                let is_edited = self.edition != edition;
                (self.held, self.edition) = (Held::Game(Box::new(game)), edition);
                let is_news = view.lapse.is_some() || *request == Request::Turn {};
                (is_edited && is_news).then_some(Reply::Reloaded(view))
            }
            Err(error) => {
                self.held = Held::Save(save);
                let is_refused = *request != Request::Save {};
                is_refused.then(|| Reply::NotReloaded { message: error.to_string() })
            }
        }
    }

    /// For a seat that is current, or that has followed with nothing to say.
    pub fn answer(&mut self, request: &Request) -> Reply {
        match &mut self.held {
            Held::Game(game) => protocol::answer(game, request),
            Held::Save(save) => Reply::Save { save: save.clone() },
        }
    }

    fn is_on(&self, stage: &Arc<Stage>) -> bool {
        matches!(&self.held, Held::Game(game) if Arc::ptr_eq(game.stage(), stage))
    }

    fn save(&self) -> Box<Save> {
        match &self.held {
            Held::Game(game) => Box::new(game.save()),
            Held::Save(save) => save.clone(),
        }
    }
}

/// For as long as the server runs, forgets the games that nobody plays, and keeps only the save of
/// each whose stage has been replaced.
pub async fn tend(studio: Shared) {
    loop {
        tokio::time::sleep(ROUND).await;
        let studio = studio.clone();
        let round = blocking(move || {
            for seat in studio.games.all(Instant::now()) {
                if let Ok(mut seat) = seat.try_lock()
                    && matches!(seat.held, Held::Game(_))
                    && !seat.is_current(&studio.live.edition())
                {
                    seat.held = Held::Save(seat.save());
                }
            }
            Ok(())
        });
        // Only a panic fails a round, and that has been printed.
        let _ = round.await;
    }
}
