//! Turns the rows of one frame into boids, and keeps track of what was ignored or made up.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::{
    FrameChoice, Imported, ReadOptions, Reader, RowPlace, TableFault, TableInput,
    columns::ColumnPlaces,
    frames::{FramePicker, Verdict, number},
    label::Label,
    names::listed,
    row::TableRow,
    tracks::Tracks,
};
use crate::{
    Scenario, Warning, WarningKind,
    options::OptionNames,
    scenario::{LIFE_COLUMNS, suggestion},
    state::{
        Boid, Component, LARGEST_ID, Life, Starter, State, TrackOptions, Wrap,
        columns::{Column, ColumnKind, ID, OPTIONAL, POSITION, VELOCITY},
    },
    text::quoted,
};

/// Ids below this fit every adapter.
const SAFE_IDS: usize = 1 << 23;

pub(super) struct StateRows<'a> {
    scenario: &'a Scenario,
    request: TableInput<'a>,
    /// With a choice, the file is taken for a tracker's, which may have gaps and any ids.
    choice: Option<FrameChoice>,
    /// The scenario's attributes that the file has.
    attributes: Vec<&'a str>,
    frames: FramePicker,
    taken: Taken,
    /// Every frame, if the velocities must come from those round the chosen one.
    tracks: Option<Tracks>,
    trusts_tracks: bool,
    has_turnover: bool,
}

/// The rows of the chosen frame so far.
#[derive(Default)]
struct Taken {
    /// A velocity that the file lacks is NaN.
    boids: Vec<Boid>,
    /// For each boid, what a tracker calls it.
    labels: Vec<Option<Label>>,
    /// For each boid, where a population can change.
    lives: Vec<Life>,
    /// For each boid, a value for each of the file's attributes.
    attributes: Vec<f32>,
    /// How many values were not 0, though the boid's species lacks the attribute.
    undeclared: usize,
    /// How many rows have no position.
    unseen: usize,
    places: Vec<RowPlace>,
    /// An error in these rows. It is deferred, since the frame may prove not to be the last, or not the only one.
    fault: Option<TableFault>,
    /// The lines of empty rows, and how many of them have a boid after them.
    empty_lines: Vec<u64>,
    gaps: usize,
}

impl Taken {
    /// Drops those at a place that stands for a gap.
    fn leave_out(&mut self, lost: Vec3) {
        while let Some(row) = self.boids.iter().rposition(|boid| boid.position == lost) {
            let width = self.attributes.len() / self.boids.len();
            self.attributes.drain(row * width..(row + 1) * width);
            _ = (self.boids.remove(row), self.labels.remove(row), self.places.remove(row));
            _ = (!self.lives.is_empty()).then(|| self.lives.remove(row));
            self.unseen += 1;
        }
    }

    /// Of the branches of a track that has split, only the first keeps its name.
    fn part_branches(&mut self, columns: &ColumnPlaces) {
        let mut seen = HashSet::new();
        for label in self.labels.iter_mut().filter(|_| columns.numbers_detections()) {
            label.take_if(|label| !seen.insert(label.clone()));
        }
    }
}

