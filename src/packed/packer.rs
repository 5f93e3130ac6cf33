//! Makes packed frames.

use base64::prelude::*;
use glam::{IVec3, Vec2, Vec3};
use serde_json::{Map, Value};

use super::{Header, WormsOut, chosen::Chosen, fields::PackedField, seating::Seating, tones::TONES};
use crate::{
    Error,
    gpu::{Bindings, GpuError, Readback, Shader, gpu_struct},
    render::{Director, Frame, palette::Appearance, shading},
    scenario::Scenario,
    simulation::{FlockMarks, Simulation, with_attributes},
    wgsl::Flag,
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
    species: u32,
    shift: Vec3,
    shown: u32,
    first_word: u32,
    end_word: u32,
    perches: u32,
    _padding: u32,
});

pub(crate) struct Packer {
    header: Header,
    director: Director,
    chosen: Chosen,
    flock_marks: FlockMarks,
    /// For each species.
    packings: Vec<wgpu::Buffer>,
    /// Likewise, where the population can change.
    seatings: Vec<Seating>,
    /// The most members that each has had in a frame, likewise.
    peaks: Vec<u32>,
}

/// A frame whose boids are on their way.
pub(crate) struct AskedFrame {
    step: u64,
    gathered: Readback<Vec<u32>>,
    /// Of each species, where those can change.
    counts: Option<Readback<Vec<u32>>>,
    fields: Option<Readback<Vec<Vec<u8>>>>,
    scene: Map<String, Value>,
    shift: IVec3,
}

pub(crate) struct PackedFrame {
    pub step: u64,
    pub boids: Vec<u16>,
    /// A word for each coordinate of each that is shown.
    pub worms: Vec<u16>,
    /// What differs from the header.
    pub scene: Value,
}

impl Packer {
    pub fn new(simulation: &Simulation, header: Header) -> Self {
        let (gpu, scenario, words) = (simulation.gpu(), simulation.scenario(), header.words_per_boid());
        let rows: Vec<u32> = (header.species.iter().enumerate())
            .flat_map(|(index, species)| evenly(simulation.ids(index), species.shown, species.count))
            .collect();
        let seated = header.species.iter().filter(|_| scenario.has_turnover());
        let seatings: Vec<_> = seated.map(|species| Seating::new(species.shown as usize, words)).collect();
        let bytes = rows.len() * words * size_of::<u16>()
            + seatings.iter().map(Seating::list_words).sum::<usize>() * size_of::<u32>();
        let packings = header.species.iter().map(|_| gpu.uniform("Packer::packings", &Packing::default())).collect();
        let (director, flock_marks) = (Director::new(Frame::new(scenario, 1, 1)), FlockMarks::default());
        Self {
            header,
            director,
            chosen: Chosen::new(gpu, &rows, bytes as u64),
            flock_marks,
            packings,
            peaks: vec![0; seatings.len()],
            seatings,
        }
    }

    /// Brings the marks up to date, and gives their buffer.
    fn mark_flocks(&mut self, simulation: &Simulation) -> Result<Bindings, GpuError> {
        let (gpu, mut encoder) = (simulation.gpu(), simulation.gpu().encoder("Packer::mark_flocks"));
        let marks = self.flock_marks.update(simulation, &mut encoder)?;
        if marks != Bindings::default() {
            gpu.queue().submit([encoder.finish()]);
        }
        Ok(marks)
    }

    /// Tells of a species that has grown beyond its records.
    pub fn outgrown(&self) -> Option<String> {
        let (own, &peak) =
            self.header.species.iter().zip(&self.peaks).find(|(own, peak)| **peak > own.shown.max(own.count))?;
        let [peak, shown] = [peak, own.shown].map(|count| crate::digits::grouped(count.into()));
        Some(format!("`{}` grew to {peak} boids, of which it shows {shown}, sampled by id", own.name))
    }

