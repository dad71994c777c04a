//! Numbers, tables and paragraphs for a terminal.

use std::time::Duration;

/// What goesc lays out fits in this many columns.
pub const WIDTH: usize = 100;

/// Replaces the control characters that a terminal would obey, keeping every offset.
pub fn printable(text: &str) -> String {
    let is_obeyed = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    let spell = |c| if is_obeyed(c) { std::iter::repeat_n('?', c.len_utf8()) } else { std::iter::repeat_n(c, 1) };
    text.chars().flat_map(spell).collect()
}

/// Ends each line, and makes it printable.
pub fn page(lines: &[String]) -> String {
    printable(&(lines.join("\n") + "\n"))
}

/// On one line, and in at most `width` characters.
pub fn clip(text: &str, width: usize) -> String {
    let kept = if text.chars().nth(width).is_some() { width.saturating_sub(1) } else { width };
    let mut clipped: String = text.chars().take(kept).map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    clipped.extend((kept < width).then_some('…'));
    clipped
}

/// Breaks a paragraph between words.
pub fn wrap(text: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// Aligns the columns that are `numeric` to the right, and the rest to the left.
pub fn table(rows: &[Vec<String>], numeric: impl Fn(usize) -> bool) -> Vec<String> {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(column, (cell, &width)): (usize, (&String, &usize))| match numeric(column) {
        true => format!("{cell:>width$}  "),
        false => format!("{cell:<width$}  "),
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(pad).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

/// A row of a table that has nothing but `text`, under the last cell of `row`.
pub fn below(row: &[String], text: String) -> Vec<String> {
    [vec![String::new(); row.len() - 1], vec![text]].concat()
}

/// `1,234,567`
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// `1,200`, `2.5` or `0.01`: a count per operation.
pub fn average(number: f64) -> String {
    let hundredths = (100.0 * number).round() as u64;
    let text = format!("{}.{:02}", count(hundredths / 100), hundredths % 100);
    if hundredths == 0 && number > 0.0 {
        "<0.01".to_owned()
    } else {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

/// `33%`. Only none is `0%`, and only all is `100%`.
pub fn percent(part: u64, whole: u64) -> String {
    match (100.0 * part as f64 / whole.max(1) as f64).round() as u64 {
        0 if part > 0 => "<1%".to_owned(),
        100 if part < whole => ">99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

/// `1 site` or `1,200 sites`
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `512 B` or `1.5 MiB`
pub fn size(bytes: u64) -> String {
    match (bytes.max(1).ilog2() / 10).min(4) {
        0 => format!("{bytes} B"),
        power => {
            format!("{:.1} {}iB", bytes as f64 / (1u64 << (10 * power)) as f64, &"KMGT"[power as usize - 1..][..1])
        }
    }
}

/// `0`, `12.5µs` or `1.2s`
pub fn time(nanoseconds: u64) -> String {
    if nanoseconds == 0 { "0".to_owned() } else { format!("{:.1?}", Duration::from_nanos(nanoseconds)) }
}

/// A word of a command that the user may paste into a shell.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `http.(*conn).serve` for `net/http.(*conn).serve`. A receiver or a type argument may have slashes of its own.
pub fn without_folders(function: &str) -> &str {
    let package = function.split(['(', '[']).next().unwrap_or(function);
    &function[package.len() - base_name(package).len()..]
}