impl Reader for StateRows<'_> {
    type Made = State;

    fn request(&self) -> TableInput<'_> {
        self.request
    }

    fn scenario(&self) -> Option<&Scenario> {
        Some(self.scenario)
    }

    fn begin(&mut self, columns: &ColumnPlaces) -> Result<(), String> {
        let (has, lack) =
            (|role: &str| columns.find(role).is_some(), |role| self.request.columns.lack(role, &columns.names));
        if self.scenario.dimensions() == 3 && !has("z") {
            return Err(format!("the scenario's world is 3D, but {}", lack("z")));
        }
        columns.check_velocity(self.scenario.dimensions())?;
        if self.choice.is_some() && !has("frame") {
            return Err(format!("{} was given, but {}", columns.options.frame, lack("frame")));
        }
        self.attributes = self.scenario.attribute_names().into_iter().filter(|name| has(name)).collect();
        self.tracks = (self.choice.is_some() && has("id") && !has("vx")).then(Tracks::default);
        Ok(())
    }

    fn only_frame(&self) -> Option<FrameChoice> {
        self.choice.filter(|_| self.tracks.is_none())
    }

    fn add(&mut self, row: &mut TableRow<'_>, place: RowPlace) -> Result<(), TableFault> {
        self.tracks.iter_mut().try_for_each(|tracks| tracks.add(row, place))?;
        let frame = row.cell("frame");
        if let Some((_, cell)) = frame.filter(|(_, cell)| self.choice.is_some() && number(cell).is_some()) {
            // So that `1,000` is refused, and not taken for frame 1.
            row.decimals.parse::<f64>(cell);
        }
        let verdict = frame.map_or(Ok(Verdict::Take), |(column, cell)| self.frames.judge(column, cell));
        match verdict.map_err(|problem| TableFault(place, problem))? {
            Verdict::Skip => {
                self.taken.empty_lines.truncate(self.taken.gaps);
                return Ok(());
            }
            Verdict::StartAgain => self.taken = Taken::default(),
            Verdict::Take => self.taken.gaps = self.taken.empty_lines.len(),
        }
        if self.is_gap(row, &POSITION) {
            self.taken.unseen += 1;
            return Ok(());
        }
        let read = self.boid(row).and_then(|boid| Ok((boid, self.has_turnover.then(|| life(row)).transpose()?)));
        match read.and_then(|read| self.take_attributes(row, read.0.species).map(|()| read)) {
            Ok((boid, life)) => {
                self.taken.boids.push(boid);
                self.taken.lives.extend(life);
                self.taken.labels.extend(self.choice.and(row.cell("id")).map(|(_, cell)| Label::of(cell)));
                self.taken.places.push(place);
            }
            Err(problem) if frame.is_none() => return Err(TableFault(place, problem)),
            Err(problem) => drop(self.taken.fault.get_or_insert(TableFault(place, problem))),
        }
        Ok(())
    }

    fn add_empty(&mut self, line: u64) {
        self.taken.empty_lines.push(line);
    }

    fn finish(mut self, columns: &ColumnPlaces) -> Imported<Self> {
        self.frames.check()?;
        self.taken.fault.take().map_or(Ok(()), Err)?;
        let of_tracks = self.follow_tracks(columns)?;
        self.taken.part_branches(columns);
        let renumbered = self.number_by_labels();
        self.check_ids(columns)?;
        let velocities = self.complete_velocities(columns, &of_tracks);
        let warnings = velocities.into_iter().chain(renumbered).chain(self.warnings(columns)).collect();
        let mut rows: Vec<usize> = (0..self.taken.boids.len()).collect();
        rows.sort_by_key(|&row| self.taken.boids[row].id);
        let mut state = State::from_boids(self.taken.boids);
        for (place, name) in self.attributes.iter().enumerate() {
            let values = rows.iter().map(|row| self.taken.attributes[row * self.attributes.len() + place]);
            state.attributes.insert((*name).to_owned(), values.collect());
        }
        // The run starts at step 0, when the youngest is of age 0 and the others are so much older. All are
        // there from that step.
        let latest = self.taken.lives.iter().map(|life| life.born).max().unwrap_or(0);
        let aged =
            |life: &Life| Life { birth_time: 0.0 - (latest - life.born) as f64 * self.scenario.dt, born: 0, ..*life };
        state.lives = rows.iter().filter_map(|&row| self.taken.lives.get(row)).map(aged).collect();
        state.complete_attributes(self.scenario);
        Ok((state, warnings))
    }
}

impl<'a> StateRows<'a> {
    pub fn new(scenario: &'a Scenario, origin: &'a str, options: &'a ReadOptions) -> Self {
        let ReadOptions { frame, columns, trusts_tracks } = options;
        Self {
            scenario,
            request: TableInput { origin, columns },
            choice: *frame,
            attributes: Vec::new(),
            frames: FramePicker::new(*frame, columns.options),
            taken: Taken::default(),
            tracks: None,
            trusts_tracks: *trusts_tracks,
            has_turnover: scenario.has_turnover(),
        }
    }

    fn warning(&self, kind: WarningKind, part: &str, message: impl Into<String>) -> Warning {
        Warning::new(kind, format!("{}, {part}", self.request.origin), message)
    }

