//! A small study whose ratings are simulated. The expected statistics are SciPy's.

use std::collections::HashSet;

use super::*;
use crate::statistics::{Tail, Undefined};

/// A is good in both conditions, C poor in both, B good only in the test, and D only there at all.
fn treatments() -> [Treatment; 2] {
    let treatment = |tellings: &[&str], labels: &[bool]| {
        let pair =
            |(name, &good)| Pair { question: format!("Why {name}?"), answer: "So.".into(), good };
        let pairs = ["A", "B", "C", "D"].into_iter().zip(labels).map(pair).collect();
        Treatment { tellings: tellings.iter().map(|&it| it.into()).collect(), pairs }
    };
    [
        treatment(&["Long."], &[true, true, false, true]),
        treatment(&["One.", "Two."], &[true, false, false]),
    ]
}

fn key() -> Key {
    Key::new(&treatments()).unwrap()
}

/// Reads a file in which `{0}` to `{3}` are the test's ids, and `{4}` to `{6}` the control's.
fn read(text: &str) -> Result<Ratings, String> {
    let (key, folder) = (key(), tempfile::tempdir().unwrap());
    let ids = Condition::BOTH.into_iter().flat_map(|it| key.pairs(it)).enumerate();
    let text =
        ids.fold(text.to_owned(), |text, (at, (id, _))| text.replace(&format!("{{{at}}}"), id));
    let path = folder.path().join("ratings.csv");
    std::fs::write(&path, text).unwrap();
    let mut ratings = Ratings::default();
    ratings.read(&key, &path, Default::default()).map_err(|error| error.to_string())?;
    Ok(ratings)
}

const WIDE: &str = "rater,{0},{1},{2},{3},{4},{5},{6}
simulated-1,4,4,1,3,,,\nsimulated-2,3,4,2,4,,,\nsimulated-3,4,2,1,4,,,\nsimulated-4,4,3,2,,,,
simulated-5,,,,,3,2,2\nsimulated-6,,,,,2,3,1\nsimulated-7,,,,,4,1,1\n";

#[test]
fn each_rater_counts_once_in_each_comparison() {
    let analysis = analyse(&key(), &read(WIDE).unwrap());
    let expected = [
        [1.100536, 0.160619, 0.192927, 0.223845, 0.44769, 0.840548],
        [-0.377964, 0.360486, 0.370901, 0.361394, 0.44769, -0.288675],
        [1.324102, 0.121384, 0.158266, 0.162853, 0.325706, 1.0113],
        [0.377964, 0.639514, 0.629099, 0.638606, 0.638606, 0.288675],
        [1.679151, 0.07698, 0.117566, 0.082717, 0.248151, 1.282473],
    ];
    let all = Vec::from_iter(analysis.own.iter().chain(&analysis.shared));
    let sizes = Vec::from_iter(all.iter().map(|it| it.cells.each_ref().map(|cell| cell.pairs)));
    assert_eq!(sizes, [[3, 1], [1, 2], [1, 1], [1, 1], [1, 1]]);
    for (it, expected) in all.iter().zip(expected) {
        let (pooled, welch) = (it.pooled.unwrap(), it.welch.unwrap().test(it.tail));
        let found = [
            pooled.t,
            pooled.p,
            it.paper.unwrap().p,
            welch.p,
            it.holm.unwrap(),
            it.effect.unwrap().d,
        ];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 5e-6), "{found:?}");
    }
    let [test, control] = &analysis.groups;
    assert_eq!([test.raters, test.ratings, test.missing, control.missing], [4, 15, 1, 0]);
    let gaps = [test, control].map(|it| format!("{:.6}", it.gap.unwrap().test(Tail::Greater).t));
    assert_eq!(gaps, ["7.415169", "1.511858"]);
    assert!(analysis.simulated);
}

#[test]
fn a_rater_who_rated_under_half_is_counted_and_changes_no_figure() {
    let [whole, more] =
        ["", "quitter,1"].map(|row| analyse(&key(), &read(&format!("{WIDE}{row}")).unwrap()));
    assert_eq!((more.groups[0].dropped, more.groups[0].gap), (1, whole.groups[0].gap));
    assert_eq!(more.own, whole.own);
}

#[test]
fn one_rater_in_each_condition_settles_nothing() {
    let analysis = analyse(&key(), &read("id,{0},{2},{4},{6}\na,4,1,,\nb,,,1,4").unwrap());
    assert!(analysis.own.iter().all(|it| it.pooled == Err(Undefined::TooFew) && it.holm.is_none()));
    assert!(!analysis.simulated);
}

