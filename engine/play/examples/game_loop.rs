//! A game of Aladdin from its opening to its end.

use std::{path::Path, sync::Arc};

use storyloom_play::{Game, Outlook, Stage};
use storyloom_runtime::{Engine, Result, Settings};

fn main() -> Result<()> {
    // Once for each world: read it, open a planner on it, and build a stage.
    let engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let world = engine.world(Path::new("aladdin"), None, &Default::default()).world?;
    let planner = engine.open(engine.settings().generator(), Some(Arc::new(world)))?;
    let stage = Stage::new(Arc::new(planner), &engine.params(), Stage::BUDGET)?;

    let mut game = Game::new(&stage, Some("Aladdin"), 7)?;
    println!("{}", game.turn().text);
    while let Outlook::Heading(_) = game.outlook() {
        // A real game shows the moves to its player. This one makes the move that the plan wants.
        let (moves, hint) = (game.moves()?, game.hint()?);
        let choice = moves.iter().find(|it| Some(&it.step) == hint.as_ref());
        println!("> {}", choice.map_or("wait", |it| &it.label));
        let turn = match choice {
            Some(choice) => game.play(&choice.step)?,
            None => game.wait()?,
        };
        println!("{}", turn.text);
    }
    assert_eq!(game.outlook(), Outlook::Ended(0));
    println!("\n{}", game.why(None)?.text);
    Ok(())
}
