//! Completes the report on the inspected boid, while that is still in its slot.

use super::stage::{Planning, Stage, Starting};
use crate::{
    gpu::Shader,
    scenario::rule::Setup,
    simulation::{
        NONE,
        passes::{Parameters, Pass},
        space, with_attributes,
    },
};

#[derive(Debug)]
pub(in crate::simulation) struct Inspector;

impl Stage for Inspector {
    fn new(_: &Starting<'_>) -> Self {
        Self
    }

    fn passes(Planning { world, scenario, .. }: Planning<'_>) -> Vec<Pass> {
        let constants = with_attributes(space(scenario), scenario);
        let report = |index: usize| {
            let (radius, nearest) = super::rules::sight(scenario, index);
            let setup = Setup::default()
                .number("vision_radius", radius)
                .whole("nearest", nearest)
                .whole("lists_neighbours", scenario.species[index].defers().into());
            let (parameters, constants) = Parameters::new([&setup], constants.clone());
            let pass = world.pass_over(index, Shader::compute("step/report", "report", constants), &parameters);
            pass.only_if(|step| step.inspected != NONE)
        };
        (0..scenario.species.len()).filter(|&index| !world.slots(index).is_empty()).map(report).collect()
    }
}
