//! The story's text in a reply, without reasoning, remarks to the user or markup.

use storyloom_text::{english::among, quotes::Quotes, words};

use crate::{options::Api, place::Place, prompt::EXAMPLE_WORDS};

/// The marks around reasoning that a server has left in a reply.
const THOUGHTS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
];
/// Words for the task, by which a remark about it is told from a line of the story.
const TASK: &str = "sentence sentences continuation suggestion";
/// How a remark begins.
const REMARKS: &str = "here here's sure certainly okay ok absolutely next note title answer";
const APOLOGIES: [&str; 5] =
    ["as an ai", "language model", "can't assist", "cannot assist", "help with that request"];
/// Words that a speaker uses, and a narrator outside the story does not.
const SPOKEN: &str = "i me my we us our you your i'm i'll i've we're we'll you're you'll let's";

/// A chat template may have opened the reasoning in the prompt, so its end is looked for first.
pub fn without_reasoning(reply: &str) -> &str {
    THOUGHTS.iter().fold(reply, |text, (opening, closing)| {
        let text = text.rsplit_once(closing).map_or(text, |(_, rest)| rest);
        text.split_once(opening).map_or(text, |(start, _)| start)
    })
}

/// A chat model's reply as plain paragraphs. `after` shows whether the narrator says "I".
pub fn of_chat(reply: &str, after: &str) -> String {
    let lines = reply.lines().map(str::trim).filter(|line| !line.starts_with(['#', '`']));
    let lines = Vec::from_iter(lines.filter_map(|line| {
        let line = line.replace('*', "");
        let line = without_remark(without_bullet(line.trim()))?;
        Some(unquoted(line.trim_matches('_'), after).to_owned())
    }));
    // The marks may be around several paragraphs.
    unquoted(lines.join("\n").trim(), after).to_owned()
}

/// Whether a sentence names the task or the worked example, in a word that the story has not used.
pub fn strays(sentence: &str, place: Place, api: Api) -> bool {
    let told = Vec::from_iter(narration(sentence).flat_map(words));
    let names_task = |pair: &&[&str]| {
        let is_story = among("the this", pair[0]) && among("story", pair[1]);
        api == Api::Chat && (is_story || among(TASK, pair[1]))
    };
    let task = told.windows(2).filter(names_task).map(|pair| pair[1]);
    let example = words(sentence).filter(|word| among(EXAMPLE_WORDS, word.trim_end_matches("'s")));
    let story = words(place.after).chain(words(place.before));
    task.chain(example).any(|word| !story.clone().any(|it| it.eq_ignore_ascii_case(word)))
}

/// The parts of a text outside its speeches.
fn narration(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '“', '”']).step_by(2)
}

fn without_bullet(line: &str) -> &str {
    let rest = line.trim_start_matches(|it: char| it.is_ascii_digit());
    let marks: &[_] = if rest.len() < line.len() { &[". ", ") "] } else { &["- ", "> ", "• "] };
    marks.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(line)
}

/// What follows a label such as "Here is the next sentence:", or nothing if all is a remark.
fn without_remark(line: &str) -> Option<&str> {
    let plain = line.to_lowercase().replace('’', "'");
    let is_speech = line.starts_with(|mark| Quotes::opened_by(mark).is_some());
    let is_rule = line.len() > 2 && line.chars().all(|it| "-=_".contains(it));
    if is_rule || !is_speech && APOLOGIES.iter().any(|it| plain.contains(it)) {
        return None;
    }
    let opens_remark = |text| !is_speech && words(text).next().is_some_and(|it| among(REMARKS, it));
    let names_task = |text| words(text).any(|it| among(TASK, it));
    let names_story = |text| names_task(text) || words(text).any(|it| among("story", it));
    if let Some((label, rest)) = line.split_once(':') {
        let is_short = words(label).count() == 1;
        let is_about_it = ["next sentence", "first sentence", "missing sentence", "story so far"]
            .iter()
            .any(|it| label.to_lowercase().contains(it));
        if is_about_it
            || opens_remark(label) && (is_short || names_story(label))
            || is_short && names_story(label)
        {
            return Some(rest.trim()).filter(|rest| !rest.is_empty());
        }
    }
    let is_assent = words(line).count() == 1 && opens_remark(line) || plain == "of course!";
    Some(line).filter(|_| !(is_assent || opens_remark(line) && names_task(line)))
}

/// Takes off quotation marks that are around all of a text, unless that reads as a speech.
fn unquoted<'a>(text: &'a str, after: &str) -> &'a str {
    let pair = text.chars().next().and_then(Quotes::opened_by);
    let Some((Quotes(opener, closer), inner)) =
        pair.and_then(|it| Some((it, text.strip_prefix(it.0)?.strip_suffix(it.1)?)))
    else {
        return text;
    };
    let is_spoken = |text: &str| words(text).any(|it| among(SPOKEN, &it.replace('’', "'")));

    let is_wrapper = match inner.find([opener, closer]) {
        // In `"Run," she said, "now."` the first inner mark closes a speech.
        Some(at) => at == 0 || inner[..at].ends_with(' '),
        None if inner.ends_with(['?', '!']) => false,
        None => !is_spoken(inner) || narration(after).any(is_spoken),
    };
    if is_wrapper { inner } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_around_the_story_is_taken_off() {
        for reply in [
            "Sure! Here’s the next sentence:\n\n\"She ran.\"",
            "Certainly!\n\n**She ran.**",
            "**Next sentence:** She ran.",
            "The next sentence could be: “She ran.”",
            "Here is one possible continuation.\n\n1. She ran.",
            "# The Fox\n---\n> *She ran.*",
            "```text\nShe ran.\n```",
            "<think>She might walk.</think>\nShe ran.",
            "She might walk.\n</think>\n\nShe ran.\n\nNote:",
        ] {
            assert_eq!(of_chat(without_reasoning(reply), "A fox came."), "She ran.", "{reply}");
        }
        assert_eq!(without_reasoning("<think>She might"), "");
        assert_eq!(of_chat("I'm sorry, but I can't assist with that.", ""), "");
    }

    #[test]
    fn a_line_of_the_story_is_left_alone() {
        for line in [
            "\"I will go.\"",
            "\"Who is there?\"",
            "\"Run,\" she said, \"and hide.\"",
            "Here the road forked.",
            "The judge read the sentence: ten years.",
            "Next morning he said: go.",
            "1984 was a hard year.",
        ] {
            assert_eq!(of_chat(line, "A fox came. \"I am here,\" it said."), line);
        }
        assert_eq!(of_chat("\"I will go.\"", "I woke."), "I will go.");
        assert_eq!(of_chat("\"She said, \"Run.\"\"", ""), "She said, \"Run.\"");
    }
}
