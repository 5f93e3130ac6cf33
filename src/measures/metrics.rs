//! What the GPU sums up of each species.

use glam::Vec3;

use crate::scenario::{MAX_ATTRIBUTES, MAX_FIELDS};

/// How one species is moving. With no members, each of its means is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// How many members it has.
    pub count: u32,
    /// The length of the mean unit velocity: 1 when all fly the same way.
    pub polarisation: f32,
    /// The length of the mean of unit(offset from the centre) × unit(velocity): 1 when all circle the centre.
    /// In a wrapping world the centre is the circular mean.
    pub milling: f32,
    /// The mean speed.
    pub mean_speed: f32,
    /// The mean number of neighbours in the last step.
    pub mean_neighbours: f32,
    /// How many members looked at only a sample of their crowd in the last step.
    pub sampled: u32,
    /// The mean position, as `milling` takes it.
    pub centre: Vec3,
    /// The mean unit velocity.
    pub heading: Vec3,
    /// In the order of [`Scenario::attribute_names`](crate::Scenario::attribute_names).
    pub attributes: [AttributeMetrics; MAX_ATTRIBUTES],
    /// How many members have been born or have arrived since step 0.
    pub births: u64,
    /// How many have died or left.
    pub deaths: u64,
    /// The mean of each of the scenario's fields over its cells, which is the same for all species.
    pub field_means: [f32; MAX_FIELDS],
}

impl Metrics {
    /// Where the centre is some time later, if the flock flies straight on.
    pub(crate) fn centre_after(&self, time: f32) -> Vec3 {
        self.centre + self.heading * self.mean_speed * time
    }
}

/// One attribute over one species.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AttributeMetrics {
    /// Its mean.
    pub mean: f32,
    /// Its lowest value.
    pub min: f32,
    /// Its highest value.
    pub max: f32,
}
