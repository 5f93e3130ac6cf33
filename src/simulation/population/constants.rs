//! What shaders are told of the world when they compile.

use super::boid_constants;
use crate::{
    gpu::Constants,
    scenario::{Edges, Scenario},
};

/// `constants` with the number of attributes.
pub(crate) fn with_attributes(constants: Constants, scenario: &Scenario) -> Constants {
    constants.number("ATTRIBUTES", scenario.attribute_names().len() as u32)
}

/// What every shader that reads boids in their world must know.
pub(crate) fn space(scenario: &Scenario) -> Constants {
    boid_constants(scenario.dimensions())
        .number("WRAPPING", scenario.world.axes_with(Edges::Wrap))
        .number("BOUNCING", scenario.world.axes_with(Edges::Bounce))
}
