//! State files: a CSV row for each boid.

use std::io::{self, BufRead, BufReader, Read, Write};

use super::{
    Boid, State,
    columns::{Columns, POSITION, VELOCITY, cells, reader},
    rows::Rows,
};
use crate::scenario::Scenario;

/// The header must lie within this many bytes of the start.
const HEADER_WITHIN: u64 = 1 << 16;
const LONGEST_LINE: usize = 1 << 20;
/// The largest coordinate or speed, so that squares of distances stay finite in float32.
pub(crate) const LARGEST_COORDINATE: f32 = 1e15;

/// A state file that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}{}: {problem}", line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct StateError {
    /// The file.
    pub origin: String,
    /// The line there, from 1.
    pub line: Option<u64>,
    /// What is wrong, and what would be right.
    pub problem: String,
}

impl State {
    /// Writes the boids as CSV. Numbers read back to the same float32.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(&self, scenario: &Scenario, output: impl Write) -> io::Result<()> {
        let mut output = io::BufWriter::new(output);
        writeln!(output, "{}", Self::csv_header(scenario))?;
        self.boids.iter().try_for_each(|boid| boid.write_csv_row(scenario, &mut output))?;
        output.flush()
    }

    pub(crate) fn csv_header(scenario: &Scenario) -> String {
        let axes = ..scenario.dimensions();
        format!("id,species,{},{},neighbours,fed", POSITION[axes].join(","), VELOCITY[axes].join(","))
    }

    /// Reads boids from CSV, as this crate, spreadsheets, pandas, NumPy and R write it. Only
    /// positions are required. `origin` names the input in errors.
    ///
    /// # Errors
    /// Names the line and column of the first fault.
    pub fn read_csv(scenario: &Scenario, input: impl Read, origin: &str) -> Result<Self, StateError> {
        let fail = |line: Option<u64>, problem: String| StateError { origin: origin.to_owned(), line, problem };
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(input);
        let mut text = BufReader::new(Lines { text: decoded.chain(&b"\n"[..]), length: 0, after_return: false });
        let (columns, header_line) = find_header(&mut text).map_err(|problem| fail(None, problem))?;
        columns.check(scenario.dimensions()).map_err(|problem| fail(Some(header_line), problem))?;

        let mut rows = Rows::new(scenario, &columns);
        let (mut records, mut record) = (reader(columns.delimiter, text), csv::StringRecord::new());
        let (mut boids, mut lines) = (Vec::new(), Vec::new());
        while records.read_record(&mut record).map_err(|error| fail(None, error.to_string()))? {
            let line = header_line + records.position().line() - 1;
            let cells: Vec<&str> = cells(&record, columns.delimiter).collect();
            if cells.iter().any(|cell| !cell.is_empty()) && !is_comment(&cells) {
                boids.push(rows.boid(&cells, boids.len() as u32).map_err(|problem| fail(Some(line), problem))?);
                lines.push(line);
            }
        }
        rows.decimals.check(columns.delimiter).map_err(|problem| fail(None, problem))?;

        let mut seen = std::collections::HashSet::with_capacity(boids.len());
        if let Some(row) = boids.iter().position(|boid| !seen.insert(boid.id)) {
            return Err(fail(
                Some(lines[row]),
                format!("id {} is there twice; each boid needs its own", boids[row].id),
            ));
        }
        Ok(Self::from_boids(boids))
    }
}

impl Boid {
    /// Species' names need no quoting, since validation allows no others.
    pub(crate) fn write_csv_row(&self, scenario: &Scenario, output: &mut impl Write) -> io::Result<()> {
        let name = scenario.species.get_index(self.species).map_or("", |(name, _)| name);
        write!(output, "{},{name}", self.id)?;
        for vector in [self.position, self.velocity] {
            vector.to_array()[..scenario.dimensions()].iter().try_for_each(|number| write!(output, ",{number}"))?;
        }
        writeln!(output, ",{},{}", self.neighbours, self.fed)
    }
}

/// A spreadsheet's `#N/A` is not one.
fn is_comment(cells: &[&str]) -> bool {
    cells[0] == "#" || cells[0].starts_with("# ")
}

/// Reads past any title to the end of the header, and gives its line.
fn find_header(text: &mut impl BufRead) -> Result<(Columns, u64), String> {
    for (line, number) in text.take(HEADER_WITHIN).split(b'\n').zip(1..) {
        if let Some(columns) = Columns::from_header(&String::from_utf8_lossy(&line.map_err(|error| error.to_string())?))
        {
            return Ok((columns, number));
        }
    }
    Err("found no header; a state file needs a line that names its columns, such as id,species,x,y,vx,vy".to_owned())
}

/// Ends every line with one line feed, by which the CSV reader counts them, and fails on an endless one.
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
        }
        match kept {
            _ if self.length > LONGEST_LINE => Err(io::Error::other("a line is longer than 1 MiB")),
            0 if read > 0 => self.read(buffer),
            _ => Ok(kept),
        }
    }
}
