//! Adaptation: a case rewritten for the writer's cast, point of view, tense and quotation marks.
//!
//! No rule guesses. What cannot be mended safely is counted as a flaw, and another case is
//! preferred: there are always many more.

mod names;
mod persons;
mod punctuation;
mod rewrite;
mod tense;

use rewrite::Rewrite;
use storyloom_text::names::Lexicon;

use crate::{
    case::Case,
    draft::{Side, Voice},
    english::{Form, Sentence, Speech, verbs::Tense},
};

/// A sentence of more bytes is a text without stops, and is left as it is, to rank last.
pub const LONGEST: usize = 2000;

pub struct Adapted {
    pub text: String,
    /// How many things in `text` do not suit the draft.
    pub flaws: usize,
    /// Whether the case had more flaws as it stood.
    pub mended: bool,
}

/// The first sentence of a story, which has no one's cast to keep to.
pub fn opening(case: &Case, voice: &Voice) -> Adapted {
    let sentence = case.parse();
    punctuation::finish(Rewrite::new(&sentence), voice)
}

pub fn adapt(case: &Case, voice: &Voice, lexicon: &Lexicon) -> Adapted {
    if case.text().len() > LONGEST {
        return Adapted { text: case.text().to_owned(), flaws: LONGEST, mended: false };
    }
    let sentence = case.parse();
    let mut rewrite = Rewrite::new(&sentence);
    names::recast(&mut rewrite, case, voice, lexicon);
    persons::shift(&mut rewrite, voice, has_same_subject(case, voice));
    let mut adapted = punctuation::finish(rewrite, voice);
    if voice.tense == Some(Tense::Present) {
        // Verbs agree with the subjects that the sentence has now, so it is read again.
        let present = tense::present(&Sentence::new(&adapted.text, voice.speech.clone()), lexicon);
        adapted.text = present.unwrap_or(adapted.text);
    }
    adapted
}

/// Whether the case followed a sentence about the same one as the writer's last.
fn has_same_subject(case: &Case, voice: &Voice) -> bool {
    let theirs = |text| Form::of(&Sentence::new(text, Speech::default())).subject;
    let ours = voice.previous.and_then(|form| form.subject);
    ours.is_some() && ours == case.neighbour(Side::Earlier, 0).and_then(theirs)
}
