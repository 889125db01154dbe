//! Disguises a world: the same problem, with other names and in another order.

use std::collections::HashMap;

use anyhow::Result;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{large::Pddl, sexp::Sexp};

/// The words of Glaive's dialect, besides those that start with a colon.
const RESERVED: &str = "define domain problem and or not imply when forall exists = - object expression intends delegated";

pub fn shuffled(world: &Pddl, seed: u64) -> Result<Pddl> {
    let mut shuffler = Shuffler { rng: ChaCha8Rng::seed_from_u64(seed), names: HashMap::new() };
    let mut rewrite = |text| Sexp::parse(text).map(|sexp| format!("{}\n", shuffler.rewrite(&sexp)));
    Ok(Pddl { domain: rewrite(&world.domain)?, problem: rewrite(&world.problem)?, witness: None })
}

struct Shuffler {
    rng: ChaCha8Rng,
    names: HashMap<String, String>,
}

impl Shuffler {
    fn rewrite(&mut self, sexp: &Sexp) -> Sexp {
        if let Some(word) = sexp.word() {
            return Sexp::Word(self.rename(word));
        }
        let mut items = Vec::from_iter(sexp.items());
        match sexp.head() {
            Some("and" | "or" | ":init" | ":predicates") => items[1..].shuffle(&mut self.rng),
            Some(":types" | ":constants" | ":objects") => {
                let declarations = self.reorder_typed(&items[1..]);
                items.splice(1.., declarations);
            }
            Some("define") => {
                let is_operator = |item: &&Sexp| matches!(item.head(), Some(":action" | ":axiom"));
                let first = items.iter().position(is_operator).unwrap_or(items.len());
                items[first..].shuffle(&mut self.rng);
            }
            _ => {}
        }
        Sexp::List(items.into_iter().map(|item| self.rewrite(item)).collect())
    }

    /// Reorders a list such as `a b - t c - u d`. Names with no type have to stay last.
    fn reorder_typed<'a>(&mut self, mut rest: &[&'a Sexp]) -> Vec<&'a Sexp> {
        let mut typed = Vec::new();
        while let Some(dash) = rest.windows(2).position(|pair| pair[0].word() == Some("-")) {
            typed.extend(rest[..dash].iter().map(|&name| [name, rest[dash], rest[dash + 1]]));
            rest = &rest[dash + 2..];
        }
        let mut untyped = rest.to_vec();
        typed.shuffle(&mut self.rng);
        untyped.shuffle(&mut self.rng);
        typed.into_iter().flatten().chain(untyped).collect()
    }

    fn rename(&mut self, word: &str) -> String {
        if word.starts_with(':') || RESERVED.split(' ').any(|reserved| reserved == word) {
            return word.into();
        }
        // The letters decide the alphabetical order, and the number keeps names apart.
        let number = self.names.len();
        let fresh = || {
            let letters = String::from_iter((0..5).map(|_| self.rng.random_range('a'..='z')));
            format!("{}{letters}{number}", if word.starts_with('?') { "?" } else { "" })
        };
        self.names.entry(word.into()).or_insert_with(fresh).clone()
    }
}
