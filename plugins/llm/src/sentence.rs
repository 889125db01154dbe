//! Takes the one new sentence for a place from a reply.

use storyloom_sdk::{Continuation, Spacing};
use storyloom_text::{
    ends_sentence, is_function_word,
    quotes::{Quotes, Speech},
    sentences, tokens, words,
};

use crate::{model::Reply, options::Api, place::Place, prompt::END, prose};

/// The most sentences that are taken to reach the end of a speech.
const LONGEST_SPEECH: usize = 3;

/// A text's words alone, by which a repeat is known.
pub fn gist(text: &str) -> String {
    Vec::from_iter(words(text)).join(" ").to_lowercase()
}

/// None if the reply has no whole sentence that the story lacks.
pub fn take(reply: &Reply, place: Place, api: Api) -> Option<Continuation> {
    let text = reply.text.replace(|it: char| it.is_control() && !it.is_whitespace(), "");
    let text = match api {
        Api::Chat => prose::of_chat(&text, place.after),
        Api::Completions => text.replace("**", ""),
    };
    let (text, says_end) = match text.split_once(END) {
        Some((story, _)) => (story, true),
        None => (text.as_str(), false),
    };
    let start = place.unfinished();
    let rest = start.as_ref().and_then(|start| rest_of(start, text, place, api));
    let start = start.filter(|_| rest.is_some()).unwrap_or_default();

    let mut all = sentences(&format!("{start}{}", rest.as_deref().unwrap_or(text)));
    let end = all.iter().position(|it| gist(it) == gist(END));
    all.truncate(end.unwrap_or(all.len()));
    let says_end = says_end || end.is_some();
    let is_whole = reply.is_whole || says_end;
    // A chat model may leave off its last full stop.
    if let Some(last) = all.last_mut().filter(|it| is_whole && it.ends_with(char::is_alphanumeric))
    {
        last.push('.');
    }
    all.pop_if(|last| !is_finished(last));
    // A base model that stops by itself has ended its text. A chat model has only ended its turn.
    let is_over = says_end || api == Api::Completions && reply.is_whole;

    let gists = |text| Vec::from_iter(sentences(text).iter().map(|it| gist(it)));
    let (mut earlier, later) = (gists(place.after), gists(place.before));
    earlier.pop_if(|_| rest.is_some());
    let is_new =
        |it: &String| is_finished(it) && !repeats(it, &earlier) && !prose::strays(it, place, api);
    let first = if rest.is_some() { Some(0) } else { all.iter().position(is_new) };
    let Some(new) = first.map(|first| &all[first..]).filter(|new| !new.is_empty()) else {
        return (is_over && place.may_end()).then(|| continuation(String::new(), true));
    };
    if !is_new(&new[0]) || repeats(&new[0], &later) {
        return None;
    }

    let (whole, count) = with_its_speech(new, place, &start);
    let added = whole.strip_prefix(&start)?;
    let ends_story = is_over && count == new.len() && place.before.is_empty();
    let mut found = continuation(added.trim().to_owned(), ends_story);
    if rest.is_some() {
        found.stands_alone = false;
        found.spacing = Some(Spacing { leading: added.starts_with(' '), trailing: true });
    }
    Some(found).filter(|found| !found.text.is_empty())
}

/// A heading is not, and nor is a line that leads into a list. A speech may break off in any way.
fn is_finished(sentence: &str) -> bool {
    let closes_speech =
        sentence.ends_with(|mark| Quotes::closed_by(mark).is_some_and(|it| it.1 != '\''));
    words(sentence).next().is_some() && (ends_sentence(sentence) || closes_speech)
}

/// Whether a sentence has the gist of one of these, or is one with a word or two cut off.
fn repeats(sentence: &str, gists: &[String]) -> bool {
    let new = gist(sentence);
    gists.iter().any(|old| old.contains(&new) && 4 * new.len() >= 3 * old.len())
}

fn continuation(text: String, ends_story: bool) -> Continuation {
    Continuation { text, score: 0.0, ends_story, stands_alone: true, spacing: None, source: None }
}

