//! Lua's patterns (section 6.4.1 of its manual), matched with an eye on the clock.
//!
//! Lua's own matcher can backtrack for years inside one instruction, where no hook sees it.

use std::ops::Range;

use mlua::{Error, Result};

/// Steps between looks at the clock.
const STRIDE: usize = 1 << 14;
/// Lua's own limits.
const MAX_DEPTH: usize = 200;
const MAX_CAPTURES: usize = 32;

pub(super) struct Match {
    pub start: usize,
    pub end: usize,
    pub captures: Vec<Capture>,
}

pub(super) enum Capture {
    Text(Range<usize>),
    Position(usize),
}

/// One element of a pattern.
enum Item {
    Once(ByteSet),
    Optional(ByteSet),
    Most(ByteSet),
    Fewest(ByteSet),
    Open(usize),
    Close(usize),
    Position(usize),
    Again(usize),
    Balanced(u8, u8),
    Frontier(ByteSet),
    End,
}

#[derive(Clone, Copy, Default)]
struct ByteSet([u64; 4]);

impl ByteSet {
    fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        bytes.into_iter().for_each(|byte| set.0[usize::from(byte / 64)] |= 1 << (byte % 64));
        set
    }

    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }

    fn inverted_if(self, invert: bool) -> Self {
        if invert { Self(self.0.map(|word| !word)) } else { self }
    }

    /// What `%` and this byte stand for.
    fn escaped(letter: u8) -> Self {
        let test: fn(&u8) -> bool = match letter.to_ascii_lowercase() {
            b'a' => u8::is_ascii_alphabetic,
            b'c' => u8::is_ascii_control,
            b'd' => u8::is_ascii_digit,
            b'g' => u8::is_ascii_graphic,
            b'l' => u8::is_ascii_lowercase,
            b'p' => u8::is_ascii_punctuation,
            b's' => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
            b'u' => u8::is_ascii_uppercase,
            b'w' => u8::is_ascii_alphanumeric,
            b'x' => u8::is_ascii_hexdigit,
            _ => return Self::of([letter]),
        };
        Self::of((0..128).filter(test)).inverted_if(letter.is_ascii_uppercase())
    }
}

fn malformed(why: &str) -> Error {
    Error::runtime(format!("malformed pattern ({why})"))
}

/// The first match at or, unless `anchored`, after the offset `from`. `check` may stop the search.
pub(super) fn scan(
    text: &[u8],
    pattern: &[u8],
    from: usize,
    anchored: bool,
    check: &dyn Fn() -> Result<()>,
) -> Result<Option<Match>> {
    let (items, count) = parse(pattern)?;
    let captures = (0..count).map(|_| Capture::Position(0)).collect();
    let mut matcher = Matcher { text, captures, steps: 0, check };
    for start in from..=if anchored { from.min(text.len()) } else { text.len() } {
        if let Some(end) = matcher.run(&items, start, 0)? {
            return Ok(Some(Match { start, end, captures: matcher.captures }));
        }
    }
    Ok(None)
}

/// The pattern's items, and how many captures it has.
fn parse(mut rest: &[u8]) -> Result<(Vec<Item>, usize)> {
    if rest.len() > 1 << 16 {
        return Err(malformed("too long"));
    }
    let (mut items, mut open, mut count) = (Vec::new(), Vec::new(), 0);
    while !rest.is_empty() {
        let item;
        (item, rest) = match rest {
            [b'(', ..] if count == MAX_CAPTURES => return Err(malformed("too many captures")),
            [b'(', b')', tail @ ..] => {
                count += 1;
                (Item::Position(count - 1), tail)
            }
            [b'(', tail @ ..] => {
                open.push(count);
                count += 1;
                (Item::Open(count - 1), tail)
            }
            [b')', tail @ ..] => {
                (Item::Close(open.pop().ok_or_else(|| malformed("stray ')'"))?), tail)
            }
            [b'$'] => (Item::End, &[][..]),
            [b'%', b'b', first, last, tail @ ..] => (Item::Balanced(*first, *last), tail),
            [b'%', b'f', b'[', ..] => {
                class(&rest[2..]).map(|(set, tail)| (Item::Frontier(set), tail))?
            }
            [b'%', b'b' | b'f', ..] => return Err(malformed("'%b' or '%f' lacks its arguments")),
            [b'%', digit @ b'0'..=b'9', tail @ ..] => {
                let index = usize::from(digit - b'0').checked_sub(1);
                let closed = index.filter(|index| *index < count && !open.contains(index));
                (Item::Again(closed.ok_or_else(|| malformed("invalid capture index"))?), tail)
            }
            _ => match class(rest)? {
                (set, [b'?', tail @ ..]) => (Item::Optional(set), tail),
                (set, [b'*', tail @ ..]) => (Item::Most(set), tail),
                (set, [b'-', tail @ ..]) => (Item::Fewest(set), tail),
                (set, [b'+', tail @ ..]) => {
                    items.push(Item::Once(set));
                    (Item::Most(set), tail)
                }
                (set, tail) => (Item::Once(set), tail),
            },
        };
        items.push(item);
    }
    if open.is_empty() { Ok((items, count)) } else { Err(malformed("unfinished capture")) }
}