    /// Labels that can be ids are kept. Otherwise all are numbered in their order, and those without one come last.
    fn number_by_labels(&mut self) -> Option<Warning> {
        let Taken { boids, labels, .. } = &mut self.taken;
        let largest = if self.has_turnover { LARGEST_ID } else { SAFE_IDS.max(2 * labels.len()) as u64 - 1 };
        let as_id = |label: &Option<Label>| match label {
            Some(Label::Number(number)) => u64::try_from(*number).ok().filter(|&id| id <= largest),
            _ => None,
        };
        if let Some(ids) = labels.iter().map(as_id).collect::<Option<Vec<_>>>() {
            boids.iter_mut().zip(ids).for_each(|(boid, id)| boid.id = id);
            return None;
        }
        let mut known: Vec<_> = labels.iter().flatten().collect();
        known.sort();
        let mut spare = known.len()..;
        for (boid, label) in boids.iter_mut().zip(&*labels) {
            let rank = label.as_ref().map(|label| known.partition_point(|&other| other < label));
            boid.id = rank.or_else(|| spare.next()).unwrap_or_default() as u64;
        }
        let first = known.first().map_or(String::new(), |first| format!(", so {first} is 0"));
        let message = format!("not all are small whole numbers, so they were numbered in their order{first}");
        Some(self.warning(WarningKind::Changed, "ids", message))
    }

    fn check_ids(&self, columns: &ColumnPlaces) -> Result<(), TableFault> {
        let Taken { boids, labels, places, .. } = &self.taken;
        let mut seen = HashSet::with_capacity(boids.len());
        let Some(row) = boids.iter().position(|boid| !seen.insert(boid.id)) else { return Ok(()) };
        let id = labels.get(row).cloned().flatten().unwrap_or(Label::Number(boids[row].id as _));
        let mut problem = format!("id {id} is there twice; each boid needs its own");
        if columns.find("frame").is_none() {
            let OptionNames { columns, frame, .. } = columns.options;
            problem += &format!(
                ". If the file has several frames, name their column with {columns} frame=NAME and give {frame}"
            );
        }
        Err(TableFault(places[row], problem))
    }

    /// The velocity of each track in the chosen frame. A usual frame counts as a step.
    fn follow_tracks(&mut self, columns: &ColumnPlaces) -> Result<HashMap<Label, Vec3>, TableFault> {
        let Some((mut tracks, frame)) = self.tracks.take().zip(self.frames.chosen()) else { return Ok(HashMap::new()) };
        tracks.end_table(columns)?;
        let (mut recording, labels, _) = tracks.finish(self.request.origin)?;
        let wrap = Some(Wrap::of(&self.scenario.world));
        let lost = recording.complete(&TrackOptions {
            frame_rate: None,
            wrap,
            trusts_tracks: self.trusts_tracks,
            option_names: columns.options,
        })?;
        lost.iter().for_each(|lost| self.taken.leave_out(lost.place.as_vec3()));
        let pace = recording.time_of_a_frame() / self.scenario.dt;
        let labelled = |(track, own): (u32, glam::DVec3)| (labels[track as usize].clone(), (own * pace).as_vec3());
        Ok(recording.velocities_in(frame).map(labelled).collect())
    }

    /// From the tracks, or else at random.
    fn complete_velocities(&mut self, columns: &ColumnPlaces, of_tracks: &HashMap<Label, Vec3>) -> Option<Warning> {
        let scenario = self.scenario;
        let starters: Vec<_> = (0..scenario.species.len()).map(|species| Starter::new(scenario, species)).collect();
        let (mut derived, mut random) = (0, 0);
        for (row, boid) in self.taken.boids.iter_mut().enumerate().filter(|(_, boid)| boid.velocity.is_nan()) {
            let found = self.taken.labels.get(row).and_then(|label| of_tracks.get(label.as_ref()?));
            *if found.is_some() { &mut derived } else { &mut random } += 1;
            boid.velocity = found.copied().unwrap_or_else(|| starters[boid.species].velocity(boid.id));
        }
        let names = VELOCITY.components[..scenario.dimensions()].join(", ");
        let message = match (derived, random) {
            (0, 0) => return None,
            (0, _) if columns.find("vx").is_some() => format!("{random} are missing, so random ones were made up"),
            (0, _) => format!("there are no columns {names}, so random ones were made up"),
            (_, 0) => {
                format!("there are no columns {names}, so they are differences over frames, each taken as a step")
            }
            _ => format!(
                "there are no columns {names}, so {derived} are differences over frames, each taken as a step, and \
                 {random} random ones were made up"
            ),
        };
        Some(self.warning(WarningKind::MadeUp, "velocities", message))
    }

