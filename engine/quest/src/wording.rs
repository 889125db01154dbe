//! A node in words.

use crate::Category;

/// How a node reads: by itself, and as each category's question and answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    /// Its label in a drawing.
    pub statement: String,
    /// In the order of [`Category::ALL`].
    pub questions: [String; 5],
    /// In the same order.
    pub answers: [String; 5],
}

impl Wording {
    /// From a clause, "the king died", and its order in a question, "did the king die".
    pub(crate) fn of_clause(clause: &str, inverted: Option<&str>) -> Self {
        let inverted = inverted.map_or_else(|| format!("was it that {clause}"), str::to_owned);
        let mut letters = clause.chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let statement = String::from_iter(capital.chain(letters));
        let questions = Category::ALL.map(|category| match category {
            Category::Why => format!("Why {inverted}?"),
            Category::How => format!("How {inverted}?"),
            Category::When => format!("When {inverted}?"),
            Category::Enablement => format!("What made it possible that {clause}?"),
            Category::Consequence => format!("What happened because {clause}?"),
        });
        let answers = Category::ALL.map(|category| match category {
            Category::Why => format!("Because {clause}."),
            Category::When => format!("After {clause}."),
            _ => format!("{statement}."),
        });
        Self { statement, questions, answers }
    }

    pub(crate) fn question(&self, category: Category) -> &str {
        &self.questions[category as usize]
    }

    pub(crate) fn answer(&self, category: Category) -> &str {
        &self.answers[category as usize]
    }
}
