//! The forms of a verb.

use std::{collections::HashMap, sync::LazyLock};

use super::among;

/// Each verb, its past, and its participle if that differs.
const IRREGULAR: &str = "arise:arose:arisen awake:awoke:awoken be:was:been bear:bore:borne \
    beat:beat:beaten become:became:become befall:befell:befallen beget:begot:begotten \
    begin:began:begun behold:beheld bend:bent beseech:besought beset:beset bet:bet \
    bid:bade:bidden bind:bound bite:bit:bitten bleed:bled blow:blew:blown break:broke:broken \
    breed:bred bring:brought build:built burst:burst buy:bought can:could cast:cast catch:caught \
    choose:chose:chosen cling:clung come:came:come cost:cost creep:crept cut:cut deal:dealt \
    dig:dug do:did:done draw:drew:drawn drink:drank:drunk drive:drove:driven dwell:dwelt \
    eat:ate:eaten fall:fell:fallen feed:fed feel:felt fight:fought find:found flee:fled \
    fling:flung fly:flew:flown forbid:forbade:forbidden forget:forgot:forgotten \
    forsake:forsook:forsaken freeze:froze:frozen get:got give:gave:given go:went:gone \
    grind:ground grow:grew:grown hang:hung have:had hear:heard hide:hid:hidden hit:hit hold:held \
    hurt:hurt keep:kept kneel:knelt know:knew:known lay:laid lead:led leap:leapt leave:left \
    lend:lent let:let lie:lay:lain light:lit lose:lost make:made may:might mean:meant meet:met \
    must:must pay:paid put:put quit:quit read:read rend:rent rid:rid ride:rode:ridden \
    ring:rang:rung rise:rose:risen run:ran:run say:said see:saw:seen seek:sought sell:sold \
    send:sent set:set shake:shook:shaken shall:should shed:shed shine:shone shoot:shot \
    shrink:shrank:shrunk shut:shut sing:sang:sung sink:sank:sunk sit:sat slay:slew:slain \
    sleep:slept slide:slid sling:slung slink:slunk slit:slit smite:smote:smitten \
    speak:spoke:spoken speed:sped spend:spent spin:spun spit:spat split:split spread:spread \
    spring:sprang:sprung stand:stood steal:stole:stolen stick:stuck sting:stung stink:stank \
    stride:strode strike:struck string:strung strive:strove:striven swear:swore:sworn sweep:swept \
    swim:swam:swum swing:swung take:took:taken teach:taught tear:tore:torn tell:told \
    think:thought throw:threw:thrown thrust:thrust tread:trod:trodden wake:woke:woken \
    wear:wore:worn weave:wove:woven wed:wed weep:wept will:would win:won wind:wound wring:wrung \
    write:wrote:written";

/// These keep a verb's irregular past: `overthrow`, `forgive`.
const PREFIXES: &str = "for fore mis out over re un under up way with";
/// These only look prefixed.
const REGULAR: &str = "relay";
/// Longer verbs that double their last letter.
const DOUBLING: &str = "abet abhor acquit admit allot begin commit confer defer deter emit entrap \
    equip forbid forget handicap incur infer kidnap occur omit outwit permit prefer quit quiz \
    refer regret squat submit transfer transmit unpin unplug unwrap unzip upset worship";

/// Plain verbs that look like another's past or third person.
const LOOKALIKES: &str =
    "bed bias bore bound embed fell found gas ground rent rewed saw shred sled wound";

/// These take no ending, and no `do`.
pub const MODALS: &str = "can may must shall will";

/// The past and the participle of each irregular verb.
pub static IRREGULARS: LazyLock<HashMap<&str, [&str; 2]>> = LazyLock::new(|| {
    let row = |row: &'static str| {
        let (verb, forms) = row.split_once(':')?;
        Some((verb, forms.split_once(':').unwrap_or((forms, forms)).into()))
    };
    IRREGULAR.split_ascii_whitespace().filter_map(row).collect()
});

/// Whether a plain verb has an irregular past.
pub fn is_irregular(verb: &str) -> bool {
    IRREGULARS.contains_key(verb)
}

/// Whether a word looks like a verb's past or participle, as `walked`, `took` and `slain` do.
pub fn is_past(word: &str) -> bool {
    word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed")
        || word == "were"
        || IRREGULARS.values().flatten().any(|form| *form == word)
}

/// Whether a word is anything but a verb's plain form, as `walked`, `took` and `walks` are.
pub fn is_inflected(word: &str) -> bool {
    let plain = among(LOOKALIKES, word) || is_irregular(word);
    !plain && (is_past(word) || from_third_person(word).is_some()) || among("am is are", word)
}

fn irregular(verb: &str, form: usize) -> Option<String> {
    let mut prefixes = PREFIXES.split(' ').filter(|_| !among(REGULAR, verb));
    let with = |it: &str| Some(format!("{it}{}", IRREGULARS.get(verb.strip_prefix(it)?)?[form]));
    with("").or_else(|| prefixes.find_map(with))
}

/// The simple past of a verb, in British spelling. `be` gives `was`.
pub fn past(verb: &str) -> String {
    irregular(verb, 0).unwrap_or_else(|| match verb.as_bytes() {
        [.., b'e'] => format!("{verb}d"),
        [.., before, b'y'] if !is_vowel(before) => format!("{}ied", &verb[..verb.len() - 1]),
        _ => format!("{}ed", stem(verb)),
    })
}

