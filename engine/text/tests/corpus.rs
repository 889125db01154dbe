//! Reading files as people save them.

use std::{fs, io::Write};

use storyloom_text::{Corpus, Encoding, Error, Layout, MAX_TEXT_BYTES, read_text, read_text_up_to};
use tempfile::TempDir;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Each story as `name=text`.
fn read(files: &[(&str, &[u8])]) -> Result<Vec<String>, Error> {
    read_as(files, &Layout::default())
}

fn read_as(files: &[(&str, &[u8])], layout: &Layout) -> Result<Vec<String>, Error> {
    let folder = folder(files);
    let stories = Corpus::new([folder.path()], Encoding::default(), layout)?.stories();
    stories.map(|story| story.map(|story| format!("{}={}", story.name, story.text))).collect()
}

fn assert_refused(name: &str, bytes: &[u8], expected: &[&str]) {
    let message = read(&[(name, bytes)]).unwrap_err().to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_folder_is_read_in_order_of_name_without_its_clutter() {
    let files: &[(_, &[u8])] =
        &[("b.TXT", b"Two."), ("a/z", b"\nOne."), (".git/x", b"No."), ("b.TXT~", b"No.")];
    assert_eq!(read(files).unwrap(), ["z:2=One.", "b.TXT:1=Two."]);
}

#[test]
fn the_separator_parts_stories_wherever_it_stands() {
    let text = b"<|endoftext|>\nA.\n\nB.\n<|endoftext|>\n<|endoftext|>C.<|endoftext|>D\nE.";
    assert_eq!(
        read(&[("s.txt", text)]).unwrap(),
        ["s.txt:2=A.\n\nB.", "s.txt:6=C.", "s.txt:6=D\nE."]
    );
}

#[test]
fn a_record_is_named_by_its_title_or_id_or_place() {
    let text = br#"{"id": 1, "title": "Fox", "text": "A."}

        {"ID": 2, "Text": "B."}
        {"text": " "}
        {"title": "", "text": "C."}"#;
    assert_eq!(read(&[("s.jsonl", text)]).unwrap(), ["Fox=A.", "2=B.", "s.jsonl:5=C."]);
}

#[test]
fn markdown_gives_its_prose_alone() {
    let text = b"---\nby: me\n---\n# The *Fox*\n\n## 1\nA **red** [fox](x) ![pic](y)ran.\n\n> Go.";
    assert_eq!(read(&[("s.md", text)]).unwrap(), ["The Fox=A red fox ran.\n\nGo."]);
}

#[test]
fn an_accent_saved_apart_from_its_letter_is_read_with_it() {
    let text = "# Zoe\u{308}\n\nZoe\u{308} ran to the cafe\u{301}.";
    assert_eq!(read(&[("s.md", text.as_bytes())]).unwrap(), ["Zoë=Zoë ran to the café."]);
}

#[test]
fn byte_order_marks_and_line_endings_change_nothing() {
    // Long enough that characters and line endings straddle blocks.
    let text = "Zoë ran’.\n\n".repeat(30_000);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    for bytes in [utf16, windows, text.replace('\n', "\r").into_bytes()] {
        let folder = folder(&[("s.txt", &bytes)]);
        assert!(read_text(folder.path().join("s.txt"), Encoding::default()).unwrap() == text);
    }
}

#[test]
fn a_bad_byte_is_located_and_the_right_encoding_reads_it() {
    let bytes = [&b"line\n".repeat(20_000)[..], b"it\x92s"].concat();
    assert_refused("s.txt", &bytes, &["s.txt:20001", "offset 100002", "--encoding"]);
    assert_refused("s.txt", b"cut \xe2\x80", &["s.txt:1", "offset 4"]);
    let folder = folder(&[("s.txt", b"it\x92s")]);
    let text = read_text(folder.path().join("s.txt"), "Latin-1".parse().unwrap());
    assert_eq!(text.unwrap(), "it’s\n");
    assert!("klingon".parse::<Encoding>().is_err());
}

#[test]
fn a_bad_record_is_located() {
    assert_refused("s.jsonl", b"{\"text\": \"A.\"}\n{\"text\": \"B", &["s.jsonl:2", "column 11"]);
    assert_refused("s.jsonl", b"{\"text\": \"A.\"}\n{\"b\": 1}", &["s.jsonl:2", "`text`", "`b`"]);
    assert_refused("s.jsonl", br#"{"text": [1]}"#, &["s.jsonl:1", "string"]);
}

#[test]
fn other_formats_are_refused() {
    assert_refused("s.txt", b"[\n {\"text\": \"A.\"}\n]", &["s.txt:1", "a list"]);
    assert_refused("s.docx", b"A.", &["s.docx", "--format"]);
    assert_refused("s", b"A\0.\0", &["not text"]);
}

#[test]
fn a_corpus_with_nothing_to_read_is_an_error() {
    assert!(matches!(read(&[]), Err(Error::NoStories(_))));
    assert_refused("s.txt", b" \n<|endoftext|>\n", &["no stories"]);
    let missing =
        Corpus::new(["no/such.txt"], Encoding::default(), &Layout::default()).unwrap_err();
    assert!(missing.to_string().contains("no/such.txt"));
}

#[test]
fn a_story_over_the_limit_is_refused() {
    assert_refused("s.txt", &vec![b'a'; MAX_TEXT_BYTES + 1], &["s.txt:1", "64 MiB"]);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn gzip_is_unpacked_unless_it_is_damaged_or_a_bomb() {
    let packed =
        [gzip(b"{\"id\": 1, \"text\": \"A.\"}\n"), gzip(br#"{"id": 2, "text": "B."}"#)].concat();
    assert_eq!(read(&[("s.JSONL.gz", &packed)]).unwrap(), ["1=A.", "2=B."]);
    assert_refused("s.jsonl.gz", &packed[..20], &["s.jsonl.gz", "cut short"]);
    let bomb = gzip(&b"An endless tale.".repeat(1 << 14)).repeat(1000);
    assert_refused("s.txt.gz", &bomb, &["s.txt.gz", "100 times"]);
}

#[test]
fn a_format_is_seen_in_the_content_where_the_name_says_nothing() {
    for text in [r#"{"title": "Fox", "text": "A."}"#, "title,text\nFox,A.", "# Fox\nA."] {
        assert_eq!(read(&[("s", text.as_bytes())]).unwrap(), ["Fox=A."]);
    }
    for text in ["{Sic} it was.", "Well, text\nme, then.", "Story\n\nIt began."] {
        assert_eq!(read(&[("s", text.as_bytes())]).unwrap(), [format!("s:1={text}")]);
    }
}

#[test]
fn the_user_s_separator_parts_stories() {
    let parted = |separator: &str, text: &str| {
        let layout = Layout { separator: Some(separator.parse().unwrap()), ..Layout::default() };
        read_as(&[("s", text.as_bytes())], &layout).unwrap()
    };
    assert_eq!(parted("---", "A --- a.\n --- \nB."), ["s:1=A --- a.", "s:3=B."]);
    assert_eq!(parted("<eos>", "A. <eos> B."), ["s:1=A.", "s:1=B."]);
    assert_eq!(parted("line", "A.\n\nB.\nC."), ["s:1=A.", "s:3=B.", "s:4=C."]);
    assert_eq!(parted("blank", "A\na.\n\n\nB."), ["s:1=A\na.", "s:5=B."]);
}

#[test]
fn lines_are_paragraphs_unless_they_are_hard_wrapped() {
    assert_eq!(
        read(&[("s", b"It ran.\n\"Stop!\"\nIt did.")]).unwrap(),
        ["s:1=It ran.\n\n\"Stop!\"\n\nIt did."]
    );
    assert_eq!(read(&[("s", b"It\nran.\nIt\nhid.")]).unwrap(), ["s:1=It\nran.\nIt\nhid."]);
}

#[test]
fn markdown_has_a_story_under_each_top_heading_and_no_credits() {
    let text = b"# Fox\nA.\n\n* Tom: Run!\n* License: CC\n# Hare\nB.";
    assert_eq!(read(&[("s.md", text)]).unwrap(), ["Fox=A.\n\nTom: Run!", "Hare=B."]);
}

#[test]
fn a_table_gives_the_same_stories_however_it_was_saved() {
    for table in [
        "id,title,text\n1,Fox,\"It ran, \"\"fast\"\".\"\n2,Hare,It\n",
        "\u{feff}ID;Title; TEXT \r\n\r\n1;Fox;\"It ran, \"\"fast\"\".\"\r\n;;\r\n2;Hare;It",
        "Story,,\nsaved today,,\n\ntitle,story,\nFox,\"It ran, \"\"fast\"\".\",\ntitle,story,\nHare,It",
        "sep=|\nstory title|words\nFox|It ran, \"fast\".\nHare|It",
        "storytitle\tsentence2\tsentence1\nFox\t\"fast\".\tIt ran,\nHare\t\tIt",
    ] {
        let stories = read(&[("s.csv", table.as_bytes())]).unwrap();
        assert_eq!(stories, ["Fox=It ran, \"fast\".", "Hare=It"], "{table}");
    }
}

#[test]
fn a_table_may_have_one_column_or_no_header_or_cells_of_many_lines() {
    let table = |text: &str| read(&[("s.csv", text.as_bytes())]).unwrap();
    assert_eq!(
        table("text\nWell, it ran.\n\"A.\n\nB.\""),
        ["s.csv:2=Well, it ran.", "s.csv:3=A.\n\nB."]
    );
    assert_eq!(table("1,A fox ran.\n2,It hid."), ["s.csv:1=A fox ran.", "s.csv:2=It hid."]);
    assert_eq!(
        table("words\nWell, it ran.\nSo, it hid."),
        ["s.csv:2=Well, it ran.", "s.csv:3=So, it hid."]
    );
    assert_eq!(table("A fox ran.\nIt hid."), ["s.csv:1=A fox ran.", "s.csv:2=It hid."]);
}

#[test]
fn a_broken_row_is_located() {
    assert_refused("s.csv", b"id,text\n1,A.\n2,\"B.\n3,C.", &["s.csv:3", "none closes"]);
    assert_refused("s.csv", b"id,text\n1,\"A.\n2,\"B.\"", &["s.csv:2", "none closes"]);
    assert_refused("s.csv", b"id,text\n1,Well, it ran.", &["s.csv:2", "has 3"]);
    assert_refused("s.csv", b"id,text\n1,It\nran.", &["s.csv:3", "has 1"]);
}

#[test]
fn an_ambiguous_field_is_refused_with_the_candidates_until_it_is_named() {
    let json = br#"{"id": 1, "prompt": "A fox ran.", "reply": ["It hid.", "It slept."]}"#;
    let table = b"id,prompt,reply\n1,A fox ran.,It hid. It slept.";
    for file in [("s.jsonl", &json[..]), ("s.csv", table)] {
        assert_refused(file.0, file.1, &["`prompt`, `reply`", "--field"]);
        let with = |field: &str| {
            read_as(&[file], &Layout { field: Some(field.into()), ..Layout::default() })
        };
        assert_eq!(with("Reply").unwrap(), ["1=It hid. It slept."]);
        assert_eq!(with("prompt, reply").unwrap(), ["1=A fox ran. It hid. It slept."]);
        assert!(with("answer").unwrap_err().to_string().contains("`id`, `prompt`, `reply`"));
    }
}

#[test]
fn a_book_gives_its_tales_and_nothing_else() {
    let prose = "It was a long way to the\nmill, and _very_ dark.[1]";
    let book = format!(
        "The Project Gutenberg eBook of Tales\n\n*** START OF THE PROJECT GUTENBERG EBOOK TALES ***\n\n\
         Produced by the people who typed all of this in.\n\n\n\n\nTALES\n\n\n\n\n\
         PREFACE\n\n{prose}\n\n\n\n\nCONTENTS\n\n  THE FOX\n  THE HARE\n\n\n\n\n\
         THE FOX\n\n[Illustration: A fox,\n\nrunning]\n\n{prose}\n\n\nII\n\n{prose}\n\n[1] A note.\n\n\n\n\n\
         The Hare.\n\nAda Byron\n\n{prose}\n\nTHE END\n\n\n\n\nNOTES\n\n{prose}\n\n\
         *** END OF THE PROJECT GUTENBERG EBOOK TALES ***\n\n{prose}\n"
    );
    let prose = "It was a long way to the mill, and very dark.";
    let tales = [format!("THE FOX={prose}\n\n{prose}"), format!("The Hare={prose}")];
    assert_eq!(read(&[("s.txt", book.as_bytes())]).unwrap(), tales);
    assert_eq!(
        read(&[("s.txt", book.repeat(2).as_bytes())]).unwrap(),
        [tales.clone(), tales].concat()
    );
}

#[test]
fn one_record_may_hold_a_very_long_story() {
    let text = vec!["a b <unk> c ".repeat(12); 42_000].join("\n\n");
    let stories = read(&[("s", serde_json::json!({"text": text}).to_string().as_bytes())]).unwrap();
    assert_eq!(storyloom_text::paragraphs(&stories[0]).len(), 42_000);
}

proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_gives_stories_or_an_error_in_every_format(
        text in "(text|É|CONTENTS|It ran far and it hid in a hole\\.|\\[Picture|[\n\n\r ,;\t\"#*:1\\[\\]{}()]|\n\n\n){0,30}"
    ) {
        for format in ["text", "book", "md", "jsonl", "csv"].map(|it| it.parse().ok()).into_iter().chain([None]) {
            let stories = read_as(&[("s", text.as_bytes())], &Layout { format, ..Layout::default() });
            proptest::prop_assert!(stories.iter().flatten().all(|story| !story.ends_with('=')));
        }
    }
}

#[test]
fn a_story_cloze_test_gives_its_stories_with_the_right_endings() {
    let header = "id,InputSentence1,RandomFifthSentenceQuiz1,RandomFifthSentenceQuiz2";
    let row = "1,It rained.,We got dry.,We got wet.";
    let table = format!("{header},AnswerRightEnding\n{row},2");
    let json = r#"{"id": 1, "input_sentence_1": "It rained.", "sentence_quiz2": "We got wet.", "sentence_quiz1": "We got dry.", "answer_right_ending": 2}"#;
    for text in [&*table, json] {
        assert_eq!(read(&[("s", text.as_bytes())]).unwrap(), ["1=It rained. We got wet."]);
    }
    assert_refused("s.csv", table.replace(",2", ",0").as_bytes(), &["s.csv:2", "1 to 2"]);
    assert_refused(
        "s.csv",
        format!("{header}\n{row}").as_bytes(),
        &["Quiz1`", "Quiz2`", "--field"],
    );
}

#[test]
fn a_sentence_in_a_cell_stays_one_sentence() {
    let sentences = ["It rained", "We fled the U.S.", "Bob stayed.", "He got wet."];
    let wide = format!("sentence1,sentence2,sentence3,ending\n{}", sentences.join(","));
    let long = format!("id,sentence\n7,{}\n8,It hid.", sentences.join("\n7,"));
    for table in [wide, long] {
        let stories = read(&[("s.csv", table.as_bytes())]).unwrap();
        assert_eq!(storyloom_text::sentences(stories[0].split_once('=').unwrap().1), sentences);
    }
}

#[test]
fn a_spreadsheet_saved_as_text_is_a_table() {
    assert_eq!(
        read(&[("s.txt", b"Story Title\tStory Text\nFox\tIt ran.")]).unwrap(),
        ["Fox=It ran."]
    );
}

#[test]
fn a_folder_s_readme_and_licence_are_no_stories() {
    let files: &[(_, &[u8])] = &[("README.md", b"No."), ("LICENSE", b"No."), ("Mr. Fox", b"One.")];
    assert_eq!(read(files).unwrap(), ["Mr. Fox:1=One."]);
}

#[test]
fn notes_in_markdown_lose_their_apparatus_and_can_be_parted_at_any_level() {
    let text = b"# All\n## Fox\nA [[Crow|crow]].[^1] ~~No.~~\n\n|a|\n|-|\n|1|\n\n[^1]: Note.\n\n## Hen\nB.";
    let layout = Layout { separator: Some("##".parse().unwrap()), ..Layout::default() };
    assert_eq!(read_as(&[("s.md", text)], &layout).unwrap(), ["Fox=A crow.", "Hen=B."]);
}

#[test]
fn a_million_blank_lines_between_records_are_passed_over() {
    let text = "\n".repeat(1 << 20) + r#"{"id": 1, "text": "A."}"#;
    assert_eq!(read(&[("s.jsonl", text.as_bytes())]).unwrap(), ["1=A."]);
}

#[test]
fn a_file_that_is_read_whole_may_reach_its_limit_and_not_pass_it() {
    let folder = folder(&[("full", &[b'a'; 2048]), ("over", &[b'\n'; 2050])]);
    let read = |name| read_text_up_to(folder.path().join(name), Encoding::default(), 2048);
    assert!(read("full").is_ok());
    assert!(read("over").unwrap_err().to_string().ends_with("over is over the limit of 2 KiB"));
}

#[test]
fn a_record_that_is_too_wide_or_too_deep_is_refused() {
    let fields = String::from_iter((0..1000).map(|it| format!(r#""sentence{it}": "It ran.", "#)));
    let wide = format!(r#"{{{fields}"id": 1}}"#);
    assert_refused("s.jsonl", wide.as_bytes(), &["s.jsonl:1", "at most 1000 fields"]);
    let deep = format!(r#"{{"text": "A.", "more": {}{}}}"#, "[".repeat(127), "]".repeat(127));
    assert_refused("s.jsonl", deep.as_bytes(), &["s.jsonl:1", "recursion limit"]);
}

#[test]
fn a_start_mark_that_is_never_closed_ends_at_a_blank_line() {
    let (blank, prose) = (" \n".repeat(1 << 18), "It was a long way to the mill, and very dark.");
    let book = format!("*** START OF THE PROJECT GUTENBERG EBOOK\nTALES\n{blank}{prose}");
    assert_eq!(read(&[("s.txt", book.as_bytes())]).unwrap(), [format!("s.txt:4={prose}")]);
}
