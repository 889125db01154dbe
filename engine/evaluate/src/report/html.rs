//! Tables as one page that needs no other file, and runs no script.

use super::{Cell, Role, Table, plot};

/// Were text ever to get through as markup, it could still load and run nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// What fits across the page, in a terminal's characters. Here an interval lies under its value.
const WIDTH: usize = 225;

/// A page of tables with their plots and examples. `record` says how they were made.
pub fn page(title: &str, tables: &[Table], record: &str) -> String {
    let (title, record, style) = (escape(title), escape(record), include_str!("page.css"));
    let sections = String::from_iter(tables.iter().map(Table::html));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<main>\n<h1>{title}</h1>\n{sections}\
         <h2>Record</h2>\n<details><summary>Hashes, seeds, options and devices</summary>\n\
         <pre>{record}</pre></details>\n</main>\n</html>\n"
    )
}

impl Table {
    /// This table as part of a page.
    pub fn html(&self) -> String {
        let title = escape(&self.title);
        match self.role {
            Role::Main => {
                let plots =
                    String::from_iter((1..self.columns.len()).filter_map(|it| plot::of(self, it)));
                format!("<h2>{title}</h2>\n{}<div class=\"plots\">\n{plots}</div>\n", self.grid())
            }
            Role::Detail => {
                format!("<details><summary>{title}</summary>\n{}</details>\n", self.grid())
            }
            Role::Examples => {
                let examples = String::from_iter(self.rows.iter().map(|row| self.example(row)));
                format!(
                    "<details open><summary>Outputs side by side, for {} evenly spaced items</summary>\n\
                     <div class=\"examples\" tabindex=\"0\">{examples}</div></details>\n",
                    self.rows.len()
                )
            }
        }
    }

    fn grid(&self) -> String {
        let blocks =
            String::from_iter(self.blocks(WIDTH).iter().map(|columns| self.block(columns)));
        let notes = self.notes.iter().map(|note| format!("<li>{}</li>", escape(note)));
        format!("{blocks}<ul class=\"notes\">{}</ul>\n", String::from_iter(notes))
    }

    fn block(&self, columns: &[usize]) -> String {
        let side = |at| if self.is_text(at) { " class=\"text\"" } else { "" };
        let heading =
            |&at: &usize| format!("<th{}>{}</th>", side(at), escape(&self.columns[at].name));
        let row = |row: &Vec<Cell>| {
            let cells = columns.iter().map(|&at| {
                let (value, interval) = row[at].parts(self.columns[at].digits);
                let interval =
                    interval.map_or_else(String::new, |it| format!("<small>{it}</small>"));
                format!("<td{}>{}{interval}</td>", side(at), escape(&value))
            });
            format!("<tr>{}</tr>\n", String::from_iter(cells))
        };
        format!(
            "<div class=\"wide\" tabindex=\"0\"><table>\n<thead><tr>{}</tr></thead>\n{}</table></div>\n",
            String::from_iter(columns.iter().map(heading)),
            String::from_iter(self.rows.iter().map(row)),
        )
    }

    fn example(&self, row: &[Cell]) -> String {
        let mut texts = row.iter().map(|cell| escape(&cell.parts(0).0));
        let [item, context] = [(); 2].map(|()| texts.next().unwrap_or_default());
        let output = |(column, text): (&super::Column, String)| {
            format!("<div><dt>{}</dt><dd>{text}</dd></div>", escape(&column.name))
        };
        let outputs = String::from_iter(self.columns.iter().skip(2).zip(texts).map(output));
        format!("<article><h3>Item {item}</h3><p>{context}</p><dl>{outputs}</dl></article>\n")
    }
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
