//! Paints a field on the GPU.

use glam::{UVec3, Vec3};

use super::{Error, Simulation, space};
use crate::{
    gpu::{Dispatch, Shader, gpu_struct},
    scenario::Scenario,
};

gpu_struct!(Brush in "fields/brush" {
    start: Vec3,
    radius: f32,
    end: Vec3,
    value: f32,
    corner: UVec3,
    field: u32,
    extent: UVec3,
    _padding: u32,
});

/// The cells of a field that are within `radius` of the line between `ends` get `value`.
#[derive(Clone, Debug)]
pub(crate) struct Stroke {
    pub field: String,
    pub ends: [Vec3; 2],
    pub radius: f32,
    pub value: f32,
}

pub(super) fn painting_shader(scenario: &Scenario) -> Option<Shader> {
    (!scenario.fields.is_empty()).then(|| Shader::compute("fields/brush", "paint_field", space(scenario)))
}

impl Simulation {
    /// A stroke that is not finite is ignored, and so is one on a field that has gone.
    pub(crate) fn paint(&mut self, stroke: &Stroke) -> Result<(), Error> {
        let (scenario, &Stroke { ends: [start, end], radius, value, .. }) = (self.scenario(), stroke);
        let found = scenario.fields.get_full(&stroke.field).filter(|_| (start + end + radius + value).is_finite());
        let Some(((index, _, field), shader)) = found.zip(painting_shader(scenario)) else { return Ok(()) };
        let size = scenario.world.size.to_vec3();
        let cell_at = |place: Vec3| (place / size * field.shape().as_vec3()).as_uvec3().min(field.shape() - 1);
        let corner = cell_at(start.min(end) - radius);
        let extent = cell_at(start.max(end) + radius) + 1 - corner;
        let brush = Brush { start, radius, end, value, corner, field: index as u32, extent, ..Brush::default() };
        let bindings = self.bindings.with("brush", &self.gpu.uniform("Simulation::brush", &brush));
        Dispatch::new(&self.gpu, &shader, &bindings, extent.element_product())?.submit(&self.gpu, "Simulation::paint");
        Ok(())
    }
}
