//! The ways in which a story may end.

use serde::{Deserialize, Serialize};

use crate::{Condition, Origin, Plan, Problem, Tags, World, names::position};

/// One way for a story to end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// Its name, unique in the world whatever the letter case.
    pub name: String,
    /// What must hold in the last state.
    pub condition: Condition,
    /// Alternative templates for the closing words. There may be none.
    pub says: Vec<String>,
    /// What a game is told with it.
    pub tags: Tags,
    /// Where it was written.
    pub origin: Origin,
}

impl Ending {
    /// The name of an ending that was given none.
    pub const PLAIN: &str = "end";

    /// An ending with no name, words or tags of its own.
    pub fn plain(condition: Condition, origin: &Origin) -> Self {
        let (name, origin) = (Self::PLAIN.to_owned(), origin.clone());
        Self { name, condition, says: Vec::new(), tags: Tags::new(), origin }
    }
}

impl World {
    /// What a story must reach: any of the endings.
    pub fn ending(&self) -> Condition {
        any_of(&self.endings)
    }

    /// Where the first ending was written.
    pub fn ending_origin(&self) -> &Origin {
        &self.endings[0].origin
    }

    /// The same world with only this one of its endings to reach.
    pub fn toward(&self, index: usize) -> Self {
        Self { endings: vec![self.endings[index].clone()], ..self.clone() }
    }

    /// The same world with this in the place of all its endings.
    pub fn ending_in(&self, condition: Condition) -> Self {
        Self { endings: vec![Ending::plain(condition, self.ending_origin())], ..self.clone() }
    }

    /// The index of the ending with this name, whatever its letter case.
    pub fn ending_named(&self, name: &str) -> Result<usize, Problem> {
        let names = self.endings.iter().map(|it| it.name.as_str());
        position("ending", name, names.clone()).map_err(|message| {
            let all = Vec::from_iter(names.map(|name| format!("`{name}`"))).join(", ");
            let list = if message.ends_with('?') {
                String::new()
            } else {
                format!("; the world has {all}")
            };
            Problem { message: message + &list, origin: None }
        })
    }

    /// The index of the best ending that holds after a plan's last step.
    pub fn ending_of(&self, plan: &Plan) -> Option<usize> {
        let last = plan.state_before(plan.events.len());
        self.endings.iter().position(|it| self.holds(&it.condition, &[], &|it| last.contains(it)))
    }
}

fn any_of(endings: &[Ending]) -> Condition {
    match endings {
        [only] => only.condition.clone(),
        several => Condition::Any(several.iter().map(|it| it.condition.clone()).collect()),
    }
}

/// As JSON a world also has `ending` and `ending_origin`, which are all that a planner need read.
pub(crate) mod wire {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Condition, Ending, Origin, any_of};

    #[derive(Serialize)]
    struct Written<'a> {
        ending: Condition,
        ending_origin: Option<&'a Origin>,
        endings: &'a [Ending],
    }

    #[derive(Deserialize)]
    struct Read {
        endings: Vec<Ending>,
    }

    pub fn serialize<S: Serializer>(endings: &[Ending], to: S) -> Result<S::Ok, S::Error> {
        let ending_origin = endings.first().map(|it| &it.origin);
        Written { ending: any_of(endings), ending_origin, endings }.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Ending>, D::Error> {
        Read::deserialize(from).map(|it| it.endings)
    }
}
