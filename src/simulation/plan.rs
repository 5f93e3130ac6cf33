//! A step's passes, compiled and bound to their buffers.

use super::{
    buffers::Buffers,
    layout::Layout,
    passes::{Pass, passes},
    records::{Node, World},
    uniforms,
};
use crate::{
    gpu::{Bindings, Dispatch, Gpu, GpuError, Scan},
    scenario::Scenario,
};

/// As in `shaders/grid/fit.wesl`.
const PROBE_BYTES: u64 = 64 * 16;

/// A scenario made ready to step.
#[derive(Debug)]
pub(super) struct Plan {
    pub passes: Vec<(Pass, Dispatch)>,
    pub layout: Layout,
    /// Every buffer, by the name that shaders know it by.
    pub bindings: Bindings,
    scan: Scan,
    tree: wgpu::Buffer,
}

impl Plan {
    pub fn new(gpu: &Gpu, scenario: &Scenario, buffers: &Buffers, count_candidates: bool) -> Result<Self, GpuError> {
        let layout = Layout::new(scenario);
        let passes = passes(scenario, &layout, count_candidates);
        gpu.compile_all(passes.iter().map(|pass| pass.shader.clone()))?;
        let scan = Scan::new(gpu, layout.cells);
        let tree = gpu.storage("Plan::tree", u64::from(layout.nodes) * size_of::<Node>() as u64);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        let world = gpu.buffer("Plan::world", size_of::<World>() as u64, usage);
        gpu.write(&world, 0, &[uniforms::world(scenario, &layout, buffers.worm_capacity())]);
        let bindings = buffers.bindings().and(&scan.bindings()).and(&Bindings::from_pairs(&[
            ("world", &world),
            ("obstacles", &gpu.uniforms("Plan::obstacles", &uniforms::obstacles(scenario))),
            ("cell_counts", &scan.counts),
            ("cell_starts", &scan.starts),
            ("fullest_cell", &scan.summary),
            ("tree", &tree),
            ("probes", &gpu.storage("Plan::probes", PROBE_BYTES)),
        ]));
        let with_rules =
            |index| bindings.with("rules", &gpu.uniform("Plan::rules", &uniforms::rules(scenario, &layout, index)));
        let of_species: Vec<Bindings> = (0..scenario.species.len()).map(with_rules).collect();

        let bind = |pass: Pass| {
            let shared = pass.species.map_or(&bindings, |index| &of_species[index]);
            let own = pass.part.map(|part| shared.with("part", &gpu.uniform("Plan::part", &part)));
            Dispatch::new(gpu, &pass.shader, own.as_ref().unwrap_or(shared), 0).map(|dispatch| (pass, dispatch))
        };
        let passes = passes.into_iter().map(bind).collect::<Result<_, _>>()?;
        Ok(Self { passes, layout, bindings, scan, tree })
    }

    pub fn bytes(&self) -> u64 {
        self.scan.bytes() + self.tree.size()
    }
}
