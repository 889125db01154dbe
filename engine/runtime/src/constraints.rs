//! The constraints that a caller adds to a world's own.

use std::str::FromStr;

use storyloom_story::{Constraint, Demand, MOST_STEPS, Problems, World};

use crate::Result;

/// What a caller asks of a story. Each text holds moments, as [`World::parse_moments`] reads them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints {
    /// Each of these moments occurs.
    pub must: Vec<String>,
    /// None of these does.
    pub never: Vec<String>,
    /// The moments of each text occur, and first do so in that order.
    pub order: Vec<String>,
    /// How many steps happen, counting those of the history.
    pub length: Length,
}

impl Constraints {
    /// Whether nothing is asked.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The world with these added to its own constraints.
    pub fn apply(&self, mut world: World) -> Result<World> {
        let Length { least, most } = self.length;
        let mut demands = Vec::from_iter(least.map(Demand::AtLeast));
        demands.extend(most.map(Demand::AtMost));
        let mut problems = Vec::new();
        let mut read = |text: &String| world.parse_moments(text).map_err(|it| problems.push(it));
        let must = self.must.iter().flat_map(&mut read).flatten();
        demands.extend(must.map(|moment| Demand::InOrder(vec![moment])));
        demands.extend(self.never.iter().flat_map(&mut read).flatten().map(Demand::Never));
        demands.extend(self.order.iter().flat_map(&mut read).map(Demand::InOrder));

        let added = demands.into_iter().map(|demand| Constraint { demand, origin: None });
        world.constraints.extend(added);
        problems.extend(world.check().err().into_iter().flat_map(|found| found.0));
        if problems.is_empty() { Ok(world) } else { Err(Problems(problems).into()) }
    }
}

/// A range of lengths, with both ends included. The default is any length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// The fewest steps.
    pub least: Option<usize>,
    /// The most steps.
    pub most: Option<usize>,
}

/// Reads `MIN..MAX`, `MIN..`, `..MAX` or `N`.
impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let usage = || format!("a length is N, MIN..MAX, MIN.. or ..MAX, from 0 to {MOST_STEPS}");
        let end = |text: &str| match text.trim() {
            "" => Ok(None),
            steps => steps.parse().ok().filter(|&it| it <= MOST_STEPS).map(Some).ok_or_else(usage),
        };
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        match (end(least)?, end(most)?) {
            (None, None) => Err(usage()),
            (Some(least), Some(most)) if least > most => {
                Err(format!("no length is at least {least} and at most {most}"))
            }
            (least, most) => Ok(Self { least, most }),
        }
    }
}
