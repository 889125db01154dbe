//! The links among the repository's Markdown files, and from them to its code.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() && !name.starts_with('.') && !["target", "node_modules"].contains(&&*name)
        {
            found.extend(pages(&path));
        } else if name.ends_with(".md") {
            found.push(path);
        }
    }
    found
}

/// The anchors that GitHub gives a page's headings.
fn anchors(markdown: &str) -> Vec<String> {
    let (mut events, mut plain, mut anchors) = (Parser::new(markdown), Vec::new(), Vec::new());
    while events.any(|event| matches!(event, Event::Start(Tag::Heading { .. }))) {
        let mut name = String::new();
        for event in events.by_ref().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))))
        {
            if let Event::Text(text) | Event::Code(text) = event {
                name.extend(
                    text.to_lowercase()
                        .chars()
                        .filter(|&c| c.is_alphanumeric() || " -_".contains(c)),
                );
            }
        }
        let name = name.replace(' ', "-");
        let earlier = plain.iter().filter(|it| **it == name).count();
        anchors.push(if earlier == 0 { name.clone() } else { format!("{name}-{earlier}") });
        plain.push(name);
    }
    anchors
}

/// The relative links of a page that lead nowhere. One to a Rust file, whose text is a name in code
/// type, must lead to that name.
fn broken(page: &Path) -> Vec<String> {
    let markdown = fs::read_to_string(page).unwrap();
    let events = Vec::from_iter(Parser::new_ext(&markdown, Options::ENABLE_TABLES));
    let fault = |pair: &[Event]| {
        let Event::Start(Tag::Link { dest_url: url, .. } | Tag::Image { dest_url: url, .. }) =
            &pair[0]
        else {
            return None;
        };
        let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
        let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        let text = fs::read_to_string(&target).unwrap_or_default();
        let is_sound = match &pair[1] {
            _ if url.contains(':') => true,
            _ if !anchor.is_empty() => anchors(&text).iter().any(|it| it == anchor),
            Event::Code(name) if file.ends_with(".rs") && !name.contains(['.', '/']) => {
                text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == &**name)
            }
            _ => target.exists(),
        };
        (!is_sound).then(|| format!("{}: {url}", page.display()))
    };
    events.windows(2).filter_map(fault).collect()
}

#[test]
fn every_relative_link_leads_to_its_file_heading_or_name() {
    let pages = pages(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    let broken = Vec::from_iter(pages.iter().flat_map(|page| broken(page)));
    assert!(pages.len() > 20 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_link_to_a_missing_file_heading_or_name_is_found() {
    let user = crate::user::User::new();
    user.write("a.rs", "fn here() {}");
    let sound = "# It's `so`\n# It's so\n[a](#its-so) [b](a.md#its-so-1) [`here`](a.rs)";
    user.write("a.md", format!("{sound} [c](b.md) [d](#its-so-2) [`her`](a.rs)"));
    assert_eq!(broken(&user.path("a.md")).len(), 3);
}
