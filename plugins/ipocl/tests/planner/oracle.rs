//! The three rule sets over toy worlds, written straight from their definitions with no thought for
//! speed. It shares no code with the engine.

use storyloom_story::Rules;

use crate::toy::{Atom, CAST, Literal, MOST, Moment, Toy, Who};

/// An action and its argument.
pub type Step = (usize, usize);

/// A set of literals: the atoms affirmed, and those denied.
#[derive(Clone, Copy, Default)]
struct Set(u32, u32);

impl Set {
    /// With each bound on the number go the looser ones.
    fn of(literals: &[Literal], arg: usize) -> Self {
        let implied = |&(atom, sign): &Literal| match atom {
            Atom::AtLeast(level) if sign => levels(1..=level),
            Atom::AtLeast(level) => levels(level..=MOST),
            _ => atom.bit(arg),
        };
        let bits =
            |sign| literals.iter().filter(|it| it.1 == sign).fold(0, |all, it| all | implied(it));
        Self(bits(true), bits(false))
    }

    fn holds(self, state: u32) -> bool {
        state & self.0 == self.0 && state & self.1 == 0
    }

    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }

    fn true_in(self, state: u32) -> Self {
        Self(self.0 & state, self.1 & !state)
    }
}

fn levels(all: std::ops::RangeInclusive<usize>) -> u32 {
    all.fold(0, |all, level| all | Atom::AtLeast(level).bit(0))
}

#[derive(Clone)]
pub struct Run<'t> {
    toy: &'t Toy,
    pub steps: Vec<Step>,
    states: Vec<u32>,
    needs: Vec<Set>,
    asserts: Vec<Set>,
}

struct Frame {
    actor: usize,
    goal: usize,
    /// How many steps are over once the motive is given: 0 for the start.
    since: usize,
    last: usize,
    needs: Set,
    members: Vec<usize>,
}

impl Toy {
    pub fn steps(&self) -> Vec<Step> {
        let args = |action: usize| 0..if self.actions[action].has_param { CAST } else { 1 };
        (0..self.actions.len())
            .flat_map(|action| args(action).map(move |arg| (action, arg)))
            .collect()
    }

    fn acts(&self, actor: usize, (action, arg): Step) -> bool {
        self.actions[action].actors.iter().any(|who| who.bind(arg) == actor)
    }

    /// The state after the trigger, with what it needed and asserted.
    fn settle(&self, state: u32) -> (u32, Set, Set) {
        let Some((condition, made)) = &self.trigger else {
            return (state, Set::default(), Set::default());
        };
        let (condition, made) = (Set::of(condition, 0), Set::of(&[*made], 0));
        if condition.holds(state) && !made.holds(state) {
            return (state & !made.1 | made.0, condition, made);
        }
        (state, Set::default(), Set::default())
    }

    fn apply(&self, state: u32, (action, arg): Step) -> Option<(u32, Set, Set)> {
        let action = &self.actions[action];
        let (mut needs, mut made) = (Set::default(), Set::default());
        for either in &action.needs {
            let branches = either.iter().map(|it| Set::of(it, arg)).filter(|it| it.holds(state));
            needs = needs.with(branches.reduce(Set::with)?);
        }
        for (condition, literals) in &action.makes {
            if Set::of(condition, arg).holds(state) {
                needs = needs.with(Set::of(condition, arg));
                made = made.with(Set::of(literals, arg));
            }
        }
        let old = (state & levels(1..=MOST)).count_ones() as usize;
        let new = old.saturating_add_signed(action.rise).min(MOST);
        made = made
            .with(Set(if action.rise > 0 { levels(1..=new) } else { 0 }, levels(new + 1..=old)));
        let (after, also_needs, also_made) = self.settle(state & !made.1 | made.0);
        Some((after, needs.with(also_needs), made.with(also_made).true_in(after)))
    }

    pub fn begin(&self) -> Run<'_> {
        let start = self.settle(self.start.iter().fold(0, |all, atom| all | atom.bit(0))).0;
        Run { toy: self, steps: vec![], states: vec![start], needs: vec![], asserts: vec![] }
    }

    pub fn run(&self, steps: &[Step]) -> Option<Run<'_>> {
        steps.iter().try_fold(self.begin(), |run, &step| run.then(step))
    }
}

