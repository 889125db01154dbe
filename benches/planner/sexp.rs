//! Just enough of s-expressions to rewrite PDDL and to read Glaive's plans.

use std::fmt;

use anyhow::{Context, Result, ensure};

pub enum Sexp {
    Word(String),
    List(Vec<Sexp>),
}

impl Sexp {
    /// Reads the first expression of a text, in lower case, since PDDL ignores case.
    pub fn parse(text: &str) -> Result<Self> {
        let code = text.lines().map(|line| line.split_once(';').map_or(line, |(code, _)| code));
        let spaced = Vec::from_iter(code).join(" ").replace('(', " ( ").replace(')', " ) ");
        let (mut open, mut items) = (Vec::new(), Vec::new());
        for token in spaced.split_whitespace() {
            match token {
                "(" => open.push(std::mem::take(&mut items)),
                ")" => {
                    let outer = open.pop().context("a `)` closes nothing")?;
                    let list = std::mem::replace(&mut items, outer);
                    items.push(Self::List(list));
                }
                word => items.push(Self::Word(word.to_lowercase())),
            }
        }
        ensure!(open.is_empty(), "a `(` is never closed");
        items.into_iter().find(|item| item.head().is_some()).context("there is no expression")
    }

    /// A word has none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Word(_) => &[],
            Self::List(items) => items,
        }
    }

    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::List(_) => None,
        }
    }

    /// The word that a list starts with.
    pub fn head(&self) -> Option<&str> {
        self.items().first()?.word()
    }
}

impl fmt::Display for Sexp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::List(items) => {
                let gap = if self.head() == Some("define") { "\n  " } else { " " };
                write!(f, "({})", Vec::from_iter(items.iter().map(Self::to_string)).join(gap))
            }
        }
    }
}
