//! Compiles a scenario, on the CPU alone, into three things that change at very different costs.
//!
//! | | Is | A change makes |
//! |---|---|---|
//! | Structure | The passes' shaders: dimensions, edges, and which rules and variants are on | Pipelines |
//! | Capacity | The counts of boids, cells and tree nodes | Buffers, and the bind groups that hold them |
//! | Parameters | Every other number | Nothing. Uniforms are written |
//!
//! A timeline changes only parameters. Cells are sized for its highest values, and a rule that it may
//! switch on is on throughout.

use super::{
    passes::{Build, Layout, Pass, Room},
    population::Planes,
    stages::{Planning, Stages},
};
use crate::{gpu::Shader, scenario::Scenario};

pub(super) struct Plan {
    /// The capacity, and each grid's parameters.
    pub layout: Layout,
    /// The structure, and each pass's parameters.
    pub passes: Vec<Pass>,
}

impl Plan {
    /// Several scenarios must have the same structure.
    pub fn new(scenarios: &[Scenario], room: &Room, build: Build) -> Self {
        let widest: Vec<_> = scenarios.iter().map(Scenario::at_most).collect();
        let widest: Vec<&Scenario> = widest.iter().map(AsRef::as_ref).collect();
        let layout = Layout::new(&widest, room, build);
        let of_world =
            |(world, scenario)| Stages::passes(Planning { world, scenario, planes: &Planes::of(scenario), build });
        Self { passes: build.join(layout.worlds(&widest, room).zip(scenarios).map(of_world)), layout }
    }

    /// For a lone world at its start, where its ids don't matter.
    pub fn outline(scenario: &Scenario, build: Build) -> Self {
        Self::new(std::slice::from_ref(scenario), &Room::outline(scenario), build)
    }

    pub fn shaders(&self) -> impl Iterator<Item = Shader> {
        self.passes.iter().map(|pass| pass.shader.clone())
    }
}
