//! Finds one boid by its id, for a camera that rides with it or a tool that aims at it.

use glam::{Vec3, Vec4};

use crate::{
    Readback, Scenario, Simulation,
    gpu::{Dispatch, Query, Shader},
    simulation::space,
};

pub(in crate::simulation) fn locating_shader(scenario: &Scenario) -> Shader {
    Shader::compute("measure/locate", "locate", space(scenario))
}

impl Simulation {
    /// Asks for its position and velocity. `None` if no boid has the id.
    pub(crate) fn locate(&self, id: u32) -> Readback<Option<[Vec3; 2]>> {
        let (gpu, scenario) = (&self.gpu, self.scenario());
        let located = gpu.storage("Simulation::located", 2 * size_of::<Vec4>() as u64);
        let bindings = self.bindings.with("located", &located).with("wanted", &gpu.uniform("Simulation::wanted", &id));
        let dispatch = match Dispatch::new(gpu, &locating_shader(scenario), &bindings, self.slot_count()) {
            Ok(dispatch) => dispatch,
            Err(error) => return gpu.failed_read(error),
        };
        let mut encoder = gpu.encoder("Simulation::locate");
        dispatch.record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        let found = |both: [Vec4; 2]| (both[0].w != 0.0).then(|| both.map(Vec4::truncate));
        Query::value(&located).map(found).ask_after(gpu, encoder)
    }
}
