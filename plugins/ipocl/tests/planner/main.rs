//! The planner through its public API.

mod brute_force;
mod oracle;
mod toy;
