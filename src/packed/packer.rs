//! Makes packed frames.

use glam::{IVec3, Vec2, Vec3};
use serde_json::{Map, Value};

use super::{Header, WormsOut, chosen::Chosen, tones::TONES};
use crate::{
    Error,
    gpu::{Bindings, Dispatch, GpuError, Readback, Shader, gpu_struct},
    render::{Director, Frame, palette::Appearance, shading},
    scenario::Scenario,
    simulation::{FlockMarks, Simulation},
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
    shift: Vec3,
    _end: u32,
});

pub(crate) struct Packer {
    header: Header,
    director: Director,
    chosen: Chosen,
    flock_marks: FlockMarks,
    /// One of each for each species.
    packings: Vec<wgpu::Buffer>,
    dispatches: Vec<Dispatch>,
    /// What they have for the marks.
    bound_marks: Option<Bindings>,
}

/// A frame whose boids are on their way.
pub(crate) struct AskedFrame {
    step: u64,
    boids: Readback<Vec<u16>>,
    scene: Map<String, Value>,
    shift: IVec3,
}

pub(crate) struct PackedFrame {
    pub step: u64,
    pub boids: Vec<u16>,
    /// A word for each coordinate of each that is shown.
    pub worms: Vec<u16>,
    /// What differs from the header.
    pub scene: Map<String, Value>,
}

impl Packer {
    pub fn new(simulation: &Simulation, header: Header) -> Result<Self, GpuError> {
        let (gpu, scenario) = (simulation.gpu(), simulation.scenario());
        let ids: Vec<u32> = (header.species.iter().enumerate())
            .flat_map(|(index, species)| evenly(simulation.ids(index), species.shown, species.count))
            .collect();
        let chosen = Chosen::new(simulation, &ids, header.words_per_boid() * size_of::<u16>());

        let packings = header.species.iter().map(|_| gpu.uniform("Packer::packings", &Packing::default())).collect();
        let (director, flock_marks) = (Director::new(Frame::new(scenario, 1, 1)), FlockMarks::default());
        let mut packer =
            Self { header, director, chosen, flock_marks, packings, dispatches: Vec::new(), bound_marks: None };
        packer.mark_flocks(simulation)?;
        Ok(packer)
    }

    /// Brings the marks up to date, and binds the dispatches if those are in another buffer.
    fn mark_flocks(&mut self, simulation: &Simulation) -> Result<(), GpuError> {
        let (gpu, mut encoder) = (simulation.gpu(), simulation.gpu().encoder("Packer::mark_flocks"));
        let marks = self.flock_marks.update(simulation, &mut encoder)?;
        if marks != Bindings::default() {
            gpu.queue().submit([encoder.finish()]);
        }
        if self.bound_marks.as_ref() != Some(&marks) {
            let (shader, bindings) = (Self::shader(simulation.scenario()), self.chosen.bindings.and(&marks));
            let dispatches = simulation.slots().zip(&self.packings).map(|(slots, packing)| {
                Dispatch::new(gpu, &shader, &bindings.with("packing", packing), slots.len() as u32)
            });
            (self.dispatches, self.bound_marks) = (dispatches.collect::<Result<_, _>>()?, Some(marks));
        }
        Ok(())
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        let constants = shading(scenario).number("COLOUR_BY", scenario.look.colour_by as u32);
        let constants = TONES.into_iter().fold(constants, |all, (name, tone)| all.number(name, tone));
        Shader::compute("packed/pack", "pack", constants)
    }

    /// The flock as it is now, through the camera that a film would have.
    pub fn ask(&mut self, simulation: &Simulation) -> Result<AskedFrame, Error> {
        let (step, camera) = (simulation.step_count(), self.director.frame_at(simulation, 1.0)?.camera);
        let present = &*simulation.scenario().at(step as f64);
        let shift = self.header.shift_for(present, &camera);
        for (index, (slots, buffer)) in simulation.slots().zip(&self.packings).enumerate() {
            let appearance = Appearance::of(present, index);
            let packing = Packing {
                low: self.header.low.into(),
                first_slot: slots.start,
                span: self.header.span.into(),
                count: slots.len() as u32,
                speed_range: appearance.speed_range.map(|speed| speed as f32).into(),
                most_change: (appearance.most_force * present.dt) as f32,
                most_neighbours: appearance.most_neighbours as f32,
                stands_out: present.species[index].look.stand_out.into(),
                attribute_range: appearance.attribute_range.map(|end| end as f32).into(),
                shift: shift.as_vec3() / 65536.0,
                ..Packing::default()
            };
            simulation.gpu().write(buffer, 0, &[packing]);
        }
        self.mark_flocks(simulation)?;
        let boids = self.chosen.gather(&self.dispatches, bytemuck::pod_collect_to_vec);
        Ok(AskedFrame { step, boids, scene: self.header.changes(present, &camera), shift })
    }

    /// `worms` are those that were out when it was asked for.
    pub fn receive(&self, asked: AskedFrame, worms: &WormsOut) -> Result<PackedFrame, GpuError> {
        let AskedFrame { step, boids, scene, shift } = asked;
        let Header { low, span, worm_stride, .. } = self.header;
        let word = |(axis, at): (usize, &f32)| ((at - low[axis]) / span[axis] * 65536.0).floor() as i64;
        let is_in_range = |(word, shift): (&i64, i32)| (0..65536).contains(&word.saturating_sub(shift.into()));
        let worms = (worms.positions())
            .filter(|(id, _)| id.is_multiple_of(worm_stride))
            .map(|(_, position)| position.iter().enumerate().map(word).collect::<Vec<_>>())
            .filter(|words| words.iter().zip(shift.to_array()).all(is_in_range))
            .flatten()
            .map(|word| word as u16)
            .collect();
        Ok(PackedFrame { step, boids: boids.wait()?, worms, scene })
    }
}

/// `wanted` of the `count` ids, evenly spaced.
fn evenly(ids: impl Iterator<Item = u32>, wanted: u32, count: u32) -> impl Iterator<Item = u32> {
    let is_due = move |rank: u64| rank * u64::from(wanted) % u64::from(count) < u64::from(wanted);
    ids.zip(0..).filter(move |&(_, rank)| is_due(rank)).map(|(id, _)| id)
}
