//! Which fields of a record, or columns of a table, hold the story and its name.

use crate::sentence::runs_on;

/// What a field that holds a whole story is usually called.
const STORY: &[&str] =
    &["text", "story", "storytext", "content", "body", "tale", "prose", "sentences"];
/// What one that names the story is called, the best first.
pub const NAME: &[&str] = &["title", "storytitle", "id", "storyid", "inputstoryid"];

/// How many names a message lists.
const LISTED: usize = 30;

/// A field as the first records show it.
pub struct Field<'a> {
    pub name: &'a str,
    pub has_prose: bool,
}

/// Places among the fields.
pub struct Choice {
    /// The parts of the story, in order.
    pub story: Vec<usize>,
    /// The first of these that is not blank names it.
    pub name: Vec<usize>,
    pub quiz: Option<Quiz<usize>>,
}

/// The fields of a Story Cloze test: the endings, and the one that has the right ending's number.
pub struct Quiz<F> {
    pub endings: Vec<F>,
    pub answer: F,
}

impl<F> Quiz<F> {
    /// The ending that an answer names.
    pub fn ending(&self, answer: &str) -> Result<&F, String> {
        let number = answer.trim().parse::<usize>().ok();
        number.and_then(|number| self.endings.get(number.checked_sub(1)?)).ok_or_else(|| {
            format!("the right ending must be a number from 1 to {}", self.endings.len())
        })
    }
}

/// A name without its letter case, spaces and marks.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a value reads as a sentence or more, and not as a label.
pub fn is_prose(value: &str) -> bool {
    let words = crate::words(value).take(6).count();
    value.contains(|c: char| c.is_whitespace() || !c.is_ascii())
        && (words > 5 || (words > 1 && crate::ends_sentence(value)))
}

/// Whether a field of this name would be taken for the story, or a part of it.
pub fn is_wanted(name: &str, asked: Option<&str>) -> bool {
    let name = plain(name);
    match asked {
        Some(asked) => {
            !name.is_empty() && asked.split(',').chain([asked]).any(|it| plain(it) == name)
        }
        None => STORY.contains(&&*name) || sentence_number(&name).is_some(),
    }
}

/// The 2 of `sentence2` or `inputsentence2`.
fn sentence_number(name: &str) -> Option<u32> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    name[stem.len()..].parse().ok().filter(|_| stem.ends_with("sentence") || stem == "sent")
}

/// Takes the fields that the user asked for, or else the one choice that there is.
pub fn choose(fields: &[Field], asked: Option<&str>) -> Result<Choice, String> {
    let names: Vec<String> = fields.iter().map(|field| plain(field.name)).collect();
    let name = NAME.iter().filter_map(|&wanted| names.iter().position(|it| it == wanted)).collect();
    let all = || list(fields.iter().map(|field| field.name.to_owned()));
    if let Some(asked) = asked {
        let find = |wanted: &str| {
            (fields.iter().position(|field| field.name == wanted))
                .or_else(|| names.iter().position(|it| !it.is_empty() && *it == plain(wanted)))
                .ok_or_else(|| format!("there is no field `{wanted}`; the fields are {}", all()))
        };
        let parts = || asked.split(',').map(|part| find(part.trim())).collect();
        return Ok(Choice {
            story: find(asked).map(|one| vec![one]).or_else(|_| parts())?,
            name,
            quiz: None,
        });
    }

    let each = |test: &dyn Fn(usize) -> bool| -> Vec<Vec<usize>> {
        (0..fields.len()).filter(|&at| test(at)).map(|at| vec![at]).collect()
    };
    let is_usual = |at: usize| STORY.contains(&&*names[at]);
    let mut sentences = each(&|at| sentence_number(&names[at]).is_some()).concat();
    sentences.sort_by_key(|&at| sentence_number(&names[at]));
    let mut likeliest = each(&|at| names[at] == "text" || (is_usual(at) && fields[at].has_prose));
    let is_ending = |at: usize| {
        fields[at].has_prose && ["ending", "quiz"].iter().any(|it| names[at].contains(it))
    };
    let mut endings = each(&is_ending).concat();
    endings.sort_by_key(|&at| &names[at]);
    let answer = names.iter().position(|it| it == "answerrightending");
    let mut quiz = None;
    if !sentences.is_empty() {
        match answer {
            _ if endings.is_empty() => likeliest.push(sentences),
            Some(answer) => {
                likeliest.push(sentences);
                quiz = Some(Quiz { endings, answer });
            }
            None => {
                let stories = endings.iter().map(|&at| [&sentences[..], &[at]].concat());
                likeliest.extend(stories.take(LISTED + 1));
            }
        }
    }
    let prose = each(&|at| fields[at].has_prose && !NAME.contains(&&*names[at]));
    let spelt =
        |parts: &Vec<usize>| Vec::from_iter(parts.iter().map(|&at| fields[at].name)).join(",");
    match [likeliest, prose, each(&is_usual)].into_iter().find(|it| !it.is_empty()).as_deref() {
        Some([story]) => Ok(Choice { story: story.clone(), name, quiz }),
        Some(several) => Err(format!(
            "the story could be in any of {}; name one with `--field`, or several with commas between",
            list(several.iter().map(spelt))
        )),
        None => Err(format!(
            "no field looks like a story; name one with `--field`; the fields are {}",
            all()
        )),
    }
}

/// Names for a message, cut short if they are many or long.
pub fn list(names: impl Iterator<Item = String>) -> String {
    let shown = |(at, name): (usize, String)| match at {
        LISTED => "…".to_owned(),
        _ => format!("`{:.200}`", name.replace(char::is_control, " ")),
    };
    Vec::from_iter(names.take(LISTED + 1).enumerate().map(shown)).join(", ")
}

/// How a reader takes its stories, as the end of a description.
pub fn describe(story: impl Iterator<Item = String>, has_quiz: bool) -> String {
    format!(
        "with the story in {}{}",
        list(story),
        if has_quiz { " and the right ending" } else { "" }
    )
}

/// The parts of a story as one text. Two sentences that would be read as one get a paragraph each.
pub fn join(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts = parts.into_iter().filter(|part| !part.trim().is_empty());
    let (mut text, mut start) = (parts.next().unwrap_or_default(), 0);
    for part in parts {
        let (end, part) = (text.trim_end().len(), part.trim());
        text.truncate(end);
        text.extend([" ", part]);
        let last = text[start..end].trim_start();
        let are_sentences =
            last.contains(' ') && [last, part].iter().all(|it| it.starts_with(char::is_uppercase));
        if are_sentences && runs_on(&text[start..], end - start) {
            text.replace_range(end..=end, "\n\n");
        }
        start = text.len() - part.len();
    }
    text
}