    fn warnings(&self, columns: &ColumnPlaces) -> Vec<Warning> {
        let (scenario, Taken { boids, empty_lines, gaps, unseen, .. }) = (self.scenario, &self.taken);
        let lacks = |role| columns.find(role).is_none() && !boids.is_empty();
        let mut warnings = Vec::new();
        let mut warn = |kind, part: &str, message: String| warnings.push(self.warning(kind, part, message));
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
            let message = format!("left out {} of the rows, with no number for the frame", self.frames.unnumbered);
            warn(WarningKind::Ignored, "rows", message);
        }
        if *unseen > 0 {
            warn(
                WarningKind::Ignored,
                "gaps",
                format!("left out {unseen} of the rows, whose positions are missing in this frame"),
            );
        }
        warnings
    }

    fn is_gap(&self, row: &TableRow<'_>, column: &Column) -> bool {
        self.choice.is_some() && column.components[..self.scenario.dimensions()].iter().any(|role| row.lacks(role))
    }

    fn boid(&self, row: &mut TableRow<'_>) -> Result<Boid, String> {
        let largest = if self.has_turnover { LARGEST_ID } else { ID.most.into() };
        let id = if self.choice.is_some() { None } else { row.whole("id", largest)? };
        let species = match row.cell("species") {
            Some((_, name)) => self.species(name)?,
            None => self.scenario.largest_species(),
        };
        let position = self.vector(row, &POSITION)?.unwrap_or_default();
        let velocity = if self.is_gap(row, &VELOCITY) { None } else { self.vector(row, &VELOCITY)? };
        let mut boid =
            Boid::new(id.unwrap_or(self.taken.boids.len() as u64), species, position, velocity.unwrap_or(Vec3::NAN));
        for component in Component::all(OPTIONAL, self.scenario.dimensions()) {
            let word = match component.column.kind {
                ColumnKind::Whole | ColumnKind::Species => {
                    row.whole(component.name, component.column.most.into())?.map(|number| number as u32)
                }
                ColumnKind::Float | ColumnKind::Vector => row.number(component.name)?.map(f32::to_bits),
            };
            component.set(&mut boid, word.unwrap_or(0));
        }
        Ok(boid)
    }

    fn take_attributes(&mut self, row: &mut TableRow<'_>, species: usize) -> Result<(), String> {
        for name in &self.attributes {
            let is_declared = self.scenario.species[species].has_attribute(name);
            let cell = row.cell(name).map_or("", |(_, cell)| cell);
            // pandas, R and spreadsheets write a column of flags as words.
            let flag = || cell.to_ascii_lowercase().parse::<bool>().ok().map(f32::from);
            let number = row.decimals.parse(cell).filter(|number: &f32| number.is_finite()).or_else(flag);
            if is_declared {
                let problem = || format!("{name}: expected a finite number, found {}", quoted(cell));
                self.taken.attributes.push(number.ok_or_else(problem)?);
            } else {
                self.taken.attributes.push(0.0);
                self.taken.undeclared += usize::from(number.is_some_and(|number| number != 0.0));
            }
        }
        Ok(())
    }

    fn species(&self, name: &str) -> Result<usize, String> {
        let known = &self.scenario.species;
        let in_other_case = || {
            let mut alike = known.keys().enumerate().filter(|(_, known)| known.to_lowercase() == name.to_lowercase());
            alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
        };
        let unknown =
            || format!("unknown species {}; {}", quoted(name), suggestion(name, known.keys().map(String::as_str)));
        known.get_index_of(name).or_else(in_other_case).ok_or_else(unknown)
    }

    /// A flat world takes a z of 0, or none.
    fn vector(&self, row: &mut TableRow<'_>, column: &Column) -> Result<Option<Vec3>, String> {
        let mut vector = Vec3::ZERO;
        for (axis, role) in column.components.iter().enumerate() {
            if axis < self.scenario.dimensions() {
                let Some(number) = row.number(role)? else { return Ok(None) };
                vector[axis] = number;
            } else if !row.lacks(role) && row.number::<f32>(role)?.is_some_and(|number| number != 0.0) {
                let columns = row.columns.options.columns;
                return Err(format!(
                    "{role} is not 0, but the scenario's world is 2D; {columns} {role}= leaves it out"
                ));
            }
        }
        Ok(Some(vector))
    }
}

fn life(row: &mut TableRow<'_>) -> Result<Life, String> {
    let [parent, born] = LIFE_COLUMNS;
    let parent = if row.lacks(parent) || row.cell(parent).is_some_and(|(_, cell)| cell == "-1") {
        None
    } else {
        row.whole(parent, LARGEST_ID)?
    };
    Ok(Life { parent, born: row.whole(born, LARGEST_ID)?.unwrap_or(0), ..Life::default() })
}
