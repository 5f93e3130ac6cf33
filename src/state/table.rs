//! State files: a CSV row for each boid.

use std::io::{self, BufRead, BufReader, Read, Write};

use glam::Vec3;

use super::{
    Boid, Starter, State,
    columns::{Columns, POSITION, VELOCITY, cells, reader},
};
use crate::scenario::{MAX_BOIDS, Scenario, suggestion};

/// The header must lie within this many bytes of the start.
const HEADER_WITHIN: u64 = 1 << 16;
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
        let mut text = BufReader::new(
            encoding_rs_io::DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding_rs::UTF_8))
                .bom_override(true)
                .build(input),
        );
        let (columns, header_line) = find_header(&mut text).map_err(|problem| fail(None, problem))?;
        columns.check(scenario.dimensions()).map_err(|problem| fail(Some(header_line), problem))?;

        let mut rows = Rows::new(scenario, &columns);
        let (mut records, mut record) = (reader(columns.delimiter, text), csv::StringRecord::new());
        let (mut boids, mut lines) = (Vec::new(), Vec::new());
        while records.read_record(&mut record).map_err(|error| fail(None, error.to_string()))? {
            let line = header_line + record.position().map_or(0, csv::Position::line);
            let cells: Vec<&str> = cells(&record, columns.delimiter).collect();
            if cells.iter().any(|cell| !cell.is_empty()) && !cells[0].starts_with('#') {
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

/// Reads past any title to the end of the header, and gives its line.
fn find_header(text: &mut impl BufRead) -> Result<(Columns, u64), String> {
    let (mut line, mut line_number) = (Vec::new(), 1);
    let mut bytes = text.take(HEADER_WITHIN).bytes();
    loop {
        let byte = bytes.next().transpose().map_err(|error| error.to_string())?;
        if let Some(byte) = byte.filter(|byte| !b"\r\n".contains(byte)) {
            line.push(byte);
            continue;
        }
        if let Some(columns) = Columns::from_header(&String::from_utf8_lossy(&line)) {
            if byte == Some(b'\r') && text.fill_buf().is_ok_and(|rest| rest.starts_with(b"\n")) {
                text.consume(1);
            }
            return Ok((columns, line_number));
        }
        if byte.is_none() {
            return Err(
                "found no header; a state file needs a line that names its columns, such as id,species,x,y,vx,vy"
                    .to_owned(),
            );
        }
        line_number += u64::from(byte == Some(b'\n'));
        line.clear();
    }
}

/// Turns rows into boids.
struct Rows<'a> {
    scenario: &'a Scenario,
    columns: &'a Columns,
    starters: Vec<Starter<'a>>,
    decimals: Decimals,
}

impl<'a> Rows<'a> {
    fn new(scenario: &'a Scenario, columns: &'a Columns) -> Self {
        let starters = (0..scenario.species.len()).map(|species| Starter::new(scenario, species)).collect();
        Self { scenario, columns, starters, decimals: Decimals::default() }
    }

    fn boid(&mut self, cells: &[&str], row: u32) -> Result<Boid, String> {
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            let (found, expected) = (cells.len(), self.columns.len());
            return Err(format!(
                "{found} cells under a header of {expected}; name every column, and quote decimal commas"
            ));
        }
        let id = self.whole(cells, "id", MAX_BOIDS - 1)?.unwrap_or(row);
        let species =
            self.cell(cells, "species").map_or(Ok(self.scenario.largest_species()), |name| self.species(name))?;
        let position = self.vector(cells, POSITION)?.unwrap_or_default();
        let velocity = self.vector(cells, VELOCITY)?.unwrap_or_else(|| self.starters[species].velocity(id));
        let neighbours = self.whole(cells, "neighbours", MAX_BOIDS)?.unwrap_or(0);
        let fed = self.whole(cells, "fed", u32::MAX)?.unwrap_or(0);
        Ok(Boid { id, species, position, velocity, neighbours, fed, target: None })
    }

    /// `None` if the file has no such column.
    fn cell<'c>(&self, cells: &[&'c str], column: &str) -> Option<&'c str> {
        self.columns.find(column).map(|index| cells.get(index).copied().unwrap_or_default())
    }

    fn species(&self, name: &str) -> Result<usize, String> {
        let known = &self.scenario.species;
        let in_other_case = || {
            let mut alike = known.keys().enumerate().filter(|(_, known)| known.to_lowercase() == name.to_lowercase());
            alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
        };
        let unknown =
            || format!("unknown species `{name:.64}`; {}", suggestion(name, known.keys().map(String::as_str)));
        known.get_index_of(name).or_else(in_other_case).ok_or_else(unknown)
    }

    fn vector(&mut self, cells: &[&str], columns: [&str; 3]) -> Result<Option<Vec3>, String> {
        let mut vector = Vec3::ZERO;
        for (axis, column) in columns.into_iter().enumerate().take(self.scenario.dimensions()) {
            let Some(cell) = self.cell(cells, column) else { return Ok(None) };
            let number = self.decimals.parse(cell).filter(|number: &f32| number.abs() <= LARGEST_COORDINATE);
            vector[axis] =
                number.ok_or_else(|| format!("{column}: expected a number within ±1e15, found `{cell:.64}`"))?;
        }
        Ok(Some(vector))
    }

    fn whole(&mut self, cells: &[&str], column: &str, max: u32) -> Result<Option<u32>, String> {
        let Some(cell) = self.cell(cells, column) else { return Ok(None) };
        match self.decimals.parse::<f64>(cell) {
            Some(number) if number.fract() == 0.0 && (0.0..=max.into()).contains(&number) => Ok(Some(number as u32)),
            _ => Err(format!("{column}: expected a whole number from 0 to {max}, found `{cell:.64}`")),
        }
    }
}

/// Reads a comma in a number as the decimal mark, and keeps the evidence on whether that was right.
#[derive(Default)]
struct Decimals {
    with_point: Option<String>,
    with_comma: Option<String>,
    /// Some comma can't be one that groups thousands.
    comma_is_decimal: bool,
}

impl Decimals {
    fn parse<T: std::str::FromStr>(&mut self, cell: &str) -> Option<T> {
        let Some((whole, fraction)) = cell.split_once(',') else {
            if cell.contains('.') {
                self.with_point.get_or_insert_with(|| cell.to_owned());
            }
            return cell.parse().ok();
        };
        self.with_comma.get_or_insert_with(|| cell.to_owned());
        self.comma_is_decimal |= fraction.len() != 3 || whole.trim_start_matches('-') == "0";
        format!("{whole}.{fraction}").parse().ok()
    }

    fn check(&self, delimiter: u8) -> Result<(), String> {
        match (&self.with_comma, &self.with_point) {
            (Some(comma), Some(point)) => {
                Err(format!("`{comma}` and `{point}` use different decimal marks; use one, and don't group thousands"))
            }
            (Some(comma), None) if !self.comma_is_decimal && delimiter != b';' => Err(format!(
                "the comma in `{comma}` may mark decimals or thousands; use a decimal point, and don't group thousands"
            )),
            _ => Ok(()),
        }
    }
}
