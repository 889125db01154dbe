//! Turns a plan into prose.
