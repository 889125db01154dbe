//! Case-based retrieval of the next sentence.
