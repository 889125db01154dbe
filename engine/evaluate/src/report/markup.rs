//! A table in Markdown and in LaTeX.

use super::{Cell, Table, one_line};

/// About what a page of one column holds in a small font, in characters.
const PAGE_WIDTH: usize = 108;
/// The same in lines.
const PAGE_HEIGHT: usize = 48;

impl Table {
    /// A heading, a table as GitHub has them, and the notes.
    pub fn markdown(&self) -> String {
        let all = Vec::from_iter(0..self.columns.len());
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = all.iter().map(|&at| if self.is_text(at) { "---" } else { "--:" }.to_owned());
        let show = |cell: &Cell, digits| match cell.parts(digits) {
            (value, Some(interval)) => format!("{} {interval}", markdown(&value)),
            (value, None) => markdown(&value),
        };
        let mut lines = self.lines(&all, markdown, show);
        lines.insert(1, rule.collect());
        let notes = self.notes.iter().map(|note| format!("\n{}\n", markdown(note)));
        let body = String::from_iter(lines.into_iter().map(line).chain(notes));
        format!("## {}\n\n{body}", markdown(&self.title))
    }

    /// A floating table with its notes, or several if it is long. It needs the package `booktabs`.
    pub fn latex(&self) -> String {
        let height = (PAGE_HEIGHT / self.blocks(PAGE_WIDTH).len()).max(1);
        let part = |rows: &[Vec<Cell>]| {
            let part = Self::new(self.title.clone(), self.columns.clone(), rows.into());
            Self { notes: self.notes.clone(), ..part }.float()
        };
        self.rows.chunks(height).map(part).collect()
    }

    fn float(&self) -> String {
        let show = |cell: &Cell, digits| {
            let (value, interval) = cell.parts(digits);
            let signed = |text: String| match cell {
                Cell::Text(_) | Cell::Empty => latex(&text),
                _ => latex(&text).replace('-', "$-$"),
            };
            let small = |it| format!(" {{\\scriptsize {}}}", signed(it));
            signed(value) + &interval.map_or_else(String::new, small)
        };
        let tabular = |block: Vec<usize>| {
            let sides =
                String::from_iter(block.iter().map(|&at| if self.is_text(at) { 'l' } else { 'r' }));
            let lines =
                self.lines(&block, latex, show).into_iter().map(|it| it.join(" & ") + " \\\\\n");
            let mut lines = Vec::from_iter(lines);
            lines.insert(1, "\\midrule\n".into());
            let lines = lines.concat();
            format!(
                "\\begin{{tabular}}{{{sides}}}\n\\toprule\n{lines}\\bottomrule\n\\end{{tabular}}\n"
            )
        };
        let body = Vec::from_iter(self.blocks(PAGE_WIDTH).into_iter().map(tabular))
            .join("\\par\\medskip\n");
        let caption = [&self.title].into_iter().chain(&self.notes).map(|text| latex(text));
        let mut caption = Vec::from_iter(caption);
        if caption.len() > 1 && !self.title.ends_with(['.', '?', '!']) {
            caption[0].push('.');
        }
        let caption = caption.join(" ");
        format!(
            "\\begin{{table*}}\n\\centering\\footnotesize\n{body}\\caption{{{caption}}}\n\\end{{table*}}\n"
        )
    }

    /// The headings, and then each row, of some columns.
    fn lines(
        &self,
        columns: &[usize],
        heading: fn(&str) -> String,
        show: impl Fn(&Cell, usize) -> String,
    ) -> Vec<Vec<String>> {
        let headings = columns.iter().map(|&at| heading(&self.columns[at].name)).collect();
        let row = |row: &Vec<Cell>| {
            columns.iter().map(|&at| show(&row[at], self.columns[at].digits)).collect()
        };
        [headings].into_iter().chain(self.rows.iter().map(row)).collect()
    }
}

fn markdown(text: &str) -> String {
    let escaped = |c: char| "\\`*_[]<>|&~$#".contains(c).then_some('\\').into_iter().chain([c]);
    one_line(text).chars().flat_map(escaped).collect()
}

fn latex(text: &str) -> String {
    let escaped = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        // At the start of a row, these would be taken for arguments of the line break before it.
        '[' | '*' => format!("{{{c}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        other => other.into(),
    };
    one_line(text).chars().map(escaped).collect()
}
