//! Boids, worms and events as plain data, and the seeded start.

mod attributes;
mod checkpoint;
pub(crate) mod columns;
mod error;
mod event;
mod fields;
mod import;
mod life;
pub(crate) mod memory;
mod random;
mod recording;
mod signature;
mod start;
mod table;

pub use checkpoint::Checkpoint;
pub use columns::Boid;
pub use error::StateError;
pub use event::{CauseOfDeath, Event};
pub use import::{ColumnNames, FrameChoice, ReadOptions};
pub use life::{Life, Turnover};
pub use recording::{Individual, Lost, Recording, TrackOptions, Wrap};

pub(crate) use attributes::{draw_attribute, draw_lone_attribute};
pub(crate) use fields::{check_field, start_of_field};
pub(crate) use life::LARGEST_ID;
pub(crate) use random::{Purpose, Random, own_factor, shader_random};
pub(crate) use signature::Signature;
pub(crate) use start::Starter;
pub(crate) use table::{Cell, CellKind, Component, write_csv_row};

use glam::Vec3;
use indexmap::IndexMap;

use crate::scenario::Scenario;

/// The largest coordinate or speed, so that squares of distances stay finite in float32.
pub(crate) const LARGEST_COORDINATE: f32 = 1e15;
/// How the program's extended XYZ starts its columns. The optional ones follow.
pub(crate) const XYZ_PROPERTIES: &str = "species:S:1:pos:R:3:velo:R:3:id:I:1";
/// Likewise for PLY. The id is not called `id`, since Blender keeps that name for an attribute of its own.
pub(crate) const PLY_PROPERTIES: [&str; 8] =
    ["float x", "float y", "float z", "float vx", "float vy", "float vz", "uint boid_id", "uchar species"];
/// The key under which a Parquet file notes its world's [`Wrap`].
pub(crate) const WRAP_IN_PARQUET: &str = "murmuration.wrap";
#[cfg(not(feature = "parquet"))]
pub(crate) const NEEDS_PARQUET: &str = "Parquet files need the crate's `parquet` feature";

/// Everything that the next step depends on, besides the scenario.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// How many steps have been taken.
    pub step: u64,
    /// The boids, in id order.
    pub boids: Vec<Boid>,
    /// The attributes by name, each with a value for each of `boids`. One that is left out starts from the seed.
    pub attributes: IndexMap<String, Vec<f32>>,
    /// The worms that are out, in the order in which they popped up.
    pub worms: Vec<Worm>,
    /// How many worms have popped up besides the planned ones.
    pub unplanned_worms: u64,
    /// How many worms have been eaten.
    pub worms_eaten: u64,
    /// How many boids have been caught.
    pub catches: u64,
    /// The fields by name, each with a value for each cell, along x first. One that is left out starts from the seed.
    pub fields: IndexMap<String, Vec<f32>>,
    /// Where a population can change: one for each of `boids`. Left empty, they are all founders.
    pub lives: Vec<Life>,
    /// Likewise for each species.
    pub turnover: Vec<Turnover>,
    /// No boid of the run has had an id from this on, besides any of `boids`.
    pub next_id: u64,
    /// What else each of `boids` carries into the next step, as words by name. `memory.rs` says which there are.
    pub(crate) memory: IndexMap<String, Vec<u32>>,
}

/// A worm that is out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Worm {
    /// Its id.
    pub id: u64,
    /// Where it is.
    pub position: Vec3,
    /// The step at which it popped up.
    pub popped_up: u64,
}

impl State {
    /// One above the highest id, which is the last boid's. It is for a fixed population.
    pub(crate) fn id_limit(&self) -> u32 {
        self.boids.last().map_or(0, |boid| boid.id as u32 + 1)
    }

    /// These boids at step 0, with no worms or attributes.
    pub fn from_boids(mut boids: Vec<Boid>) -> Self {
        boids.sort_by_key(|boid| boid.id);
        Self { boids, ..Self::default() }
    }

    /// Gives each species the count that it has here. A population that can change keeps those of its start.
    pub(crate) fn count_into(&self, scenario: &mut Scenario) {
        if self.step > 0 && scenario.has_turnover() {
            return;
        }
        for (index, species) in scenario.species.values_mut().enumerate() {
            species.count = self.count(|boid| boid.species == index) as u32;
        }
    }

    /// How many of its boids are so.
    pub(crate) fn count(&self, is_so: impl Fn(&Boid) -> bool + Sync) -> usize {
        crate::cores::map_parts(&self.boids, |part| part.iter().filter(|boid| is_so(boid)).count()).iter().sum()
    }
}
