//! Compiles a scenario, on the CPU alone, into three things that change at very different costs.
//!
//! | | Is | A change makes |
//! |---|---|---|
//! | Structure | The passes' shaders: dimensions, edges, and which rules and variants are on | Pipelines |
//! | Capacity | The counts of boids, cells and tree nodes | Buffers, and the bind groups that hold them |
//! | Parameters | Every other number | Nothing. Uniforms are written |

use super::{
    index::{Layout, World},
    pass::Passes,
    rules, worms,
};
use crate::{gpu::Shader, scenario::Scenario};

pub(super) struct Plan {
    /// The capacity, and each grid's parameters.
    pub layout: Layout,
    /// The structure, and each pass's parameters.
    pub passes: Passes,
}

impl Plan {
    /// `id_limit` is one above the highest id.
    pub fn new(scenario: &Scenario, id_limit: u32) -> Self {
        Self::counting(scenario, id_limit, false)
    }

    /// As `new`. With `count_candidates`, the searches also count the candidates they visit.
    pub fn counting(scenario: &Scenario, id_limit: u32, count_candidates: bool) -> Self {
        let worlds = [World { scenario, id_limit }];
        let (layout, mut passes) = (Layout::new(&worlds), Passes::default());
        layout.add_passes(&worlds, &mut passes);
        rules::add_passes(scenario, &layout, count_candidates, &mut passes);
        worms::add_passes(scenario, &mut passes);
        Self { layout, passes }
    }

    pub fn shaders(&self) -> impl Iterator<Item = Shader> {
        self.passes.list.iter().map(|pass| pass.shader.clone())
    }
}
