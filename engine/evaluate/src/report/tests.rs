//! Each form of a table, on text that tries to be something else.

use super::*;
use crate::statistics::Interval;

fn table(name: &str) -> Table {
    let interval = Some(Interval { low: -1.0, high: 20.5 });
    let figure = Figure { interval, differs: true, ..Figure::new(12.26) };
    let rows = vec![
        vec![Cell::Text(name.into()), figure.into(), Cell::Integer(100)],
        vec![Cell::Text("b".into()), Cell::Empty, Cell::Integer(-7)],
    ];
    let columns = ["who", "words", "n"].map(|name| Column { digits: 1, ..Column::new(name) });
    Table::new("Trial".into(), columns.into(), rows)
}

#[test]
fn text_lines_up_on_the_left_and_numbers_on_the_right() {
    let lines = [
        "Trial",
        "",
        "who                  words    n",
        "------  ------------------  ---",
        "猫 \"a\"  12.3* [-1.0, 20.5]  100",
        "b          -                 -7",
    ];
    assert_eq!(table("猫\n\"a\"").to_string(), lines.join("\n"));
}

#[test]
fn a_wide_table_goes_on_below_with_its_names() {
    let text = table(&"a".repeat(76)).to_string();
    assert_eq!(text.lines().filter(|line| line.starts_with("who")).count(), 2, "{text}");
}

#[test]
fn a_row_with_several_names_has_them_all_in_each_part() {
    let mut table = table("a");
    table.columns.insert(1, Column::new("against"));
    table.rows.iter_mut().for_each(|row| row.insert(1, Cell::Text("the other row".into())));
    table.columns[0].name = "w".repeat(58);
    table.columns[3].name = "n".repeat(20);
    let text = table.to_string();
    assert_eq!(text.matches("against").count(), 2, "{text}");
}

#[test]
fn json_keeps_the_order_of_columns_and_every_digit() {
    let lines = [
        r#"{"table":"Trial","who":"猫\n","words":12.26,"words_low":-1.0,"words_high":20.5,"n":100}"#,
        r#"{"table":"Trial","who":"b","words":null,"words_low":null,"words_high":null,"n":-7}"#,
    ];
    assert_eq!(Vec::from_iter(table("猫\n").json_lines()), lines);
}

#[test]
fn csv_keeps_commas_quotes_and_lines_and_starts_no_formula() {
    let expected = "\u{feff}who,words,words_low,words_high,n\r\n\
                    \"'=1+1, \"\"so\"\"\nthere\",12.26,-1.0,20.5,100\r\nb,,,,-7\r\n";
    assert_eq!(table("=1+1, \"so\"\nthere").csv(), expected);
}

#[test]
fn markup_in_a_text_stays_text() {
    let table = table("[a]|<script>\\input{x} 5% & $_");
    assert!(
        table
            .markdown()
            .contains(r"| \[a\]\|\<script\>\\input{x} 5% \& \$\_ | 12.3\* [-1.0, 20.5] |")
    );
    let row = r"{[}a]\textbar{}\textless{}script\textgreater{}\textbackslash{}input\{x\} 5\% \& \$\_ & 12.3{*}";
    assert!(table.latex().contains(row), "{}", table.latex());
    let examples = Table { role: Role::Examples, ..table.clone() };
    let page = page("<script>", &[table, examples], "</pre><script>");
    assert!(!page.contains("<script") && page.matches("&lt;script&gt;").count() == 6, "{page}");
}

#[test]
fn a_plot_puts_an_interval_on_a_round_axis() {
    // From -10 to 30, -1 is at 9/40, 12.26 at 22.26/40 and 20.5 at 30.5/40.
    let html = table("a").html();
    assert!(html.contains(r#"<line x1="22.5%" x2="76."#) && html.contains(r#"cx="55."#), "{html}");
}
