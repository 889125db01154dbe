//! What each thing is in a story, and what to call it.

use std::cell::OnceCell;

use storyloom_story::{Domain, KindId, Param, Pronoun, Term, ThingId, World, ground::Extents};

use crate::english::{among, capitalised, lexicon::*, nouns, words};

/// How many things of a large kind are looked at to judge their names.
pub const SAMPLED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Character,
    Place,
    Item,
}

/// One way to mention a thing.
pub struct Name {
    pub text: String,
    pub possessive: String,
}

pub struct Member {
    pub role: Role,
    /// `a brave knight named Aladdin`, `a magic lamp`
    pub first: Name,
    /// `Aladdin`, `the magic lamp`
    pub full: Name,
    /// `Aladdin`, `the lamp`
    pub short: Name,
    pub pronoun: Option<Pronoun>,
    pub plural: bool,
}

impl Member {
    /// Whether its first mention says that it is new, and so can follow "there was".
    pub fn is_indefinite(&self) -> bool {
        self.first.text.split_once(' ').is_some_and(|(article, _)| among("a an some", article))
    }

    /// Whether its first mention both describes and names it, and so is no good as a possessive.
    pub fn is_described(&self) -> bool {
        [",", " named ", " called "].iter().any(|it| self.first.text.contains(it))
    }

    /// Whether it goes by a name of its own, with no article.
    pub fn is_proper(&self) -> bool {
        self.full.text.starts_with(char::is_uppercase)
    }
}

/// A world's things, each worked out when a story first needs it.
pub struct Cast<'w> {
    pub world: &'w World,
    pub extents: Extents,
    /// Whether the world has templates of its own, and so names that were written to be read.
    pub worded: bool,
    acting: Vec<KindId>,
    acting_things: Vec<ThingId>,
    places: Vec<KindId>,
    common_places: OnceCell<bool>,
    members: Vec<OnceCell<Member>>,
}

/// A thing's first and full mentions, and whether they are plural.
type Names = (String, String, bool);

impl<'w> Cast<'w> {
    pub fn new(world: &'w World) -> Self {
        let called = |list| {
            let kinds = (0..world.kinds.len()).map(KindId);
            Vec::from_iter(kinds.filter(|&kind| among(list, &world[kind].name)))
        };
        let (mut acting, mut acting_things) = (called(ANIMATE), Vec::new());
        for action in &world.actions {
            for actor in &action.actors {
                match *actor {
                    Term::Thing(thing) => acting_things.push(thing),
                    Term::Variable(at) => acting.extend(kinds_of(&action.params[at.0].domain)),
                }
            }
        }
        acting.sort();
        acting.dedup();
        let mut places = called(PLACES);
        let has_at = world.predicates.iter().any(|it| among("at", &it.name));
        for predicate in
            world.predicates.iter().filter(|it| among(if has_at { "at" } else { "in" }, &it.name))
        {
            places.extend(predicate.params.iter().skip(1).flat_map(|it| kinds_of(&it.domain)));
        }
        let facts = world.predicates.iter().map(|it| &it.wording);
        let facts = facts.chain(world.numbers.iter().map(|it| &it.wording));
        let mut wordings = facts.chain(world.actions.iter().map(|it| &it.wording));
        let worded =
            wordings.any(|it| !(it.says.is_empty() && it.cases.is_empty()) && it.origin.is_none());
        let members = world.things.iter().map(|_| OnceCell::new()).collect();
        Self {
            world,
            extents: Extents::new(world),
            worded,
            acting,
            acting_things,
            places,
            common_places: OnceCell::new(),
            members,
        }
    }

    pub fn member(&self, thing: ThingId) -> &Member {
        self.members[thing.0].get_or_init(|| self.describe(thing))
    }

    pub fn is(&self, thing: ThingId, role: Role) -> bool {
        self.member(thing).role == role
    }

