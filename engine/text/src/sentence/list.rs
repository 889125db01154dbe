//! Lists that are run together in one paragraph: `1. Take a bean 2. Plant it`.

/// The mark before an item, such as `• 9.` or `b)`.
#[derive(Clone, Copy)]
struct Marker<'a> {
    bullet: &'a str,
    label: Label,
    suffix: &'a str,
}

#[derive(Clone, Copy)]
enum Label {
    Number(u16),
    Letter(u8),
}

/// The items of a paragraph that opens with a marker, or else the paragraph. With each comes the
/// length of its marker.
pub fn items(paragraph: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut rest = Some(paragraph);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((marker, length)) = Marker::read(text) else { return Some((text, 0)) };
        let Some(end) = text[length..].find(&marker.successor()) else {
            return Some((text, length));
        };
        rest = Some(&text[length + end + 1..]);
        Some((&text[..length + end], length))
    })
}

impl<'a> Marker<'a> {
    fn read(text: &'a str) -> Option<(Self, usize)> {
        let labelled = text.strip_prefix(['•', '⁃', '‣', '(']).unwrap_or(text).trim_start();
        let digits = labelled.bytes().take_while(u8::is_ascii_digit).count();
        let (label, after) = match (digits, labelled.bytes().next()?) {
            (1..=3, _) => (Label::Number(labelled[..digits].parse().ok()?), &labelled[digits..]),
            // A capital would more often be someone's initial.
            (0, letter @ b'a'..=b'y') => (Label::Letter(letter), &labelled[1..]),
            _ => return None,
        };
        let suffix = [".) ", ". ", ") "].into_iter().find(|suffix| after.starts_with(suffix))?;
        let bullet = &text[..text.len() - labelled.len()];
        Some((Self { bullet, label, suffix }, text.len() - after.len() + suffix.len() - 1))
    }

    /// The next item's marker, with a space on each side.
    fn successor(self) -> String {
        let Self { bullet, label, suffix } = self;
        match label {
            Label::Number(number) => format!(" {bullet}{}{suffix}", number + 1),
            Label::Letter(letter) => format!(" {bullet}{}{suffix}", char::from(letter + 1)),
        }
    }
}
