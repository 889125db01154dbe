//! `score`: the log-probability of a text, from servers that give that of a prompt.

use storyloom_sdk::{Answer, Failure, Host, Result, Score};

use crate::model::Model;

/// A prompt's first token has no probability, so a text with no context follows this.
const START: &str = "\n";

pub fn score(model: &Model, after: &str, texts: &[String], host: &dyn Host) -> Result<()> {
    // A space belongs to the token after it.
    let context = if after.trim().is_empty() { START } else { after.trim_end_matches(' ') };
    // Servers count a token's offset in different ways, so the context's own tokens mark its end.
    let given = model.weigh(context)?;
    for text in texts {
        let all = model.weigh(&storyloom_text::join(context, text.trim()))?;
        let shared = given.iter().zip(&all).take_while(|(a, b)| a.text == b.text).count();
        let own = all[shared..].iter().map(|token| token.log_probability);
        let score = own.sum::<Option<f64>>().ok_or_else(|| {
            Failure::error("the server gave no log-probability for one of the text's tokens")
        })?;
        let tokens = Some((all.len() - shared) as u64);
        host.answer(Answer::Score(Score { score, tokens, unknown: None }));
    }
    Ok(())
}