    /// The role of what a variable stands for, unless that is a goal or nothing.
    pub fn role_of(&self, param: &Param) -> Option<Role> {
        self.extents.things(&param.domain).first().map(|&thing| self.role(thing))
    }

    /// The names of a thing's kinds, its own first.
    pub fn kind_names(&self, thing: ThingId) -> Vec<String> {
        let all = (0..self.world.kinds.len()).map(KindId).filter(|&it| self.is_a(thing, &[it]));
        let kinds = self.world[thing].kinds.iter().copied().chain(all);
        kinds.map(|it| words(&self.world[it].name).join(" ")).collect()
    }

    fn is_a(&self, thing: ThingId, kinds: &[KindId]) -> bool {
        let has = |&kind| self.extents.things(&Domain::Things(vec![kind])).binary_search(&thing);
        kinds.iter().any(|kind| has(kind).is_ok())
    }

    fn role(&self, thing: ThingId) -> Role {
        let personal =
            matches!(self.world[thing].wording.pronoun, Some(Pronoun::She | Pronoun::He));
        if personal || self.is_a(thing, &self.acting) || self.acting_things.contains(&thing) {
            Role::Character
        } else if self.is_a(thing, &self.places) {
            Role::Place
        } else {
            Role::Item
        }
    }

    fn describe(&self, thing: ThingId) -> Member {
        let (name, wording) = (&self.world[thing].name, &self.world[thing].wording);
        let (role, kinds) = (self.role(thing), self.kind_names(thing));
        let is_group = wording.pronoun == Some(Pronoun::They) && nouns::is_plural(name);
        let (first, full, plural) = self.names(name, role, &kinds, is_group);
        // A name that only a machine would read is no use even as a full one.
        let renamed = wording.later.clone().filter(|_| !self.worded);
        let (first, full, plural) = match renamed {
            Some(name) => (name.clone(), name.clone(), is_plural(&name)),
            None => (first, full, plural),
        };
        let plural = plural && wording.pronoun.is_none_or(|it| it == Pronoun::They);
        let called = |list| kinds.iter().chain([name]).any(|it| among(list, it));
        let ends = |list: &str| list.split(' ').any(|it| full.ends_with(it));
        let guess = match role {
            _ if plural => Some(Pronoun::They),
            Role::Character if called(FEMALE) => Some(Pronoun::She),
            Role::Character if called(MALE) => Some(Pronoun::He),
            Role::Character if !full.starts_with("the ") => None,
            Role::Character if ends("lady maid wife woman") => Some(Pronoun::She),
            Role::Character if ends("man") => Some(Pronoun::He),
            Role::Character if !called(CREATURES) => None,
            _ => Some(Pronoun::It),
        };
        let short = wording.later.clone().unwrap_or_else(|| full.clone());
        let name = |text: String| {
            let own = wording.possessive.clone().filter(|_| text == short);
            Name { possessive: own.unwrap_or_else(|| nouns::possessive(&text, plural)), text }
        };
        Member {
            role,
            first: name(wording.first.clone().unwrap_or(first)),
            full: name(full),
            short: name(short.clone()),
            pronoun: wording.pronoun.or(guess),
            plural,
        }
    }

