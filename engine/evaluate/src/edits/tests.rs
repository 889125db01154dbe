//! Four simulated writers with two suggestions from each generator. With clusters of one size the
//! tests are paired t-tests on the writers' means, and the expected figures are SciPy's.

use serde_json::{Value, json};

use super::*;

const FOUR: &str = "writer,generator,fate,edit_rate,left_out
w1,a,kept,0\nw1,a,edited,0.2\nw1,b,deleted,1\nw1,b,edited,0.5
w2,a,edited,0.1\nw2,a,replaced,1\nw2,b,deleted,1\nw2,b,deleted,1
w3,a,kept,0\nw3,a,kept,0\nw3,b,edited,0.3\nw3,b,kept,0\nw3,b,failed,
w4,a,edited,0.4\nw4,a,edited,0.2\nw4,b,deleted,1\nw4,b,edited,0.6\nw4,a,unseen,NA
w5,a,deleted,1,\nw5,b,kept,0,unfinished
";

fn tables(text: &str) -> Result<Vec<Value>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("suggestions.csv");
    std::fs::write(&path, text).unwrap();
    let requests = read(&path, Default::default()).map_err(|error| error.to_string())?;
    Ok(analyse(&requests).tables().iter().map(crate::Table::to_json).collect())
}

#[track_caller]
fn assert_has(row: &Value, figures: &[(&str, f64)]) {
    for (name, expected) in figures {
        assert!((row[name].as_f64().unwrap() - expected).abs() < 1e-8, "{name} in {row}");
    }
}

#[test]
fn the_writer_is_the_unit_of_each_interval_and_test() {
    let [rates, edits, deletions, fates, left_out] = &tables(FOUR).unwrap()[..] else { panic!() };
    let figures =
        [("writers", 4.0), ("suggestions", 8.0), ("edit_rate", 0.2375), ("deleted", 0.125)];
    assert_has(&rates["rows"][0], &figures);
    assert_has(&rates["rows"][0], &[("edit_rate_low", 0.0), ("edit_rate_high", 0.623_870_258)]);
    let figures = [
        ("t", -4.173_375_326),
        ("df", 3.0),
        ("p", 0.025_050_080),
        ("difference_low", -0.771_119_708),
    ];
    assert_has(&edits["rows"][0], &figures);
    assert_has(
        &deletions["rows"][0],
        &[("difference", -0.375), ("t", -3.0), ("holm_p", 0.057_668_886)],
    );
    assert_has(&fates["rows"][1], &[("kept", 1.0), ("deleted", 4.0), ("failed", 1.0)]);
    assert_eq!(left_out["rows"], json!([{ "reason": "unfinished", "writers": 1 }]));
}

#[test]
fn more_suggestions_from_the_same_writers_prove_no_more() {
    let tenfold = tables(&FOUR.repeat(10)).unwrap();
    assert_has(&tenfold[0]["rows"][0], &[("suggestions", 80.0)]);
    assert_has(&tenfold[1]["rows"][0], &[("p", 0.025_050_080)]);
}

#[test]
fn one_writer_has_stories_as_the_unit_and_one_story_has_no_test() {
    let by_story = FOUR.replace("writer,", "writer,story,").replace("\nw", "\nsimulated,w");
    let found = tables(
        &by_story.replace("simulated,w5,a,deleted,1,\nsimulated,w5,b,kept,0,unfinished", ""),
    )
    .unwrap();
    assert_has(&found[0]["rows"][0], &[("stories", 4.0)]);
    assert_has(&found[1]["rows"][0], &[("p", 0.025_050_080)]);
    assert!(found.iter().all(|table| table["title"].as_str().unwrap().starts_with("SIMULATED")));

    let found = tables(FOUR.split("w2").next().unwrap()).unwrap();
    assert_eq!(found[1]["notes"][1], "There is no test for a less b: too few values.");
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_is_read_and_a_wrong_cell_is_named() {
    let saved =
        FOUR.replace(',', ";").replace('.', ",").replace('\n', "\r\n\r\n").replace("kept", "Kept");
    assert_eq!(tables(&format!("\u{feff}{}", saved.replace("w2;a", "W2;a"))), tables(FOUR));
    for (from, to, cause) in [
        ("0.5", "5", "from 0 to 1"),
        ("replaced", "lost", "a fate is"),
        ("fate", "x", "needs the columns"),
    ] {
        assert!(tables(&FOUR.replace(from, to)).unwrap_err().contains(cause));
    }
}
