//! Tracked individuals, frame by frame.

use glam::DVec3;

use super::LARGEST_COORDINATE;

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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sighting {
    pub frame: f64,
    pub species: u32,
    /// From 0, over all species. `None` for one that is on no track.
    pub track: Option<u32>,
    pub individual: Individual,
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
        Self { dimensions, frames, species, sightings }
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
        Ok(Self::new(
            dimensions,
            (0..frames).map(|frame| frame as f64).collect(),
            vec![Self::SPECIES.into()],
            sightings,
        ))
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Their numbers, rising.
    pub fn frames(&self) -> &[f64] {
        &self.frames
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

    /// How many positions it holds, and how many of them have a velocity.
    pub fn counts(&self) -> [usize; 2] {
        [self.sightings.len(), self.sightings.iter().filter(|one| one.individual.velocity.is_some()).count()]
    }

    /// Gives those who lack a velocity a central difference, or a one-sided one at a track's ends and gaps. It is per
    /// `frame_rate` frames.
    pub fn complete_velocities(&mut self, frame_rate: f64) {
        self.complete_velocities_by(frame_rate, |from, to| to - from);
    }

    pub(super) fn complete_velocities_by(&mut self, frame_rate: f64, offset: impl Fn(DVec3, DVec3) -> DVec3) {
        let tracks = self.sightings.iter().filter_map(|one| one.track).max().map_or(0, |last| last as usize + 1);
        let (mut latest, mut travels) = (vec![None::<usize>; tracks], vec![(DVec3::ZERO, 0.0); self.sightings.len()]);
        let stride = self.usual_stride();
        for (index, now) in self.sightings.iter().enumerate() {
            let Some(earlier) = now.track.and_then(|track| latest[track as usize].replace(index)) else { continue };
            let (before, time) = (self.sightings[earlier].individual, now.frame - self.sightings[earlier].frame);
            if time < 1.5 * stride {
                for end in [earlier, index] {
                    travels[end].0 += offset(before.position, now.individual.position);
                    travels[end].1 += time;
                }
            }
        }
        for (one, (way, time)) in self.sightings.iter_mut().zip(travels).filter(|(_, (_, time))| *time > 0.0) {
            one.individual.velocity.get_or_insert(way / time * frame_rate);
        }
    }

    /// A file may hold only every tenth frame, or lack the frames in which nobody was seen.
    fn usual_stride(&self) -> f64 {
        let mut strides: Vec<f64> = self.frames.windows(2).map(|pair| pair[1] - pair[0]).collect();
        strides.sort_by(f64::total_cmp);
        strides.get(strides.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
    }

    /// The tracks in a frame that have a velocity.
    pub(super) fn velocities_in(&self, frame: f64) -> impl Iterator<Item = (u32, DVec3)> {
        let own = self.sightings.iter().filter(move |one| one.frame == frame);
        own.filter_map(|one| one.track.zip(one.individual.velocity))
    }
}