/// What a reply adds to the `start` of a sentence, with any space between them.
fn rest_of(start: &str, reply: &str, place: Place, api: Api) -> Option<String> {
    let rest = if api == Api::Chat { rest_in_chat(start, reply, place)? } else { reply.to_owned() };
    // The prompt left out the writer's last space, which says that the word is over.
    let splits_word = place.after.ends_with(' ') && rest.starts_with(char::is_alphanumeric);
    (!splits_word).then_some(rest)
}

fn rest_in_chat(start: &str, reply: &str, place: Place) -> Option<String> {
    let reply = Vec::from_iter(reply.split_whitespace()).join(" ");
    // A model that rewords the start often keeps its last few words.
    let endings = [2, 1].into_iter().filter_map(|nth| start.rmatch_indices(' ').nth(nth));
    let mut anchors = [start].into_iter().chain(endings.map(|(at, _)| &start[at..]));
    if let Some((_, rest)) = anchors.find_map(|anchor| reply.split_once(anchor)) {
        return Some(rest.to_owned());
    }
    // It has not said the start again, so its reply is the rest unless it begins as a sentence does.
    let rest = reply.trim_start_matches("...").trim_start_matches('…').trim_start();
    let first = words(rest).next()?;
    let has_opened = || sentences(place.after).iter().any(|it| words(it).next() == Some(first));
    let is_capital = first.starts_with(char::is_uppercase) && first != "I";
    let begins_anew = is_capital && (is_function_word(first) || has_opened());
    (!begins_anew).then(|| storyloom_text::join(start, rest)[start.len()..].to_owned())
}

/// The first sentence with any speech that it opens, and how many sentences that is.
fn with_its_speech(sentences: &[String], place: Place, start: &str) -> (String, usize) {
    // A speech that was open before this sentence may go on after it.
    let paragraph = storyloom_text::paragraphs(place.after).pop().unwrap_or_default().join(" ");
    let earlier = paragraph.strip_suffix(start).unwrap_or_default();
    let depth = open_speeches(earlier).len();
    let left_open = |text: &str| {
        let open = open_speeches(&format!("{earlier} {text}"));
        String::from_iter(open.iter().skip(depth).rev().map(|pair| pair.1))
    };
    let mut runs = (1..=sentences.len().min(LONGEST_SPEECH)).map(|n| (sentences[..n].join(" "), n));
    let closed = runs.find(|(text, _)| left_open(text).is_empty());
    let (text, count) = closed.unwrap_or_else(|| (sentences[0].clone(), 1));
    let closers = left_open(&text);
    (text + &closers, count)
}

