//! Where clauses end, by punctuation and a few English words.

use super::Symbol;

/// These begin a clause wherever they stand.
const SUBORDINATORS: [&str; 10] =
    ["although", "because", "but", "if", "though", "till", "unless", "until", "when", "while"];

/// These begin one after a comma.
const OPENERS: [&str; 20] = [
    "and", "as", "for", "he", "i", "it", "nor", "or", "she", "so", "that", "then", "there", "they",
    "we", "where", "which", "who", "yet", "you",
];

/// Whether a clause ends between two neighbours in a sentence.
pub fn divide(first: &Symbol, second: &Symbol) -> bool {
    let among = |words: &[&str], symbol: &Symbol| {
        words.iter().any(|word| word.eq_ignore_ascii_case(symbol.spelling()))
    };
    match (first, first.spelling()) {
        (Symbol::Open, _) => false,
        _ if !second.is_word() && *second != Symbol::Open => false,
        (Symbol::Close, _) | (_, ";" | ":" | "—" | "--") => true,
        (_, ",") if *second == Symbol::Open || among(&OPENERS, second) => true,
        _ => {
            among(&SUBORDINATORS, second)
                && !among(&SUBORDINATORS, first)
                && !among(&["and", "as", "or"], first)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clauses_end_before_conjunctions_and_not_inside_lists() {
        let marked =
            "He was old , grey , lame ; | he sat | because he must , | and if not , | she stood .";
        let words: Vec<Symbol> =
            marked.split(' ').filter(|&it| it != "|").map(Into::into).collect();
        let gaps = words.windows(2).map(|pair| {
            format!("{} {}", pair[0].spelling(), if divide(&pair[0], &pair[1]) { "| " } else { "" })
        });
        assert_eq!(gaps.collect::<String>() + ".", marked);
    }
}
