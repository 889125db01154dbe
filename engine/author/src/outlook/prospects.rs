//! The literals that may ever be true. Whatever is left out is proven never to be.

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_story::{
    Domain, Effort, Halt, ThingId,
    ground::{Extents, Lit, Reach, Simulator},
};

use super::{Head, Pattern, Range, Relation, Way};

#[derive(Clone)]
pub struct Prospects {
    pub(super) extents: Extents,
    /// Whether to count it among a step's needs that each actor has some goal.
    pub(super) needs_goals: bool,
    /// The arguments for which each relation may be true.
    ever: FxHashMap<Relation, FxHashSet<Vec<ThingId>>>,
    /// Those for which it cannot be false, unless a way makes it so.
    always: FxHashMap<Relation, FxHashSet<Vec<ThingId>>>,
    /// Without grounding, all that each way may make.
    made: Vec<Option<Pattern>>,
    /// Whether a way may make any fact at all.
    is_open: bool,
    /// What `made` allows, but working backward has ruled out.
    pub(super) refuted: Vec<Pattern>,
}

impl Prospects {
    /// What `reach` allows. `atoms` has each one that it lets be true.
    pub fn new(simulator: &Simulator, reach: &Reach, atoms: impl Iterator<Item = Lit>) -> Self {
        let mut this = Self {
            extents: Extents::new(simulator.world()),
            needs_goals: false,
            ever: FxHashMap::default(),
            always: FxHashMap::default(),
            made: Vec::new(),
            is_open: false,
            refuted: Vec::new(),
        };
        for lit in atoms.filter(|&lit| reach.allows(lit)) {
            let Some((relation, args)) = Relation::of(&simulator.literal(lit).atom) else {
                continue;
            };
            if !reach.allows(!lit) {
                this.always.entry(relation).or_default().insert(args.clone());
            }
            this.ever.entry(relation).or_default().insert(args);
        }
        this
    }

    /// Adds what these ways may lead to, without grounding them: each variable keeps the things
    /// that it can stand for, and which of them go together is forgotten.
    pub fn widen(
        mut self,
        ways: &[Way],
        needs_goals: bool,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        (self.made, self.needs_goals) = (vec![None; ways.len()], needs_goals);
        loop {
            let before = (self.made.clone(), self.is_open);
            for (index, way) in ways.iter().enumerate() {
                let Some(scope) = self.narrow(way, way.scope(&self.extents), effort)? else {
                    continue;
                };
                match way.head {
                    Head::Literal(it) => {
                        self.made[index] = Pattern::of(&it.atom, it.positive, &scope)
                    }
                    Head::Goal => self.is_open = true,
                    Head::Step => {}
                }
            }
            if before.0 == self.made && before.1 == self.is_open {
                return Ok(self);
            }
        }
    }

    /// The same literals, for asking what could be done with no goal.
    pub fn all_willing(&self) -> Self {
        Self { needs_goals: false, ..self.clone() }
    }

    /// Drops from each variable the things for which a way lacks something, unless that is all.
    pub fn narrow(
        &self,
        way: &Way,
        mut scope: Vec<Range>,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Range>>, Halt> {
        if !self.lacks(way, &scope, effort)?.is_empty() {
            return Ok(None);
        }
        for index in (0..scope.len()).filter(|&it| way.params[it].domain != Domain::Goals) {
            let mut kept = Vec::new();
            for &thing in scope[index].clone().0.iter() {
                scope[index] = Range::one(thing);
                kept.extend(self.lacks(way, &scope, effort)?.is_empty().then_some(thing));
            }
            if kept.is_empty() {
                return Ok(None);
            }
            scope[index] = Range(kept.into());
        }
        Ok(self.lacks(way, &scope, effort)?.is_empty().then_some(scope))
    }

    /// Whether the pattern may ever hold.
    pub fn allows(&self, pattern: &Pattern, effort: &mut Effort) -> Result<bool, Halt> {
        effort.spend(4 + (self.made.len() + self.refuted.len()) / 4)?;
        if self.refuted.iter().any(|it| it.covers(pattern)) {
            return Ok(false);
        }
        let overlaps = |made: &Pattern| {
            (made.relation, made.positive) == (pattern.relation, pattern.positive)
                && pattern.args.iter().zip(&made.args).all(|(a, b)| a.meets(b))
        };
        if self.is_open && pattern.relation != Relation::Motive
            || self.made.iter().flatten().any(overlaps)
        {
            return Ok(true);
        }
        self.is_given(pattern, effort)
    }

    /// Whether it holds before any widening: without grounding, at the start.
    pub(super) fn is_given(&self, pattern: &Pattern, effort: &mut Effort) -> Result<bool, Halt> {
        let known = if pattern.positive { &self.ever } else { &self.always };
        let Some(known) = known.get(&pattern.relation) else { return Ok(!pattern.positive) };
        if let Some(args) = pattern.args.iter().map(Range::only).collect::<Option<Vec<_>>>() {
            return Ok(known.contains(&args) == pattern.positive);
        }
        effort.spend(known.len() / 4)?;
        let mut fitting = known.iter().filter(|args| pattern.takes(args));
        let size = pattern.args.iter().map(|it| it.0.len()).fold(1, usize::saturating_mul);
        Ok(if pattern.positive { fitting.next().is_some() } else { fitting.count() < size })
    }
}
