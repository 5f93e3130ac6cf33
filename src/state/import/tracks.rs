//! Turns the rows of a table into a recording.

use std::collections::HashSet;

use glam::DVec3;
use indexmap::IndexSet;

use super::{
    Fault, Imported, Place, Reader, Request,
    columns::{Columns, is_called, listed},
    label::Label,
    row::Row,
};
use crate::{
    Warning, WarningKind,
    state::{
        Individual, Recording,
        columns::{POSITION, VELOCITY},
        recording::Sighting,
    },
};

const MOST_SPECIES: usize = 64;

pub(super) struct Tracks<'a> {
    request: Request<'a>,
    /// The bits of each frame's number, those in which nobody was seen included.
    frames: HashSet<u64>,
    species: IndexSet<String>,
    /// Each one's species and label. Both are numbered as they come.
    tracks: IndexSet<(u32, Label)>,
    /// A missing z or vz is NaN here, since it matters only if the file proves to be in 3D.
    sightings: Vec<(Sighting, Place)>,
    gaps: usize,
    unnumbered: usize,
}

impl<'a> Tracks<'a> {
    pub fn new(request: Request<'a>) -> Self {
        let (frames, species, tracks, sightings) = Default::default();
        Self { request, frames, species, tracks, sightings, gaps: 0, unnumbered: 0 }
    }

    fn sighting(&mut self, row: &mut Row<'_>) -> Result<Option<Sighting>, String> {
        if row.lacks("frame") {
            self.unnumbered += 1;
            return Ok(None);
        }
        // Adding 0 turns -0 into 0.
        let frame = row.number::<f64>("frame")?.unwrap_or(0.0) + 0.0;
        self.frames.insert(frame.to_bits());
        let Some(position) = vector(row, POSITION.headings)? else {
            self.gaps += 1;
            return Ok(None);
        };
        let name =
            row.cell("species").map(|(_, name)| name).filter(|name| !name.is_empty()).unwrap_or(Recording::SPECIES);
        let species = self.species.get_index_of(name).unwrap_or_else(|| self.species.insert_full(name.to_owned()).0);
        if species == MOST_SPECIES {
            return Err(format!(
                "there are more than {MOST_SPECIES} species; --columns species= leaves the column out"
            ));
        }
        if self.sightings.len() == Recording::MOST_POSITIONS {
            return Err(format!("a recording has at most {} positions; split the file", Recording::MOST_POSITIONS));
        }
        let label = row.cell("id").and_then(|(_, cell)| Label::of(cell));
        let track = label.map(|label| self.tracks.insert_full((species as u32, label)).0 as u32);
        let individual = Individual { position, velocity: vector(row, VELOCITY.headings)? };
        Ok(Some(Sighting { frame, species: species as u32, track, individual }))
    }

    /// With the label of each of the recording's tracks.
    pub fn into_recording(mut self) -> Result<(Recording, Vec<Label>, [usize; 2]), Fault> {
        self.check_each_once()?;
        let is_off_plane = |vector: DVec3| vector.z.abs() > 0.0;
        let is_deep = |one: Individual| is_off_plane(one.position) || one.velocity.is_some_and(is_off_plane);
        let dimensions = if self.sightings.iter().any(|(one, _)| is_deep(one.individual)) { 3 } else { 2 };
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

        let found = self.sightings.len();
        let ordered = |(one, _): (Sighting, Place)| {
            let Individual { position, velocity } = one.individual;
            Some(Sighting {
                species: species_ranks[one.species as usize] as u32,
                track: one.track.map(|track| ranks[track as usize]),
                individual: Individual { position: complete(position)?, velocity: velocity.and_then(complete) },
                ..one
            })
        };
        let sightings: Vec<_> = std::mem::take(&mut self.sightings).into_iter().filter_map(ordered).collect();
        let mut frames: Vec<_> = self.frames.into_iter().map(f64::from_bits).collect();
        frames.sort_by(f64::total_cmp);
        let left_out = [self.gaps + found - sightings.len(), self.unnumbered];
        let recording = Recording::new(dimensions, frames, species.into_iter().cloned().collect(), sightings);
        Ok((recording, tracks.into_iter().map(|((label, _), _)| label.clone()).collect(), left_out))
    }

    fn check_each_once(&mut self) -> Result<(), Fault> {
        // The sort is stable, so the later line of two is named.
        self.sightings.sort_by(|(one, _), (other, _)| one.frame.total_cmp(&other.frame));
        let mut latest = vec![None; self.tracks.len()];
        for &(Sighting { frame, track, .. }, place) in &self.sightings {
            if let Some(track) = track.filter(|&track| latest[track as usize].replace(frame) == Some(frame)) {
                let problem = format!(
                    "id {} is there twice in frame {frame}; --columns id=NAME,frame=NAME says which columns tell \
                     individuals and frames apart",
                    self.tracks[track as usize].1
                );
                return Err(Fault(place, problem));
            }
        }
        Ok(())
    }
}

impl Reader for Tracks<'_> {
    type Read = Recording;

    fn request(&self) -> Request<'_> {
        self.request
    }

    fn begin(&mut self, columns: &Columns) -> Result<(), String> {
        columns.check_velocity(2)
    }

    fn add(&mut self, row: &mut Row<'_>, place: Place) -> Result<(), Fault> {
        let sighting = self.sighting(row).map_err(|problem| Fault(place, problem))?;
        self.sightings.extend(sighting.map(|sighting| (sighting, place)));
        Ok(())
    }

    fn finish(self, columns: &Columns) -> Imported<Self> {
        let origin = self.request.origin;
        let is_untracked = [0, self.sightings.len()].contains(&self.tracks.len()) && self.frames.len() > 1;
        let (recording, _, [gaps, unnumbered]) = self.into_recording()?;
        columns.check_velocity(recording.dimensions())?;
        if recording.counts()[0] == 0 {
            return Err("no row has a position".to_owned().into());
        }
        let species = recording.species();
        let has_twin = |name: &&str| species.iter().any(|other| other.as_str() != *name && is_called(other, name));
        let twins = listed(species.iter().map(String::as_str).filter(has_twin));
        let all = [
            (!twins.is_empty(), "species", format!("{twins} differ only in letter case, and are measured apart")),
            (gaps > 0, "gaps", format!("left out {gaps} whose positions are missing")),
            (
                is_untracked && columns.find("vx").is_none(),
                "ids",
                "none is in two frames; --columns id=NAME says which column names the tracks".to_owned(),
            ),
            (unnumbered > 0, "rows", format!("left out {unnumbered} with no number for the frame")),
            (
                columns.find("frame").is_none() && columns.find("vx").is_none(),
                "frames",
                "there is no such column, so all rows are one frame; --columns frame=NAME names it".to_owned(),
            ),
        ];
        let due = all.into_iter().filter(|&(is_due, ..)| is_due);
        let warning = |(_, part, message)| Warning::new(WarningKind::Ignored, format!("{origin}, {part}"), message);
        Ok((recording, due.map(warning).collect()))
    }
}

/// `None` without x or y.
fn vector(row: &mut Row<'_>, roles: &[&str]) -> Result<Option<DVec3>, String> {
    let mut along = |axis: usize| if row.lacks(roles[axis]) { Ok(Some(f64::NAN)) } else { row.number(roles[axis]) };
    let (x, y, z) = (along(0)?, along(1)?, along(2)?.unwrap_or(0.0));
    Ok(x.zip(y).map(|(x, y)| DVec3::new(x, y, z)).filter(|vector| vector.truncate().is_finite()))
}
