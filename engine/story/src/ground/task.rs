//! The steps that might ever happen, found by ignoring what steps undo.

use std::{ops::Index, sync::Arc};

use rustc_hash::FxHashSet;

use super::{Cast, Formula, Lit, Operator, Reach, Rule, Simulator, State};
use crate::{ActionId, Atom, Effect, Effort, Halt, Literal, Step};

/// About what one operator costs, with the tables that a search builds on it.
const OPERATOR_BYTES: usize = 2_000;
/// The work of grounding one step.
pub(super) const OPERATOR_WORK: usize = 60;
/// How often in a row an action is tried before what it makes is taken on trust.
const MOST_RETRIES: usize = 4;

/// A position in [`Task::operators`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OpId(pub u32);

impl OpId {
    /// For tables with a row for each operator.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operator, with all that it and the triggers that it can set off might need and assert.
#[derive(Clone, Debug)]
pub struct Bounded {
    /// The operator. In a task it lacks the literals that never change.
    pub operator: Arc<Operator>,
    /// The literals that it may need, sorted.
    pub may_need: Vec<Lit>,
    /// The literals in its effects, sorted.
    pub may_assert: Vec<Lit>,
    /// Whether it always asserts the same: it has no conditional effect, and sets off no trigger.
    pub is_plain: bool,
}

impl Bounded {
    /// `triggers` are the simulator's, perhaps simplified.
    pub(super) fn new(operator: Operator, simulator: &Simulator, triggers: &[Rule]) -> Self {
        let mut may_need = operator.rule.needs();
        let mut may_assert: Vec<_> = operator.rule.writes().collect();
        let mut set_off = FxHashSet::default();
        let mut next = 0;
        while let Some(&lit) = may_assert.get(next) {
            for trigger in simulator.watching(&[lit]).filter(|&it| set_off.insert(it)) {
                may_need.extend(triggers[trigger].needs());
                may_assert.extend(triggers[trigger].writes());
            }
            next += 1;
        }
        simulator.add_implied(&mut may_need);
        for lits in [&mut may_need, &mut may_assert] {
            lits.sort_unstable();
            lits.dedup();
        }
        let outcomes = &operator.rule.outcomes;
        let is_plain =
            set_off.is_empty() && outcomes.iter().all(|it| it.condition == Formula::TRUE);
        Self { operator: Arc::new(operator), may_need, may_assert, is_plain }
    }
}

/// A ground planning problem.
#[derive(Clone, Debug)]
pub struct Task {
    /// The state that it starts from.
    pub start: State,
    /// Every step of the cast that might happen.
    pub operators: Vec<Bounded>,
    /// Every trigger that might fire.
    pub triggers: Vec<Rule>,
    /// The size of a table with a row for each literal.
    pub lit_count: usize,
}

impl Index<OpId> for Task {
    type Output = Bounded;

    fn index(&self, op: OpId) -> &Bounded {
        &self.operators[op.index()]
    }
}

impl Task {
    /// Grounds the steps whose arguments are in the cast.
    pub fn new(
        simulator: &mut Simulator,
        start: &State,
        cast: &Cast,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let (mut operators, reach) = reachable(simulator, start, cast, effort)?;
        let mut triggers = simulator.triggers().to_vec();
        let mut written = FxHashSet::default();
        for rule in operators.iter_mut().map(|it| &mut it.rule).chain(&mut triggers) {
            rule.simplify(&|lit| (!reach.allows(lit)).then_some(Formula::FALSE));
            written.extend(rule.writes().map(Lit::atom));
        }
        // A literal that is true for ever still stays if a step asserts it: that supplies it.
        for rule in operators.iter_mut().map(|it| &mut it.rule).chain(&mut triggers) {
            rule.simplify(&|lit| (!written.contains(&lit.atom())).then_some(Formula::TRUE));
        }
        let operators = operators.into_iter().map(|operator| {
            let bounded = Bounded::new(operator, simulator, &triggers);
            effort.spend(bounded.may_need.len() + bounded.may_assert.len()).map(|()| bounded)
        });
        let operators = operators.collect::<Result<_, _>>()?;
        triggers.retain(|rule| !rule.outcomes.is_empty());
        Ok(Self {
            start: start.clone(),
            operators,
            triggers,
            lit_count: 2 * simulator.atom_count(),
        })
    }

    /// The same task with only these operators.
    pub fn only(&self, ops: &[OpId]) -> Self {
        let operators = ops.iter().map(|&op| self[op].clone()).collect();
        Self { operators, start: self.start.clone(), triggers: self.triggers.clone(), ..*self }
    }

    /// The id of each operator.
    pub fn ops(&self) -> impl DoubleEndedIterator<Item = OpId> + use<> {
        (0..self.operators.len() as u32).map(OpId)
    }
}

/// The cast's steps that might happen, and the literals that they might bring about.
fn reachable(
    simulator: &mut Simulator,
    start: &State,
    cast: &Cast,
    effort: &mut Effort,
) -> Result<(Vec<Operator>, Reach), Halt> {
    let mut reach = Reach::new(start);
    let mut seen = FxHashSet::<Step>::default();
    let mut operators: Vec<Operator> = Vec::new();
    // The operators that have an outcome not yet reached.
    let mut pending = Vec::new();
    let actions = simulator.world().actions.len();
    // An action is tried again until it adds nothing, and so is the round of all actions.
    let (mut action, mut barren, mut retries) = (0, 0, 0);
    loop {
        let size = reach.size();
        loop {
            let size = reach.size();
            effort.spend(pending.len() + simulator.triggers().len())?;
            simulator.triggers().iter().for_each(|rule| _ = reach.fire(rule));
            pending.retain(|&index: &usize| !reach.fire(&operators[index].rule));
            if reach.size() == size {
                break;
            }
        }
        if reach.size() == size {
            (action, barren, retries) = (action + 1, barren + 1, 0);
        } else {
            (barren, retries) = (0, retries + 1);
        }
        if barren > actions || actions == 0 {
            operators.retain(|it| it.rule.condition.evaluate(&|lit| reach.allows(lit)));
            return Ok((operators, reach));
        }
        let mut steps = Vec::new();
        let id = ActionId(action % actions);
        // An action that keeps feeding itself, as travel does along a road, would be tried once for
        // each link of the chain. So what it makes is taken on trust, and checked once grounded.
        let effects = simulator.world()[id].effects.iter().filter(|_| retries >= MOST_RETRIES);
        let trusted = Vec::from_iter(effects.filter_map(|effect| match effect {
            Effect::Assert(Literal { atom: Atom::Fact(fact), .. }, _) => Some(fact.predicate),
            _ => None,
        }));
        let mut note = |step: &Step, effort: &mut Effort| {
            if !seen.contains(step) {
                seen.insert(step.clone());
                steps.push(step.clone());
                effort.spend(OPERATOR_WORK)?;
            }
            effort.hold(seen.len() * OPERATOR_BYTES)
        };
        simulator.steps(id, cast, &|lit| reach.allows(lit), &trusted, effort, &mut note)?;
        for step in steps {
            let operator = simulator.operator(&step);
            effort.spend(operator.rule.size())?;
            effort.hold(simulator.atom_count() * 200)?;
            pending.push(operators.len());
            operators.push(operator);
        }
    }
}
