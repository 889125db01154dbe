//! How a draft is told: its cast, point of view, tense and quotation marks.

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_text::names::{Cast, Character, Kind, Lexicon};

use super::{Draft, REACH, nearness};
use crate::{
    english::{Form, Person, Quote, Sentence, Speech, Token, lists, verbs::Tense},
    terms::Term,
};

/// So many sentences on each side show the point of view and the tense.
const RECENT: usize = 12;

pub struct Voice {
    /// The named characters, those most on the writer's mind first.
    pub cast: Vec<Member>,
    /// Each of its words, and whether that has a capital for being a name, a role or a place.
    pub capitals: FxHashMap<Term, Option<Kind>>,
    /// The words of the corpus's [regulars](crate::regulars), if the draft is set among them.
    pub regulars: FxHashSet<Term>,
    /// `I`, `we` or `you`, if the story is told so.
    pub narrator: Option<Person>,
    /// For each [`Person`], the [`nearness`] of the last word of narration that stands for one.
    presence: [f32; Person::PEOPLE.len()],
    pub tense: Option<Tense>,
    /// The forms of the sentences next to the place.
    pub previous: Option<Form>,
    pub next: Option<Form>,
    /// How many sentences in a row, up to the place, are speech and nothing else.
    pub unattributed: usize,
    /// The speech that is open at the place.
    pub speech: Speech,
    /// Whether the later text starts inside a speech.
    pub leads_into_speech: bool,
    /// The writer's opening quotation mark and apostrophe.
    pub opener: Option<char>,
    pub apostrophe: Option<char>,
}

pub struct Member {
    pub name: String,
    /// `He` or `She`, if the text shows which.
    pub person: Option<Person>,
    /// From 0 to 1, by how near and how often they are named.
    pub salience: f32,
}

impl Member {
    /// The capitalised words of the name.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let words = storyloom_text::words(&self.name);
        words.filter(|word| word.starts_with(char::is_uppercase))
    }

    /// `Sam` is not named in `Same`.
    pub fn is_named_in(&self, text: &str) -> bool {
        let mut uses = text.match_indices(&self.name);
        uses.any(|(at, name)| !text[at + name.len()..].starts_with(char::is_lowercase))
    }
}

impl Voice {
    pub fn new(draft: &Draft, lexicon: &Lexicon) -> Self {
        let earlier = parse(near(draft.earlier.iter().rev()).into_iter().rev());
        let later = parse(near(draft.later.iter()));
        let all = || earlier.iter().chain(&later);
        let distance = |place: usize| match place.checked_sub(earlier.len()) {
            Some(distance) => distance,
            None => earlier.len() - 1 - place,
        };
        let mut recent = Vec::from_iter(
            (all().enumerate().filter(|&(place, _)| distance(place) < RECENT))
                .map(|(place, sentence)| (distance(place), sentence, Form::of(sentence))),
        );
        recent.sort_by_key(|&(distance, ..)| distance);

        let cast = lexicon.cast(all().map(|sentence| sentence.text));
        let mut presence = [0.0f32; _];
        let mut note = |person: Person, distance| {
            presence[person as usize] = presence[person as usize].max(nearness(distance));
        };
        for &(distance, sentence, _) in &recent {
            sentence.pronouns().for_each(|(_, person, _)| note(person, distance));
            let nouns = sentence.narration().filter_map(|(_, word)| lists::person_of(word.stem));
            nouns.for_each(|person| note(person, distance));
        }
        for mention in &cast.mentions {
            if let Some(gender) = cast[mention.character].gender {
                note(gender.into(), distance(mention.passage));
            }
        }

        let narrated = recent.iter().filter(|(_, sentence, _)| sentence.narration().count() > 0);
        let told_by = |&person: &Person| {
            let told = recent.iter().filter(|(.., form)| form.has(person)).count();
            told > 0 && 4 * told >= narrated.clone().count()
        };
        let in_tense = |tense| recent.iter().filter(|(.., form)| form.tense == Some(tense)).count();
        let tense = [Tense::Present, Tense::Past].into_iter().max_by_key(|&tense| in_tense(tense));
        let mut outwards = earlier.iter().rev().chain(&later).flat_map(|it| &it.tokens);
        let first_paragraph = later.iter().take(draft.later.first().map_or(0, Vec::len));
        let first_quote = first_paragraph.flat_map(|it| &it.tokens).find_map(|token| token.quote);
        let goes_on = earlier.last().filter(|_| !draft.new_paragraph);
        Self {
            capitals: capitals(&Vec::from_iter(all()), &cast),
            cast: members(&cast, distance),
            regulars: FxHashSet::default(),
            narrator: [Person::I, Person::We, Person::You].into_iter().find(told_by),
            presence,
            tense: tense.filter(|&tense| in_tense(tense) > 0),
            previous: earlier.last().map(Form::of),
            next: later.first().map(Form::of),
            unattributed: earlier
                .iter()
                .rev()
                .take_while(|it| it.narration().next().is_none())
                .count(),
            speech: goes_on.map(|sentence| sentence.after.clone()).unwrap_or_default(),
            leads_into_speech: first_quote == Some(Quote::Stray),
            opener: (outwards.clone().find(|it| it.quote == Some(Quote::Opens) && it.depth == 0))
                .and_then(|token| token.text.chars().next()),
            apostrophe: outwards.find_map(|token| {
                token.text.chars().find(|c| matches!(c, '\'' | '’') && token.is_word())
            }),
        }
    }

