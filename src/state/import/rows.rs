//! Turns the rows of a table into boids, and keeps track of what was ignored or made up.

use std::collections::HashSet;

use glam::Vec3;

use super::{
    Fault, Imported, Place, Request,
    columns::{Columns, listed},
    decimals::Decimals,
    frames::{Frames, Verdict},
};
use crate::{
    Warning, WarningKind,
    scenario::suggestion,
    state::{
        Boid, LARGEST_COORDINATE, Starter, State,
        columns::{Column, ID, Kind, OPTIONAL, POSITION, VELOCITY},
        table::Heading,
    },
};

pub(super) struct Rows<'a> {
    request: Request<'a>,
    pub columns: Columns,
    pub decimals: Decimals,
    starters: Vec<Starter<'a>>,
    /// The scenario's attributes that the file has.
    attributes: Vec<&'a str>,
    frames: Frames,
    taken: Taken,
}

/// The rows of the chosen frame so far.
#[derive(Default)]
struct Taken {
    boids: Vec<Boid>,
    /// For each boid, a value for each of the file's attributes.
    attributes: Vec<f32>,
    /// How many values were not 0, though the boid's species lacks the attribute.
    undeclared: usize,
    places: Vec<Place>,
    /// An error in these rows. It is deferred, since the frame may prove not to be the last, or not the only one.
    fault: Option<Fault>,
    /// The lines of empty rows, and how many of them have a boid after them.
    empty_lines: Vec<u64>,
    gaps: usize,
}

impl<'a> Rows<'a> {
    pub fn new(request: Request<'a>, names: Vec<String>) -> Result<Self, String> {
        let Request { scenario, options, .. } = request;
        let columns = Columns::new(names, &options.columns, scenario)?;
        if options.frame.is_some() && columns.find("frame").is_none() {
            return Err(format!("--frame was given, but {}", options.columns.lack("frame", &columns.names)));
        }
        let starters = (0..scenario.species.len()).map(|species| Starter::new(scenario, species)).collect();
        let (frames, taken, decimals) = (Frames::new(options.frame), Taken::default(), Decimals::default());
        let attributes = scenario.attribute_names().into_iter().filter(|name| columns.find(name).is_some()).collect();
        Ok(Self { request, columns, decimals, starters, attributes, frames, taken })
    }

    pub fn add(&mut self, cells: &[&str], place: Place) -> Result<(), Fault> {
        let frame = self.cell(cells, "frame");
        let verdict =
            frame.map_or(Ok(Verdict::Take), |(column, cell)| self.frames.judge(&self.columns.names[column], cell));
        match verdict.map_err(|problem| Fault(place, problem))? {
            Verdict::Skip => {
                self.taken.empty_lines.truncate(self.taken.gaps);
                return Ok(());
            }
            Verdict::StartAgain => self.taken = Taken::default(),
            Verdict::Take => self.taken.gaps = self.taken.empty_lines.len(),
        }
        match self.boid(cells).and_then(|boid| self.take_attributes(cells, boid.species).map(|()| boid)) {
            Ok(boid) => {
                self.taken.boids.push(boid);
                self.taken.places.push(place);
            }
            Err(problem) if frame.is_none() => return Err(Fault(place, problem)),
            Err(problem) => drop(self.taken.fault.get_or_insert(Fault(place, problem))),
        }
        Ok(())
    }

    /// Notes a row that has cells, but nothing in them.
    pub fn add_empty(&mut self, line: u64) {
        self.taken.empty_lines.push(line);
    }

    pub fn finish(mut self) -> Imported {
        self.frames.check()?;
        self.taken.fault.take().map_or(Ok(()), Err)?;
        let Taken { boids, places, .. } = &self.taken;
        let mut seen = HashSet::with_capacity(boids.len());
        if let Some(row) = boids.iter().position(|boid| !seen.insert(boid.id)) {
            let mut problem = format!("id {} is there twice; each boid needs its own", boids[row].id);
            if self.columns.find("frame").is_none() {
                problem +=
                    ". If the file has several frames, name their column with --columns frame=NAME and give --frame";
            }
            return Err(Fault(places[row], problem));
        }
        let warnings = self.warnings();
        let mut rows: Vec<usize> = (0..boids.len()).collect();
        rows.sort_by_key(|&row| boids[row].id);
        let mut state = State::from_boids(self.taken.boids);
        for (place, name) in self.attributes.iter().enumerate() {
            let values = rows.iter().map(|row| self.taken.attributes[row * self.attributes.len() + place]);
            state.attributes.insert((*name).to_owned(), values.collect());
        }
        state.complete_attributes(self.request.scenario);
        Ok((state, warnings))
    }

