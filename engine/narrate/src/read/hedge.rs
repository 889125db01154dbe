//! Finds what, in the rest of a sentence, leaves it open whether a clause's event happened.

use super::{
    clause::{Clause, Shape},
    token::{Class, Token},
};
use crate::english::{among, is_form, senses};

/// Whether the clause at `index` may not be meant as told.
pub fn is_hedged(tokens: &[Token], clauses: &[Clause], index: usize) -> bool {
    let clause = &clauses[index];
    let mut afterthought =
        tokens[clause.body()].iter().skip_while(|it| !among(", — – --", &it.word));
    // `Thought of riding out and slaying the dragon`
    let is_object = clause.shape == Shape::Participle
        && clause.subject.is_empty()
        && clause.ties == ["and"]
        && clauses[..index].last().is_some_and(|it| it.shape != Shape::Participle);
    afterthought.any(|it| it.is(Class::Denial) && among(senses::HEDGES, &it.word))
        || clause.is_tied_by("as") && clause.is_tied_by("though")
        || is_object
        || tokens.windows(3).any(is_condition)
        || tokens[..clause.predicate].iter().any(|it| it.word == "according")
        || clauses[index + 1..].last().is_some_and(|it| is_report(tokens, it))
        || clauses[..=index].iter().any(|it| says_when(tokens, it))
            && clauses.iter().any(|it| foretells(tokens, it))
}

/// `..., they say.` After speech it only says who spoke.
fn is_report(tokens: &[Token], clause: &Clause) -> bool {
    clause.ties == [","]
        && !clause.subject.is_empty()
        && clause.verb.is_some_and(|it| is_form(&tokens[it].word, senses::REPORTS))
        && tokens[clause.body()].iter().all(|it| it.is(Class::Mark))
        && !tokens.iter().any(|it| it.quoted)
}

/// `..., had he been braver`
fn is_condition(three: &[Token]) -> bool {
    let mut words = three.iter().zip([",", "had should were", "he she they"]);
    words.all(|(token, list)| !token.quoted && among(list, &token.word))
}

/// `When he slays the dragon`, `once he slew it`
fn says_when(tokens: &[Token], clause: &Clause) -> bool {
    let once = |it: &[Token]| it[0].word == "once" && it[1].mention.is_some();
    clause.is_tied_by("after before till until when")
        || tokens[clause.tokens.start..clause.predicate].windows(2).any(once)
}

/// Whether it is a main clause in the future.
fn foretells(tokens: &[Token], clause: &Clause) -> bool {
    !clause.is_tied_by("because but so which who")
        && clause
            .verb
            .is_some_and(|it| !tokens[it].quoted && among("shall will would", &tokens[it].word))
}