    /// All that it uses.
    pub fn shaders(scenario: &Scenario) -> impl Iterator<Item = Shader> {
        [Self::shader(scenario)].into_iter().chain((!scenario.fields.is_empty()).then(|| PackedField::shader(scenario)))
    }

    fn shader(scenario: &Scenario) -> Shader {
        let constants = with_attributes(shading(scenario), scenario)
            .number("COLOUR_BY", scenario.look.colour_by as u32)
            .flag(Flag::PERCHES, scenario.has_perching());
        let constants = TONES.into_iter().fold(constants, |all, (name, tone)| all.number(name, tone));
        Shader::compute("packed/pack", "pack", constants)
    }

    /// The flock as it is now, through the camera that a film would have.
    pub fn ask(&mut self, simulation: &Simulation) -> Result<AskedFrame, Error> {
        let (step, camera) = (simulation.step_count(), self.director.frame_at(simulation, 1.0)?.camera);
        let present = &*simulation.scenario().at(step as f64);
        let shift = self.header.shift_for(present, &camera);
        let mut first_word = 0;
        for (index, (slots, buffer)) in simulation.slots().zip(&self.packings).enumerate() {
            let appearance = Appearance::of(present, index);
            let end_word = first_word + self.seatings.get(index).map_or(0, Seating::list_words) as u32;
            let packing = Packing {
                species: index as u32,
                shown: self.header.species[index].shown,
                first_word: std::mem::replace(&mut first_word, end_word),
                end_word,
                perches: self.header.species[index].perches.into(),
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
        let (marks, shader) = (self.mark_flocks(simulation)?, Self::shader(simulation.scenario()));
        let runs = simulation
            .slots()
            .zip(&self.packings)
            .map(|(slots, packing)| (marks.with("packing", packing), slots.len() as u32));
        let gathered = self.chosen.gather(simulation, &shader, runs, bytemuck::pod_collect_to_vec)?;
        let counts = (!self.seatings.is_empty()).then(|| simulation.read_counts());
        let fields = Some(self.header.fields_at(present)).filter(|fields| !fields.is_empty());
        let fields = fields.map(|fields| PackedField::ask_all(&fields, simulation)).transpose()?;
        Ok(AskedFrame { step, gathered, counts, fields, scene: self.header.changes(present, &camera), shift })
    }

    /// `worms` are those that were out when it was asked for. Frames come in the order in which they were.
    pub fn receive(&mut self, asked: AskedFrame, worms: &WormsOut) -> Result<PackedFrame, GpuError> {
        let AskedFrame { step, gathered, counts, fields, scene, shift } = asked;
        let (mut scene, gathered) = (Value::from(scene), gathered.wait()?);
        for (index, count) in counts.map(Readback::wait).transpose()?.into_iter().flatten().enumerate() {
            scene["species"][index.to_string()]["count"] = count.into();
            self.peaks[index] = self.peaks[index].max(count);
        }
        for (index, levels) in fields.map(Readback::wait).transpose()?.into_iter().flatten().enumerate() {
            scene["fields"][index.to_string()]["levels"] = BASE64_STANDARD.encode(levels).into();
        }
        let (mut boids, mut lists) = (Vec::new(), &gathered[..]);
        for seating in &mut self.seatings {
            let list;
            (list, lists) = lists.split_at(seating.list_words());
            boids.extend(seating.seat(list));
        }
        boids.extend(bytemuck::cast_slice::<_, u16>(lists));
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
        Ok(PackedFrame { step, boids, worms, scene })
    }
}

/// `wanted` of the `count` ids, evenly spaced.
fn evenly(ids: impl Iterator<Item = u32>, wanted: u32, count: u32) -> impl Iterator<Item = u32> {
    let is_due = move |rank: u64| rank * u64::from(wanted) % u64::from(count) < u64::from(wanted);
    ids.zip(0..).filter(move |&(_, rank)| is_due(rank)).map(|(id, _)| id)
}
