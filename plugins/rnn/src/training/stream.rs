//! The third pass: the corpus as tokens, end to end in a file that has no name.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use storyloom_sdk::{
    Failure, Host, Result,
    corpus::{self, Split},
    network::{START, Token},
};

use super::survey::Survey;
use crate::{
    files::at,
    text::{Codec, Direction, Level, Roster, Symbol},
};

/// How many tokens of the validation stories are used, from the first.
const VALID_TOKENS: usize = 100_000;

pub struct Encoded {
    pub stream: Stream,
    /// How often each token comes in the training stories, read one way.
    pub counts: Vec<u64>,
    /// The validation stories in the model's first direction; empty if there are none.
    pub valid: Vec<Token>,
}

/// A ring: the last story's end is the first one's [`START`].
pub struct Stream {
    file: File,
    length: u64,
}

impl Encoded {
    pub fn new(codec: &Codec, survey: &Survey, out: &Path, host: &dyn Host) -> Result<Self> {
        let failed = |cause| at(out, cause);
        let directions = codec.scheme.directions.each();
        let mut writer = BufWriter::new(tempfile::tempfile_in(out).map_err(failed)?);
        let mut counts = vec![0; codec.vocabulary.spellings().len()];
        let (mut valid, mut length) = (Vec::new(), 0);
        survey.pass("encoding", host, |story, is_held| {
            let ([part], _) = codec.read([story]);
            if is_held {
                valid.extend(encode(codec, &part.symbols, directions[0]));
                return Ok(());
            }
            for &direction in directions {
                let tokens = encode(codec, &part.symbols, direction);
                if direction == directions[0] {
                    tokens.iter().for_each(|&token| counts[token as usize] += 1);
                }
                writer.write_all(bytemuck::cast_slice(&tokens)).map_err(failed)?;
                length += tokens.len() as u64;
            }
            Ok(())
        })?;
        let file = writer.into_inner().map_err(|cause| failed(cause.into_error()))?;

        let mut stories = corpus::stories(host, Split::Valid);
        while valid.len() < VALID_TOKENS
            && let Some(story) = stories.next().transpose()?
        {
            let ([part], _) = codec.read([&story.paragraphs]);
            valid.extend(encode(codec, &part.symbols, directions[0]));
        }
        valid.extend((!valid.is_empty()).then_some(START));
        valid.truncate(VALID_TOKENS);
        Ok(Self { stream: Stream { file, length }, counts, valid })
    }
}

/// A story's tokens, up to the [`START`] of the next.
fn encode(codec: &Codec, symbols: &[Symbol], direction: Direction) -> Vec<Token> {
    let mut tokens = direction.opening().to_vec();
    let symbols = direction.order(symbols.iter().collect());
    let end = Symbol::End(Level::Story);
    let end = (!codec.scheme.marks.contains(&Level::Story)).then_some(&end);
    codec.encode(symbols.into_iter().chain(end), &mut Roster::default(), &mut tokens);
    tokens
}

impl Stream {
    pub fn len(&self) -> u64 {
        self.length
    }

    pub fn read(&mut self, start: u64, count: usize) -> Result<Vec<Token>> {
        let mut tokens = vec![0; count];
        let mut fill = || -> io::Result<()> {
            let (mut start, mut rest) = (start % self.length, &mut tokens[..]);
            while !rest.is_empty() {
                let run;
                (run, rest) =
                    rest.split_at_mut((self.length - start).min(rest.len() as u64) as usize);
                self.file.seek(SeekFrom::Start(start * size_of::<Token>() as u64))?;
                self.file.read_exact(bytemuck::cast_slice_mut(run))?;
                start = 0;
            }
            Ok(())
        };
        fill().map_err(|cause| Failure::Error(format!("the encoded corpus: {cause}")))?;
        Ok(tokens)
    }
}
