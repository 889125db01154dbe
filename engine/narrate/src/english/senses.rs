//! What verbs and small words mean, as far as reading prose needs to know.

/// Verbs of going, which take any particle: `set off`, `went back`.
pub const MOTION: &str = "arrive climb come depart drive enter flee fly gallop go hasten head \
    hurry journey leave march move proceed race reach return ride run rush sail set travel trek \
    venture walk wander";

pub const GIVING: &str = "bring deliver give hand pass present";
pub const TAKING: &str =
    "claim collect grab loot pillage pluck plunder retrieve seize snatch steal take";

/// Each list holds verbs that can stand for one another.
pub const SYNONYMS: [&str; 21] = [
    MOTION,
    "assassinate dispatch execute kill murder slaughter slay",
    TAKING,
    GIVING,
    "bring fetch get obtain",
    "ask bid command instruct order send tell",
    "employ hire pay recruit",
    "marry wed",
    "invoke summon",
    "bewitch charm enchant",
    "break destroy shatter smash",
    "menace threaten",
    "hear overhear",
    "awaken rouse wake waken",
    "buy purchase",
    "discover find",
    "free liberate release rescue save",
    "apprehend arrest capture",
    "cure heal",
    "begin start",
    "polish rub",
];

/// Verbs with so many senses that the words around them decide which is meant.
pub const VAGUE: &str = "be beat break call cast cut do draw fall get give have hear hold keep \
    lay look lose make play pull put see set speak take touch turn watch";
/// Verbs of wishing and planning. Most are nouns too.
pub const WISHES: &str = "aim attempt crave decide desire determine dream hope intend long mean \
    need plan promise refuse resolve seek swear try vow want wish yearn";
/// Verbs that make hearsay of what comes before them: `..., they say`.
pub const REPORTS: &str =
    "believe boast claim fancy hear hope imagine lie pretend say suppose think";
/// Words after which a clause tells no event.
pub const DENIALS: &str = "almost always barely cannot dreams halfway hardly nearly neither never \
    no nobody none nor not nothing nowhere often practically rarely scarcely seldom tomorrow \
    unsuccessfully usually vain vainly virtually";
/// Words that do the same from anywhere in it.
pub const HEDGES: &str = "allegedly apparently dream fantasies fantasy imagination maybe perhaps \
    possibly presumably probably reportedly seemingly supposedly supposing";
/// Adjectives that make a thing not the real one.
pub const SHAMS: &str = "fake false imaginary mock pretend sham toy";
/// Adverbs that do not end in `ly`.
pub const ADVERBS: &str = "afterwards again ago already also both even ever here indeed instead \
    just later meanwhile next now once quite rather soon still then thereupon thus together too \
    twice very";
/// Nouns that say when.
pub const TIMES: &str = "afternoon dawn day days dusk evening hour hours moment month morning \
    night noon time week weeks year years";
/// Words that begin a clause.
pub const CONNECTIVES: &str = "after although and as because before but if lest or since so \
    though till unless until when where whether while yet";
