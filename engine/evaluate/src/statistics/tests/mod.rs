//! The methods against other programs' figures, on input that settles nothing, and by simulation.

mod known;
mod simulated;
