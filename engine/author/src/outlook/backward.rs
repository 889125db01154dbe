//! Sharpens coarse prospects by working backward from a condition, with its own arguments bound.
//!
//! The proof is by induction on time: if no pattern of a set holds at the start, and each way to
//! one needs another of them or something impossible, then none can be the first to hold.

use storyloom_story::{Condition, Effort, Halt, Param};

use super::{Conjunct, Outlook, Pattern, Prospects, Range, Way};

/// How many patterns may be supposed impossible, each for the sake of the one before.
const DEEPEST: usize = 100;

pub struct Backward<'a> {
    outlook: &'a Outlook<'a>,
    prospects: &'a mut Prospects,
    /// The patterns for which no proof was found.
    standing: Vec<Pattern>,
}

impl<'a> Backward<'a> {
    /// The outlook must not be grounded.
    pub fn new(outlook: &'a Outlook<'a>, prospects: &'a mut Prospects) -> Self {
        Self { outlook, prospects, standing: Vec::new() }
    }

    /// Rules out what a condition names and can never have, until it is seen never to hold.
    pub fn examine(&mut self, condition: &Condition, effort: &mut Effort) -> Result<(), Halt> {
        let needs = Conjunct::split(condition, true, 0);
        let mut patterns = self.named(&needs, &[], effort)?.into_iter();
        while self.prospects.unmet(&needs, &[], effort)?.is_empty()
            && self.refute_next(&mut patterns, 0, effort)?
        {}
        Ok(())
    }

    /// Rules out the next of these patterns that is still allowed and can be, if there is one.
    pub fn refute_next(
        &mut self,
        patterns: &mut impl Iterator<Item = Pattern>,
        depth: usize,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        for pattern in patterns.take_while(|_| depth < DEEPEST) {
            effort.spend(self.standing.len() / 4)?;
            if !self.prospects.allows(&pattern, effort)?
                || self.prospects.is_given(&pattern, effort)?
                || self.standing.iter().any(|it| pattern.covers(it))
            {
                continue;
            }
            let proven = self.prospects.refuted.len();
            self.prospects.refuted.push(pattern.clone());
            let outcome = self.blocks_all(&pattern, depth + 1, effort);
            if matches!(outcome, Ok(true)) {
                return outcome;
            }
            // Whatever rests on the supposition goes with it, also when the work runs out.
            self.prospects.refuted.truncate(proven);
            outcome?;
            self.standing.push(pattern);
        }
        Ok(false)
    }

    fn blocks_all(
        &mut self,
        pattern: &Pattern,
        depth: usize,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        for (way, scope) in self.outlook.ways_to(pattern) {
            if !self.blocks(way, &scope, depth, effort)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a way is shown to lead nowhere with these things.
    fn blocks(
        &mut self,
        way: &Way,
        scope: &[Range],
        depth: usize,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let mut left = self.prospects.narrow(way, scope.to_vec(), effort)?;
        while let Some(narrow) = left {
            // A need that fails for all the things says more, so those are tried first.
            let mut patterns = self.named(&way.needs, scope, effort)?;
            patterns.extend(self.named(&way.needs, &narrow, effort)?);
            if !self.refute_next(&mut patterns.into_iter(), depth, effort)? {
                return Ok(false);
            }
            left = self.prospects.narrow(way, narrow, effort)?;
        }
        Ok(true)
    }

    /// The patterns on which these needs rest.
    fn named(
        &self,
        needs: &[Conjunct],
        scope: &[Range],
        effort: &mut Effort,
    ) -> Result<Vec<Pattern>, Halt> {
        let mut found = Vec::new();
        for it in needs {
            self.gather((it.condition, it.positive), &scope[..it.depth], &mut found, effort)?;
        }
        Ok(found)
    }

    fn gather(
        &self,
        (condition, positive): (&Condition, bool),
        scope: &[Range],
        found: &mut Vec<Pattern>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        // The charge is high because it also bounds the memory that the patterns take.
        effort.spend(32)?;
        match condition {
            Condition::Atom(atom, _) => found.extend(Pattern::of(atom, positive, scope)),
            Condition::Goal(_) | Condition::Equal(..) => {}
            Condition::Not(inner) => self.gather((inner, !positive), scope, found, effort)?,
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().try_for_each(|it| self.gather((it, positive), scope, found, effort))?
            }
            Condition::ForAll(params, inner) | Condition::Exists(params, inner) => {
                let needs_all = matches!(condition, Condition::ForAll(..)) == positive;
                self.quantified(params, needs_all, (inner, positive), scope, found, effort)?;
            }
        }
        Ok(())
    }

    /// What is needed of all things is asked of each by itself, since one failure is enough.
    fn quantified(
        &self,
        params: &[Param],
        needs_all: bool,
        body: (&Condition, bool),
        scope: &[Range],
        found: &mut Vec<Pattern>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let Some((first, rest)) = params.split_first() else {
            return self.gather(body, scope, found, effort);
        };
        effort.spend(1)?;
        let all = Range::of(first, &self.outlook.extents);
        let mut with = |range| {
            self.quantified(rest, needs_all, body, &[scope, &[range]].concat(), found, effort)
        };
        match needs_all {
            true => all.0.iter().copied().map(Range::one).try_for_each(with),
            false => with(all),
        }
    }
}