/// `slain`, `walked`
pub fn participle(verb: &str) -> String {
    irregular(verb, 1).unwrap_or_else(|| past(verb))
}

/// `walking`, `lying`
pub fn gerund(verb: &str) -> String {
    match verb.as_bytes() {
        [.., b'i', b'e'] => format!("{}ying", &verb[..verb.len() - 2]),
        [_, .., before, b'e'] if !b"eoy".contains(before) => {
            format!("{}ing", &verb[..verb.len() - 1])
        }
        _ => format!("{}ing", stem(verb)),
    }
}

/// `walks`, `carries`, `is`
pub fn third_person(verb: &str) -> String {
    match verb.as_bytes() {
        b"be" => "is".to_owned(),
        b"have" => "has".to_owned(),
        _ if among(MODALS, verb) => verb.to_owned(),
        [.., before, b'y'] if !is_vowel(before) => format!("{}ies", &verb[..verb.len() - 1]),
        [.., before, b'o'] if !is_vowel(before) => format!("{verb}es"),
        [.., b's' | b'x' | b'z'] | [.., b'c' | b's', b'h'] => format!("{verb}es"),
        _ => format!("{verb}s"),
    }
}

/// Every form of a verb, the plain one first.
pub fn forms(verb: &str) -> Vec<String> {
    let mut forms =
        vec![verb.to_owned(), past(verb), participle(verb), third_person(verb), gerund(verb)];
    match verb {
        "be" => forms.extend(["am", "are", "were"].map(str::to_owned)),
        // The regular past of an irregular verb, and the American of `travelled`.
        _ if !verb.ends_with('e') => forms.extend([format!("{verb}ed"), format!("{verb}ing")]),
        _ => {}
    }
    forms
}

fn is_vowel(letter: &u8) -> bool {
    b"aeiou".contains(letter)
}

/// The verb as it stands before `ed` and `ing`.
fn stem(verb: &str) -> String {
    match verb.as_bytes() {
        [.., b'i', b'c'] => format!("{verb}k"),
        [start @ .., before, middle, last]
            if !is_vowel(before)
                && is_vowel(middle)
                && b"bdgklmnprtvz".contains(last)
                && (*last == b'l' || !start.iter().any(is_vowel)) =>
        {
            format!("{verb}{}", char::from(*last))
        }
        [.., last] if among(DOUBLING, verb) => format!("{verb}{}", char::from(*last)),
        _ => verb.to_owned(),
    }
}

/// The verb whose past this is, as far as spelling tells, or else the word itself.
pub fn from_past(word: &str) -> String {
    is_inflected(word).then(|| with_past(word).next()).flatten().unwrap_or_else(|| word.to_owned())
}

/// Every spelling whose [`past`] is this word, the likeliest first: `danc` and `dance`.
pub fn with_past(word: &str) -> impl Iterator<Item = String> {
    let irregular = IRREGULARS.iter().filter(move |(_, forms)| forms[0] == word);
    let cut = |letters| word.get(..word.len().saturating_sub(letters)).unwrap_or(word).to_owned();
    // `panicked` and `rubbed`, `carried`, `walked`, and last `hoped`.
    let regular = [cut(3), cut(3) + "y", cut(2), cut(1)].into_iter();
    irregular
        .map(|(&verb, _)| verb.to_owned())
        .chain(regular.filter(move |verb| past(verb) == word))
}

/// The verb whose third person this is: `loves`, `carries`, `has`.
pub fn from_third_person(word: &str) -> Option<String> {
    let stem =
        word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with(['s', 'u']))?;
    let hissing = ["sse", "she", "che", "xe", "zze", "oe"].iter().any(|end| stem.ends_with(end));
    Some(match stem.strip_suffix("ie") {
        _ if stem == "ha" => "have".to_owned(),
        _ if (hissing || stem.ends_with("ie")) && among("ache belie shoe tiptoe untie", stem) => {
            stem.to_owned()
        }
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
    fn the_other_forms_are_the_dictionarys() {
        let rows = "be:is:being:been go:goes:going:gone woo:woos:wooing:wooed see:sees:seeing:seen \
            marry:marries:marrying:married lie:lies:lying:lain rub:rubs:rubbing:rubbed \
            watch:watches:watching:watched begin:begins:beginning:begun have:has:having:had \
            forgive:forgives:forgiving:forgiven use:uses:using:used";
        for row in rows.split(' ') {
            let verb = &row[..row.find(':').unwrap()];
            let forms = [verb.to_owned(), third_person(verb), gerund(verb), participle(verb)];
            assert_eq!(forms.join(":"), row);
        }
    }

    #[test]
    fn a_third_person_keeps_an_e_that_is_the_verbs_own() {
        let found =
            ["unties", "aches", "tiptoes", "buzzes"].map(|it| from_third_person(it).unwrap());
        assert_eq!(found, ["untie", "ache", "tiptoe", "buzz"]);
    }

    #[test]
    fn a_third_person_gives_its_verb() {
        let found = ["has", "loves", "carries", "lies", "watches", "goes", "jealous", "boss"]
            .map(|word| from_third_person(word).unwrap_or_default());
        assert_eq!(found, ["have", "love", "carry", "lie", "watch", "go", "", ""]);
    }
}
