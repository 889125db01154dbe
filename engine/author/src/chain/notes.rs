//! The notes of a chain, and what to leave out of a long one.

use storyloom_story::{Origin, Problem};

/// A chain with more notes than this is abridged.
const WHOLE: usize = 14;
/// How many notes are then kept from each end of its first branch, and from the others' ends.
const KEPT: usize = 6;

/// Each note, with whether a branch ends in it.
#[derive(Default)]
pub struct Notes(Vec<(Problem, bool)>);

impl Notes {
    /// Adds a note that later ones explain.
    pub fn link(&mut self, origin: Option<&Origin>, message: String) {
        self.add((Problem { message, origin: origin.cloned() }, false));
    }

    /// Adds a note that needs no explaining.
    pub fn end(&mut self, origin: Option<&Origin>, message: String) {
        self.add((Problem { message, origin: origin.cloned() }, true));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, note: (Problem, bool)) {
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }

    /// All the notes or, of many, the first branch and the ends of the others: the fault is at an end.
    pub fn abridged(self) -> Vec<Problem> {
        let mut all = self.0;
        if all.len() <= WHOLE {
            return all.into_iter().map(|(note, _)| note).collect();
        }
        let aside = |message| Problem { message, origin: None };
        let others = all.split_off(all.iter().position(|it| it.1).map_or(all.len(), |it| it + 1));
        let mut notes = Vec::from_iter(all.into_iter().map(|(note, _)| note));
        if notes.len() > WHOLE {
            let middle = KEPT..notes.len() - KEPT;
            notes.splice(middle.clone(), [aside(format!("({} links are left out)", middle.len()))]);
        }
        let has_others = !others.is_empty();
        let ends = Vec::from_iter(others.into_iter().filter(|it| it.1).map(|it| it.0).take(KEPT));
        notes.extend(has_others.then(|| match ends.is_empty() {
            true => aside("(the rest of the chain is left out)".to_owned()),
            false => {
                aside("(the rest of the chain is left out, but for these dead ends)".to_owned())
            }
        }));
        notes.extend(ends);
        notes
    }
}
