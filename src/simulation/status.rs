//! What the counters tell of a simulation while it runs.

use glam::{Vec3, Vec4};
use indexmap::IndexMap;

use super::shared::{Counters, NEIGHBOUR_BITS, Report, SAMPLED, from_words};
use crate::scenario::rule::{Force, MAX_FORCES};

/// How a simulation is doing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// How many steps had been taken.
    pub step: u64,
    /// How many boids looked at only a sample of their crowd in the last step.
    pub sampled: u32,
    /// The most that did in any one step.
    pub most_sampled: u32,
    /// How many worms have been eaten.
    pub worms_eaten: u64,
    /// How many boids have been caught.
    pub catches: u64,
    /// The last step of the boid named to [`Simulation::inspect`](super::Simulation::inspect).
    pub inspection: Option<Inspection>,
}

impl Status {
    /// `inspected` is a boid's id, with the names of the attributes.
    pub(super) fn new(counters: &Counters, step: u64, inspected: Option<(u32, Vec<String>)>) -> Self {
        let report = counters.report;
        let inspected = inspected.filter(|&(id, _)| report.is_filled != 0 && report.id == id);
        Self {
            step,
            sampled: counters.sampled,
            most_sampled: counters.most_sampled,
            worms_eaten: from_words(counters.worms_eaten),
            catches: from_words(counters.catches),
            inspection: inspected.map(|(_, names)| Inspection::new(&report, names)),
        }
    }
}

/// One boid after a step, and why it moved as it did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// Its id.
    pub id: u32,
    /// Its species' place in the scenario.
    pub species: usize,
    /// Where it is.
    pub position: Vec3,
    /// How it moves.
    pub velocity: Vec3,
    /// How many neighbours it had.
    pub neighbours: u32,
    /// Whether it looked at only a sample of them.
    pub sampled: bool,
    /// How many worms it has eaten and boids it has caught.
    pub fed: u32,
    /// Its attributes, by name.
    pub attributes: IndexMap<String, f32>,
    /// What each rule added to its acceleration.
    pub forces: Forces,
}

/// What each rule added to a boid's acceleration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forces([Vec3; MAX_FORCES]);

impl Forces {
    /// Each force with its label, as the inspector lists them.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Vec3)> {
        Force::all().map(|force| force.label).zip(self.0)
    }
}

impl Inspection {
    fn new(report: &Report, attribute_names: Vec<String>) -> Self {
        Self {
            id: report.id,
            species: report.species as usize,
            position: report.new_position,
            velocity: report.new_velocity,
            neighbours: report.senses & NEIGHBOUR_BITS,
            sampled: report.senses & SAMPLED != 0,
            fed: report.fed,
            attributes: attribute_names.into_iter().zip(report.attributes.iter().flat_map(Vec4::to_array)).collect(),
            forces: Forces(report.forces.map(Vec4::truncate)),
        }
    }
}
