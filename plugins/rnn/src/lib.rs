//! A recurrent language model of stories.
