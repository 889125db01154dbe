//! The results of a questionnaire.

use storyloom_evaluate::{
    believability::{Comparison, Condition, Goodness, Key, Ratings, Treatment, analyse},
    statistics::mean,
    study::Slot,
};
use storyloom_text::csv;

use super::{Findings, Person, Plot, Strip, cell, ends};
use crate::{
    reply::{Refusal, Result},
    studies::{answers::Answer, participants::Participant},
};

const COLUMNS: [&str; 10] = [
    "rater",
    "condition",
    "story",
    "position",
    "pair",
    "question",
    "answer",
    "rating",
    "seconds",
    "left_out",
];

#[derive(Clone, Copy)]
pub struct Questionnaire<'a> {
    pub treatments: &'a [Treatment; 2],
    pub people: &'a [Person],
}

/// One pair that one rater was given.
struct Row<'a> {
    who: &'a Participant,
    condition: Condition,
    position: usize,
    id: &'a str,
    /// The pair's place in its treatment.
    index: usize,
    answer: &'a Answer,
}

impl Questionnaire<'_> {
    pub fn key(self) -> Result<Key> {
        Ok(Key::new(self.treatments)?)
    }

    fn for_each_row(self, key: &Key, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let ids = Condition::BOTH.map(|it| Vec::from_iter(key.pairs(it).map(|(id, _)| id)));
        for (who, answers) in self.people {
            let (condition, ids) = (Condition::BOTH[who.seat.arm], &ids[who.seat.arm]);
            for (position, answer) in (1..).zip(answers) {
                if let Slot::Pair(index) = answer.slot {
                    visit(Row { who, condition, position, id: ids[index], index, answer })?;
                }
            }
        }
        Ok(())
    }

    pub fn csv(self) -> Result<String> {
        let mut rows = vec![COLUMNS.map(String::from)];
        self.for_each_row(&self.key()?, |Row { who, condition, position, id, index, answer }| {
            let pair = &self.treatments[who.seat.arm].pairs[index];
            rows.push([
                who.name(),
                condition.name().into(),
                (who.seat.telling + 1).to_string(),
                position.to_string(),
                id.into(),
                pair.question.clone(),
                pair.answer.clone(),
                cell(answer.choice),
                cell(answer.seconds.map(|it| format!("{it:.1}"))),
                cell(who.standing.left_out()),
            ]);
            Ok(())
        })?;
        Ok(csv(rows))
    }

    pub fn findings(self) -> Result<Findings> {
        if self.people.iter().all(|it| it.0.standing.left_out().is_some()) {
            return Ok(Findings::default());
        }
        let (key, mut ratings) = (self.key()?, Ratings::default());
        self.for_each_row(&key, |Row { who, condition, id, answer, .. }| {
            let name = who.name();
            who.standing.left_out().iter().for_each(|why| ratings.leave_out(&name, condition, why));
            let Some(choice) = answer.choice else { return Ok(()) };
            ratings.add(&key, &name, id, Goodness::ALL[choice - 1]).map_err(Refusal::fault)
        })?;
        let analysis = analyse(&key, &ratings);
        let mut plots = vec![
            plot("Each condition's own pairs", &analysis.own),
            plot("Pairs that both have", &analysis.shared),
        ];
        plots.retain(|plot| !plot.rows.is_empty());
        Ok(Findings { simulated: analysis.simulated, tables: analysis.tables(), plots })
    }
}

fn plot(title: &'static str, comparisons: &[Comparison]) -> Plot {
    let strips = |comparison: &Comparison| {
        Condition::BOTH.map(|condition| {
            let cell = &comparison.cells[condition as usize];
            Strip {
                group: comparison.set.label(),
                label: condition.name().into(),
                series: condition as usize,
                mean: cell.mean(),
                interval: mean(&cell.means).ok().map(|it| ends(it.interval())),
                points: cell.means.clone(),
            }
        })
    };
    let about =
        "From 1, a very bad answer, to 4, a very good one. Each small dot is a rater.".into();
    Plot {
        title,
        about,
        ticks: &[1.0, 2.0, 3.0, 4.0],
        rows: comparisons.iter().flat_map(strips).collect(),
    }
}
