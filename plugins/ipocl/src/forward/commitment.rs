//! What a forward search remembers of the steps that are not yet explained.

use storyloom_story::{
    ThingId,
    ground::{AimId, Asset, Fulfilment, Lit, Motives, OpId, Scene, State},
};

/// One actor's debt for one step: it must yet lead to one of these goals.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Commitment {
    pub actor: ThingId,
    /// The goals that the actor has held since before the step. Like the other lists, in order.
    pub aims: Vec<AimId>,
    /// Those of them that have been false all that time, as a thwarted plan's goal must be.
    pub pursued: Vec<AimId>,
    /// What still stands of the step, and of the actor's later steps that it led to.
    pub assets: Vec<Asset>,
}

/// One step being taken.
pub struct Move<'a> {
    pub motives: &'a Motives,
    pub op: OpId,
    pub actors: &'a [ThingId],
    pub before: &'a State,
    pub scene: &'a Scene,
    pub fulfilled: &'a [Fulfilment],
    /// Whether plans may be thwarted.
    pub thwarting: bool,
}

/// What a step does to a commitment.
pub enum Fate {
    Open(Commitment),
    Kept,
    Broken,
}

impl Move<'_> {
    /// The commitment that the step itself makes for one of its actors.
    pub fn commit(&self, actor: ThingId) -> Fate {
        if self.fulfilled.iter().any(|it| it.intention.actor == actor) {
            return Fate::Kept;
        }
        let intention = |aim| &self.motives.aim(aim).intention;
        let held = |&aim: &AimId| self.before.holds(intention(aim).lit);
        let aims: Vec<_> = self.motives.served(self.op, actor).filter(held).collect();
        let wanted = |&aim: &AimId| self.thwarting && !self.before.holds_all(&intention(aim).goal);
        let pursued = aims.iter().copied().filter(wanted).collect();
        let assets = self.motives.assets(&self.scene.asserts).collect();
        self.survive(Commitment { actor, aims, pursued, assets })
    }

    /// Carries an older commitment through the step.
    pub fn carry(&self, old: &Commitment) -> Fate {
        let has = |asset| old.assets.binary_search(&asset).is_ok();
        let uses = |needs: &[Lit]| needs.iter().any(|&lit| has(Asset::Fact(lit)));
        let supplied = uses(&self.scene.needs);
        let mut new = old.clone();
        for fulfilment in self.fulfilled {
            let Some(aim) = self.motives.aim_of(fulfilment.intention.lit) else { continue };
            if old.aims.contains(&aim) && (supplied || uses(&fulfilment.needs)) {
                return Fate::Kept;
            }
            if has(Asset::Motive(aim)) {
                new.assets.extend(self.scene.asserts.iter().map(|&lit| Asset::Fact(lit)));
            }
        }
        if supplied && self.actors.contains(&old.actor) {
            new.assets.extend(self.motives.assets(&self.scene.asserts));
        }
        self.survive(new)
    }

    /// Drops what the step has undone, and what can then be of no more use.
    fn survive(&self, mut commitment: Commitment) -> Fate {
        let (motives, after) = (self.motives, &self.scene.after);
        let Commitment { aims, pursued, assets, .. } = &mut commitment;
        aims.retain(|&aim| after.holds(motives.aim(aim).intention.lit));
        assets.retain(|&asset| {
            after.holds(motives.lit(asset)) && aims.iter().any(|&aim| motives.is_useful(asset, aim))
        });
        assets.sort_unstable();
        assets.dedup();
        aims.retain(|&aim| assets.iter().any(|&asset| motives.is_useful(asset, aim)));
        pursued.retain(|aim| {
            aims.contains(aim) && !after.holds_all(&motives.aim(*aim).intention.goal)
        });
        if aims.is_empty() { Fate::Broken } else { Fate::Open(commitment) }
    }
}

impl Commitment {
    /// Whether whatever keeps this one keeps the other too.
    fn implies(&self, other: &Self) -> bool {
        fn within<T: Ord>(part: &[T], whole: &[T]) -> bool {
            part.iter().all(|it| whole.binary_search(it).is_ok())
        }
        within(&self.aims, &other.aims)
            && within(&self.pursued, &other.pursued)
            && within(&self.assets, &other.assets)
    }
}

/// The commitments that no other implies, in order.
pub fn essential<'a>(all: impl Iterator<Item = &'a Commitment>) -> Vec<Commitment> {
    let mut all = Vec::from_iter(all);
    all.sort_unstable();
    all.dedup();
    let implied = |it: &Commitment| all.iter().any(|other| *other != it && other.implies(it));
    all.iter().copied().filter(|it| !implied(it)).cloned().collect()
}
