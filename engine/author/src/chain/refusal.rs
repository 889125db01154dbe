//! The end of a chain at steps that are forbidden, or for which a character has no motive.

use indexmap::{IndexMap, IndexSet};
use storyloom_story::{
    Atom, Effort, Goal, GoalPattern, Halt, Literal, ThingId,
    ground::{OpId, Reach},
};

use super::Chain;
use crate::{
    outlook::{Grounded, Head, Pattern, Range, Way},
    words::{LISTED, list, shared},
};

impl Chain<'_> {
    /// Says why none of these steps of one way is taken.
    pub(super) fn refuse(
        &mut self,
        subject: &str,
        way: &Way,
        ops: &[OpId],
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let Some((grounded, reach)) = &self.view.exact else { return Ok(()) };
        self.has_refusal = true;
        let (mut bans, mut unmoved) = (IndexSet::new(), IndexMap::<_, Vec<_>>::new());
        for &op in ops {
            match grounded.ban(op, self.view.level) {
                Some(ban) => _ = bans.insert(ban),
                None => unmoved.entry(culprit(grounded, reach, op)).or_default().push(op),
            }
        }
        let why = match (bans.is_empty(), unmoved.is_empty()) {
            (true, _) => "needs a motive",
            (_, true) => "is forbidden",
            _ => "is forbidden or needs a motive",
        };
        self.notes.link(Some(way.origin), format!("{subject} {why}"));
        for &ban in bans.iter().take(LISTED) {
            let constraint = &self.outlook.world.constraints[ban];
            let demand = self.words.demand(&constraint.demand);
            self.notes.end(constraint.origin.as_ref(), format!("a constraint says that {demand}"));
        }

        let step = |&op: &OpId| &grounded.task[op].operator.step;
        for (index, (actor, ops)) in unmoved.iter().take(LISTED).enumerate() {
            let steps = shared(step(&ops[0]), ops.iter().map(step));
            let Some(actor) = *actor else {
                let event = self.words.event(&steps);
                self.notes
                    .end(Some(way.origin), format!("not all of its actors have one for {event}"));
                continue;
            };
            let goals = self.goals_of(actor, reach);
            let is_pointless = ops.iter().all(|&op| grounded.is_pointless_for(op, actor));
            let mut is_plain = is_pointless;
            for goal in &goals {
                is_plain &= self.unreachable_part(goal, effort)?.is_none();
            }
            let (who, deed) = (self.words.thing(actor), self.words.deed(&steps, actor));
            let goal = match is_plain {
                true => "a goal that it serves",
                false => "a reachable goal that it serves by then",
            };
            let or = if index == 0 { "" } else { "or " };
            let message = format!("{or}{who} would have to {deed}, and nothing gives {who} {goal}");
            self.notes.end(Some(&self.outlook.world[actor].origin), message);
            // What the goals need is an aside, and closes no circle with what led here.
            let path = std::mem::take(&mut self.path);
            // Someone who takes orders can want almost anything.
            if goals.len() <= LISTED {
                goals.iter().try_for_each(|it| self.weigh(actor, it, is_pointless, effort))?;
            }
            self.missed_motives(actor, is_pointless, effort)?;
            self.path = path;
        }
        Ok(())
    }

    /// For a chain whose near misses have led away from every refusal, says what is refused first.
    pub(super) fn first_refusals(&mut self, effort: &mut Effort) -> Result<(), Halt> {
        let world = self.outlook.world;
        let Some((grounded, reach)) = &self.view.exact else {
            let mut aimless = Vec::new();
            for actor in self.outlook.actors(&self.view.prospects.all_willing(), effort)? {
                if !self.view.prospects.allows(&Pattern::motive(Range::one(actor)), effort)? {
                    aimless.push(self.words.thing(actor));
                }
            }
            if !aimless.is_empty() {
                self.notes.end(None, format!("nothing gives {} any goal", list(aimless, "or")));
            }
            return Ok(());
        };
        let mut refused = IndexMap::<_, Vec<_>>::new();
        for op in grounded.task.ops().filter(|&op| !grounded.admits(op, self.view.level)) {
            let (operator, mut further) = (&grounded.task[op].operator, reach.clone());
            further.fire(&operator.rule);
            if further.size() > reach.size() {
                refused.entry(operator.step.action).or_default().push(op);
            }
        }
        refused.iter().take(LISTED).try_for_each(|(&action, ops)| {
            let way = Way::to_step(world, action);
            self.refuse(&format!("to lead anywhere new, `{}`", way.name), &way, ops, effort)
        })
    }

    fn goals_of(&self, actor: ThingId, reach: &Reach) -> Vec<Goal> {
        let simulator = &self.outlook.simulator;
        let all = simulator.minds().intentions().iter();
        let own = all.filter(|it| it.actor == actor && reach.allows(it.lit));
        let goals = own.filter_map(|it| match simulator.literal(it.lit).atom {
            Atom::Intends { goal, .. } => Some(goal),
            _ => None,
        });
        goals.collect()
    }

    fn unreachable_part(&self, goal: &Goal, effort: &mut Effort) -> Result<Option<Pattern>, Halt> {
        for part in goal.literals().iter().map(Pattern::exactly) {
            if !self.view.prospects.allows(&part, effort)? {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// Says why a goal that a character may have is no motive, if that is known.
    fn weigh(
        &mut self,
        actor: ThingId,
        goal: &Goal,
        is_pointless: bool,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let wants = format!("{} may want {}", self.words.thing(actor), self.words.goal(goal));
        let origin = Some(&self.outlook.world[actor].origin);
        match self.unreachable_part(goal, effort)? {
            Some(part) => {
                self.notes.link(origin, format!("{wants}, which cannot be reached"));
                self.explain(&part, effort)?;
            }
            None if is_pointless => {
                self.notes.link(origin, format!("{wants}, but that act does not serve it"))
            }
            None => {}
        }
        Ok(())
    }

    /// Names what would give a character a goal of the author's choosing, but never can.
    fn missed_motives(
        &mut self,
        actor: ThingId,
        is_pointless: bool,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let motive = Pattern::motive(Range::one(actor));
        let ways = self.outlook.ways_to(&motive).into_iter().filter(|(way, _)| {
            let Head::Literal(Literal { atom, .. }) = way.head else { return false };
            matches!(atom, Atom::Intends { goal: GoalPattern::Literals(_), .. })
        });
        for (way, scope) in ways.take(LISTED) {
            let candidates = self.making(way, &motive);
            // A trigger has no steps by which to tell.
            let may_fire = match way.action {
                Some(_) => self.takes_any(&candidates),
                None => self.view.prospects.narrow(way, scope.clone(), effort)?.is_some(),
            };
            // The goals that possible steps give have been weighed already.
            let is_useless = is_pointless && !candidates.is_empty();
            if !may_fire && !is_useless && !self.givers.contains(&(actor, way.origin)) {
                self.givers.push((actor, way.origin));
                let hindrance = self.hindrance(way, &scope, &candidates, effort)?;
                let who = self.words.thing(actor);
                let subject = format!("`{}` would give {who} a goal, but it", way.name);
                self.report(&subject, way, &hindrance, effort)?;
            }
        }
        Ok(())
    }
}

/// An actor who has no motive for a step that is not taken for want of one, if it is known which.
fn culprit(grounded: &Grounded, reach: &Reach, op: OpId) -> Option<ThingId> {
    let (motives, actors) = (&grounded.motives, &grounded.task[op].operator.actors);
    let is_unmoved = |&actor: &ThingId| {
        !motives.served(op, actor).any(|aim| reach.allows(motives.aim(aim).intention.lit))
    };
    let pointless = actors.iter().copied().find(|&actor| grounded.is_pointless_for(op, actor));
    pointless.or_else(|| actors.iter().copied().find(|it| actors.len() == 1 || is_unmoved(it)))
}