    /// Whether a word names one of the regulars, whom the draft has yet to meet.
    pub fn awaits(&self, word: &Token) -> bool {
        word.is_capitalised()
            && self.regulars.contains(&word.stem)
            && self.capitals.get(&word.stem).is_none_or(Option::is_none)
    }

    /// From 0 to 1: how lately the narration had someone whom this person's pronouns could mean.
    pub fn presence(&self, person: Person) -> f32 {
        self.presence[person as usize]
    }
}

/// The first few of some paragraphs, which have [`REACH`] sentences or a few more.
fn near<'a>(paragraphs: impl Iterator<Item = &'a Vec<String>>) -> Vec<&'a Vec<String>> {
    let mut sentences = 0;
    let wanted = |paragraph: &&Vec<String>| {
        sentences += paragraph.len();
        sentences - paragraph.len() < REACH
    };
    paragraphs.take_while(wanted).collect()
}

fn parse<'a>(paragraphs: impl IntoIterator<Item = &'a Vec<String>>) -> Vec<Sentence<'a>> {
    let mut sentences = Vec::new();
    for paragraph in paragraphs {
        let mut speech = Speech::default();
        for text in paragraph {
            let sentence = Sentence::new(text, speech);
            speech = sentence.after.clone();
            sentences.push(sentence);
        }
    }
    sentences
}

fn members(cast: &Cast, distance: impl Fn(usize) -> usize) -> Vec<Member> {
    let mut weights = vec![0.0; cast.characters.len()];
    for mention in &cast.mentions {
        weights[mention.character.0] += 0.01 + nearness(distance(mention.passage));
    }
    let member = |(character, weight): (&Character, f32)| Member {
        name: character.name.clone(),
        person: character.gender.map(Person::from),
        salience: weight / (0.5 + weight),
    };
    let mut members = Vec::from_iter(cast.characters.iter().zip(weights).map(member));
    members.sort_by(|a, b| b.salience.total_cmp(&a.salience));
    members
}

fn capitals(sentences: &[&Sentence], cast: &Cast) -> FxHashMap<Term, Option<Kind>> {
    // With each word, by how many uses it is more often in lower case.
    let mut capitals = FxHashMap::<Term, (Option<Kind>, i32)>::default();
    for word in sentences.iter().flat_map(|sentence| sentence.words()) {
        capitals.entry(word.stem).or_default().1 += if word.is_capitalised() { -1 } else { 1 };
    }
    let others = cast.others.iter().map(|other| (other.passage, &other.range, other.kind));
    let people = cast.mentions.iter().map(|it| (it.passage, &it.range, Kind::Person));
    for (passage, range, kind) in others.chain(people) {
        let tokens = &sentences[passage].tokens;
        let [start, end] =
            [range.start, range.end].map(|byte| tokens.partition_point(|it| it.start < byte));
        let named = tokens[start..end].iter();
        for word in named.filter(|word| word.is_capitalised() && !word.is_determiner()) {
            let (known, lower) = capitals.entry(word.stem).or_default();
            if kind != Kind::Role || *lower < 0 {
                *known = Some(kind);
            }
        }
    }
    capitals.into_iter().map(|(word, (kind, _))| (word, kind)).collect()
}
