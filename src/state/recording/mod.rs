//! Tracked individuals, frame by frame.

mod clock;
mod continuity;
mod wrap;

pub(super) use clock::FrameTimes;
pub use wrap::Wrap;

use glam::DVec3;

use super::LARGEST_COORDINATE;
use crate::options::OptionNames;

/// One animal or boid at one moment. In 2D, z is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Individual {
    /// Where it is.
    pub position: DVec3,
    /// How it moves, if that is known.
    pub velocity: Option<DVec3>,
}

/// Who was where in each frame. A track may start, stop and have gaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    dimensions: usize,
    frames: Vec<f64>,
    species: Vec<String>,
    /// In order of frame, species and track.
    sightings: Vec<Sighting>,
    pub(super) clock: FrameTimes,
    /// If its files say so, or once it is complete.
    pub(crate) wrap: Option<Wrap>,
    /// Says where a track first crosses the side of a box that nobody has given, if its velocities hold all the same.
    pub(crate) crossing: Option<String>,
    /// Its two tracks come from columns that would also do for a box's corners.
    pub(super) may_be_corners: bool,
}

/// What a user knows of a recording, besides what it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackOptions {
    /// Frames a second.
    pub frame_rate: Option<f64>,
    /// It counts in place of any that the files give.
    pub wrap: Option<Wrap>,
    /// The tracks are taken as they are, even if they jump about.
    pub trusts_tracks: bool,
    /// For the messages.
    pub(crate) option_names: &'static OptionNames,
}

/// A place at which a tracker has put those that it could not see.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lost {
    /// Such as the origin.
    pub place: DVec3,
    /// How many positions were there.
    pub count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sighting {
    pub frame: f64,
    pub species: u32,
    /// From 0, over all species. `None` for one that is on no track.
    pub track: Option<u32>,
    pub individual: Individual,
}

/// From one frame to the next.
struct Move {
    /// The places of its two sightings.
    ends: [usize; 2],
    way: DVec3,
    time: f64,
}

impl Recording {
    /// The species of a recording that names none.
    pub const SPECIES: &str = "animal";
    /// The most positions that a recording holds.
    pub const MOST_POSITIONS: usize = 1 << 26;

    /// `frames` rise, and include those of `sightings`.
    pub(super) fn new(dimensions: usize, frames: Vec<f64>, species: Vec<String>, mut sightings: Vec<Sighting>) -> Self {
        // Those on no track go by their places, so that the order of a file's rows makes no difference.
        let order = |one: &Sighting| (one.frame, one.species, one.track, one.individual.position.to_array());
        sightings
            .sort_unstable_by(|one, other| order(one).partial_cmp(&order(other)).unwrap_or(std::cmp::Ordering::Equal));
        Self {
            dimensions,
            frames,
            species,
            sightings,
            clock: FrameTimes::default(),
            wrap: None,
            crossing: None,
            may_be_corners: false,
        }
    }

