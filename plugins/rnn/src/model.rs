//! An open model, and what it makes of the story so far.

use storyloom_sdk::{
    Host, Result,
    network::{Network, Token},
};
use storyloom_text::{ends_sentence, paragraphs};

use crate::{
    quotes::Quotes,
    reader::Reader,
    vocabulary::{SENTENCE, STORY, Vocabulary},
};

/// How many tokens of one text go to the network at once.
pub const RUN: usize = 1024;

pub struct Model {
    pub network: Network,
    pub vocabulary: Vocabulary,
    /// The corpus's usual quotation marks.
    pub quotes: Quotes,
    /// The tokens last read, and the state after them. A story that grows is read only once.
    last_read: Option<(Vec<Token>, Vec<f32>)>,
}

/// The story so far.
pub struct Context {
    /// They begin with [`STORY`], and end with [`SENTENCE`] if the last sentence is finished.
    pub tokens: Vec<Token>,
    /// The network's state after all but the last token, which is the next input.
    pub state: Vec<f32>,
    pub reader: Reader,
    /// Whether the writer has typed a space after the last token.
    pub spaced: bool,
}

impl Context {
    pub fn next_input(&self) -> Token {
        self.tokens[self.tokens.len() - 1]
    }

    /// The tokens of each sentence. The last is unfinished, and may not have begun.
    pub fn sentences(&self) -> impl DoubleEndedIterator<Item = &[Token]> {
        self.tokens[1..].split(|&token| token == SENTENCE)
    }
}

impl Model {
    pub fn new(network: Network, vocabulary: Vocabulary, quotes: Quotes) -> Self {
        Self { network, vocabulary, quotes, last_read: None }
    }

    pub fn read(&mut self, text: &str, host: &dyn Host) -> Result<Context> {
        let mut reader = Reader::default();
        let mut tokens = vec![STORY];
        tokens.extend(self.vocabulary.encode(&mut reader, &paragraphs(text)));
        if tokens.len() > 1 && ends_sentence(text) {
            tokens.push(SENTENCE);
        }
        let space = &text[text.trim_end().len()..];
        if space.matches('\n').count() > 1 {
            reader.new_paragraph();
        }

        let known = &tokens[..tokens.len() - 1];
        let (read, state) = (self.last_read.take().filter(|(read, _)| known.starts_with(read)))
            .unwrap_or_else(|| (Vec::new(), vec![0.0; self.network.description().hidden]));
        self.network.set_state(host, &state)?;
        for run in known[read.len()..].chunks(RUN) {
            host.go_on()?;
            self.network.step(host, run)?;
        }
        let state = self.network.state(host)?;
        self.last_read = Some((known.to_vec(), state.clone()));
        Ok(Context { tokens, state, reader, spaced: !space.is_empty() })
    }
}
