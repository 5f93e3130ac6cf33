//! Turns the rows of one or more tables into a recording.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use indexmap::IndexSet;

use super::{
    RowPlace, TableFault,
    columns::ColumnPlaces,
    label::Label,
    names::{is_called, listed, seconds_in_unit_of},
    row::TableRow,
};
use crate::{
    Warning, WarningKind,
    options::OptionNames,
    state::{
        Individual, Recording, Wrap,
        columns::{POSITION, VELOCITY},
        recording::{FrameTimes, Sighting},
    },
};

const MOST_SPECIES: usize = 64;

#[derive(Default)]
pub(super) struct Tracks {
    /// By the bits of each frame's number, its earliest and latest time. Frames in which nobody was seen are here too.
    frames: HashMap<u64, Option<[f64; 2]>>,
    species: IndexSet<String>,
    /// Each one's species and label. Both are numbered as they come.
    tracks: IndexSet<(u32, Label)>,
    /// Of the tables that have ended. A missing z or vz is NaN here, since it matters only if they prove to be in 3D.
    sightings: Vec<Sighting>,
    /// Of the table that is being read.
    fresh: Vec<(Sighting, RowPlace)>,
    tables: u64,
    gaps: usize,
    unnumbered: usize,
    branches: usize,
    /// What the files say of their world.
    pub wrap: Option<Wrap>,
    clock: FrameTimes,
    may_be_corners: bool,
    lacks_frames: bool,
    options: &'static OptionNames,
}

impl Tracks {
    pub fn add(&mut self, row: &mut TableRow<'_>, place: RowPlace) -> Result<(), TableFault> {
        let sighting = self.sighting(row).map_err(|problem| TableFault(place, problem))?;
        self.fresh.extend(sighting.map(|sighting| (sighting, place)));
        Ok(())
    }

    fn sighting(&mut self, row: &mut TableRow<'_>) -> Result<Option<Sighting>, String> {
        if row.lacks("frame") {
            self.unnumbered += 1;
            return Ok(None);
        }
        let frame = row.moment("frame")?.unwrap_or(0.0);
        let times = self.frames.entry(frame.to_bits()).or_default();
        if let Some(time) = row.moment("time")? {
            *times = Some(times.map_or([time; 2], |[first, last]| [first.min(time), last.max(time)]));
        }
        let Some(position) = vector(row, POSITION.components)? else {
            self.gaps += 1;
            return Ok(None);
        };
        let name =
            row.cell("species").map(|(_, name)| name).filter(|name| !name.is_empty()).unwrap_or(Recording::SPECIES);
        let species = self.species.get_index_of(name).unwrap_or_else(|| self.species.insert_full(name.to_owned()).0);
        if species == MOST_SPECIES {
            let columns = row.columns.options.columns;
            return Err(format!(
                "there are more than {MOST_SPECIES} species; {columns} species= leaves the column out"
            ));
        }
        if self.sightings.len() + self.fresh.len() == Recording::MOST_POSITIONS {
            return Err(format!("a recording has at most {} positions; split the file", Recording::MOST_POSITIONS));
        }
        let label = row.cell("id").and_then(|(_, cell)| Label::of(cell));
        let track = label.map(|label| self.tracks.insert_full((species as u32, label)).0 as u32);
        let individual = Individual { position, velocity: vector(row, VELOCITY.components)? };
        Ok(Some(Sighting { frame, species: species as u32, track, individual }))
    }

    /// Call it after each table's rows.
    pub fn end_table(&mut self, columns: &ColumnPlaces) -> Result<(), TableFault> {
        self.options = columns.options;
        // The sort is stable, so the later line of two is named.
        self.fresh.sort_by(|(one, _), (other, _)| one.frame.total_cmp(&other.frame));
        let is_one_animal = self.fresh.array_windows().all(|[(one, _), (next, _)]| one.frame != next.frame);
        if columns.find("id").is_none() && columns.find("frame").is_some() && is_one_animal {
            let label = Label::Word { stem: String::new(), number: Some(self.tables), text: String::new() };
            for (one, _) in &mut self.fresh {
                one.track = Some(self.tracks.insert_full((one.species, label.clone())).0 as u32);
            }
        }
        self.part_branches(columns)?;
        let is_deep = self.fresh.iter().any(|(one, _)| is_deep(one.individual));
        columns.check_velocity(if is_deep { 3 } else { 2 })?;

        let time = columns.find("time").or(columns.find("frame")).map_or("", |column| &columns.names[column]);
        self.clock = FrameTimes {
            column: time.to_owned(),
            seconds_in_unit: if columns.has_dates { 1.0 } else { seconds_in_unit_of(time) },
            has_dates: columns.has_dates,
            counts_frames: columns.has_only_times,
            ..FrameTimes::default()
        };
        self.may_be_corners = columns.may_be_corners;
        self.lacks_frames |= columns.find("frame").is_none() && columns.find("vx").is_none();
        self.sightings.extend(self.fresh.drain(..).map(|(one, _)| one));
        self.tables += 1;
        Ok(())
    }

