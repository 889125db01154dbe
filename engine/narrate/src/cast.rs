//! What each thing is in a story, and what to call it.

use std::cell::OnceCell;

use storyloom_story::{Domain, KindId, Pronoun, Term, ThingId, World};

use crate::english::{among, capitalised, lexicon, nouns, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Character,
    Place,
    Item,
}

pub struct Member {
    pub role: Role,
    pub first: String,
    pub later: String,
    pub possessive: String,
    pub pronoun: Option<Pronoun>,
    pub plural: bool,
}

/// A world's things, each worked out when a story first needs it.
pub struct Cast<'w> {
    pub world: &'w World,
    /// Whether the author wrote any template. If so, a fact without one is not for telling.
    pub worded: bool,
    acting: Vec<KindId>,
    acting_things: Vec<ThingId>,
    places: Vec<KindId>,
    members: Vec<OnceCell<Member>>,
}

impl<'w> Cast<'w> {
    pub fn new(world: &'w World) -> Self {
        let (mut acting, mut acting_things) = (Vec::<KindId>::new(), Vec::new());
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
        let kinds = (0..world.kinds.len()).map(KindId);
        let mut places: Vec<_> =
            kinds.filter(|&kind| among(lexicon::PLACES, &world[kind].name)).collect();
        for predicate in world.predicates.iter().filter(|it| it.name.eq_ignore_ascii_case("at")) {
            places.extend(predicate.params.iter().skip(1).flat_map(|it| kinds_of(&it.domain)));
        }
        let facts = world.predicates.iter().map(|it| &it.wording);
        let mut wordings = facts.chain(world.actions.iter().map(|it| &it.wording));
        let worded = wordings.any(|wording| !wording.says.is_empty());
        let members = world.things.iter().map(|_| OnceCell::new()).collect();
        Self { world, worded, acting, acting_things, places, members }
    }

    pub fn member(&self, thing: ThingId) -> &Member {
        self.members[thing.0].get_or_init(|| self.describe(thing))
    }

    pub fn is(&self, thing: ThingId, role: Role) -> bool {
        self.member(thing).role == role
    }

    /// The names of a thing's kinds, nearest first.
    pub fn kind_names(&self, thing: ThingId) -> Vec<String> {
        let own = &self.world[thing].kinds;
        let inherited =
            (0..self.world.kinds.len()).map(KindId).filter(|&it| self.world.is_a(thing, &[it]));
        own.iter()
            .copied()
            .chain(inherited)
            .map(|it| words(&self.world[it].name).join(" "))
            .collect()
    }

    fn role(&self, thing: ThingId) -> Role {
        let personal =
            matches!(self.world[thing].wording.pronoun, Some(Pronoun::She | Pronoun::He));
        if personal || self.world.is_a(thing, &self.acting) || self.acting_things.contains(&thing) {
            Role::Character
        } else if self.world.is_a(thing, &self.places) {
            Role::Place
        } else {
            Role::Item
        }
    }

    fn describe(&self, thing: ThingId) -> Member {
        let (wording, role, kinds) =
            (&self.world[thing].wording, self.role(thing), self.kind_names(thing));
        let Names { first, later, plural } = self.names(&self.world[thing].name, role, &kinds);
        let plural = plural && wording.pronoun.is_none_or(|it| it == Pronoun::They);
        let called = |list| {
            kinds.iter().any(|kind| among(list, kind)) || among(list, &self.world[thing].name)
        };
        let guess = match role {
            _ if plural => Some(Pronoun::They),
            Role::Character if called(lexicon::FEMALE) => Some(Pronoun::She),
            Role::Character if called(lexicon::MALE) => Some(Pronoun::He),
            Role::Character if !called(lexicon::CREATURES) || !later.starts_with("the ") => None,
            _ => Some(Pronoun::It),
        };
        let later = wording.later.clone().unwrap_or(later);
        Member {
            role,
            first: wording.first.clone().unwrap_or(first),
            possessive: wording
                .possessive
                .clone()
                .unwrap_or_else(|| nouns::possessive(&later, plural)),
            later,
            pronoun: wording.pronoun.or(guess),
            plural,
        }
    }

    fn names(&self, name: &str, role: Role, kinds: &[String]) -> Names {
        let opening = name.split(' ').next().unwrap_or(name);
        // PDDL is often typed in capitals; a short name in capitals is more likely initials.
        let shouted = !self.worded && name.len() > 3 && !name.contains(char::is_lowercase);
        if among(lexicon::ARTICLES, opening) && opening != name {
            let noun = &name[opening.len() + 1..];
            let later =
                if among("a an some", opening) { format!("the {noun}") } else { name.to_owned() };
            return Names { first: name.to_owned(), later, plural: nouns::is_plural(noun) };
        }
        if name.starts_with(char::is_uppercase) && !shouted {
            return Names { first: name.to_owned(), later: name.to_owned(), plural: false };
        }
        let noun = if self.worded && !name.contains('_') {
            name.to_owned()
        } else {
            words(name).join(" ")
        };
        let head = noun.rsplit(' ').next().unwrap_or(&noun);
        let common =
            is_personage(head) || kinds.iter().any(|kind| kind.split(' ').any(|word| word == head));
        if role == Role::Character && !common {
            let later = noun.split(' ').map(capitalised).collect::<Vec<_>>().join(" ");
            let first = match kinds
                .first()
                .filter(|kind| is_personage(kind) && !among(lexicon::GENERIC, kind))
            {
                Some(kind) if !self.worded => format!("{} named {later}", nouns::indefinite(kind)),
                _ => later.clone(),
            };
            return Names { first, later, plural: false };
        }
        let plural = nouns::is_plural(&noun);
        if !self.worded
            && let Some(owned) = self.owned(&noun)
        {
            return Names { first: owned.clone(), later: owned, plural };
        }
        let later = format!("the {noun}");
        let first = match role {
            Role::Place => later.clone(),
            _ if plural || among(lexicon::MASS, head) => format!("some {noun}"),
            _ => nouns::indefinite(&noun),
        };
        Names { first, later, plural }
    }

    /// Gives back the apostrophe that PDDL cannot hold: `adas room`, `kings crown`.
    fn owned(&self, noun: &str) -> Option<String> {
        let (owner, rest) = noun.split_once("s ").filter(|(owner, _)| !owner.contains(' '))?;
        if is_personage(owner) {
            return Some(format!("the {owner}'s {rest}"));
        }
        let at = self.world.things.iter().position(|it| it.name.eq_ignore_ascii_case(owner))?;
        self.is(ThingId(at), Role::Character)
            .then(|| format!("{} {rest}", self.member(ThingId(at)).possessive))
    }
}

/// Whether a word is known to say what a character is. A kind's name may be no noun at all.
fn is_personage(word: &str) -> bool {
    let lists = [lexicon::ROLES, lexicon::CREATURES, lexicon::MALE, lexicon::FEMALE];
    lists.iter().any(|list| among(list, word))
}

struct Names {
    first: String,
    later: String,
    plural: bool,
}

fn kinds_of(domain: &Domain) -> &[KindId] {
    match domain {
        Domain::Things(kinds) => kinds,
        Domain::Goals => &[],
    }
}
