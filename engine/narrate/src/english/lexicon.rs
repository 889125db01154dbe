//! Classes of common words, for reading the names in a world that has no templates.

pub const ARTICLES: &str = "a an the some my your his her its our their";
pub const PREPOSITIONS: &str = "about above across against along among around at behind below \
    beneath beside beyond by for from in inside into near of on onto outside over past through to \
    toward towards under upon with within without";
/// The second half of a phrasal verb, which a pronoun cannot follow.
pub const PARTICLES: &str = "again away back down home off once out up";

/// Kinds and variables that mean a place.
pub const PLACES: &str = "area loc location place region room scene site spot where";
/// Kinds that say nothing worth telling about a character.
pub const GENERIC: &str = "actor agent being character creature entity female human living male \
    man mobile npc object people person thing woman";
pub const MALE: &str = "baron boy brother duke emperor father hero husband king lord male man \
    nephew prince son sultan uncle widower";
pub const FEMALE: &str = "aunt bride daughter duchess empress female girl heroine lady mother \
    niece princess queen sister widow wife woman";
/// Kinds whose things are characters, even if they never act.
pub const ANIMATE: &str = "actor agent beast character creature human monster npc people person";
/// Characters who are called by what they are.
pub const ROLES: &str = "ambassador apprentice archer army assassin baker bandit banker barber \
    bishop blacksmith broker butler captain chancellor chief child clerk constable cook courtier \
    detective doctor engineer envoy explorer farmer general giant governor guard hunter innkeeper \
    inspector judge justice keeper knight lawyer magistrate maid mayor medic merchant messenger \
    miller monk neighbour nurse officer orphan peasant pilot pirate player priest rebel sailor \
    scientist seller sergeant servant shepherd sheriff soldier sorcerer spy squire steward \
    stranger student teacher thief traveller victim villager villain warrior witch wizard";
/// Endings that make a word one of those: `fisherman`.
pub const TRADES: &str = "ist keeper lady maid man master smith wife woman";
/// The same, with a capital.
pub const PEOPLES: &str = "american cossack german greek martian nazi norman roman russian saxon \
    spartan trojan viking";
/// The same, where the pronoun is `it`.
pub const CREATURES: &str = "alien animal bear beast cat dog dragon fox ghost goblin horse lion \
    lizard monster ogre robot snake troll wolf";
/// Places that are called by what they are. So is one that ends in such a word: `hilltop`.
pub const SITES: &str = "abbey airport alley attic bank bar barn barracks base bay beach bridge \
    cabin camp capital castle cave cavern cell cellar chamber chapel church city cliff club coast \
    college corridor cottage court cove creek crossroads deck den depot desert dock dune dungeon \
    factory fair farm field ford forest fort fortress gallery garden gate glacier grove hall \
    harbor harbour hill hospital hotel house hut inn island jail jungle keep kitchen lab \
    laboratory lair lake library lobby manor market marsh meadow mews mill mine monastery moor \
    mountain museum office orchard oven palace pantry park parlor parlour pass pharmacy pier \
    plateau pole port prison quarry quay ranch ridge river road room ruin saloon school sea shed \
    ship shop shore smithy square stable station store street study summit surface swamp tavern \
    temple tent tomb top tower town tunnel valley vault village wall wharf wood yard";
/// Places that are called by their initials.
pub const INITIALS: &str = "uk usa ussr";
/// Nouns that take no `a`.
pub const MASS: &str = "ale ammunition antivenom armour arsenic beer brandy bread cash cheese \
    coal evidence flour food fuel gold grain gunpowder hay honey ice jewellery loot luck meat \
    medicine milk money oil peace poison power rice rum salt sand sherry silver sugar tea \
    treasure water whisky wine wood wool";

/// Nouns that relate two things: `captain` of a ship.
pub const RELATIONS: &str = "ally bane boss brother captain child daughter enemy father friend \
    guard guardian heir husband keeper king leader lord master member mother owner parent partner \
    queen rival ruler servant sister son spouse wife";
/// Plurals that relate two characters, and look like verbs.
pub const MUTUAL: &str =
    "allies enemies friends lovers neighbors neighbours partners rivals siblings";
/// Participles that relate one thing `to` another.
pub const STATES: &str = "adjacent attached betrothed close connected engaged known linked loyal \
    married near next open related tied";
/// Adjectives that no ending marks as such.
pub const ADJECTIVES: &str = "afloat afraid alive alone ashore asleep awake bad big blind brave \
    busy calm clean clear clever close cold dark dead deep desperate dry empty evil fatal first \
    free full good high hot ill lame last late low mad near new next old open poor proud rich sad \
    safe sick single small strong sweet tall vacant vain warm weak well wet wild wise young";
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
pub const LIGHT: &str = "appear be become break come fall feel get give go grow keep lay look \
    lose make pay put seem set take turn";
/// Verbs that leave no need to add that someone is dead.
pub const FATAL: &str = "assassinate die execute kill murder perish slay";
/// Verbs that lead to another: `begin to erupt`.
pub const LEADING: &str =
    "agree attempt begin cease decide fail learn offer refuse start threaten try";
/// Verbs that have another do something: `force` and `travel`.
pub const CAUSING: &str = "force help order";
/// Verbs that say where something is.
pub const POSTURES: &str = "dwell grow hang hide lie live rest run sit sleep stand stay wait";
/// Nouns that name a happening.
pub const OCCURRENCES: &str = "accident avalanche blizzard drought earthquake eclipse famine fire \
    flood frost gale meteor outbreak plague quake storm tempest";
/// Nouns that end the name of a thing done: `love spell`.
pub const DEEDS: &str = "attack blast charm curse potion ray ritual spell trick";
/// Verbs that reach their object through a preposition.
pub const PREPOSITIONAL: [(&str, &str); 5] = [
    (
        "to",
        "apologise apologize appear complain confess listen pray propose seem speak surrender talk",
    ),
    ("with", "argue bargain dance dine flirt negotiate parley plead quarrel skirmish trade"),
    ("at", "laugh look shout smile stare"),
    ("of", "die dream"),
    ("on", "pounce spy"),
];
