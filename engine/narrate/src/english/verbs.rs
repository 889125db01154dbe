//! The past tense.

use super::among;

const IRREGULAR: &str = "arise:arose awake:awoke be:was bear:bore beat:beat become:became \
    befall:befell beget:begot begin:began behold:beheld bend:bent beseech:besought beset:beset \
    bet:bet bid:bade bind:bound bite:bit bleed:bled blow:blew break:broke breed:bred bring:brought \
    build:built burst:burst buy:bought can:could cast:cast catch:caught choose:chose cling:clung \
    come:came cost:cost creep:crept cut:cut deal:dealt dig:dug do:did draw:drew drink:drank \
    drive:drove dwell:dwelt eat:ate fall:fell feed:fed feel:felt fight:fought find:found flee:fled \
    fling:flung fly:flew forbid:forbade forsake:forsook freeze:froze get:got give:gave go:went \
    grind:ground grow:grew hang:hung have:had hear:heard hide:hid hit:hit hold:held hurt:hurt \
    keep:kept kneel:knelt know:knew lay:laid lead:led leap:leapt leave:left lend:lent let:let \
    lie:lay light:lit lose:lost make:made may:might mean:meant meet:met pay:paid put:put quit:quit \
    read:read rend:rent rid:rid ride:rode ring:rang rise:rose run:ran say:said see:saw seek:sought \
    sell:sold send:sent set:set shake:shook shed:shed shine:shone shoot:shot shrink:shrank \
    shut:shut sing:sang sink:sank sit:sat slay:slew sleep:slept slide:slid sling:slung slink:slunk \
    slit:slit smite:smote speak:spoke speed:sped spend:spent spin:spun spit:spat split:split \
    spread:spread spring:sprang stand:stood steal:stole stick:stuck sting:stung stink:stank \
    stride:strode strike:struck string:strung strive:strove swear:swore sweep:swept swim:swam \
    swing:swung take:took teach:taught tear:tore tell:told think:thought throw:threw thrust:thrust \
    tread:trod wake:woke wear:wore weave:wove wed:wed weep:wept will:would win:won wind:wound \
    wring:wrung write:wrote";

/// These keep a verb's irregular past: `overthrow`, `forgive`.
const PREFIXES: &str = "for fore mis out over re un under up way with";
/// These only look prefixed.
const REGULAR: &str = "relay";
/// Longer verbs that double their last letter.
const DOUBLING: &str = "abet abhor acquit admit allot commit confer defer deter emit entrap equip \
    handicap incur infer kidnap occur omit outwit permit prefer quiz refer regret squat submit \
    transfer transmit unpin unplug unwrap unzip worship";

/// Plain verbs that look like another's past or third person.
const LOOKALIKES: &str =
    "bed bias bore bound embed fell found gas ground rent rewed saw shred sled wound";

fn irregulars() -> impl Iterator<Item = (&'static str, &'static str)> {
    IRREGULAR.split_ascii_whitespace().filter_map(|pair| pair.split_once(':'))
}

pub fn irregular_past(verb: &str) -> Option<&'static str> {
    irregulars().find(|(base, _)| *base == verb).map(|(_, past)| past)
}

/// Whether a word is a verb's past or third person, as `walked`, `took` and `walks` are.
pub fn is_inflected(word: &str) -> bool {
    let past = word.ends_with("ed") && !word.ends_with("eed")
        || irregulars().any(|(_, past)| past == word);
    let plain = among(LOOKALIKES, word) || irregular_past(word).is_some();
    !plain && (past || from_third_person(word).is_some()) || among("am is are were", word)
}

/// The simple past of a verb, in British spelling. `be` gives `was`.
pub fn past(verb: &str) -> String {
    let prefixed = || {
        let mut prefixes = PREFIXES.split(' ').filter(|_| !among(REGULAR, verb));
        prefixes.find_map(|it| Some(format!("{it}{}", irregular_past(verb.strip_prefix(it)?)?)))
    };
    if let Some(past) = irregular_past(verb).map(str::to_owned).or_else(prefixed) {
        return past;
    }
    let vowel = |letter: &u8| b"aeiou".contains(letter);
    match verb.as_bytes() {
        [.., b'e'] => format!("{verb}d"),
        [.., before, b'y'] if !vowel(before) => format!("{}ied", &verb[..verb.len() - 1]),
        [.., b'i', b'c'] => format!("{verb}ked"),
        [start @ .., before, middle, last]
            if !vowel(before)
                && vowel(middle)
                && b"bdgklmnprtvz".contains(last)
                && (*last == b'l' || !start.iter().any(vowel)) =>
        {
            format!("{verb}{}ed", char::from(*last))
        }
        [.., last] if among(DOUBLING, verb) => format!("{verb}{}ed", char::from(*last)),
        _ => format!("{verb}ed"),
    }
}

/// The verb whose third person this is: `loves`, `carries`, `has`.
pub fn from_third_person(word: &str) -> Option<String> {
    let stem =
        word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with(['s', 'u']))?;
    let hissing = ["sse", "she", "che", "xe", "oe"].iter().any(|end| stem.ends_with(end));
    Some(match stem.strip_suffix("ie") {
        _ if stem == "ha" => "have".to_owned(),
        Some(start) if start.len() > 1 => format!("{start}y"),
        _ if hissing => stem[..stem.len() - 1].to_owned(),
        _ => stem.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_tenses_are_the_dictionarys() {
        let pairs = "walk:walked love:loved marry:married play:played rub:rubbed stun:stunned \
            open:opened summon:summoned travel:travelled heal:healed admit:admitted visit:visited \
            panic:panicked fix:fixed row:rowed slay:slew overthrow:overthrew forgive:forgave \
            understand:understood relay:relayed untie:untied behave:behaved quarrel:quarrelled";
        for (verb, expected) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!(past(verb), expected);
        }
    }

    #[test]
    fn a_third_person_gives_its_verb() {
        let found = ["has", "loves", "carries", "lies", "watches", "goes", "jealous", "boss"]
            .map(|word| from_third_person(word).unwrap_or_default());
        assert_eq!(found, ["have", "love", "carry", "lie", "watch", "go", "", ""]);
    }
}
