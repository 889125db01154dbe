//! Limits on work that can take long.

use crate::Problem;

/// How much work passes between two looks at the caller's stop signal.
const POLL_EVERY: u64 = 20_000;
/// The work that one node of a budget pays for.
const NODE_WORK: u64 = 1_000;

/// Why work ended before it had an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The allowance ran out.
    Spent,
    /// The caller asked for it.
    Stopped,
    /// It would have needed more memory than it may use.
    Memory,
    /// The world is at fault: a trigger never stops firing.
    Fault(Problem),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Fault(problem)
    }
}

/// A count of work done, in units of roughly one look at one step.
///
/// Choices rest on this count and never on the clock, so one seed gives one result.
pub struct Effort<'a> {
    spent: u64,
    allowed: u64,
    /// What no work may pass, however unhurried, and the nodes that have been charged to it.
    budget: Option<u64>,
    nodes: u64,
    next_poll: u64,
    memory: usize,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> Effort<'a> {
    /// The memory that work may use unless its caller says otherwise, in bytes.
    pub const MEMORY: usize = 2 << 30;

    /// Work that goes on until `stop` says so.
    pub fn new(stop: &'a dyn Fn() -> bool) -> Self {
        let (budget, memory) = (None, Self::MEMORY);
        Self { spent: 0, allowed: u64::MAX, budget, nodes: 0, next_poll: 0, memory, stop }
    }

    /// The same, within a budget of nodes. A node that takes much work counts as several.
    pub fn with_budget(self, nodes: u64) -> Self {
        let allowed = nodes.saturating_mul(NODE_WORK);
        Self { allowed, budget: Some(allowed), ..self }
    }

    /// Other work that stops when this does, and counts for nothing here.
    pub fn apart(&self) -> Self {
        Self::new(self.stop).with_memory(self.memory)
    }

    /// How many nodes of its budget are spent, if it has one.
    pub fn budget_spent(&self) -> Option<u64> {
        self.budget.map(|budget| self.spent.min(budget).div_ceil(NODE_WORK))
    }

    /// Charges a node that is about to be expanded to the budget, if there is one.
    pub fn expand(&mut self) -> Result<(), Halt> {
        if self.budget.is_none() {
            return Ok(());
        }
        self.nodes += 1;
        self.spend((self.nodes * NODE_WORK).saturating_sub(self.spent) as usize)
    }

    /// The same, with another limit on memory.
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The work done so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts work.
    pub fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.spent += work as u64;
        if self.spent >= self.next_poll {
            if (self.stop)() {
                return Err(Halt::Stopped);
            }
            self.next_poll = self.spent + POLL_EVERY;
        }
        if self.spent > self.allowed { Err(Halt::Spent) } else { Ok(()) }
    }

    /// Fails if a structure of about this many bytes is more than may be held.
    pub fn hold(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.memory { Err(Halt::Memory) } else { Ok(()) }
    }

    /// Runs some work that no allowance cuts short, though a budget does.
    pub fn unhurried<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.allowed, self.budget.unwrap_or(u64::MAX));
        let result = work(self);
        self.allowed = outer;
        result
    }

    /// Runs some work on an allowance of its own, and gives `None` if that runs out.
    pub fn within<T>(
        &mut self,
        allowance: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let outer = self.allowed;
        self.allowed = outer.min(self.spent.saturating_add(allowance));
        let result = work(self);
        self.allowed = outer;
        match result {
            Err(Halt::Spent) if self.spent <= outer => Ok(None),
            other => other.map(Some),
        }
    }
}
