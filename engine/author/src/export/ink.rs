//! A branching story as ink: a knot for each passage.

use super::{Branching, one_line};

pub fn write(story: &Branching) -> String {
    let mut ink = format!("# title: {}\n\n", escape(&one_line(&story.title)));
    ink += &format!("-> {}\n", story.passages[0].name);
    for passage in &story.passages {
        ink += &format!("\n=== {} ===\n", passage.name);
        for paragraph in passage.paragraphs() {
            ink += &escape(&paragraph.text);
            for (name, value) in &paragraph.tags {
                ink += &format!(" # {}", escape(&format!("{name}: {value}")));
            }
            ink.push('\n');
        }
        for choice in &passage.choices {
            ink +=
                &format!("+ [{}] -> {}\n", escape(&choice.label), story.passages[choice.to].name);
        }
        if passage.ending.is_some() {
            ink += "-> END\n";
        }
    }
    ink
}

/// A backslash makes any character plain.
fn escape(line: &str) -> String {
    const KEYWORDS: [&str; 6] = ["CONST", "EXTERNAL", "INCLUDE", "LIST", "TODO", "VAR"];
    let (mut escaped, mut previous) = (String::new(), None);
    for c in line.chars() {
        let is_markup = match previous {
            _ if "\\{}[]|#<>".contains(c) => true,
            None => "*+-=~(".contains(c) || KEYWORDS.iter().any(|it| line.starts_with(it)),
            // Comments are cut out before escapes are read, so a backslash has to part their marks.
            Some(previous) => previous == '/' && "/*".contains(c),
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
        previous = Some(c);
    }
    escaped
}
