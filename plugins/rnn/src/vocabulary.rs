//! The tokens that a model knows, and the census of a corpus that chooses them.

use std::{cmp::Reverse, collections::HashMap};

use storyloom_sdk::network::{START, Token};

use crate::{
    capitals::Capitals,
    quotes::{CLOSE, OPEN},
    reader::Reader,
};

/// Ends a story's last sentence. As an input, it opens the next story.
pub const STORY: Token = START;
/// Ends every other sentence.
pub const SENTENCE: Token = 1;
pub const UNKNOWN: Token = 2;
pub const OPENING: Token = 3;
pub const CLOSING: Token = 4;

/// The spellings of the tokens above, with which every vocabulary begins.
const RESERVED: [&str; 5] = ["<story>", "<sentence>", "<unknown>", OPEN, CLOSE];

/// A token stands for a word in any letter case, and has that word's usual spelling.
pub struct Vocabulary {
    spellings: Vec<String>,
    tokens: HashMap<String, Token>,
}

impl Vocabulary {
    /// None unless the reserved tokens come first.
    pub fn new(spellings: Vec<String>) -> Option<Self> {
        (spellings.get(..RESERVED.len())? == RESERVED).then(|| Self::index(spellings))
    }

    fn index(spellings: Vec<String>) -> Self {
        let tokens = spellings.iter().map(|spelling| spelling.to_lowercase()).zip(0..).collect();
        Self { spellings, tokens }
    }

    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    pub fn spelling(&self, token: Token) -> &str {
        &self.spellings[token as usize]
    }

    pub fn token(&self, spelling: &str) -> Token {
        self.tokens.get(&spelling.to_lowercase()).copied().unwrap_or(UNKNOWN)
    }

    /// The tokens that are not reserved, with their spellings.
    pub fn learned(&self) -> impl Iterator<Item = (Token, &str)> {
        (0..).zip(self.spellings.iter().map(String::as_str)).skip(RESERVED.len())
    }

    /// A text's tokens, with [`SENTENCE`] between its sentences and nothing after the last.
    pub fn encode(&self, reader: &mut Reader, paragraphs: &[Vec<String>]) -> Vec<Token> {
        encode(reader, paragraphs, |spelling, _| self.token(spelling))
    }
}

/// `token` is given each spelling, and whether its place calls for a capital.
fn encode(
    reader: &mut Reader,
    paragraphs: &[Vec<String>],
    mut token: impl FnMut(&str, bool) -> Token,
) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (index, paragraph) in paragraphs.iter().enumerate() {
        if index > 0 {
            reader.new_paragraph();
        }
        for sentence in paragraph {
            let mut capitals = Capitals::default();
            tokens
                .extend(reader.read(sentence).iter().map(|word| token(word, capitals.next(word))));
            tokens.push(SENTENCE);
        }
    }
    tokens.pop();
    tokens
}

/// Counts every spelling in a corpus, and numbers them as they come, so that one reading does.
pub struct Census {
    numbers: HashMap<String, Token>,
    /// By number: how often it came, and how often where no capital was called for.
    counts: Vec<[u64; 2]>,
}

impl Census {
    pub fn new() -> Self {
        let numbers = RESERVED.map(String::from).into_iter().zip(0..).collect();
        Self { numbers, counts: vec![[0; 2]; RESERVED.len()] }
    }

    /// Counts a story, and encodes it by the census's own numbers.
    pub fn count(&mut self, reader: &mut Reader, paragraphs: &[Vec<String>]) -> Vec<Token> {
        encode(reader, paragraphs, |spelling, capital| {
            let number = self.numbers.get(spelling).copied().unwrap_or_else(|| {
                self.counts.push([0; 2]);
                *self.numbers.entry(spelling.to_owned()).or_insert(self.counts.len() as Token - 1)
            });
            let [all, free] = &mut self.counts[number as usize];
            *all += 1;
            *free += u64::from(!capital);
            number
        })
    }

    /// The vocabulary of the `size` commonest words and marks, and the token for each number.
    pub fn finish(self, size: usize) -> (Vocabulary, Vec<Token>) {
        let mut spellings = vec![String::new(); self.counts.len()];
        self.numbers
            .into_iter()
            .for_each(|(spelling, number)| spellings[number as usize] = spelling);

        // For each word, its count and its spelling that is commonest where the case is free.
        let mut words = HashMap::<String, (u64, ([u64; 2], &str))>::new();
        for (spelling, &[all, free]) in spellings.iter().zip(&self.counts).skip(RESERVED.len()) {
            let (count, usual) = words.entry(spelling.to_lowercase()).or_default();
            *count += all;
            *usual = (*usual).max(([free, all], spelling));
        }
        let mut ranked: Vec<_> =
            words.into_values().map(|(count, (_, usual))| (Reverse(count), usual)).collect();
        ranked.sort_unstable();

        let commonest = ranked.into_iter().take(size).map(|(_, usual)| usual);
        let vocabulary =
            Vocabulary::index(RESERVED.into_iter().chain(commonest).map(String::from).collect());
        let tokens = spellings.iter().map(|spelling| vocabulary.token(spelling)).collect();
        (vocabulary, tokens)
    }
}
