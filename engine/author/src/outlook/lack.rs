//! Why a condition can never hold, whichever of their things its variables stand for.

use storyloom_story::{Condition, Domain, Effort, Halt, KindId, Origin, Param};

use super::{Conjunct, Pattern, Prospects, Range, Way};

/// The most that a near miss may lack, and the work allowed for finding one.
const MOST_MISSES: usize = 3;
const SEEKING: u64 = 1_000_000;

/// What a condition needs and can never have.
#[derive(Clone, Debug, PartialEq)]
pub enum Lack {
    /// With where it is asked for.
    Pattern(Pattern, Origin),
    /// Any one of several.
    Either(Vec<Lack>),
    /// A thing of these kinds, which have none.
    Thing(Vec<KindId>),
    /// That two things be one, or one thing two.
    Identity,
}

impl Lack {
    fn either(alternatives: Vec<Self>) -> Self {
        let mut flat = Vec::new();
        for alternative in alternatives {
            match alternative {
                Self::Either(inner) => flat.extend(inner),
                Self::Identity => {}
                other => flat.push(other),
            }
        }
        flat.dedup();
        if flat.len() > 1 { Self::Either(flat) } else { flat.pop().unwrap_or(Self::Identity) }
    }

    fn of_empty(param: &Param, range: &Range) -> Option<Self> {
        let Domain::Things(kinds) = &param.domain else { return None };
        range.0.is_empty().then(|| Self::Thing(kinds.clone()))
    }

    /// Each pattern in it, with its place.
    pub fn patterns(&self) -> Vec<(&Pattern, &Origin)> {
        match self {
            Self::Pattern(pattern, origin) => vec![(pattern, origin)],
            Self::Either(all) => all.iter().flat_map(Self::patterns).collect(),
            Self::Thing(_) | Self::Identity => Vec::new(),
        }
    }
}

impl Prospects {
    /// Each need of a way that fails by itself.
    pub fn lacks(
        &self,
        way: &Way,
        scope: &[Range],
        effort: &mut Effort,
    ) -> Result<Vec<Lack>, Halt> {
        let mut variables = way.params.iter().zip(scope);
        if let Some(lack) = variables.find_map(|(param, range)| Lack::of_empty(param, range)) {
            return Ok(vec![lack]);
        }
        let mut lacks = self.unmet(&way.needs, scope, effort)?;
        for &actor in way.actors.iter().filter(|_| self.needs_goals) {
            let motive = Pattern::motive(Range::of_term(actor, scope));
            if !self.allows(&motive, effort)? {
                lacks.push(Lack::Pattern(motive, way.origin.clone()));
            }
        }
        Ok(lacks)
    }

    /// The same for bare conditions.
    pub fn unmet(
        &self,
        needs: &[Conjunct],
        scope: &[Range],
        effort: &mut Effort,
    ) -> Result<Vec<Lack>, Halt> {
        let mut lack =
            |it: &Conjunct| self.lack(it.condition, it.positive, &scope[..it.depth], effort);
        needs.iter().filter_map(|need| lack(need).transpose()).collect()
    }

    fn lack(
        &self,
        condition: &Condition,
        positive: bool,
        scope: &[Range],
        effort: &mut Effort,
    ) -> Result<Option<Lack>, Halt> {
        effort.spend(1)?;
        let needs_all = matches!(condition, Condition::All(_) | Condition::ForAll(..)) == positive;
        match condition {
            Condition::Atom(atom, origin) => {
                let Some(pattern) = Pattern::of(atom, positive, scope) else { return Ok(None) };
                Ok((!self.allows(&pattern, effort)?)
                    .then(|| Lack::Pattern(pattern, origin.clone())))
            }
            Condition::Goal(_) => Ok(None),
            Condition::Equal(left, right) => {
                let [left, right] = [*left, *right].map(|term| Range::of_term(term, scope));
                let are_one = left.only().is_some() && left == right;
                Ok(if positive { !left.meets(&right) } else { are_one }.then_some(Lack::Identity))
            }
            Condition::Not(inner) => self.lack(inner, !positive, scope, effort),
            Condition::All(parts) | Condition::Any(parts) => {
                combine(needs_all, parts.iter().map(|it| self.lack(it, positive, scope, effort)))
            }
            Condition::ForAll(params, inner) | Condition::Exists(params, inner) => {
                self.quantified(params, needs_all, (inner, positive), scope, effort)
            }
        }
    }

    fn quantified(
        &self,
        params: &[Param],
        needs_all: bool,
        body: (&Condition, bool),
        scope: &[Range],
        effort: &mut Effort,
    ) -> Result<Option<Lack>, Halt> {
        let Some((first, rest)) = params.split_first() else {
            return self.lack(body.0, body.1, scope, effort);
        };
        let all = Range::of(first, &self.extents);
        if let Some(lack) = Lack::of_empty(first, &all) {
            return Ok((!needs_all).then_some(lack));
        }
        let mut with =
            |range| self.quantified(rest, needs_all, body, &[scope, &[range]].concat(), effort);
        // One reason that holds for all the things says more than one for each.
        if !needs_all && let Some(lack) = with(all.clone())? {
            return Ok(Some(lack));
        }
        combine(needs_all, all.0.iter().copied().map(Range::one).map(with))
    }

    /// For a way whose needs fail only together, what it lacks with particular things: as few
    /// needs as can be found, and among those the ones of least `rank`.
    pub fn near_miss(
        &self,
        way: &Way,
        scope: &[Range],
        rank: &dyn Fn(&Lack) -> usize,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Lack>>, Halt> {
        let mut search = Misses { prospects: self, way, rank, most: 0, best: None };
        while search.best.is_none() && search.most < MOST_MISSES {
            search.most += 1;
            effort.within(SEEKING, |effort| search.bind(&mut scope.to_vec(), effort))?;
        }
        Ok(search.best.map(|(_, lacks)| lacks))
    }
}

/// What a conjunction lacks or, if not `needs_all`, a disjunction.
fn combine(
    needs_all: bool,
    parts: impl Iterator<Item = Result<Option<Lack>, Halt>>,
) -> Result<Option<Lack>, Halt> {
    let mut lacks = Vec::new();
    for part in parts {
        match part? {
            part if part.is_some() == needs_all => return Ok(part),
            part => lacks.extend(part),
        }
    }
    Ok((!needs_all).then(|| Lack::either(lacks)))
}

/// A search among the bindings that lack at most so many needs.
struct Misses<'a> {
    prospects: &'a Prospects,
    way: &'a Way<'a>,
    rank: &'a dyn Fn(&Lack) -> usize,
    most: usize,
    best: Option<(usize, Vec<Lack>)>,
}

impl Misses<'_> {
    fn bind(&mut self, scope: &mut [Range], effort: &mut Effort) -> Result<(), Halt> {
        let lacks = self.prospects.lacks(self.way, scope, effort)?;
        let rank = lacks.iter().map(self.rank).sum();
        let is_beaten = self.best.as_ref().is_some_and(|(best, _)| *best <= rank);
        if is_beaten || lacks.len() > self.most || lacks.contains(&Lack::Identity) {
            return Ok(());
        }
        let Some(open) = scope.iter().position(|range| range.0.len() > 1) else {
            if !lacks.is_empty() {
                self.best = Some((rank, lacks));
            }
            return Ok(());
        };
        let all = scope[open].clone();
        for &thing in all.0.iter() {
            scope[open] = Range::one(thing);
            self.bind(scope, effort)?;
        }
        scope[open] = all;
        Ok(())
    }
}