fn open_speeches(paragraph: &str) -> Vec<Quotes> {
    let mut speech = Speech::default();
    for token in tokens(paragraph) {
        let (before, rest) = paragraph.split_at(token.as_ptr().addr() - paragraph.as_ptr().addr());
        let after = &rest[token.len()..];
        if let Some(mark) = Quotes::mark(token)
            && speech.apostrophe(before, mark, after).is_none()
        {
            speech.follow(before, mark, after);
        }
    }
    speech.open
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{Api::*, *};

    /// A reply that ends in `~` was cut off. The place is at the story's `|`, and `¶` marks the end.
    fn story(api: Api, story: &str, reply: &str) -> Option<String> {
        let (after, before) = story.split_once('|').unwrap_or((story, ""));
        let reply = Reply { text: reply.replace('~', ""), is_whole: !reply.ends_with('~') };
        let found = take(&reply, Place::new(after, before, 4000), api)?;
        let space = match found.spacing {
            Some(Spacing { leading: true, .. }) => "+ ",
            Some(_) => "+",
            None => "",
        };
        Some(format!("{space}{}{}", found.text, if found.ends_story { "¶" } else { "" }))
    }

    #[test]
    fn the_first_new_whole_sentence_is_taken() {
        for (api, text, reply, expected) in [
            (Chat, "A fox came.", "Mr. Hen ran. It rained.", Some("Mr. Hen ran.")),
            (Chat, "A fox came. It sat.", "A fox came! It sat. She ran", Some("She ran.")),
            (Chat, "A fox came.", "A fox came.", None),
            (Chat, "A fox came.", "She ran and~", None),
            (Chat, "A fox came.", "The story is about a fox. It ate.", Some("It ate.")),
            (Chat, "A fox came.", "There were three:", None),
            (Chat, "A fox came.", "It had eaten her rhubarb.", None),
            (Chat, "Rhubarb grew.", "She ate rhubarb.", Some("She ate rhubarb.")),
            (Chat, "He told a story.", "The story was sad.", Some("The story was sad.")),
            (Chat, "|So he went home again.", "He went home again.", None),
            (Completions, "", "**The Fox**\n\nA fox came.~", Some("A fox came.")),
            (Chat, "A fox came.|It left.", "A fox came. It ate. It left.", Some("It ate.")),
            (Chat, "A fox came.|It left.", "It left. It slept.", None),
            (Completions, "A fox came.", "\n\nIt\nate. It~", Some("It ate.")),
            (Completions, "A fox came.", " It \u{1b}ate.~", Some("It ate.")),
        ] {
            assert_eq!(story(api, text, reply).as_deref(), expected, "{reply}");
        }
    }

    #[test]
    fn an_unfinished_sentence_is_finished_with_the_right_spacing() {
        for (api, text, reply, expected) in [
            (Chat, "It rained. The king trav", "The king travelled far.", "+elled far."),
            (Chat, "It rained. The king", "It rained. The king slept. He woke.", "+ slept."),
            (Chat, "The king", "...slept.", "+ slept."),
            (Chat, "The youngest went into the", "The third son went into the wood.", "+ wood."),
            (Chat, "The king met", "Jasmine there.", "+ Jasmine there."),
            (Chat, "The king met", "He slept.", "He slept."),
            (Chat, "She said, \"Go", "She said, \"Go home.", "+ home.\""),
            (Completions, "The king trav", "elled far. He~", "+elled far."),
            (Completions, "The king ", " slept. He~", "+ slept."),
            (Completions, "The king", ", alas, slept. He~", "+, alas, slept."),
        ] {
            assert_eq!(story(api, text, reply).as_deref(), Some(expected), "{reply}");
        }
    }

    #[test]
    fn a_speech_is_closed_unless_it_was_open_before() {
        let told = |text, reply| story(Completions, text, reply).unwrap();
        assert_eq!(told("It sat.", " \"Run. They come.\" She~"), "\"Run. They come.\"");
        assert_eq!(told("It sat.", " “Run. They~"), "“Run.”");
        assert_eq!(told("\"It sat.", " It ate. It left.\" She~"), "It ate.");
    }

    #[test]
    fn the_end_is_known_from_the_words_or_from_a_base_model_stopping() {
        for (api, text, reply, expected) in [
            (Chat, "They wed.", "**THE END**", Some("¶")),
            (Chat, "They wed.", "All was well.\n\nThe End.", Some("All was well.¶")),
            (Chat, "They wed.", "All was well. They slept. THE END", Some("All was well.")),
            (Chat, "They wed.", "The end came soon.", Some("The end came soon.")),
            (Chat, "", "THE END", None),
            (Chat, "They wed.|It rained.", "THE END", None),
            (Completions, "They wed.", "", Some("¶")),
            (Completions, "They wed.", " All was well.", Some("All was well.¶")),
        ] {
            assert_eq!(story(api, text, reply).as_deref(), expected, "{reply}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]
        #[test]
        fn any_reply_gives_one_clean_line_or_nothing(
            after in "(The|é|雨|[ \n.,:\"'“”]){0,12}",
            reply in "(The|é|雨|THE END|Here|sentence|1|[ \n\t.,:!*_…\"'“”-]){0,16}",
            api in prop_oneof![Just(Chat), Just(Completions)],
            is_whole: bool,
            most in 1..40_usize,
        ) {
            if let Some(found) = take(&Reply { text: reply, is_whole }, Place::new(&after, "", most), api) {
                prop_assert!(found.text == found.text.trim() && !found.text.contains('\n'));
                prop_assert!(found.ends_story || !found.text.is_empty());
            }
        }
    }
}