    /// From arrays of the shape (frames, individuals, dimensions). A vector with NaN or an infinity in it is missing.
    ///
    /// # Errors
    /// If they don't have that shape, or hold too many numbers or one beyond ±1e15.
    pub fn from_arrays(shape: [usize; 3], positions: &[f64], velocities: Option<&[f64]>) -> Result<Self, String> {
        let [frames, count, dimensions] = shape;
        if !(2..=3).contains(&dimensions) {
            return Err(format!("positions: expected 2 or 3 numbers for each, found {dimensions}"));
        }
        if frames.saturating_mul(count.max(1)) > Self::MOST_POSITIONS {
            return Err(format!("positions: a recording has at most {}", Self::MOST_POSITIONS));
        }
        for (name, numbers) in [("positions", positions), ("velocities", velocities.unwrap_or(positions))] {
            if numbers.len() != frames * count * dimensions {
                return Err(format!("{name}: expected the shape {shape:?}"));
            }
            if let Some(number) = numbers.iter().find(|one| one.is_finite() && one.abs() > LARGEST_COORDINATE.into()) {
                return Err(format!("{name}: expected numbers within ±1e15, found {number:e}"));
            }
        }
        let vector = |numbers: &[f64], index: usize| {
            let along = |axis| if axis < dimensions { numbers[index * dimensions + axis] } else { 0.0 };
            Some(DVec3::new(along(0), along(1), along(2))).filter(|vector| vector.is_finite())
        };
        let sighting = |index| {
            let velocity = velocities.and_then(|velocities| vector(velocities, index));
            let individual = Individual { position: vector(positions, index)?, velocity };
            Some(Sighting {
                frame: (index / count) as f64,
                species: 0,
                track: Some((index % count) as u32),
                individual,
            })
        };
        let sightings = (0..frames * count).filter_map(sighting).collect();
        let frames = (0..frames).map(|frame| frame as f64).collect();
        Ok(Self::new(dimensions, frames, vec![Self::SPECIES.into()], sightings))
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Their numbers, rising.
    pub fn frames(&self) -> &[f64] {
        &self.frames
    }

    /// The number to show for the frame with this place. Frames that have only times count from 0.
    pub fn step(&self, place: usize) -> f64 {
        if self.clock.counts_frames { place as f64 } else { self.frames[place] }
    }

    /// Each frame's time, or none if they have none.
    pub fn times(&self) -> &[f64] {
        &self.clock.times
    }

    /// Their names.
    pub fn species(&self) -> &[String] {
        &self.species
    }

    /// Those of the species with this place in [`Recording::species`] who are in the frame of this number.
    pub fn present(&self, frame: f64, species: usize) -> Vec<Individual> {
        let first = self.sightings.partition_point(|one| (one.frame, one.species as usize) < (frame, species));
        let own =
            self.sightings[first..].iter().take_while(|one| (one.frame, one.species as usize) == (frame, species));
        own.map(|one| one.individual).collect()
    }

    /// The longest diagonal of a box round one species in one frame.
    pub(crate) fn extent(&self) -> f64 {
        let diagonal = |group: &[Sighting]| {
            let positions = group.iter().map(|one| one.individual.position);
            positions.clone().fold(DVec3::MIN, DVec3::max).distance(positions.fold(DVec3::MAX, DVec3::min))
        };
        let groups = self.sightings.chunk_by(|one, next| (one.frame, one.species) == (next.frame, next.species));
        groups.map(diagonal).fold(0.0, f64::max)
    }

    /// As against arrays, which have no columns.
    pub(crate) fn is_from_a_table(&self) -> bool {
        !self.clock.column.is_empty()
    }

    /// How many positions it holds, and how many of them have a velocity.
    pub fn counts(&self) -> [usize; 2] {
        [self.sightings.len(), self.sightings.iter().filter(|one| one.individual.velocity.is_some()).count()]
    }

    /// Makes it ready to be measured. Those who lack a velocity get a central difference, or a one-sided one at a
    /// track's ends and gaps. That is for a unit of time if there are times or a frame rate, and otherwise for a frame.
    /// Returns the places that stood for gaps, and were left out.
    ///
    /// # Errors
    /// If the options contradict it, or its tracks can't be those of single individuals.
    pub fn complete(&mut self, options: &TrackOptions) -> Result<Vec<Lost>, String> {
        options.frame_rate.map(|rate| self.clock.set_rate(&self.frames, rate, options.option_names)).transpose()?;
        // The program's own files need no checking.
        let is_checked = !options.trusts_tracks && self.wrap.is_none();
        self.wrap = options.wrap.or(self.wrap);
        let lost = if is_checked { self.leave_out_the_lost() } else { Vec::new() };
        let moves = self.moves(self.wrap.unwrap_or_default());
        if is_checked {
            self.crossing = self.check_continuity(&moves, options.option_names)?;
        }
        let mut travels = vec![(DVec3::ZERO, 0.0); self.sightings.len()];
        for Move { ends, way, time } in moves {
            ends.into_iter().for_each(|end| travels[end] = (travels[end].0 + way, travels[end].1 + time));
        }
        for (Sighting { individual, .. }, (way, time)) in self.sightings.iter_mut().zip(travels) {
            individual.velocity = individual.velocity.or((time > 0.0).then(|| way / time));
            individual.position = self.wrap.unwrap_or_default().folded(individual.position);
        }
        Ok(lost)
    }

    /// Each from a frame to the next on one track, in the order of their ends.
    fn moves(&self, wrap: Wrap) -> Vec<Move> {
        let tracks = self.sightings.iter().filter_map(|one| one.track).max().map_or(0, |last| last as usize + 1);
        let (mut latest, mut place, mut moves) = (vec![None::<(usize, usize)>; tracks], 0, Vec::new());
        let stride = if self.clock.numbers_are_times { f64::INFINITY } else { self.usual_stride() };
        let times = if self.times().is_empty() { &self.frames } else { self.times() };
        for (index, now) in self.sightings.iter().enumerate() {
            place += self.frames[place..].iter().take_while(|&&frame| frame < now.frame).count();
            let before = now.track.and_then(|track| latest[track as usize].replace((index, place)));
            let Some((earlier, _)) = before.filter(|&(_, then)| then + 1 == place) else { continue };
            if now.frame - self.frames[place - 1] < 1.5 * stride {
                let way = wrap.offset(self.sightings[earlier].individual.position, now.individual.position);
                moves.push(Move { ends: [earlier, index], way, time: times[place] - times[place - 1] });
            }
        }
        moves.retain(|own| own.time > 0.0);
        moves
    }

    /// What the numbers of the frames usually take to grow by 1, in the unit of the velocities that it has found.
    pub(super) fn time_of_a_frame(&self) -> f64 {
        let of_pair = |place: usize| {
            let frames = if self.clock.numbers_are_times { 1.0 } else { self.frames[place] - self.frames[place - 1] };
            (self.times()[place] - self.times()[place - 1]) / frames
        };
        median((1..self.times().len()).map(of_pair).filter(|time| *time > 0.0).collect()).unwrap_or(1.0)
    }

    /// A track that is in some frame twice, and that frame.
    pub(super) fn repeated_track(&self) -> Option<(u32, f64)> {
        let repeats = |[one, next]: &[Sighting; 2]| {
            Some((one.track?, one.frame)).filter(|_| (one.track, one.frame) == (next.track, next.frame))
        };
        self.sightings.array_windows().find_map(repeats)
    }

    /// A file may hold only every tenth frame, or lack the frames in which nobody was seen.
    fn usual_stride(&self) -> f64 {
        median(self.frames.array_windows().map(|[one, next]| next - one).collect()).unwrap_or(1.0)
    }

    /// The tracks in a frame that have a velocity.
    pub(super) fn velocities_in(&self, frame: f64) -> impl Iterator<Item = (u32, DVec3)> {
        let own = self.sightings.iter().filter(move |one| one.frame == frame);
        own.filter_map(|one| one.track.zip(one.individual.velocity))
    }
}

/// Of an even number, the lower of the middle two.
fn median(numbers: Vec<f64>) -> Option<f64> {
    quantile(numbers, 0.5)
}

fn quantile(mut numbers: Vec<f64>, share: f64) -> Option<f64> {
    let place = (numbers.len().checked_sub(1)? as f64 * share) as usize;
    Some(*numbers.select_nth_unstable_by(place, f64::total_cmp).1)
}
