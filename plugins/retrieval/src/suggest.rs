//! The modes: each ranks cases for a draft, and the best that the draft lacks are suggested.

use std::io;

use rustc_hash::FxHashSet;
use storyloom_sdk::{Continuation, Source};
use storyloom_text::mix;

use crate::{
    case::Case,
    draft::{Draft, Side},
    error::Error,
    gather::{Finder, MAX_QUERY_WORDS},
    index::{Hit, SentenceId},
    model::Model,
    options::{Mode, Suggesting},
    rerank::{POOL, Reranker, Wording},
    terms::{Term, identity, terms},
};

/// How many of the best matches by words are scored again, for word pairs or for a gap.
const RESCORED: usize = 200;

/// A search that has looked at so many cases for each one wanted, and a few more, gives up.
const PATIENCE: usize = 64;
const LEAST_PATIENCE: usize = 2048;

/// Where cases come from. The second is for when the first has none.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Search,
    Lot,
}

struct Ranked {
    case: Case,
    /// If it is not the case's own.
    text: Option<String>,
    score: f32,
}

pub struct Suggester<'a> {
    model: &'a Model,
    draft: &'a Draft,
    options: &'a Suggesting,
    finder: Finder<'a>,
    seed: u64,
    go_on: &'a dyn Fn() -> Result<(), Error>,
}

impl<'a> Suggester<'a> {
    pub fn new(
        model: &'a Model,
        draft: &'a Draft,
        options: &'a Suggesting,
        seed: u64,
        go_on: &'a dyn Fn() -> Result<(), Error>,
    ) -> Self {
        Self { model, draft, options, finder: Finder::new(&model.index, draft, seed), seed, go_on }
    }

    /// Up to `count` different suggestions, best first.
    pub fn suggest(&self, count: usize) -> Result<Vec<Continuation>, Error> {
        let mut own = FxHashSet::default();
        if !self.options.repeats {
            own.extend(self.draft.sides().flat_map(|side| self.draft.outwards(side)).map(identity));
        }
        let count = count.min(self.model.index.sentences as usize);
        let searches = self.options.mode != Mode::Random && !self.draft.is_blank();
        for origin in searches.then_some(Origin::Search).into_iter().chain([Origin::Lot]) {
            let mut limit = count + 1;
            loop {
                let (ranked, all) = self.rank(origin, limit)?;
                let mut taken = own.clone();
                let new = ranked.into_iter().filter(|it| taken.insert(identity(it.text())));
                let best = Vec::from_iter(new.take(count));
                let done = all || limit > LEAST_PATIENCE + PATIENCE * count;
                if best.len() == count || done && !best.is_empty() {
                    return best.into_iter().map(|it| Ok(self.answer(it, origin)?)).collect();
                } else if done {
                    break;
                }
                limit *= 4;
            }
        }
        Ok(Vec::new())
    }