    fn names(&self, name: &str, role: Role, kinds: &[String], is_group: bool) -> Names {
        let fixed = |name: String, plural| (name.clone(), name, plural);
        // PDDL is often typed in capitals; a short name in capitals is more likely initials.
        let shouted = !self.worded && name.len() > 3 && !name.contains(char::is_lowercase);
        match name.split_once(' ') {
            Some((article, noun)) if among("a an some", article) => {
                return (name.to_owned(), format!("the {noun}"), nouns::is_plural(noun));
            }
            Some((article, _)) if among(ARTICLES, article) => {
                return fixed(name.to_owned(), is_group || is_plural(name));
            }
            _ if name.starts_with(char::is_uppercase) && !shouted => {
                return fixed(name.to_owned(), false);
            }
            _ => {}
        }
        let typed = self.worded && !name.contains('_');
        let noun = if typed { name.to_owned() } else { words(name).join(" ") };
        let head = noun.rsplit(' ').next().unwrap_or(&noun);
        let plural = nouns::is_plural(&noun);
        let singular = head.strip_suffix('s').unwrap_or(head);
        let titled = || noun.split(' ').map(capitalised).collect::<Vec<_>>().join(" ");
        let of_kind = kinds.iter().any(|kind| kind.split(' ').any(|word| word == head));
        let owned = self.owned(&noun).filter(|_| !typed);
        match role {
            _ if let Some(owned) = owned => fixed(owned, plural),
            Role::Character if among(PEOPLES, singular) => {
                fixed(format!("the {}", titled()), singular != head)
            }
            Role::Character
                if !(is_group && typed
                    || of_kind
                    || is_personage(head)
                    || is_personage(singular)) =>
            {
                let kind = kinds.first().filter(|it| is_personage(it) && !among(GENERIC, it));
                let first = kind.filter(|_| !self.worded).map(|it| nouns::indefinite(it));
                (
                    first.map_or_else(titled, |it| format!("{it} named {}", titled())),
                    titled(),
                    false,
                )
            }
            Role::Place if among(INITIALS, &noun) => {
                fixed(format!("the {}", noun.to_uppercase()), false)
            }
            Role::Place
                if typed
                    || of_kind
                    || is_site(head)
                    || *self.common_places.get_or_init(|| self.has_common_places()) =>
            {
                fixed(format!("the {noun}"), plural)
            }
            Role::Place => fixed(titled(), false),
            _ if plural || among(MASS, head) => {
                (format!("some {noun}"), format!("the {noun}"), plural)
            }
            _ => (nouns::indefinite(&noun), format!("the {noun}"), false),
        }
    }

    /// Whether most places are known to be called by what they are, so that the rest likely are too.
    fn has_common_places(&self) -> bool {
        let places = self.extents.things(&Domain::Things(self.places.clone())).into_owned();
        let names = places.iter().take(SAMPLED).filter_map(|&it| words(&self.world[it].name).pop());
        2 * names.filter(|it| is_site(it)).count() > places.len().min(SAMPLED)
    }

    /// Gives back the apostrophe that PDDL cannot hold: `adas room`, `kings crown`.
    fn owned(&self, noun: &str) -> Option<String> {
        let (owner, rest) = noun.split_once("s ").filter(|(owner, _)| !owner.contains(' '))?;
        if is_personage(owner) {
            return Some(format!("the {owner}'s {rest}"));
        }
        let at = self.world.things.iter().position(|it| it.name.eq_ignore_ascii_case(owner))?;
        self.is(ThingId(at), Role::Character)
            .then(|| format!("{} {rest}", self.member(ThingId(at)).full.possessive))
    }
}

/// Whether a name with its article is plural. One with none, such as `James`, is not.
fn is_plural(name: &str) -> bool {
    name.split_once(' ').is_some_and(|(article, noun)| {
        let people = noun.strip_suffix('s').is_some_and(|it| among(PEOPLES, it));
        among(ARTICLES, article) && (people || nouns::is_plural(noun))
    })
}

/// Whether a word is known to say what a character is. A kind's name may be no noun at all.
pub fn is_personage(word: &str) -> bool {
    [ROLES, CREATURES, MALE, FEMALE].iter().any(|list| among(list, word))
        || word.len() > 6 && TRADES.split(' ').any(|end| word.ends_with(end))
}

/// Whether a word is known to say what a place is.
pub fn is_site(word: &str) -> bool {
    let ends = |word: &str, site| word.strip_suffix(site).is_some_and(|start| start.len() != 1);
    SITES.split_ascii_whitespace().any(|it| ends(word, it) || ends(word.trim_end_matches('s'), it))
}

fn kinds_of(domain: &Domain) -> &[KindId] {
    match domain {
        Domain::Things(kinds) => kinds,
        Domain::Goals => &[],
    }
}