#[test]
fn ratings_as_people_save_them_read_as_the_clean_file_does() {
    let clean = read("rater,pair,rating\nann,{0},4\nann,{2},1\nbo,{4},3\nbo,{5},2\n").unwrap();
    assert_eq!(clean.raters(Condition::Control).count(), 1);
    let saved = [
        "\u{feff}Our study, May\r\n\r\nRating;Pair ID;Participant\r\n4,0;{0};Ann\r\n1; {2} ;ann\r\n;;\r\n\
         Somewhat good answer;{4};bo\r\n2 - somewhat bad;{5};bo\r\nNA;{6};bo\r\n",
        "rater\tpair\trating\nann\t{0}\tVERY GOOD\nann\t{2}\tVery bad (1)\n\
         rater\tpair\trating\nbo\t{4}\t3.0\nbo\t{5}\t2\nbo\t{5}\t2",
        "StartDate,ResponseId,{0},{2},{4},{5}\nStart Date,Response ID,Why A? So.,Why C? So.,Why A? So.,Why B? So.\n\
         \"{\"\"ImportId\"\":1}\",{x},{x},{x},{x},{x}\n2024-05-01,ann,4,1,,\n2024-05-02,bo,,,3,2\n2024-05-02,cy,,,,\n",
        "Timestamp;Subject;Why, A? [{0}];\"Why\nC? [{2}]\";Why, A? [{4}];Why B? [{5}]\n1;ann;4;1\n2;bo;;;3;2\n",
    ];
    for text in saved {
        assert_eq!(read(text).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn a_rating_that_cannot_be_right_is_refused_with_its_line() {
    let faults = [
        ("rater,pair,rating\na,{0},5", ":2: `5` is no rating"),
        ("rater,pair,rating\na,{0},2.5", ":2: `2.5` is no rating"),
        ("rater,pair,rating\na,{0},4 very bad", ":2: `4 very bad` is no rating"),
        ("rater,pair,rating\na,{0},4\na,{0},3", ":3: `a` has rated q"),
        ("rater,pair,rating\na,{0},4\n\na,{4},3", ":4: `a` has rated pairs of both conditions"),
        ("rater,pair,rating\n,{0},4", ":2: this row names no rater"),
        ("rater,pair,rating\na,q0123456789,4", ":2: this study has no pair `q0123456789`"),
        ("rater,{0},q0123456789\na,4,4", ":1: this study has no pair"),
        ("pair,rating\n{0},4", ":1: no column is called `rater`"),
        ("rater,Q1,Q2\na,4,4", "has no ratings"),
        ("", "has no ratings"),
    ];
    for (text, message) in faults {
        let found = read(text).unwrap_err();
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn a_key_survives_its_file_and_no_id_survives_a_change_of_story() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, key().csv()).unwrap();
    assert_eq!(Key::read(file.path(), Default::default()).unwrap(), key());

    let mut changed = treatments();
    changed[1].tellings[1].push_str(" It rained.");
    let changed = Key::new(&changed).unwrap();
    assert!(key().pairs(Condition::Control).all(|(id, _)| changed.get(id).is_none()));
}

#[test]
fn sixty_raters_are_balanced_and_their_varied_orders_are_recorded() {
    let (key, treatments) = (key(), treatments());
    let all = Vec::from_iter(forms(&key, &treatments, 1).take(60));
    assert!(all.chunks(2).all(|two| two[0].condition != two[1].condition));
    let control = Vec::from_iter(all.iter().filter(|it| it.condition == Condition::Control));
    assert_eq!(control.iter().filter(|it| it.telling == 1).count(), 15);
    let orders = control.iter().map(|form| Vec::from_iter(form.order.iter().map(|it| it.0)));
    assert_eq!(HashSet::<_>::from_iter(orders).len(), 6);

    let files = materials(&key, &treatments, &all);
    let file = |name: &str| &files.iter().find(|it| it.0 == name).unwrap().1;
    let (form, last) = (control[1], control[1].order[2].0);
    assert!(file("orders.csv").contains(&format!("{},control,control-2.txt,3,{last}", form.rater)));
    assert!(file(&format!("forms/{}.csv", form.rater)).contains(&format!(",3,{last},Why")));
    assert!(file(&format!("forms/{}.txt", form.rater)).ends_with("Two.\n"));
}
