//! Gathers a plan's causal links and motives between rows, and picks those that matter.

use std::{cmp::Reverse, collections::BTreeMap};

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use storyloom_narrate::Narrator;
use storyloom_story::{Literal, Plan, World};

use super::{
    Link, LinkKind,
    rows::{Part, Pursuit},
};

pub(super) fn between(
    parts: &IndexSet<Part>,
    pursuits: &[Pursuit],
    world: &World,
    plan: &Plan,
    narrator: &Narrator,
) -> Vec<Link> {
    let row = |part| parts.get_index_of(&part).expect("each part has a row");
    let supplier = |step: Option<usize>| row(step.map_or(Part::Start, Part::Step));
    let mut supplied = BTreeMap::<_, IndexSet<&Literal>>::new();
    for link in plan.plain_links(world) {
        let to = row(link.to.map_or(Part::Ending, Part::Step));
        supplied.entry((to, Reverse(supplier(link.from)))).or_default().insert(&link.literal);
    }

    // The latest supplier comes first, so an earlier one that leads to it is known by its turn.
    let mut ancestors = vec![FixedBitSet::with_capacity(parts.len()); parts.len()];
    let causes = supplied.into_iter().map(|((to, Reverse(from)), literals)| {
        let minor = ancestors[to].put(from) || parts[from] == Part::Start;
        let earlier = ancestors[from].clone();
        ancestors[to].union_with(&earlier);
        let facts = literals.iter().map(|it| narrator.literal_clause(it)).collect();
        let literals = literals.into_iter().cloned().collect();
        Link { kind: LinkKind::Cause, from, to, facts, minor, literals }
    });
    let motives = pursuits.iter().enumerate().map(|(goal, &Pursuit { motive, .. })| Link {
        kind: LinkKind::Motive,
        from: supplier(motive),
        to: row(Part::Goal(goal)),
        facts: Vec::new(),
        minor: motive.is_none(),
        literals: Vec::new(),
    });
    let mut links = Vec::from_iter(causes.chain(motives));
    links.sort_by_key(|link| link.to);
    links
}
