//! An operator seen literal by literal, as causal links need it.

use storyloom_story::ground::{Formula, Lit, OpId, Rule};

/// For each literal, the condition under which a step asserts it or needs it.
pub struct Schema {
    pub op: OpId,
    effects: Vec<(Lit, Formula)>,
    needs: Vec<(Lit, Formula)>,
}

impl Schema {
    pub fn new(op: OpId, rule: &Rule) -> Self {
        let mut effects = Vec::new();
        let mut needs = Vec::new();
        gather_needs(&rule.condition, &Formula::TRUE, &mut needs);
        for outcome in &rule.outcomes {
            gather_needs(&outcome.condition, &outcome.condition, &mut needs);
            outcome.lits.iter().for_each(|&lit| allow(&mut effects, lit, &outcome.condition));
        }
        // Adding wins, so a deletion counts only where nothing adds.
        let adds = effects.clone();
        for (lit, condition) in effects.iter_mut().filter(|(lit, _)| !lit.is_positive()) {
            if let Some(adding) = find(&adds, !*lit) {
                *condition = Formula::all([condition.clone(), !adding]);
            }
        }
        effects.retain(|(_, condition)| *condition != Formula::FALSE);
        Self { op, effects, needs }
    }

    /// When the step asserts a literal, if it ever does.
    pub fn asserts(&self, lit: Lit) -> Option<&Formula> {
        find(&self.effects, lit)
    }

    /// Whether the step asserts a literal whenever it happens.
    pub fn always_asserts(&self, lit: Lit) -> bool {
        self.asserts(lit) == Some(&Formula::TRUE)
    }

    /// When the step needs a literal that is true, if it ever does.
    pub fn needs(&self, lit: Lit) -> Option<&Formula> {
        find(&self.needs, lit)
    }

    pub fn effects(&self) -> impl Iterator<Item = Lit> {
        self.effects.iter().map(|&(lit, _)| lit)
    }

    /// Whether the step can change whether a formula holds.
    pub fn touches(&self, formula: &Formula) -> bool {
        let mut lits = Vec::new();
        formula.lits(&mut lits);
        self.effects().any(|effect| lits.iter().any(|lit| lit.atom() == effect.atom()))
    }

    /// What must hold before the step for a formula to hold after it.
    pub fn regress(&self, formula: &Formula) -> Formula {
        formula.map(&|lit| {
            let when = |lit| self.asserts(lit).cloned().unwrap_or(Formula::FALSE);
            either(when(lit), Formula::all([Formula::Lit(lit), !&when(!lit)]))
        })
    }
}

fn find(list: &[(Lit, Formula)], lit: Lit) -> Option<&Formula> {
    list.iter().find(|(own, _)| *own == lit).map(|(_, condition)| condition)
}

fn either(left: Formula, right: Formula) -> Formula {
    if left == Formula::TRUE || right == Formula::TRUE {
        Formula::TRUE
    } else {
        Formula::any([left, right])
    }
}

/// Adds one more condition under which a literal counts.
fn allow(list: &mut Vec<(Lit, Formula)>, lit: Lit, condition: &Formula) {
    match list.iter_mut().find(|(own, _)| *own == lit) {
        Some((_, known)) => *known = either(known.clone(), condition.clone()),
        None => list.push((lit, condition.clone())),
    }
}

/// A literal is needed if `context` holds and so does each branch that the literal lies in.
fn gather_needs(formula: &Formula, context: &Formula, needs: &mut Vec<(Lit, Formula)>) {
    match formula {
        Formula::Lit(lit) => allow(needs, *lit, context),
        Formula::All(parts) => parts.iter().for_each(|part| gather_needs(part, context, needs)),
        Formula::Any(parts) => parts.iter().for_each(|part| {
            gather_needs(part, &Formula::all([context.clone(), part.clone()]), needs);
        }),
    }
}
