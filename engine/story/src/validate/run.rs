//! The `causal` rules: every step can happen in its turn, and the ending holds.
//!
//! A step *needs* its preconditions (every true branch of an "or"), the conditions of its
//! conditional effects that fire, and the conditions of the triggers that it sets off. A step
//! *supplies* a later one if it asserts a literal that the later one needs, and nothing asserts the
//! opposite in between.

use std::sync::Arc;

use crate::{
    Problem,
    ground::{Lit, Operator, Scene, Simulator, State},
};

/// Steps that have happened one after another, with what each did.
#[derive(Clone, Debug)]
pub struct Run {
    start: Arc<State>,
    steps: Vec<(Arc<Operator>, Arc<Scene>)>,
}

impl Run {
    /// A run with no steps.
    pub fn new(start: State) -> Self {
        Self { start: Arc::new(start), steps: Vec::new() }
    }

    /// Takes one more step if it can happen, and says whether it could.
    pub fn take(
        &mut self,
        simulator: &Simulator,
        operator: &Arc<Operator>,
    ) -> Result<bool, Problem> {
        let Some(scene) = simulator.attempt(operator, self.last())? else { return Ok(false) };
        self.steps.push((Arc::clone(operator), Arc::new(scene)));
        Ok(true)
    }

    /// The run of the first few steps.
    pub(super) fn first(&self, count: usize) -> Self {
        Self { start: Arc::clone(&self.start), steps: self.steps[..count].to_vec() }
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The steps, in order.
    pub fn operators(&self) -> impl Iterator<Item = &Arc<Operator>> {
        self.steps.iter().map(|(operator, _)| operator)
    }

    pub(super) fn operator(&self, step: usize) -> &Operator {
        &self.steps[step].0
    }

    pub(super) fn scene(&self, step: usize) -> &Scene {
        &self.steps[step].1
    }

    /// The state before a step.
    pub(super) fn before(&self, step: usize) -> &State {
        step.checked_sub(1).map_or(&self.start, |previous| &self.scene(previous).after)
    }

    /// The state after the last step.
    pub fn last(&self) -> &State {
        self.before(self.len())
    }

    /// The steps that supply a literal to `consumer`, latest first. If it has held all along, the
    /// start comes last, as `None`.
    pub(super) fn suppliers(
        &self,
        lit: Lit,
        consumer: usize,
    ) -> impl Iterator<Item = Option<usize>> {
        let standing = (0..=consumer).rev().take_while(move |&step| self.before(step).holds(lit));
        standing.map(|step| step.checked_sub(1)).filter(move |supplier| {
            supplier.is_none_or(|step| self.scene(step).asserts.binary_search(&lit).is_ok())
        })
    }

    /// The steps that supply any of these literals to `consumer`.
    pub(super) fn supplying(&self, lits: &[Lit], consumer: usize) -> impl Iterator<Item = usize> {
        lits.iter().flat_map(move |&lit| self.suppliers(lit, consumer).flatten())
    }
}
