//! The Lua sandbox, the world language and file watching.
