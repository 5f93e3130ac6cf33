//! The cells of a state file's rows, as boids.

use glam::Vec3;

use super::{
    Boid, LARGEST_COORDINATE, Starter,
    columns::{Columns, POSITION, VELOCITY},
};
use crate::scenario::{MAX_BOIDS, Scenario, suggestion};

/// Turns rows into boids.
pub(super) struct Rows<'a> {
    scenario: &'a Scenario,
    columns: &'a Columns,
    starters: Vec<Starter<'a>>,
    pub decimals: Decimals,
}

impl<'a> Rows<'a> {
    pub fn new(scenario: &'a Scenario, columns: &'a Columns) -> Self {
        let starters = (0..scenario.species.len()).map(|species| Starter::new(scenario, species)).collect();
        Self { scenario, columns, starters, decimals: Decimals::default() }
    }

    pub fn boid(&mut self, cells: &[&str], row: u32) -> Result<Boid, String> {
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            let (found, expected) = (cells.len(), self.columns.len());
            return Err(format!(
                "{found} cells under a header of {expected}; name every column, and quote decimal commas"
            ));
        }
        if cells.iter().any(|cell| cell.lines().skip(1).any(|line| line.contains(char::from(self.columns.delimiter)))) {
            return Err("a cell runs on over the rows below it; close its quote".to_owned());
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
pub(super) struct Decimals {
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

    pub fn check(&self, delimiter: u8) -> Result<(), String> {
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
