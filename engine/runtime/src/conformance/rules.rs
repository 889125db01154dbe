//! What a declaration and the answers to a request must be like.

use std::collections::HashSet;

use storyloom_sdk::{
    Answer, Declaration, OptionSpec, OptionType, OptionValue, Request, RequestKind,
};

use crate::{Assignment, accepted, check_options};

pub const NO_CRASH: &str = "fail the call with an error instead, and check each index, pointer and \
                            file before its use";

/// All that is wrong with a declaration.
pub fn declaration(plugin: &Declaration) -> Vec<String> {
    let lacks = |request| !plugin.requests.contains(&request);
    let is_odd = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
    let faults = [
        (plugin.name.contains(is_odd), "`name` has more than letters, digits, `_` and `-`"),
        (plugin.version.trim().is_empty(), "`version` is empty"),
        (plugin.about.trim().is_empty(), "`about` is empty"),
        (
            plugin.requests.iter().all(|&request| request == RequestKind::Train),
            "`requests` has none of plan, continue, score and embed",
        ),
        (plugin.looks_back && lacks(RequestKind::Continue), "`looks_back` needs `continue`"),
        (plugin.replans && lacks(RequestKind::Plan), "`replans` needs `plan`"),
        (plugin.resumes && lacks(RequestKind::Train), "`resumes` needs `train`"),
        (plugin.extends && lacks(RequestKind::Train), "`extends` needs `train`"),
    ];
    let mut faults = Vec::from_iter(faults.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    let mut names = HashSet::new();
    for spec in &plugin.options {
        let fault = if !names.insert(spec.name.to_lowercase().replace('-', "_")) {
            Some("is declared twice".to_owned())
        } else if spec.name.is_empty() || spec.name.contains(is_odd) {
            Some("has a name that `--set` cannot take".to_owned())
        } else if spec.requests.is_empty() || spec.requests.iter().copied().any(lacks) {
            Some("must list `requests` that the plugin answers".to_owned())
        } else {
            option(spec)
        };
        faults.extend(fault.map(|fault| format!("the option `{}` {fault}", spec.name)));
    }
    faults
}

fn option(spec: &OptionSpec) -> Option<String> {
    let is_empty = match &spec.accepts {
        OptionType::Integer { min, max } => min > max,
        OptionType::Number { min, max } => min > max,
        OptionType::Choice { choices } | OptionType::List { choices } => choices.is_empty(),
        OptionType::Boolean | OptionType::Text => false,
    };
    if is_empty {
        return Some("takes no value at all".to_owned());
    } else if spec.help.trim().is_empty() {
        return Some("has no `help`".to_owned());
    }
    let value = spec.default.clone()?;
    let is_text = matches!(
        spec.accepts,
        OptionType::Choice { .. } | OptionType::List { .. } | OptionType::Text
    );
    let is_quoted_rightly = is_text == matches!(value, OptionValue::Text(_));
    let default = Assignment { name: spec.name.clone(), value, origin: None };
    let is_taken = check_options("", std::slice::from_ref(spec), [&default]).is_ok();
    let (takes, default) = (accepted(&spec.accepts), serde_json::json!(default.value));
    (!is_taken || !is_quoted_rightly)
        .then(|| format!("takes {takes}, and its default is {default}"))
}

/// The first thing that is wrong with the answers to a request. The validator judges plans.
pub fn form(request: RequestKind, answers: &[Answer]) -> Option<&'static str> {
    let single = answers.iter().find_map(|answer| match (request, answer) {
        (RequestKind::Continue, Answer::Continuation(it)) if it.text != it.text.trim() => {
            Some("a suggestion has space around it")
        }
        (RequestKind::Continue, Answer::Continuation(it)) if it.text.is_empty() => {
            (!it.ends_story).then_some("a suggestion is empty, and does not end the story")
        }
        (RequestKind::Score, Answer::Score(it)) if it.unknown > it.tokens => {
            Some("a score has more `unknown` than `tokens`")
        }
        (RequestKind::Embed, Answer::Embedding(vector)) if vector.is_empty() => {
            Some("a vector is empty")
        }
        (RequestKind::Plan, Answer::Plan(_))
        | (RequestKind::Continue, Answer::Continuation(_))
        | (RequestKind::Score, Answer::Score(_))
        | (RequestKind::Embed, Answer::Embedding(_)) => None,
        _ => Some("an answer is of another request's kind"),
    });
    let mut pairs = answers
        .iter()
        .enumerate()
        .flat_map(|(at, later)| answers[..at].iter().map(move |earlier| (earlier, later)));
    single.or_else(|| {
        pairs.find_map(|pair| match pair {
            (Answer::Continuation(a), Answer::Continuation(b)) if a.text == b.text => {
                Some("it suggests one text twice")
            }
            (Answer::Continuation(a), Answer::Continuation(b)) if a.score < b.score => {
                Some("its suggestions are not best first")
            }
            (Answer::Plan(a), Answer::Plan(b)) if a.steps == b.steps => {
                Some("it gives one story twice")
            }
            (Answer::Embedding(a), Answer::Embedding(b)) if a.len() != b.len() => {
                Some("its vectors differ in length")
            }
            _ => None,
        })
    })
}

/// Whether a request may get this many answers.
pub fn is_right_count(request: &Request, given: usize) -> bool {
    match request {
        Request::Plan { count, .. } | Request::Continue { count, .. } => given <= *count,
        Request::Score { texts, .. } | Request::Embed { texts } => given == texts.len(),
        Request::Train { .. } => given == 0,
    }
}
