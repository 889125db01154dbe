//! The `score` request. Each text has the network to itself, so no other can change its score.

use storyloom_sdk::{Answer, Host, Result, Score};
use storyloom_text::paragraphs;

use crate::{
    model::{Model, RUN},
    vocabulary::{STORY, UNKNOWN},
};

pub fn score(
    model: &mut Model,
    after: Option<&str>,
    texts: &[String],
    host: &dyn Host,
) -> Result<()> {
    let context = model.read(after.unwrap_or_default(), host)?;
    for text in texts {
        let mut tokens = vec![context.next_input()];
        tokens.extend(model.vocabulary.encode(&mut context.reader.clone(), &paragraphs(text)));
        if after.is_none() {
            tokens.push(STORY);
        }
        let (inputs, targets) = (&tokens[..tokens.len() - 1], &tokens[1..]);

        model.network.set_state(host, &context.state)?;
        let mut score = 0.0;
        for (inputs, targets) in inputs.chunks(RUN).zip(targets.chunks(RUN)) {
            host.go_on()?;
            score +=
                model.network.score(host, inputs, targets)?.into_iter().map(f64::from).sum::<f64>();
        }
        let unknown = targets.iter().filter(|&&token| token == UNKNOWN).count();
        let [tokens, unknown] = [targets.len(), unknown].map(|count| Some(count as u64));
        host.answer(Answer::Score(Score { score, tokens, unknown }));
    }
    Ok(())
}