fn intends(actor: usize, goal: usize) -> u32 {
    Atom::Intends(Who::Named(actor), goal).bit(0)
}

impl Run<'_> {
    pub fn then(&self, step: Step) -> Option<Self> {
        let (after, needs, asserts) = self.toy.apply(self.last(), step)?;
        let mut run = self.clone();
        run.steps.push(step);
        run.states.push(after);
        run.needs.push(needs);
        run.asserts.push(asserts);
        Some(run)
    }

    fn last(&self) -> u32 {
        self.states[self.steps.len()]
    }

    fn supplies(&self, from: usize, to: usize, needs: Set) -> bool {
        let undone =
            self.asserts[from.min(to)..to].iter().fold(Set::default(), |all, it| all.with(*it));
        let made = self.asserts[from];
        from < to && (made.0 & needs.0 & !undone.1) | (made.1 & needs.1 & !undone.0) != 0
    }

    fn frames(&self, wide: bool) -> Vec<Frame> {
        let (toy, mut frames) = (self.toy, Vec::<Frame>::new());
        let aims = (0..CAST).flat_map(|actor| (0..toy.goals.len()).map(move |goal| (actor, goal)));
        for (last, (actor, goal)) in
            (0..self.steps.len()).flat_map(|last| aims.clone().map(move |it| (last, it)))
        {
            let (wanted, before) = (Set::of(&toy.goals[goal], 0), self.states[last]);
            let order =
                |by, to| Atom::Delegated(Who::Named(by), goal, Who::Named(to)).bit(0) & before;
            let acts = |who| toy.acts(who, self.steps[last]);
            let reaches = |to| acts(to) || (0..CAST).any(|next| order(to, next) != 0 && acts(next));
            let orders = (0..CAST)
                .filter(|&to| wide && reaches(to))
                .fold(0, |all, to| all | order(actor, to));
            if wanted.holds(before)
                || !wanted.holds(self.states[last + 1])
                || !acts(actor) && orders == 0
            {
                continue;
            }
            let motive = intends(actor, goal);
            for since in 0..=last {
                let given = since == 0 || self.asserts[since - 1].0 & motive != 0;
                if !given || self.states[since..=last].iter().any(|state| state & motive == 0) {
                    continue;
                }
                let needs = self.needs[last].with(wanted).with(Set(orders, 0));
                let mut members = vec![last];
                for step in (since..last).rev().filter(|&step| toy.acts(actor, self.steps[step])) {
                    let inspired =
                        frames.iter().filter(|it| it.since == step + 1).map(|it| it.last);
                    let mut suppliers = inspired.chain([step]);
                    let needs =
                        |member: usize| if member == last { needs } else { self.needs[member] };
                    if suppliers
                        .any(|from| members.iter().any(|&to| self.supplies(from, to, needs(to))))
                    {
                        members.push(step);
                    }
                }
                frames.push(Frame { actor, goal, since, last, needs, members });
            }
        }
        frames
    }

    fn orphans(&self, frames: &[Frame], first: usize) -> Vec<(usize, usize)> {
        let acts =
            (first..self.steps.len()).flat_map(|step| (0..CAST).map(move |actor| (step, actor)));
        acts.filter(|&(step, actor)| self.toy.acts(actor, self.steps[step]))
            .filter(|(step, actor)| {
                !frames.iter().any(|it| it.actor == *actor && it.members.contains(step))
            })
            .collect()
    }

    /// Whether this run, whose steps from `fork` on are imagined, or a longer one explains a step.
    fn imagines(&self, fork: usize, step: usize, actor: usize) -> bool {
        let toy = self.toy;
        let imaginable = toy.steps().into_iter().filter(|it| !toy.actions[it.0].actors.is_empty());
        self.steps.len() < fork + toy.imagination
            && imaginable.filter_map(|next| self.then(next)).any(|branch| {
                branch.explains(fork, step, actor) || branch.imagines(fork, step, actor)
            })
    }

    fn explains(&self, fork: usize, step: usize, actor: usize) -> bool {
        let (frames, last) = (self.frames(true), self.steps.len() - 1);
        let is_useful = |from: usize| {
            (from..=last).any(|to| self.supplies(from, to, self.needs[to]))
                || frames
                    .iter()
                    .any(|it| it.since == from + 1 || self.supplies(from, it.last, it.needs))
        };
        let used = frames.iter().fold(0, |all, it| all | intends(it.actor, it.goal)) & self.last();
        self.orphans(&frames, fork).is_empty()
            && (fork..last).all(is_useful)
            && frames.iter().any(|frame| {
                let goal = Set::of(&self.toy.goals[frame.goal], 0);
                let pursued =
                    |&state: &u32| state & intends(actor, frame.goal) != 0 && !goal.holds(state);
                (frame.actor, frame.last) == (actor, last)
                    && frame.members.contains(&step)
                    && self.states[step..=last].iter().all(pursued)
                    && !self.shortcut(
                        self.states[step],
                        step + 1,
                        fork,
                        actor,
                        goal.with(Set(used, 0)),
                    )
            })
    }

    fn shortcut(&self, state: u32, next: usize, fork: usize, actor: usize, wanted: Set) -> bool {
        let Some(&step) = self.steps.get(next) else { return wanted.holds(state) };
        let go_on = |state| self.shortcut(state, next + 1, fork, actor, wanted);
        let after = |step| self.toy.apply(state, step).map(|it| it.0);
        if next < fork && !self.toy.acts(actor, step) {
            return go_on(after(step).unwrap_or(state));
        }
        let variants = self.toy.steps().into_iter().filter(|it| it.0 == step.0);
        go_on(state) || variants.filter_map(after).any(go_on)
    }

    fn is_constrained(&self) -> bool {
        let first = |moment: &Moment| match *moment {
            Moment::Event(action) => {
                self.steps.iter().position(|it| it.0 == action).map(|it| it + 1)
            }
            Moment::State(literal) => {
                self.states.iter().position(|&it| Set::of(&[literal], 0).holds(it))
            }
        };
        let times = Vec::from_iter(self.toy.in_order.iter().map(first));
        self.steps.len() >= self.toy.least
            && self.toy.never.as_ref().and_then(first).is_none()
            && times.iter().all(Option::is_some)
            && times.is_sorted_by(|a, b| a < b)
    }

    /// Whether this is a story, if its first `history` steps need no motives.
    pub fn is_valid(&self, rules: Rules, history: usize) -> bool {
        let thwarted = |&(step, actor): &(usize, usize)| {
            (step + 1..=self.steps.len())
                .any(|fork| self.toy.run(&self.steps[..fork]).unwrap().imagines(fork, step, actor))
        };
        Set::of(&self.toy.ending, 0).holds(self.last())
            && self.is_constrained()
            && match rules {
                Rules::Causal => true,
                Rules::Intentional => self.orphans(&self.frames(false), history).is_empty(),
                Rules::Conflict => self.orphans(&self.frames(true), history).iter().all(thwarted),
            }
    }

    /// Whether a planner may return this: it is valid, no single step can go, and no run of one
    /// actor's steps is idle.
    pub fn is_tight(&self, rules: Rules, history: usize) -> bool {
        let without = |cut: &[usize]| {
            let kept = self.steps.iter().enumerate().filter(|(index, _)| !cut.contains(index));
            self.toy.run(&Vec::from_iter(kept.map(|(_, &step)| step)))
        };
        let has_idle_run = |actor| {
            let own =
                (history..self.steps.len()).filter(|&it| self.toy.acts(actor, self.steps[it]));
            let own = Vec::from_iter(own);
            let mut rests =
                (1..=own.len()).flat_map(|length| own.windows(length)).filter_map(without);
            rests.any(|rest| rest.last() == self.last() && rest.is_constrained())
        };
        let is_spare = |step| without(&[step]).is_some_and(|rest| rest.is_valid(rules, history));
        !(0..CAST).any(has_idle_run)
            && self.is_valid(rules, history)
            && !(history..self.steps.len()).any(is_spare)
    }
}
