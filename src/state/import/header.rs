//! Which line of a text names its columns, and what separates the cells.

use std::{cmp::Reverse, io::Read};

use super::{ColumnNames, frames::number};
use crate::state::signature::THROUGH_PYTHON;

/// The header must start within this many bytes.
pub(super) const HEADER_WITHIN: usize = 64 << 10;
/// Separators, in the order in which they are tried. Space is NumPy's and R's.
const DELIMITERS: [u8; 5] = *b",;\t| ";

pub(super) struct HeaderLine {
    /// From 0.
    pub line: usize,
    pub delimiter: u8,
    is_comment: bool,
    pub names: Vec<String>,
}

impl HeaderLine {
    /// A title or a comment may mention x and y too. Of the lines that do, the header is the one that best fits the
    /// first row of numbers, and of equals the nearest to it. TrackMate's captions lie under their header, though.
    pub fn find(start: &str, given: &ColumnNames) -> Result<Self, String> {
        if start.starts_with("scorer,") {
            return Err(format!("this is DeepLabCut's table, with several points on each animal; {THROUGH_PYTHON}"));
        }
        let mut candidates: Vec<(Self, usize)> = Vec::new();
        let mut first_row = "";
        for (index, line) in start.lines().enumerate() {
            if candidates.iter().rev().take(8).any(|(header, _)| header.places(line, given)) {
                first_row = line;
                break;
            }
            candidates.extend(DELIMITERS.into_iter().find_map(|delimiter| {
                let header = Self::of(index, line, delimiter);
                given.count_in(&header.names).map(|known| (header, known))
            }));
        }
        let fit = |(header, known): &(Self, usize)| {
            let is_as_wide = split(first_row, header.delimiter).len() == header.names.len();
            // Space-separated words may be prose. An uncommented line with another delimiter is surely a header.
            let is_plainly_one = !header.is_comment && header.delimiter != b' ';
            let first = (is_as_wide && is_plainly_one).then_some(Reverse(header.line));
            (header.places(first_row, given), is_as_wide, is_plainly_one, *known, !header.is_comment, first)
        };
        candidates.into_iter().max_by_key(fit).map(|(header, _)| header).ok_or_else(|| describe(start, given))
    }

    fn of(index: usize, line: &str, delimiter: u8) -> Self {
        // NumPy starts its header with a comment mark.
        Self {
            line: index,
            delimiter,
            is_comment: line.starts_with('#'),
            names: split(line.trim_start_matches(['#', ' ']), delimiter),
        }
    }

    /// Whether `line` has numbers for x and y under this header.
    fn places(&self, line: &str, given: &ColumnNames) -> bool {
        let cells = split(line, self.delimiter);
        let has_number = |role| {
            let mut named = self.names.iter().zip(&cells);
            named.any(|(name, cell)| given.may_hold(name, role) && number(cell).is_some())
        };
        !line.starts_with("# ") && has_number("x") && has_number("y")
    }
}

/// Says what a text has, when no line of it names x and y.
fn describe(start: &str, given: &ColumnNames) -> String {
    if start.contains('\0') {
        return "this is not text; expected a table in UTF-8, or in UTF-16 with a byte-order mark".to_owned();
    }
    let readings = |line| DELIMITERS.map(|delimiter| HeaderLine::of(0, line, delimiter).names);
    let numbers = |cells: &Vec<String>| cells.iter().filter(|cell| number(cell).is_some()).count();
    let lines = start.lines().filter(|line| !line.trim().is_empty());
    if start.len() > HEADER_WITHIN && lines.clone().all(|line| readings(line).iter().all(|cells| numbers(cells) < 2)) {
        return format!(
            "no line in its first {} KiB names the columns for x and y; shorten the text above the header, or give \
             {} x=NAME,y=NAME",
            HEADER_WITHIN >> 10,
            given.options.columns
        );
    }
    let above = lines.clone().take_while(|line| readings(line).iter().all(|cells| numbers(cells) < 2)).take(20);
    // The widest reading of the lines above the numbers, by a real separator if there is one.
    let widths = above.flat_map(|line| readings(line).into_iter().zip(DELIMITERS)).collect::<Vec<_>>();
    let widest =
        widths.into_iter().rev().max_by_key(|(names, delimiter)| (names.len() > 1 && *delimiter != b' ', names.len()));
    match widest {
        Some((names, _)) => {
            let has_x = !given.find("x", &names).is_empty();
            given.lack(if has_x { "y" } else { "x" }, &names)
        }
        None if lines.count() == 0 => "the file is empty".to_owned(),
        None => "it has numbers, but no names for its columns; put a line such as x,y,vx,vy above them".to_owned(),
    }
}

fn split(line: &str, delimiter: u8) -> Vec<String> {
    // Setting up a CSV reader is slow, and the search may try 300,000 splits.
    if !line.contains('"') {
        return cells(line.split(char::from(delimiter)), delimiter).map(str::to_owned).collect();
    }
    let record = reader(delimiter, line.as_bytes()).into_records().next().and_then(Result::ok).unwrap_or_default();
    cells(record.iter(), delimiter).map(str::to_owned).collect()
}

pub(super) fn reader<R: Read>(delimiter: u8, input: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

/// A row's cells without padding or stray quotes. A run of spaces is one separator.
pub(super) fn cells<'a>(parts: impl Iterator<Item = &'a str>, delimiter: u8) -> impl Iterator<Item = &'a str> {
    parts.map(|cell| cell.trim().trim_matches('"')).filter(move |cell| delimiter != b' ' || !cell.is_empty())
}
