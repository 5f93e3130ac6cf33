//! What shaders are told of the world when they compile.

use super::boid_constants;
use crate::{
    gpu::Constants,
    scenario::{Edges, Scenario},
};

/// What every shader that reads boids in their world must know.
pub(crate) fn space(scenario: &Scenario) -> Constants {
    boid_constants(scenario)
        .number("WRAPPING", scenario.world.axes_with(Edges::Wrap))
        .number("BOUNCING", scenario.world.axes_with(Edges::Bounce))
}

/// Adds what a shader needs to go through all attributes, or to read the memory that follows them in the store.
pub(crate) fn with_attributes(constants: Constants, scenario: &Scenario) -> Constants {
    constants.number("ATTRIBUTES", scenario.attribute_names().len() as u32)
}