/// The character class that a pattern starts with, and what follows it.
fn class(pattern: &[u8]) -> Result<(ByteSet, &[u8])> {
    match pattern {
        [] | [b'%'] => Err(malformed("ends with '%'")),
        [b'.', tail @ ..] => Ok((ByteSet([u64::MAX; 4]), tail)),
        [b'%', letter, tail @ ..] => Ok((ByteSet::escaped(*letter), tail)),
        [b'[', b'^', tail @ ..] => bracketed(tail, true),
        [b'[', tail @ ..] => bracketed(tail, false),
        [byte, tail @ ..] => Ok((ByteSet::of([*byte]), tail)),
    }
}

fn bracketed(pattern: &[u8], inverted: bool) -> Result<(ByteSet, &[u8])> {
    // A `]` in first place is a member.
    let mut end = 0;
    while end == 0 || pattern.get(end) != Some(&b']') {
        let byte = pattern.get(end).ok_or_else(|| malformed("missing ']'"))?;
        end += if *byte == b'%' { 2 } else { 1 };
    }
    let (mut set, mut members) = (ByteSet::default(), &pattern[..end]);
    loop {
        let more;
        (more, members) = match members {
            [] => return Ok((set.inverted_if(inverted), &pattern[end + 1..])),
            [b'%', letter, tail @ ..] => (ByteSet::escaped(*letter), tail),
            [low, b'-', high, tail @ ..] => (ByteSet::of(*low..=*high), tail),
            [byte, tail @ ..] => (ByteSet::of([*byte]), tail),
        };
        set = set.or(more);
    }
}

struct Matcher<'a> {
    text: &'a [u8],
    /// A match passes every item in turn, so it overwrites whatever failed attempts left here.
    captures: Vec<Capture>,
    steps: usize,
    check: &'a dyn Fn() -> Result<()>,
}

impl Matcher<'_> {
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps >= STRIDE {
            self.steps = 0;
            (self.check)()?;
        }
        Ok(())
    }

    /// Where a match of the items from `at` ends.
    fn run(&mut self, items: &[Item], mut at: usize, depth: usize) -> Result<Option<usize>> {
        if depth > MAX_DEPTH {
            return Err(Error::runtime("pattern too complex"));
        }
        for (index, item) in items.iter().enumerate() {
            self.spend(1)?;
            let ahead = &self.text[at..];
            let fits =
                |set: &ByteSet, length: usize| ahead.get(length).is_some_and(|&b| set.has(b));
            let rest = &items[index + 1..];
            let length = match item {
                Item::Once(set) => fits(set, 0).then_some(1),
                Item::Optional(set) | Item::Most(set) | Item::Fewest(set) if !fits(set, 0) => {
                    Some(0)
                }
                Item::Optional(_) => return self.first_of([at + 1, at], rest, depth),
                Item::Most(set) => {
                    let most = (0..).take_while(|&length| fits(set, length)).count();
                    self.spend(most)?;
                    return self.first_of((at..=at + most).rev(), rest, depth);
                }
                Item::Fewest(set) => {
                    let lengths = (0..).take_while(|&n| n == 0 || fits(set, n - 1));
                    return self.first_of(lengths.map(|length| at + length), rest, depth);
                }
                Item::Open(capture) => self.capture(*capture, Capture::Text(at..at)),
                Item::Position(capture) => self.capture(*capture, Capture::Position(at)),
                Item::Close(capture) => {
                    let start = self.captured(*capture).map_or(at, |range| range.start);
                    self.capture(*capture, Capture::Text(start..at))
                }
                Item::Again(capture) => {
                    let earlier = self.captured(*capture).map(|range| &self.text[range]);
                    self.spend(earlier.map_or(0, <[u8]>::len))?;
                    earlier.filter(|earlier| ahead.starts_with(earlier)).map(<[u8]>::len)
                }
                Item::Balanced(first, _) if ahead.first() != Some(first) => None,
                Item::Balanced(first, last) => {
                    let length = balanced(ahead, *first, *last);
                    self.spend(length.unwrap_or(ahead.len()))?;
                    length
                }
                Item::Frontier(set) => {
                    let [before, after] = [self.text[..at].last(), ahead.first()]
                        .map(|byte| set.has(byte.copied().unwrap_or(0)));
                    (!before && after).then_some(0)
                }
                Item::End => ahead.is_empty().then_some(0),
            };
            match length {
                Some(length) => at += length,
                None => return Ok(None),
            }
        }
        Ok(Some(at))
    }

    fn first_of(
        &mut self,
        starts: impl IntoIterator<Item = usize>,
        items: &[Item],
        depth: usize,
    ) -> Result<Option<usize>> {
        starts.into_iter().find_map(|at| self.run(items, at, depth + 1).transpose()).transpose()
    }

    /// Records a capture, which matches no bytes.
    fn capture(&mut self, index: usize, capture: Capture) -> Option<usize> {
        self.captures[index] = capture;
        Some(0)
    }

    fn captured(&self, index: usize) -> Option<Range<usize>> {
        match &self.captures[index] {
            Capture::Text(range) => Some(range.clone()),
            Capture::Position(_) => None,
        }
    }
}

/// The length of the text up to the `last` that balances the `first` that it starts with.
fn balanced(text: &[u8], first: u8, last: u8) -> Option<usize> {
    let mut open = 1;
    let closes = |&byte: &u8| {
        open += if byte == last { -1 } else { i64::from(byte == first) };
        open == 0
    };
    text[1..].iter().position(closes).map(|inner| inner + 2)
}