    fn warnings(&self) -> Vec<Warning> {
        let (Request { scenario, origin, .. }, Taken { boids, empty_lines, gaps, .. }) = (self.request, &self.taken);
        let (ignored, lacks) = (self.columns.ignored(), |role| self.columns.find(role).is_none() && !boids.is_empty());
        let mut warnings = Vec::new();
        let mut warn = |kind, part: &str, message: String| {
            warnings.push(Warning::new(kind, format!("{origin}, {part}"), message));
        };
        if !ignored.is_empty() {
            let message =
                format!("ignored {}; --columns says what a column holds, as in vx=NAME or frame=NAME", listed(ignored));
            warn(WarningKind::Ignored, "columns", message);
        }
        if lacks("vx") {
            let names = VELOCITY.headings[..scenario.dimensions()].join(", ");
            warn(
                WarningKind::MadeUp,
                "velocities",
                format!("there are no columns {names}, so random ones were made up"),
            );
        }
        if lacks("species") && scenario.species.len() > 1 {
            let name = &scenario.species.keys()[scenario.largest_species()];
            let message = format!("there is no such column, so all are `{name}` and the other species have no members");
            warn(WarningKind::MadeUp, "species", message);
        }
        let lacking: Vec<_> = scenario.attribute_names().into_iter().filter(|&name| lacks(name)).collect();
        if !lacking.is_empty() {
            let message = format!("with no column for {}, the scenario's own start counts", listed(lacking));
            warn(WarningKind::MadeUp, "attributes", message);
        }
        if let count @ 1.. = self.taken.undeclared {
            let message = format!("{count} values became 0, since the boid's species doesn't declare that attribute");
            warn(WarningKind::Ignored, "attributes", message);
        }
        if lacks("id") && *gaps > 0 {
            let line = empty_lines[0];
            let message = format!(
                "skipped {gaps} empty, the first on line {line}; with no `id` column, the ids of later rows shift down"
            );
            warn(WarningKind::Changed, "rows", message);
        }
        if self.frames.unnumbered > 0 {
            let message = format!("left out {} with no number for the frame", self.frames.unnumbered);
            warn(WarningKind::Ignored, "rows", message);
        }
        warnings
    }

    fn boid(&mut self, cells: &[&str]) -> Result<Boid, String> {
        let id = self.whole(cells, "id", ID.most)?.unwrap_or(self.taken.boids.len() as u32);
        let species = match self.cell(cells, "species") {
            Some((_, name)) => self.species(name)?,
            None => self.request.scenario.largest_species(),
        };
        let position = self.vector(cells, &POSITION)?.unwrap_or_default();
        let velocity = self.vector(cells, &VELOCITY)?.unwrap_or_else(|| self.starters[species].velocity(id));
        let mut boid = Boid::new(id, species, position, velocity);
        for heading in Heading::all(OPTIONAL, self.request.scenario.dimensions()) {
            let word = match heading.column.kind {
                Kind::Whole | Kind::Species => self.whole(cells, heading.name, heading.column.most)?,
                Kind::Float | Kind::Vector => self.float(cells, heading.name)?.map(f32::to_bits),
            };
            heading.set(&mut boid, word.unwrap_or(0));
        }
        Ok(boid)
    }

    fn take_attributes(&mut self, cells: &[&str], species: usize) -> Result<(), String> {
        for name in &self.attributes {
            let is_declared = self.request.scenario.species[species].has_attribute(name);
            let cell = self.cell(cells, name).map_or("", |(_, cell)| cell);
            // pandas, R and spreadsheets write a column of flags as words.
            let flag = || cell.to_ascii_lowercase().parse::<bool>().ok().map(f32::from);
            let number = self.decimals.parse(cell).filter(|number: &f32| number.is_finite()).or_else(flag);
            if is_declared {
                self.taken
                    .attributes
                    .push(number.ok_or_else(|| format!("{name}: expected a finite number, found `{cell:.64}`"))?);
            } else {
                self.taken.attributes.push(0.0);
                self.taken.undeclared += usize::from(number.is_some_and(|number| number != 0.0));
            }
        }
        Ok(())
    }

    /// A row's cell for `role` with its column's index, or `None` if the file has no such column.
    fn cell<'c>(&self, cells: &[&'c str], role: &str) -> Option<(usize, &'c str)> {
        self.columns.find(role).map(|column| (column, cells.get(column).copied().unwrap_or_default()))
    }

    fn species(&self, name: &str) -> Result<usize, String> {
        let known = &self.request.scenario.species;
        let in_other_case = || {
            let mut alike = known.keys().enumerate().filter(|(_, known)| known.to_lowercase() == name.to_lowercase());
            alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
        };
        let unknown =
            || format!("unknown species `{name:.64}`; {}", suggestion(name, known.keys().map(String::as_str)));
        known.get_index_of(name).or_else(in_other_case).ok_or_else(unknown)
    }

    fn vector(&mut self, cells: &[&str], column: &Column) -> Result<Option<Vec3>, String> {
        let mut vector = Vec3::ZERO;
        for (axis, role) in column.headings.iter().enumerate().take(self.request.scenario.dimensions()) {
            let Some(number) = self.float(cells, role)? else { return Ok(None) };
            vector[axis] = number;
        }
        Ok(Some(vector))
    }

    fn float(&mut self, cells: &[&str], role: &str) -> Result<Option<f32>, String> {
        let Some((column, cell)) = self.cell(cells, role) else { return Ok(None) };
        match self.decimals.parse(cell).filter(|number: &f32| number.abs() <= LARGEST_COORDINATE) {
            None => Err(format!("{}: expected a number within ±1e15, found `{cell:.64}`", self.columns.names[column])),
            number => Ok(number),
        }
    }

    fn whole(&mut self, cells: &[&str], role: &str, max: u32) -> Result<Option<u32>, String> {
        let Some((column, cell)) = self.cell(cells, role) else { return Ok(None) };
        match self.decimals.parse::<f64>(cell) {
            Some(number) if number.fract() == 0.0 && (0.0..=max.into()).contains(&number) => Ok(Some(number as u32)),
            _ => Err(format!(
                "{}: expected a whole number from 0 to {max}, found `{cell:.64}`; --columns {role}= leaves the column out",
                self.columns.names[column]
            )),
        }
    }
}
