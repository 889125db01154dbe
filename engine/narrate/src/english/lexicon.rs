//! Classes of common words, for reading the names in a world that has no templates.

pub const ARTICLES: &str = "a an the some my your his her its our their";
pub const PREPOSITIONS: &str = "about above across against at behind below beside by for from in \
    inside into near of on onto over through to towards under with";
/// The second half of a phrasal verb, which a pronoun cannot follow.
pub const PARTICLES: &str = "again away back down home off once out up";

/// Kinds and variables that mean a place.
pub const PLACES: &str = "area loc location place region room scene site spot where";
/// Kinds that say nothing worth telling about a character.
pub const GENERIC: &str = "actor agent being character creature entity female human living male \
    man mobile npc object people person thing woman";
pub const MALE: &str = "boy brother duke emperor father hero husband king lord male man prince son";
pub const FEMALE: &str =
    "daughter duchess empress female girl heroine lady mother princess queen sister wife woman";
/// Characters who are called by what they are.
pub const ROLES: &str = "army baker bandit butler captain child cook detective \
    doctor farmer giant guard hunter inspector \
    knight maid mayor merchant pirate player priest servant sheriff \
    soldier spy stranger thief victim villain witch wizard";
/// The same, where the pronoun is `it`.
pub const CREATURES: &str = "alien animal bear beast cat dog dragon fox ghost goblin horse lion \
    lizard monster ogre robot snake troll wolf";
/// Nouns that take no `a`.
pub const MASS: &str = "ammunition antivenom armour bread cash evidence food fuel gold ice \
    jewellery loot meat medicine milk money oil poison rice salt silver treasure water wine wood";

/// Nouns that relate two things: `captain` of a ship.
pub const RELATIONS: &str = "boss brother captain child daughter enemy father friend guard \
    guardian heir husband keeper king leader lord master member mother owner parent queen ruler \
    servant sister son spouse wife";
/// Plurals that relate two characters, and look like verbs.
pub const MUTUAL: &str =
    "allies enemies friends lovers neighbors neighbours partners rivals siblings";
/// Participles that relate one thing `to` another.
pub const STATES: &str =
    "adjacent attached betrothed connected engaged linked loyal married related tied";
/// Adjectives whose denial has a word of its own.
pub const OPPOSITES: [(&str, &str); 6] = [
    ("alive", "dead"),
    ("dead", "alive"),
    ("asleep", "awake"),
    ("awake", "asleep"),
    ("open", "closed"),
    ("safe", "in danger"),
];

/// Verbs that make one phrase with the next word: `make peace`, `get hungry`.
pub const LIGHT: &str = "appear be become break come fall feel get give go grow keep look lose \
    make pay seem set take turn";
/// Verbs that leave no need to add that someone is dead.
pub const FATAL: &str = "assassinate die execute kill murder perish slay";
/// Verbs that lead to another: `begin to erupt`.
pub const LEADING: &str =
    "agree attempt begin cease decide fail learn offer refuse start threaten try";
/// Nouns that end the name of a thing done: `love spell`.
pub const DEEDS: &str = "attack blast charm curse potion ray ritual spell trick";
/// Verbs that reach their object through a preposition.
pub const PREPOSITIONAL: [(&str, &str); 4] = [
    (
        "to",
        "apologise apologize appear complain confess listen pray propose seem speak surrender talk",
    ),
    ("with", "argue bargain dance flirt negotiate plead quarrel trade"),
    ("at", "laugh look shout smile stare"),
    ("of", "die dream"),
];
