//! What any drawing needs: SVG in which text stays text, lines that fit, and labels for DOT.

use std::fmt::{self, Display};

use indexmap::IndexMap;
use serde::Serialize;
use unicode_width::UnicodeWidthChar;

/// An element of an SVG picture. It prints as XML, and a page can build it from its JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Element {
    tag: &'static str,
    #[serde(serialize_with = "as_object")]
    attributes: IndexMap<&'static str, String>,
    children: Vec<Child>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Child {
    Text(String),
    Element(Element),
}

fn as_object<S: serde::Serializer>(all: &IndexMap<&str, String>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(all)
}

impl Element {
    /// An empty one.
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attributes: IndexMap::new(), children: Vec::new() }
    }

    /// A whole picture, given its left, top, width and height.
    pub fn picture(title: &str, [left, top, width, height]: [i32; 4]) -> Self {
        let view = format!("{left} {top} {width} {height}");
        let ground = Self::new("rect").with([("class", "ground"), ("fill", "white")]);
        Self::new("svg")
            .with([("xmlns", "http://www.w3.org/2000/svg"), ("viewBox", &view)])
            .with([("width", width), ("height", height), ("font-size", 13)])
            .with([("font-family", "Helvetica, Arial, sans-serif")])
            .holding([
                Self::new("title").saying(title),
                ground.with([("x", left), ("y", top), ("width", width), ("height", height)]),
            ])
    }

    /// A line of text.
    pub fn text(x: impl Display, y: impl Display, text: &str) -> Self {
        Self::new("text").with([("x", x)]).with([("y", y)]).saying(text)
    }

    /// With these attributes too.
    pub fn with(mut self, all: impl IntoIterator<Item = (&'static str, impl Display)>) -> Self {
        self.attributes.extend(all.into_iter().map(|(name, value)| (name, value.to_string())));
        self
    }

    /// With these children too.
    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children.into_iter().map(Child::Element));
        self
    }

    /// With this text too.
    pub fn saying(mut self, text: &str) -> Self {
        self.children.push(Child::Text(text.to_owned()));
        self
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        for (name, value) in &self.attributes {
            write!(f, " {name}=\"{}\"", in_xml(value).replace('"', "&quot;"))?;
        }
        if self.children.is_empty() {
            return f.write_str("/>");
        }
        let gap = if matches!(self.tag, "svg" | "g") { "\n" } else { "" };
        write!(f, ">{gap}")?;
        for child in &self.children {
            match child {
                Child::Text(text) => f.write_str(&in_xml(text))?,
                Child::Element(element) => write!(f, "{element}{gap}")?,
            }
        }
        write!(f, "</{}>", self.tag)
    }
}

/// White space, and whatever XML cannot hold.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control() || "\u{fffe}\u{ffff}".contains(letter)
}

fn in_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_gap, " ")
}

/// What goes between the quotes of a label. Graphviz reads escapes such as `\N` there, and entities
/// such as `&lt;`.
pub fn in_dot(lines: &[String]) -> String {
    let escape = |it: &String| it.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    Vec::from_iter(lines.iter().map(escape)).join("\\n")
}

/// How many columns a text takes.
pub fn columns(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// Breaks at spaces, and inside a word that is longer than a line. There is at least one line.
pub fn wrap(text: &str, most: usize) -> Vec<String> {
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        if used > 0 && used + 1 + columns(word) <= most {
            line.push(' ');
            used += 1;
        } else if used > 0 {
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        for letter in word.chars() {
            let width = letter.width().unwrap_or_default();
            if used + width > most {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.push(letter);
            used += width;
        }
    }
    lines.push(line);
    lines
}
