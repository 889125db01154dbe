//! The intentional story planner.
