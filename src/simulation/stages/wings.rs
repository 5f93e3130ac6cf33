//! Beats the wings and tails of 3D creatures. It is a part of the step, so that a picture follows from the state alone.
//! No rule reads what it writes.

use super::stage::{Planning, Stage, Starting};
use crate::{
    gpu::Shader,
    scenario::rule::Setup,
    simulation::{
        passes::{Parameters, Pass},
        space,
    },
    wgsl::Flag,
};

#[derive(Debug)]
pub(in crate::simulation) struct Wings;

impl Stage for Wings {
    fn new(_: &Starting<'_>) -> Self {
        Self
    }

    fn passes(Planning { world, scenario, planes, .. }: Planning<'_>) -> Vec<Pass> {
        let pass = |index: usize| {
            let setup = Setup::default()
                .number("steps_per_second", scenario.steps_per_second)
                .number("beats_per_second", scenario.beats_per_second(index).into())
                .number("glides", scenario.creature(index).glides().into())
                .flag(Flag::PERCHES, scenario.species[index].perch.is_some());
            let (parameters, constants) = Parameters::new([&setup], planes.constants(space(scenario)));
            world.pass_over(index, Shader::compute("step/beat", "beat", constants), &parameters)
        };
        let has_any = |&index: &usize| scenario.is_winged(index) && !world.slots(index).is_empty();
        (0..scenario.species.len()).filter(has_any).map(pass).collect()
    }
}