    /// About `limit` cases or more, best first, and whether there are no others.
    fn rank(&self, origin: Origin, limit: usize) -> Result<(Vec<Ranked>, bool), Error> {
        let wording = match self.options.mode {
            Mode::Reranked => Wording::Original,
            Mode::Adapted => Wording::Adapted,
            _ if origin == Origin::Search => return self.look_up(limit),
            _ => {
                let (drawn, all) = self.draw(limit)?;
                let hits = drawn.into_iter().map(|sentence| Hit { sentence, score: 0.0 });
                return Ok((hits.map(|hit| self.read(hit, 0)).collect::<Result<_, _>>()?, all));
            }
        };
        let (reranker, pool) = (Reranker::new(self.model, self.draft)?, limit.max(POOL));
        let (mut found, all) = match origin {
            Origin::Search => {
                let found = reranker.gather(&self.finder, pool)?;
                let all = found.len() < pool;
                (found, all)
            }
            Origin::Lot => self.draw(pool)?,
        };
        found.sort_by_key(|id| mix(mix(self.seed) ^ id.0));
        let mut ranked = Vec::new();
        for id in found {
            (self.go_on)()?;
            let candidate = reranker.candidate(id, wording)?;
            if self.options.repeats || !candidate.echoes {
                let score = reranker.score(&candidate);
                ranked.push(Ranked { case: candidate.case, text: Some(candidate.text), score });
            }
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok((ranked, all))
    }

    fn draw(&self, limit: usize) -> io::Result<(Vec<SentenceId>, bool)> {
        Ok((self.finder.draw(limit)?, limit as u64 >= self.model.index.sentences))
    }

    /// Ranks cases by the BM25 of their neighbours, summed over the draft's sides.
    fn look_up(&self, limit: usize) -> Result<(Vec<Ranked>, bool), Error> {
        let Suggesting { mode, context, .. } = *self.options;
        let queries = self.finder.queries(if mode == Mode::Context { context } else { 1 })?;
        let rescored = mode == Mode::Bigrams || queries.len() > 1;
        let limit = if rescored { limit.max(RESCORED) } else { limit };
        let (mut ranked, mut all) = (Vec::new(), true);
        for (side, query) in &queries {
            let hits = self.finder.neighbours(*side, query, limit)?;
            all &= hits.len() < limit;
            ranked.extend(
                hits.into_iter().map(|hit| self.read(hit, 1)).collect::<Result<Vec<_>, _>>()?,
            );
        }
        if rescored {
            ranked.iter_mut().for_each(|it| it.score = 0.0);
            for (side, query) in &queries {
                let pairs = if mode == Mode::Bigrams { self.pairs(*side)? } else { Vec::new() };
                for Ranked { case, score, .. } in &mut ranked {
                    let theirs = case.neighbour(*side, 0).unwrap_or_default();
                    let words = terms(theirs);
                    let shared =
                        pairs.iter().filter(|(pair, _)| words.windows(2).any(|it| it == pair));
                    *score += self.model.index.score(query, theirs)
                        + self.model.index.single_use(words.len())
                            * shared.map(|it| it.1).sum::<f32>();
                }
            }
            ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        Ok((ranked, all))
    }

    /// The pairs of terms in a row in a side's nearest sentence. A pair is at least as rare as its
    /// rarer word, and has that word's weight.
    fn pairs(&self, side: Side) -> io::Result<Vec<([Term; 2], f32)>> {
        let words = terms(self.draft.outwards(side).next().unwrap_or_default());
        let mut pairs = Vec::from_iter(words.array_windows().take(MAX_QUERY_WORDS).copied());
        pairs.sort_unstable();
        pairs.dedup();
        let idf = |term| self.model.index.idf(term);
        pairs.into_iter().map(|[a, b]| Ok(([a, b], idf(a)?.max(idf(b)?)))).collect()
    }

    fn read(&self, Hit { sentence, score }: Hit, around: u64) -> Result<Ranked, Error> {
        (self.go_on)()?;
        Ok(Ranked {
            case: Case::read(&self.model.index, sentence, around, around)?,
            text: None,
            score,
        })
    }

    fn answer(&self, ranked: Ranked, origin: Origin) -> io::Result<Continuation> {
        let case = &ranked.case;
        let side = self.draft.sides().next().filter(|_| origin == Origin::Search);
        let source = Source {
            story: self.model.index.story_name(case.id)?.to_owned(),
            matched: side.and_then(|side| case.neighbour(side, 0)).map(str::to_owned),
            original: case.text().to_owned(),
        };
        Ok(Continuation {
            text: ranked.text().to_owned(),
            score: ranked.score.into(),
            ends_story: case.ends_story(),
            stands_alone: true,
            spacing: None,
            source: Some(source),
        })
    }
}

impl Ranked {
    fn text(&self) -> &str {
        self.text.as_deref().unwrap_or(self.case.text())
    }
}
