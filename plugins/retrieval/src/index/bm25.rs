//! BM25, as Lucene defines it, and the posting that carries its arguments.

use bytemuck::{Pod, Zeroable};

const K1: f32 = 1.2;
const B: f32 = 0.75;

const COUNT_BITS: u32 = 4;
const LENGTH_BITS: u32 = 8;
const SHAPE_BITS: u32 = COUNT_BITS + LENGTH_BITS;

/// How many sentences a posting can tell apart, and so how many a segment holds.
pub const MAX_SENTENCES: usize = 1 << (32 - SHAPE_BITS);

/// A term's use in a sentence. From the highest bit: the sentence's number in its segment, the
/// term's count there, and the sentence's length. Scoring it needs no other read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Posting(u32);

impl Posting {
    /// Counts and lengths stop at the most that their bits hold.
    pub fn new(sentence: usize, count: usize, length: usize) -> Self {
        let most = |value: usize, bits: u32| value.min((1 << bits) - 1) as u32;
        let shape = most(count, COUNT_BITS) << LENGTH_BITS | most(length, LENGTH_BITS);
        Self((sentence as u32) << SHAPE_BITS | shape)
    }

    pub fn sentence(self) -> usize {
        (self.0 >> SHAPE_BITS) as usize
    }

    /// Its count and length, as one number.
    pub fn shape(self) -> usize {
        self.0 as usize % (1 << SHAPE_BITS)
    }
}

/// The share of a term's weight that each count and length earns.
pub struct Impacts {
    pub mean_length: f32,
    table: Box<[f32; 1 << SHAPE_BITS]>,
}

impl Impacts {
    pub fn new(terms: u64, sentences: u64) -> Self {
        let mean_length = mean_length(terms, sentences);
        let table = Box::new(std::array::from_fn(|shape| {
            let (count, length) = (shape >> LENGTH_BITS, shape % (1 << LENGTH_BITS));
            count as f32 / (count as f32 + K1 * (1.0 - B + B * length as f32 / mean_length))
        }));
        Self { mean_length, table }
    }

    pub fn of(&self, posting: Posting) -> f32 {
        self.table[posting.shape()]
    }

    /// By a posting's [`shape`](Posting::shape).
    pub fn table(&self) -> &[f32; 1 << SHAPE_BITS] {
        &self.table
    }
}

pub fn mean_length(terms: u64, sentences: u64) -> f32 {
    (terms.max(1) as f64 / sentences.max(1) as f64) as f32
}

/// The weight of a term that `holders` of all the sentences have.
pub fn idf(holders: u64, sentences: u64) -> f32 {
    ((sentences.max(holders) as f64 + 1.0) / (holders as f64 + 0.5)).ln() as f32
}
