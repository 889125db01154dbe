//! Corpora, sentences and tokens.
