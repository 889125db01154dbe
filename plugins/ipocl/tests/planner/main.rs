//! The planner through its public API.

mod brute_force;
mod episodes;
mod glaive;
mod limits;
mod oracle;
mod toy;
mod troupes;

use storyloom_ipocl::{NoStory, Planner, Search, Settings, Told};
use storyloom_story::{Effort, Rules, Validator, World, pddl};

fn read(domain: &str, problem: &str) -> World {
    let source = |text| pddl::Source { file: "test", text };
    pddl::read(source(domain), source(problem)).unwrap()
}

fn settings(rules: Rules, search: Search, seed: u64) -> Settings {
    Settings { rules, search, shortest: false, seed }
}

/// The first story, which a validator of its own must accept.
fn tell(world: &World, settings: Settings) -> Result<Told, NoStory> {
    let effort = &mut Effort::new(&|| false);
    let told = Planner::new(world, &[], settings).unwrap().tell(effort)?;
    Validator::new(world, settings.rules).unwrap().validate(&told.story, effort).unwrap();
    Ok(told)
}
