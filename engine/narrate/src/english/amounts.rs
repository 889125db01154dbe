//! Whole numbers as words.

const WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                     fourteen fifteen sixteen seventeen eighteen nineteen twenty";

/// `three`, `minus two`, and above twenty, figures.
pub fn word(value: i32) -> String {
    let size = value.unsigned_abs();
    let word = WORDS.split(' ').nth(size as usize).map_or(size.to_string(), str::to_owned);
    if value < 0 { format!("minus {word}") } else { word }
}

/// What a word such as `three` or `21` stands for.
pub fn value(word: &str) -> Option<usize> {
    WORDS.split(' ').position(|it| it == word).or_else(|| word.parse().ok())
}
