//! Reading files as people save them.

use std::fs;

use storyloom_text::{Corpus, Counts, Encoding, Error, MAX_TEXT_BYTES, read_text};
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
    let folder = folder(files);
    let stories = Corpus::new([folder.path()], Encoding::default())?.stories();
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
    assert_refused("s.jsonl", br#"{"story": "A."}"#, &["s.jsonl:1", "`text`", "story"]);
    assert_refused("s.jsonl", br#"{"text": ["A."]}"#, &["s.jsonl:1", "string"]);
}

#[test]
fn other_formats_are_refused() {
    assert_refused("s.csv", b"text\nA.", &["s.csv", ".csv file"]);
    assert_refused("s.txt", br#"{"text": "A."}"#, &["s.txt", "JSON"]);
    assert_refused("s", b"A\0.\0", &["not text"]);
}

#[test]
fn a_corpus_with_nothing_to_read_is_an_error() {
    assert!(matches!(read(&[]), Err(Error::NoStories(_))));
    assert_refused("s.txt", b" \n<|endoftext|>\n", &["no stories"]);
    let missing = Corpus::new(["no/such.txt"], Encoding::default()).unwrap_err();
    assert!(missing.to_string().contains("no/such.txt"));
}

#[test]
fn a_story_over_the_limit_is_refused() {
    assert_refused("s.txt", &vec![b'a'; MAX_TEXT_BYTES + 1], &["s.txt:1", "64 MiB"]);
}

#[test]
fn a_corpus_can_be_counted_and_read_again_on_another_thread() {
    let folder = folder(&[("s.txt", b"A fox ran. It hid!<|endoftext|>The end.")]);
    let corpus = Corpus::new([folder.path()], Encoding::default()).unwrap();
    assert_eq!(corpus.counts().unwrap(), Counts { stories: 2, sentences: 3, words: 7 });
    let stories = corpus.stories();
    assert_eq!(std::thread::spawn(|| stories.count()).join().unwrap(), 2);
}
