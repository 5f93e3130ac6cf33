//! CSV and its relatives.

use std::io::{self, BufRead, BufReader, Read};

use super::{
    Imported, Reader, RowPlace, TableFault,
    header::{HEADER_WITHIN, HeaderLine, cells, reader},
    table::TableFeed,
};
use crate::text::decoded;

const LONGEST_LINE: usize = 1 << 20;

pub(super) fn read<R: Reader>(of_rows: R, input: impl Read) -> Imported<R> {
    let mut text = BufReader::new(Lines { text: decoded(input).chain(&b"\n"[..]), length: 0, after_return: false });
    let mut start = Vec::new();
    (&mut text).take(HEADER_WITHIN as u64).read_to_end(&mut start)?;
    // The header may be the line that goes on from there. A fault in it matters less than having none.
    let rest_of_line = text.read_until(b'\n', &mut start);
    let HeaderLine { line, delimiter, names, .. } =
        HeaderLine::find(&String::from_utf8_lossy(&start), of_rows.request().columns)?;
    rest_of_line?;
    let header_line = line as u64 + 1;
    let mut rows =
        TableFeed::new(of_rows, names).map_err(|problem| TableFault(RowPlace::Line(header_line), problem))?;

    let mut text = start.as_slice().chain(text);
    (0..header_line).try_for_each(|_| text.skip_until(b'\n').map(drop))?;
    let (mut records, mut record) = (reader(delimiter, text), csv::StringRecord::new());
    while records.read_record(&mut record).map_err(|error| error.to_string())? {
        // A quoted cell may span lines, and one that is never closed takes the last line's end too.
        let all = record.as_slice();
        let breaks = all.strip_suffix('\n').unwrap_or(all).bytes().filter(|&byte| byte == b'\n').count();
        let line = header_line + records.position().line() - 1 - breaks as u64;
        match &cells(record.iter(), delimiter).collect::<Vec<_>>()[..] {
            [] | [""] => {}
            cells if cells.iter().all(|cell| cell.is_empty()) => rows.add_empty(line),
            // A spreadsheet's `#N/A` is no comment.
            [first, ..] if *first == "#" || first.starts_with("# ") => {}
            cells => {
                check_shape(cells, &rows, delimiter).map_err(|problem| TableFault(RowPlace::Line(line), problem))?;
                rows.add(cells, RowPlace::Line(line))?;
            }
        }
    }
    let decimals = rows.decimals.check(delimiter);
    rows.finish().and_then(|read| Ok(decimals.map(|()| read)?))
}

/// Refuses a row whose cells may not lie under their names.
fn check_shape(cells: &[&str], columns: &TableFeed<impl Reader>, delimiter: u8) -> Result<(), String> {
    let (found, expected) = (cells.len(), columns.names.len());
    if cells.iter().skip(expected).any(|cell| !cell.is_empty()) {
        return Err(format!("{found} cells under a header of {expected}; name every column, and quote decimal commas"));
    }
    if cells.iter().any(|cell| cell.lines().skip(1).any(|line| line.contains(char::from(delimiter)))) {
        return Err("a cell runs on over the rows below it; close its quote".to_owned());
    }
    // Between spaces, a missing cell or a spare word in the header shifts all that follow.
    let mut after_unread = (0..expected).skip_while(|&index| columns.is_read(index));
    if delimiter == b' ' && found < expected && after_unread.any(|index| columns.is_read(index)) {
        let header = columns.names.join(" ");
        return Err(format!("{found} cells under the {expected} words `{header:.100}`; give each column one name"));
    }
    Ok(())
}

/// Normalises line endings to LF, which the CSV reader counts lines by, and fails on an overlong line.
struct Lines<R> {
    text: R,
    length: usize,
    after_return: bool,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (read, mut kept) = (self.text.read(buffer)?, 0);
        for index in 0..read {
            let byte = buffer[index];
            if std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n' {
                continue;
            }
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            self.length = if buffer[kept] == b'\n' { 0 } else { self.length + 1 };
            kept += 1;
            if self.length > LONGEST_LINE {
                return Err(io::Error::other("a line is longer than 1 MiB"));
            }
        }
        if kept == 0 && read > 0 { self.read(buffer) } else { Ok(kept) }
    }
}
