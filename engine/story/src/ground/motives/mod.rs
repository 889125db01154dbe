//! Motive relevance: which steps could serve which goals.

mod relevance;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Intention, Lit, OpId};
use crate::ThingId;

/// A position in [`Motives::aims`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AimId(u32);

impl AimId {
    /// For tables with a row for each aim.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An intention that can be held and fulfilled.
pub struct Aim {
    /// Who wants what.
    pub intention: Intention,
    /// The steps that could be final for it, in order.
    pub finals: Vec<OpId>,
}

/// What a step leaves behind, by which it can come to serve a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Asset {
    /// A literal that a later step may need.
    Fact(Lit),
    /// A motive given, whose frame's final step may supply a later step.
    Motive(AimId),
}

/// What each step of a task could be for.
#[derive(Default)]
pub struct Motives {
    /// Every aim; none under the causal rules.
    pub aims: Vec<Aim>,
    /// The characters who need no motive.
    free: Vec<ThingId>,
    by_intention: FxHashMap<Lit, AimId>,
    by_actor: FxHashMap<ThingId, FixedBitSet>,
    /// For each literal, the steps that may assert it.
    achievers: Vec<Vec<OpId>>,
    /// For each step, the aims in whose frames it could be a member.
    serves: Vec<FixedBitSet>,
    /// For each step, the aims for which it could be final.
    finishes: Vec<Vec<AimId>>,
    /// For each asset, the aims whose frames could use it.
    useful: FxHashMap<Asset, FixedBitSet>,
    /// For each actor and literal, that actor's steps that may need it.
    consumers: FxHashMap<(ThingId, Lit), Vec<OpId>>,
    /// For each literal, the final steps that need it for an aim and are not the holder's
    /// consumers of it: a delegate's, or one that needs it as part of the goal.
    closers: FxHashMap<Lit, Vec<(AimId, OpId)>>,
}

impl Motives {
    /// The aim with this id.
    #[inline]
    pub fn aim(&self, aim: AimId) -> &Aim {
        &self.aims[aim.index()]
    }

    /// The aim that an `intends` literal stands for.
    #[inline]
    pub fn aim_of(&self, intention: Lit) -> Option<AimId> {
        self.by_intention.get(&intention).copied()
    }

    /// The literal that must stay true for an asset to stand.
    #[inline]
    pub fn lit(&self, asset: Asset) -> Lit {
        match asset {
            Asset::Fact(lit) => lit,
            Asset::Motive(aim) => self.aim(aim).intention.lit,
        }
    }

    /// What asserting these literals leaves behind.
    #[inline]
    pub fn assets(&self, lits: &[Lit]) -> impl Iterator<Item = Asset> {
        lits.iter().flat_map(|&lit| {
            self.aim_of(lit).map(Asset::Motive).into_iter().chain([Asset::Fact(lit)])
        })
    }

    /// The steps that may assert a literal.
    #[inline]
    pub fn achievers(&self, lit: Lit) -> &[OpId] {
        self.achievers.get(lit.index()).map_or(&[], Vec::as_slice)
    }

    /// An actor's aims that a step could serve.
    #[inline]
    pub fn served(&self, op: OpId, actor: ThingId) -> impl Iterator<Item = AimId> {
        let own = self.by_actor.get(&actor).into_iter();
        own.flat_map(move |own| self.serves[op.index()].intersection(own))
            .map(|it| AimId(it as u32))
    }

    /// Whether a step could be a member of a frame for an aim.
    #[inline]
    pub fn serves(&self, op: OpId, aim: AimId) -> bool {
        self.serves[op.index()].contains(aim.index())
    }

    /// The aims for which a step could be final.
    #[inline]
    pub fn finishes(&self, op: OpId) -> &[AimId] {
        &self.finishes[op.index()]
    }

    /// Whether a frame for an aim could use an asset.
    #[inline]
    pub fn is_useful(&self, asset: Asset, aim: AimId) -> bool {
        self.useful.get(&asset).is_some_and(|aims| aims.contains(aim.index()))
    }

    /// An actor's steps that may need a literal.
    #[inline]
    pub fn consumers(&self, actor: ThingId, lit: Lit) -> &[OpId] {
        self.consumers.get(&(actor, lit)).map_or(&[], Vec::as_slice)
    }

    /// The final steps that need a literal for an aim, other than as its holder's consumers.
    #[inline]
    pub fn closers(&self, lit: Lit) -> &[(AimId, OpId)] {
        self.closers.get(&lit).map_or(&[], Vec::as_slice)
    }
}
