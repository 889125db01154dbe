//! Lua protocols, metrics and tables.
