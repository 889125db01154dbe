//! A style: what a narrator leaves unsaid, and its own phrases.

use storyloom_story::{Problem, Problems, StyleEntry, StyleSheet, did_you_mean};

use crate::{
    english::nouns::Case,
    template::{Template, fault},
};

/// The tense of a narration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tense {
    /// "He rode."
    #[default]
    Past,
    /// "He rides."
    Present,
}

/// The choices that bear on how each clause sounds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Voice {
    pub tense: Tense,
    /// Whether a thing's short name may be used.
    pub short_names: bool,
    /// Whether a pronoun may reach back to the sentence before.
    pub far_pronouns: bool,
}

/// How to narrate. The default has no phrases of its own, and so tells little but events and facts.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub(crate) voice: Voice,
    /// Whether places and items get an introduction, as characters do.
    pub(crate) introduces_all: bool,
    /// Whether to state a result, and a motive, that the event's sentence has implied.
    pub(crate) states_results: bool,
    pub(crate) states_motives: bool,
    /// How many clauses may be joined to a sentence's first.
    pub(crate) joins: usize,
    /// The fewest things said before another's turn ends a paragraph.
    pub(crate) paragraph: Option<usize>,
    phrases: Vec<(Phrase, Vec<Template>)>,
}

macro_rules! phrases {
    ($($phrase:ident $name:literal [$($variable:ident)*],)*) => {
        /// One of the narrator's own phrases.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Phrase { $($phrase),* }

        /// Each phrase's name, and its variables in the order of its slots.
        const PHRASES: &[(Phrase, &str, &[&str])] =
            &[$((Phrase::$phrase, $name, &[$(stringify!($variable)),*])),*];
    };
}

phrases! {
    Begin "begin" [sentence],
    Announce "announce" [who state],
    AnnounceMore "announce_more" [who state],
    Introduce "introduce" [who],
    IntroduceName "introduce_name" [who],
    IntroduceOwner "introduce_owner" [who],
    Describe "describe" [who facts],
    DescribeMore "describe_more" [who facts],
    Want "want" [who aim wish],
    WantNew "want_new" [who aim wish],
    WantMore "want_more" [who aim wish],
    WantStill "want_still" [who aim wish],
    FirstEvent "first_event" [event],
    NextEvent "next_event" [event],
    Again "again" [event],
    Happening "happening" [event],
    Meanwhile "meanwhile" [event],
    Follows "follows" [event],
    Purpose "purpose" [who aim wish event],
    Because "because" [who aim wish event],
    Success "success" [who event],
    Obeyed "obeyed" [event],
    SharedSuccess "shared_success" [event],
    Result "result" [fact],
    Meant "meant" [who deeds],
    Thwarted "thwarted" [who aim],
    StillMeant "still_meant" [who deeds],
    Unfinished "unfinished" [who aim],
    Ending "ending" [fact],
    Nothing "nothing" [],
    Close "close" [],
    Filler "filler" [],
}

/// The variables that hold what a sentence is there to tell. A template has each exactly once.
const CONTENTS: [&str; 6] = ["sentence", "state", "facts", "event", "fact", "deeds"];
const CHOICES: [&str; 8] =
    ["tense", "names", "pronouns", "introduce", "results", "motives", "clauses", "paragraph"];

impl Style {
    /// Checks what a style's script wrote.
    pub fn new(sheet: &StyleSheet) -> Result<Self, Problems> {
        let (mut style, mut problems) = (Self::default(), Vec::new());
        for StyleEntry { name, value, origin } in &sheet.choices {
            problems.extend(style.choose(name, value).err().map(|why| Problem::at(origin, why)));
        }
        for StyleEntry { name, value, origin } in &sheet.phrases {
            let Some(&(phrase, _, variables)) = PHRASES.iter().find(|it| it.1 == name) else {
                let hint = did_you_mean(name, PHRASES.iter().map(|it| it.1));
                problems.push(Problem::at(origin, format!("there is no phrase `{name}`{hint}")));
                continue;
            };
            let templates = value.iter().filter_map(|text| {
                template(text, variables)
                    .map_err(|why| problems.push(fault(origin, text, &why)))
                    .ok()
            });
            style.phrases.retain(|(earlier, _)| *earlier != phrase);
            style.phrases.push((phrase, templates.collect()));
        }
        problems.sort_by_key(|problem| problem.origin.as_ref().map(|origin| origin.line));
        if problems.is_empty() { Ok(style) } else { Err(Problems(problems)) }
    }

    fn choose(&mut self, name: &str, value: &str) -> Result<(), String> {
        let either = |no: &str, yes: &str| {
            let found = [no, yes].iter().position(|it| it.eq_ignore_ascii_case(value));
            found
                .map(|it| it == 1)
                .ok_or(format!("`{name}` is \"{no}\" or \"{yes}\", not `{value}`"))
        };
        let count = |most: usize| {
            let count = value.parse().ok().filter(|it| (1..=most).contains(it));
            count.ok_or(format!("`{name}` is a whole number from 1 to {most}, not `{value}`"))
        };
        match name {
            "tense" if either("past", "present")? => self.voice.tense = Tense::Present,
            "tense" => self.voice.tense = Tense::Past,
            "names" => self.voice.short_names = either("full", "short")?,
            "pronouns" => self.voice.far_pronouns = either("sentence", "nearby")?,
            "introduce" => self.introduces_all = either("characters", "everything")?,
            "results" => self.states_results = either("unsaid", "all")?,
            "motives" => self.states_motives = either("unsaid", "all")?,
            "clauses" => self.joins = count(9)? - 1,
            "paragraph" => self.paragraph = Some(count(1000)?),
            _ => return Err(format!("there is no choice `{name}`{}", did_you_mean(name, CHOICES))),
        }
        Ok(())
    }

    /// The templates of a phrase; none if the style does without it.
    pub(crate) fn phrase(&self, phrase: Phrase) -> &[Template] {
        self.phrases.iter().find(|it| it.0 == phrase).map_or(&[], |it| &it.1)
    }
}

fn template(text: &str, variables: &[&str]) -> Result<Template, String> {
    let template = Template::with_names(text, variables)?;
    for (at, name) in variables.iter().enumerate() {
        let uses = || template.slots().filter(|slot| slot.at == at);
        if CONTENTS.contains(name) && uses().count() != 1 {
            return Err(format!("`{{{name}}}` must appear once"));
        } else if *name != "who" && uses().any(|slot| slot.case == Case::Possessive) {
            return Err(format!("`{{{name}}}` has no possessive"));
        }
    }
    Ok(template)
}
