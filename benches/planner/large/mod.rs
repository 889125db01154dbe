//! Seeded worlds of growing size, each with a witness: a story that the generator knows.

mod draft;
mod families;

use self::draft::Draft;

/// The text of a world.
pub struct Pddl {
    pub domain: String,
    pub problem: String,
    /// A story of the world, as a solution file.
    pub witness: Option<String>,
}

/// How many people, places and things a world has.
#[derive(Clone, Copy)]
pub struct Size {
    people: usize,
    places: usize,
    things: usize,
}

const SIZES: [Size; 4] = [
    Size { people: 5, places: 6, things: 10 },
    Size { people: 10, places: 13, things: 20 },
    Size { people: 20, places: 27, things: 40 },
    Size { people: 30, places: 40, things: 60 },
];

/// A domain, and what writes the plots of a problem in it.
type Family = (&'static str, &'static str, fn(&mut Draft));

const FAMILIES: &[Family] = &[
    ("kingdom", include_str!("kingdom.pddl"), families::kingdom),
    ("courtship", include_str!("courtship.pddl"), families::courtship),
    ("fever", include_str!("fever.pddl"), families::fever),
    ("inquest", include_str!("inquest.pddl"), families::inquest),
    ("gale", include_str!("gale.pddl"), families::gale),
    ("ransom", include_str!("ransom.pddl"), families::ransom),
];

/// Each family at every size, named as in `fever-30` by its number of people.
pub fn worlds(seed: u64) -> impl Iterator<Item = (String, Pddl)> {
    FAMILIES.iter().flat_map(move |&(family, domain, write_plots)| {
        SIZES.map(|size| {
            let mut draft = Draft::new(size, seed);
            write_plots(&mut draft);
            let name = format!("{family}-{}", size.people);
            let (problem, witness) = draft.finish(&name, family);
            (name, Pddl { domain: domain.into(), problem, witness: Some(witness) })
        })
    })
}
