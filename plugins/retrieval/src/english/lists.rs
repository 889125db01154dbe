//! Closed classes of English words.

use std::sync::LazyLock;

use super::Person;
use crate::terms::{Term, WordSet};

type List = LazyLock<WordSet>;

const DETERMINER_WORDS: &str = "a an the this that these those my your his her its our their thy \
    some any no every each another";

const PREPOSITION_WORDS: &str = "about above across after against along among around at before \
    behind below beneath beside between beyond by down for from in inside into like near of off on \
    onto out outside over past round through till to toward towards under until unto up upon with \
    within without";

const CONJUNCTION_WORDS: &str = "although and as because but how however if nor now once or since \
    so than that then though unless until till what when whenever where whereupon whether which \
    while who whom whose why yet";

const ADVERB_WORDS: &str = "again ago almost alone already also always away back even ever here \
    home indeed just never not often only perhaps quite rather seldom sometimes soon still there \
    therefore thus today together tomorrow tonight too very well yesterday";

const MODAL_WORDS: &str = "can cannot can't could couldn't may might must mustn't ought shall \
    shan't should shouldn't will won't would wouldn't";

const OTHER_FUNCTION_WORDS: &str = "all am anything are be been being both did didn do does doesn \
    don else everything had has have he hers herself him himself is isn it itself ll me mine more \
    most much myself nothing oh one other others ours ourselves own re said same say says she \
    something such thee theirs them themselves they thou us ve was wasn we were ye yes you yours \
    yourself";

pub static DETERMINERS: List = List::new(|| WordSet::new(DETERMINER_WORDS));
pub static PREPOSITIONS: List = List::new(|| WordSet::new(PREPOSITION_WORDS));
pub static CONJUNCTIONS: List = List::new(|| WordSet::new(CONJUNCTION_WORDS));
pub static ADVERBS: List = List::new(|| WordSet::new(ADVERB_WORDS));
pub static MODALS: List = List::new(|| WordSet::new(MODAL_WORDS));

/// Words that say nothing of what a story is about.
pub static FUNCTION_WORDS: List = List::new(|| {
    let classes = [DETERMINER_WORDS, PREPOSITION_WORDS, CONJUNCTION_WORDS, ADVERB_WORDS];
    WordSet::new(&[&classes.join(" "), MODAL_WORDS, OTHER_FUNCTION_WORDS].join(" "))
});

/// Past tenses that do not end in `ed`.
pub static IRREGULAR_PASTS: List = List::new(|| {
    WordSet::new(
        "arose ate awoke bade beat became began beheld bent bit blew bore bought bound broke \
         brought built burst came cast caught chose clung cost crept cut did didn't drank dreamt \
         drew drove dug dwelt fell felt flew flung forbade forgave forgot fought found froze gave \
         got grew had hadn't heard held hid hit hung hurt kept knelt knew laid lay leant leapt \
         learnt left lent let lit lost made meant met overtook paid put quoth ran rang read rode \
         rose said sang sank sat saw sent set shone shook shot shut slept slew slid smelt sold \
         sought spent split spoke sprang spread spun stole stood strode struck stuck swam swept \
         swore swung taught thought threw thrust told took tore understood was wasn't went wept \
         were weren't withdrew woke won wore wrote",
    )
});

/// Verbs that are seldom anything else, in their plain form.
pub static COMMON_VERBS: List = List::new(|| {
    WordSet::new(
        "add answer arrive ask become begin believe bring buy call carry catch climb close come \
         cry decide disappear draw drink drive drop eat enter fall feel fetch fill find fly follow \
         forget get give go grab grow hear hide hold hope hurry jump keep kiss knock know laugh \
         lean learn leave lie lift listen live look lose love make meet move need nod offer open \
         pay pick pour pull push reach remember reply return ride rise run say see seem sell send \
         shake shout sigh sing sit sleep smile speak stand stare start stay step stop take talk \
         tell think throw try turn understand wait wake walk want wash watch wave wear weep \
         whisper wish wonder write",
    )
});

/// Verbs that may stand before their speaker: `said she`.
pub static SPEECH_VERBS: List = List::new(|| {
    WordSet::new(
        "added answer answered answers ask asked asks called continued cried cries cry exclaimed \
         inquired quoth replied replies reply returned said say says shouted sighed thought \
         whispered",
    )
});

/// Words that show the gender of whoever they are said of.
pub static SPOUSES: List =
    List::new(|| WordSet::new("beard bride bridegroom husband married marry wife"));

pub static ARCHAISMS: List =
    List::new(|| WordSet::new("canst dost doth hast hath shalt thee thine thou thy wilt ye"));

static MEN: List = List::new(|| {
    WordSet::new(
        "boy bridegroom brother emperor father fellow fisherman gentleman giant grandfather \
         huntsman husband king lad lord man master prince raja sir son sultan tsar uncle youth",
    )
});
static WOMEN: List = List::new(|| {
    WordSet::new(
        "aunt bride daughter empress girl grandmother lady lass madam maid maiden mistress mother \
         princess queen sister stepmother widow wife witch woman",
    )
});

/// `He` for a noun such as `king`, and `She` for one such as `girl`.
pub fn person_of(noun: Term) -> Option<Person> {
    MEN.has(noun).then_some(Person::He).or(WOMEN.has(noun).then_some(Person::She))
}
