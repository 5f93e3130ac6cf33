//! Makes packed frames.

use glam::{Vec2, Vec3};

use super::{Header, WormsOut, chosen::Chosen, tones::TONES};
use crate::{
    gpu::{Dispatch, GpuError, Readback, Shader, gpu_struct},
    render::{palette::Appearance, shading},
    scenario::Scenario,
    simulation::Simulation,
};

gpu_struct!(Packing in "packed/pack" {
    low: Vec3,
    first_slot: u32,
    span: Vec3,
    count: u32,
    speed_range: Vec2,
    most_change: f32,
    most_neighbours: f32,
    attribute_range: Vec2,
    stands_out: u32,
    _padding: u32,
});

pub(crate) struct Packer {
    pub header: Header,
    chosen: Chosen,
    /// One for each species.
    dispatches: Vec<Dispatch>,
}

impl Packer {
    pub fn new(simulation: &Simulation, header: Header) -> Result<Self, GpuError> {
        let (gpu, scenario) = (simulation.gpu(), simulation.scenario());
        let ids: Vec<u32> = (header.species.iter().enumerate())
            .flat_map(|(index, species)| evenly(simulation.ids(index), species.shown, species.count))
            .collect();
        let chosen = Chosen::new(simulation, &ids, header.words_per_boid() * size_of::<u16>());

        let shader = Self::shader(scenario);
        let dispatches = simulation.slots().enumerate().map(|(index, slots)| {
            let appearance = Appearance::of(scenario, index);
            let packing = Packing {
                low: header.low.into(),
                first_slot: slots.start,
                span: header.span.into(),
                count: slots.len() as u32,
                speed_range: appearance.speed_range.map(|speed| speed as f32).into(),
                most_change: (appearance.most_force * scenario.dt) as f32,
                most_neighbours: appearance.most_neighbours as f32,
                stands_out: header.species[index].stands_out.into(),
                attribute_range: appearance.attribute_range.map(|end| end as f32).into(),
                _padding: 0,
            };
            let bindings = chosen.bindings.with("packing", &gpu.uniform("Packer::packing", &packing));
            Dispatch::new(gpu, &shader, &bindings, packing.count)
        });
        Ok(Self { dispatches: dispatches.collect::<Result<_, _>>()?, header, chosen })
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        let constants = shading(scenario).number("COLOUR_BY", scenario.look.colour_by as u32);
        Shader::compute(
            "packed/pack",
            "pack",
            TONES.into_iter().fold(constants, |all, (name, tone)| all.number(name, tone)),
        )
    }

    /// The words of the boids as they are now.
    pub fn read_boids(&self) -> Readback<Vec<u16>> {
        self.chosen.gather(&self.dispatches, bytemuck::pod_collect_to_vec)
    }

    /// A word for each coordinate of each worm that is shown.
    pub fn worms(&self, worms: &WormsOut) -> Vec<u16> {
        let Header { low, span, worm_stride, .. } = self.header;
        let shares = |position: &[f32]| -> Vec<f32> {
            position.iter().enumerate().map(|(axis, at)| (at - low[axis]) / span[axis]).collect()
        };
        (worms.positions())
            .filter(|(id, _)| id.is_multiple_of(worm_stride))
            .map(|(_, position)| shares(position))
            .filter(|shares| shares.iter().all(|share| (0.0..=1.0).contains(share)))
            .flatten()
            .map(|share| (share * 65536.0) as u16)
            .collect()
    }
}

/// `wanted` of the `count` ids, evenly spaced.
fn evenly(ids: impl Iterator<Item = u32>, wanted: u32, count: u32) -> impl Iterator<Item = u32> {
    let is_due = move |rank: u64| rank * u64::from(wanted) % u64::from(count) < u64::from(wanted);
    ids.zip(0..).filter(move |&(_, rank)| is_due(rank)).map(|(id, _)| id)
}