    /// A track that has split is in a frame twice. Nothing says which branch goes on where, so they lose their track.
    fn part_branches(&mut self, columns: &ColumnPlaces) -> Result<(), TableFault> {
        for frame in self.fresh.chunk_by_mut(|(one, _), (next, _)| one.frame == next.frame) {
            let (mut seen, mut split) = (HashSet::new(), HashSet::new());
            for &(Sighting { frame, track, .. }, place) in &*frame {
                let Some(track) = track.filter(|&track| !seen.insert(track)) else { continue };
                if !columns.numbers_detections() {
                    return Err(TableFault(place, twice(&self.tracks[track as usize].1, frame, columns.options)));
                }
                split.insert(track);
            }
            for (one, _) in frame {
                self.branches += usize::from(one.track.take_if(|track| split.contains(track)).is_some());
            }
        }
        Ok(())
    }

    /// The recording, the label of each of its tracks, and warnings that call the tables `origin`.
    pub fn finish(mut self, origin: &str) -> Result<(Recording, Vec<Label>, Vec<Warning>), String> {
        let dimensions = if self.sightings.iter().any(|one| is_deep(one.individual)) { 3 } else { 2 };
        let complete = |vector: DVec3| {
            Some(if dimensions == 2 { vector.with_z(0.0) } else { vector }).filter(|own| own.is_finite())
        };

        // Tracks go by their labels, and species by their first tracks, as a run has them.
        let mut tracks: Vec<_> =
            self.tracks.iter().map(|(species, label)| (label, &self.species[*species as usize])).zip(0..).collect();
        tracks.sort();
        let mut untracked: Vec<_> = self.species.iter().collect();
        untracked.sort();
        let species: IndexSet<_> = tracks.iter().map(|&((_, name), _)| name).chain(untracked).collect();
        let species_ranks: Vec<_> = self.species.iter().filter_map(|name| species.get_index_of(&name)).collect();
        let mut ranks = vec![0; tracks.len()];
        tracks.iter().zip(0..).for_each(|(&(_, track), rank)| ranks[track] = rank);
        let labels: Vec<_> = tracks.iter().map(|((label, _), _)| (*label).clone()).collect();

        let found = self.sightings.len();
        let ordered = |one: Sighting| {
            let Individual { position, velocity } = one.individual;
            Some(Sighting {
                species: species_ranks[one.species as usize] as u32,
                track: one.track.map(|track| ranks[track as usize]),
                individual: Individual { position: complete(position)?, velocity: velocity.and_then(complete) },
                ..one
            })
        };
        let sightings: Vec<_> = std::mem::take(&mut self.sightings).into_iter().filter_map(ordered).collect();
        self.gaps += found - sightings.len();
        let mut frames: Vec<_> = self.frames.iter().map(|(&bits, &times)| (f64::from_bits(bits), times)).collect();
        frames.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        let (clock, species) =
            (self.clock.clone().with_times(&frames, self.options)?, species.into_iter().cloned().collect());
        let frames = frames.into_iter().map(|(frame, _)| frame).collect();
        let mut recording = Recording::new(dimensions, frames, species, sightings);
        (recording.clock, recording.wrap, recording.may_be_corners) = (clock, self.wrap, self.may_be_corners);
        if let Some((track, frame)) = recording.repeated_track() {
            return Err(twice(&labels[track as usize], frame, self.options));
        }
        let warnings = self.warnings(&recording, origin);
        Ok((recording, labels, warnings))
    }

    fn warnings(&self, recording: &Recording, origin: &str) -> Vec<Warning> {
        let Self { gaps, unnumbered, branches, options: OptionNames { columns, .. }, .. } = *self;
        let (species, [positions, moving]) = (recording.species(), recording.counts());
        let has_twin = |name: &&str| species.iter().any(|other| other.as_str() != *name && is_called(other, name));
        let twins = listed(species.iter().map(String::as_str).filter(has_twin));
        let lacks_ids = [0, positions].contains(&self.tracks.len()) && self.frames.len() > 1 && moving == 0;
        let one_frame = format!("there is no such column, so all rows are one frame; {columns} frame=NAME names it");
        let all = [
            (!twins.is_empty(), "species", format!("{twins} differ only in letter case, and are measured apart")),
            (gaps > 0, "gaps", format!("left out {gaps} of the rows, whose positions are missing")),
            (branches > 0, "tracks", format!("{branches} positions are on the branches of a track that splits")),
            (lacks_ids, "ids", format!("none is in two frames; {columns} id=NAME says which column names the tracks")),
            (unnumbered > 0, "rows", format!("left out {unnumbered} of the rows, with no number for the frame")),
            (self.lacks_frames, "frames", one_frame),
        ];
        let due = all.into_iter().filter(|&(is_due, ..)| is_due);
        due.map(|(_, part, message)| Warning::new(WarningKind::Ignored, format!("{origin}, {part}"), message)).collect()
    }
}

fn twice(label: &Label, frame: f64, OptionNames { columns, .. }: &OptionNames) -> String {
    let advice = format!("{columns} id=NAME,frame=NAME says which columns tell individuals and frames apart");
    format!("id {label} is there twice in frame {frame}; {advice}")
}

fn is_deep(one: Individual) -> bool {
    [Some(one.position), one.velocity].into_iter().flatten().any(|vector| vector.z.abs() > 0.0)
}

/// `None` without x or y.
fn vector(row: &mut TableRow<'_>, roles: &[&str]) -> Result<Option<DVec3>, String> {
    let mut along = |axis: usize| if row.lacks(roles[axis]) { Ok(Some(f64::NAN)) } else { row.number(roles[axis]) };
    let (x, y, z) = (along(0)?, along(1)?, along(2)?.unwrap_or(0.0));
    Ok(x.zip(y).map(|(x, y)| DVec3::new(x, y, z)).filter(|vector| vector.truncate().is_finite()))
}
