//! The fields as small pictures, with a byte for each cell, which a page colours and lays under the flock.

use glam::{UVec2, Vec2, Vec3Swizzles};
use serde::Serialize;

use crate::{
    gpu::{Constants, Dispatch, GpuError, Query, Readback, Shader, gpu_struct},
    render::palette::FieldAppearance,
    scenario::{Colour, Scenario},
    simulation::Simulation,
    wgsl::Flag,
};

gpu_struct!(Levelling in "packed/fields" {
    size: UVec2,
    range: Vec2,
    field: u32,
    _padding: u32,
});

/// What a page must know to draw one. It matches the type `Field` in `assets/web/packed.js`.
#[derive(Serialize)]
pub(super) struct PackedField {
    name: String,
    /// Of its picture. In 3D that is a map, with x across and z down.
    pub size: [u32; 2],
    range: [f64; 2],
    colours: [Colour; 7],
    opacities: [f64; 7],
}

impl PackedField {
    /// With a picture of at most `most_cells`.
    pub fn new(scenario: &Scenario, index: usize, most_cells: u64) -> Self {
        let shape = scenario.fields[index].shape();
        let whole = if scenario.dimensions() == 2 { shape.xy() } else { shape.xz() }.as_dvec2();
        let size = (whole * (most_cells as f64 / whole.element_product()).sqrt().min(1.0)).as_uvec2();
        let size = size.clamp(UVec2::ONE, UVec2::splat(most_cells.max(1) as u32));
        let FieldAppearance { range, colours, opacities } = FieldAppearance::of(scenario, index);
        Self { name: scenario.fields.keys()[index].clone(), size: size.into(), range, colours, opacities }
    }

    pub fn sized(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        Shader::compute(
            "packed/fields",
            "level_field",
            Constants::default().flag(Flag::IS_3D, scenario.dimensions() == 3),
        )
    }

    /// Asks for the pictures of all fields as they are now.
    pub fn ask_all(all: &[Self], simulation: &Simulation) -> Result<Readback<Vec<Vec<u8>>>, GpuError> {
        let (gpu, shader) = (simulation.gpu(), Self::shader(simulation.scenario()));
        let (mut encoder, mut parts) = (gpu.encoder("PackedField::ask_all"), Vec::new());
        for (own, field) in all.iter().zip(0..) {
            let size = UVec2::from(own.size);
            let levels = gpu.storage("PackedField::levels", size.element_product().into());
            let levelling = Levelling { size, range: own.range.map(|end| end as f32).into(), field, _padding: 0 };
            let bindings = simulation
                .bindings()
                .with("levels", &levels)
                .with("levelling", &gpu.uniform("PackedField::levelling", &levelling));
            let dispatch = Dispatch::new(gpu, &shader, &bindings, size.element_product().div_ceil(4))?;
            dispatch.record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
            parts.push((levels, size.element_product().next_multiple_of(4).into()));
        }
        Ok(Query::new(parts, |bytes| bytes.iter().map(|levels| levels.to_vec()).collect()).ask_after(gpu, encoder))
    }
}
