//! All that a game needs of a world, if it has no engine at run time.

use serde::Serialize;
use storyloom_play::{characters, protocol::EndingRecord};
use storyloom_runtime::{Error, Observer, Result, StoryRecord};
use storyloom_story::{Pronoun, Tags, ThingId};

use super::{Branching, Export};

/// It rises when a field is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: &'static str,
    version: u32,
    title: &'a str,
    seed: u64,
    cast: Vec<Member<'a>>,
    endings: Vec<EndingRecord>,
    story: StoryRecord,
    branching: Option<Branching>,
}

#[derive(Serialize)]
struct Member<'a> {
    name: &'a str,
    kinds: Vec<&'a str>,
    acts: bool,
    pronoun: Option<Pronoun>,
    tags: &'a Tags,
}

pub fn write(export: &Export, observer: &dyn Observer) -> Result<String> {
    let world = export.world()?;
    let actors = characters(world);
    let cast = world.things.iter().enumerate().map(|(index, thing)| Member {
        name: &thing.name,
        kinds: thing.kinds.iter().map(|&kind| &*world[kind].name).collect(),
        acts: actors.contains(&ThingId(index)),
        pronoun: thing.wording.pronoun,
        tags: &thing.tags,
    });
    let story = StoryRecord::new(export.story(observer)?, Some(world));
    let has_player = export.player.is_some() || world.player.is_some() || actors.len() == 1;
    if !has_player {
        observer.log("the world has no `player`, so nothing branches; `--as NAME` chooses one");
    }
    let document = Document {
        format: "storyloom-export",
        version: VERSION,
        title: &world.name,
        seed: export.params.seed,
        cast: cast.collect(),
        endings: (0..world.endings.len()).map(|rank| EndingRecord::new(world, rank)).collect(),
        story,
        branching: has_player.then(|| export.branching(observer)).transpose()?,
    };
    Ok(serde_json::to_string(&document).map_err(|it| Error::input(it.to_string()))? + "\n")
}
