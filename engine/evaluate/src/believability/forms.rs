//! Who reads which story and rates its pairs in which order, and the files that go out.

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_text::csv;

use super::{Condition, Goodness, Key, Pair, Treatment};

/// Shown before the task. As in the paper, nothing says how they should be rated.
pub const EXAMPLES: [(&str, &str); 2] = [
    ("Why did the miller light a lamp?", "Because night had fallen."),
    ("Why did the miller light a lamp?", "Because the baker had a cat."),
];
/// The end of the instructions, on paper and in a browser.
pub const ADVICE: &str = "A question comes up several times, with different answers. We want your \
    own judgement, so no rating is wrong. Look back at the story as often as you like.";

/// What one rater is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form<'k> {
    /// Such as `r07`.
    pub rater: String,
    /// Drawn at random.
    pub condition: Condition,
    /// Which of the condition's tellings, from 0.
    pub telling: usize,
    /// The pairs with their ids, in the order to be shown.
    pub order: Vec<(&'k str, &'k Pair)>,
}

/// Forms without end. Each two in a row are one of each condition, so a study stays balanced
/// wherever it stops, and a condition's tellings take turns.
pub fn forms<'k>(
    key: &'k Key,
    treatments: &[Treatment; 2],
    seed: u64,
) -> impl Iterator<Item = Form<'k>> + use<'k> {
    let tellings = treatments.each_ref().map(|it| it.tellings.len().max(1));
    let (mut random, mut conditions) = (ChaCha8Rng::seed_from_u64(seed), Condition::BOTH);
    (0..).map(move |index: usize| {
        if index.is_multiple_of(2) {
            conditions.shuffle(&mut random);
        }
        let condition = conditions[index % 2];
        let mut order = Vec::from_iter(key.pairs(condition));
        order.shuffle(&mut random);
        let telling = index / 2 % tellings[condition as usize];
        Form { rater: format!("r{:03}", index + 1), condition, telling, order }
    })
}

/// A study's files, each by its name within the study's folder. Those under `forms` go to the
/// raters, and name neither condition nor label.
pub fn materials(key: &Key, treatments: &[Treatment; 2], forms: &[Form]) -> Vec<(String, String)> {
    let story =
        |condition: Condition, telling: usize| format!("{}-{}.txt", condition.name(), telling + 1);
    let mut files = vec![("key.csv".to_owned(), key.csv())];
    for (condition, treatment) in Condition::BOTH.into_iter().zip(treatments) {
        let tellings = treatment.tellings.iter().enumerate();
        files.extend(tellings.map(|(at, text)| (story(condition, at), format!("{text}\n"))));
    }
    let mut orders = vec![["rater", "condition", "story", "position", "pair"].map(String::from)];
    for Form { rater, condition, telling, order } in forms {
        let mut rows =
            vec![["rater", "position", "pair", "question", "answer", "rating"].map(String::from)];
        let file = story(*condition, *telling);
        for (position, &(id, pair)) in (1..).map(|it: usize| it.to_string()).zip(order) {
            rows.push([rater, &position, id, &pair.question, &pair.answer, ""].map(String::from));
            orders.push([rater, condition.name(), &file, &position, id].map(String::from));
        }
        let text = &treatments[*condition as usize].tellings[*telling];
        files.push((format!("forms/{rater}.txt"), instructions(rater, text)));
        files.push((format!("forms/{rater}.csv"), csv(rows)));
    }
    files.push(("orders.csv".to_owned(), csv(orders)));
    files
}

fn instructions(rater: &str, story: &str) -> String {
    let point = |it: Goodness| format!("  {}  a {} answer\n", it.score(), it.words());
    format!(
        "Please read the story below from beginning to end, and then open {rater}.csv.\n\n\
         Each row has a question about the story and one answer to it. In the column \"rating\", \
         write how good that answer is:\n\n{}\n\
         For example, rows about some other story might be:\n\n{}\n{ADVICE}\n\n\
         THE STORY\n\n{story}\n",
        String::from_iter(Goodness::ALL.map(point)),
        String::from_iter(EXAMPLES.map(|(question, answer)| format!("  {question}  {answer}\n")))
    )
}
