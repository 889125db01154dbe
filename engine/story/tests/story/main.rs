//! The story crate through its public API.

mod glaive;
