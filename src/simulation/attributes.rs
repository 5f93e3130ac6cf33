//! The boids' attributes on the GPU. `shaders/base/attributes.wesl` has their layout.

use indexmap::IndexMap;

use super::{
    population::{Migration, Population},
    space,
};
use crate::{
    gpu::{Bindings, Constants, Dispatch, Gpu, GpuError, Query, Shader, largest_buffer},
    scenario::Scenario,
    state::{State, draw_attribute},
};

#[derive(Debug)]
pub(super) struct Attributes {
    pub names: Vec<String>,
    buffer: wgpu::Buffer,
    planes: u64,
    /// The length of a plane.
    all_ids: u32,
}

/// The most ids whose attributes a device with these limits holds.
pub(super) fn most_ids(limits: &wgpu::Limits, scenario: &Scenario) -> u64 {
    largest_buffer(limits) / (4 * planes(scenario)).max(1)
}

/// `constants` with what `shaders/base/attributes.wesl` needs.
pub(crate) fn with_attributes(constants: Constants, scenario: &Scenario) -> Constants {
    constants.number("ATTRIBUTES", scenario.attribute_names().len() as u32)
}

fn planes(scenario: &Scenario) -> u64 {
    let by_id = scenario.attribute_names().len() as u64;
    let are_read = scenario.species.values().any(|species| species.custom.is_some() || species.dodges());
    if are_read { 2 * by_id + 1 } else { by_id }
}

impl Attributes {
    /// The worlds have the same attributes, and each state fits its scenario.
    pub fn new(gpu: &Gpu, scenarios: &[Scenario], states: &[&State]) -> Result<Self, String> {
        let attributes = Self::empty(gpu, &scenarios[0], states.iter().map(|state| state.id_limit()).sum());
        let mut first_id = 0;
        for (scenario, state) in scenarios.iter().zip(states) {
            for (index, values) in state.attribute_columns(scenario)?.iter().enumerate() {
                let mut by_id = vec![0.0; state.id_limit() as usize];
                state.boids.iter().zip(values.iter()).for_each(|(boid, &value)| by_id[boid.id as usize] = value);
                gpu.write(&attributes.buffer, attributes.word(index, first_id).into(), &by_id);
            }
            first_id += state.id_limit();
        }
        Ok(attributes)
    }

    fn empty(gpu: &Gpu, scenario: &Scenario, all_ids: u32) -> Self {
        let (names, planes) = (scenario.attribute_names().into_iter().map(str::to_owned).collect(), planes(scenario));
        Self { names, buffer: gpu.storage("Attributes::buffer", 4 * planes * u64::from(all_ids)), planes, all_ids }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("attributes", &self.buffer)])
    }

    /// What [`Attributes::set_scenario`] may use.
    pub fn shader(scenario: &Scenario) -> Option<Shader> {
        let constants = space(scenario).flag("WRITES_ATTRIBUTES", true);
        (!scenario.attribute_names().is_empty())
            .then(|| Shader::compute("write_attributes", "write_attributes", constants))
    }

    /// Boids keep their values, unless their species now starts that attribute in another way. Those, and the ones that
    /// are new to their species, get the seeded start. `population` is that of `new`.
    pub fn set_scenario(
        &mut self,
        gpu: &Gpu,
        [old, new]: [&Scenario; 2],
        population: &Population,
        migration: Option<&Migration>,
    ) -> Result<(), GpuError> {
        let all_ids = population.id_limits[0];
        if new.attribute_names() != self.names || (self.planes, self.all_ids) != (planes(new), all_ids) {
            *self = self.moved_into(gpu, Self::empty(gpu, new, all_ids));
        }
        for (species, species_name) in new.species.keys().enumerate() {
            for (index, name) in self.names.iter().enumerate() {
                let before = old.species.get_index_of(species_name).and_then(|before| old.attribute_draw(before, name));
                let starts_anew = before != new.attribute_draw(species, name);
                if starts_anew || migration.is_some() {
                    let is_due =
                        |id| starts_anew || migration.is_some_and(|migration| migration.is_newcomer(species, id));
                    let ids: Vec<u32> = population.ids(species).collect();
                    let drawn = ids.iter().zip(draw_attribute(new, species, name, &ids)).filter(|&(&id, _)| is_due(id));
                    self.write(
                        gpu,
                        new,
                        &drawn.map(|(&id, value)| [self.word(index, id), value.to_bits()]).collect::<Vec<_>>(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Each attribute's values by id, for a lone world.
    pub fn query(&self) -> Query<IndexMap<String, Vec<f32>>> {
        let (names, all_ids) = (self.names.clone(), self.all_ids as usize);
        Query::values(&self.buffer, (names.len() * all_ids).max(1) as u64).map(move |words: Vec<f32>| {
            let plane = |(index, name)| (name, words[index * all_ids..][..all_ids].to_vec());
            names.into_iter().enumerate().map(plane).collect()
        })
    }

    /// Copies one boid's values to a place in another buffer, if there can be such a boid.
    pub fn copy_values(&self, encoder: &mut wgpu::CommandEncoder, id: u32, (target, offset): (&wgpu::Buffer, u64)) {
        for index in (0..self.names.len()).filter(|_| id < self.all_ids) {
            encoder.copy_buffer_to_buffer(
                &self.buffer,
                4 * u64::from(self.word(index, id)),
                target,
                offset + 4 * index as u64,
                4,
            );
        }
    }

    fn word(&self, index: usize, id: u32) -> u32 {
        index as u32 * self.all_ids + id
    }

    /// Copies the planes that both have.
    fn moved_into(&self, gpu: &Gpu, new: Self) -> Self {
        let mut encoder = gpu.encoder("Attributes::moved_into");
        for (index, name) in self.names.iter().enumerate() {
            if let Some(new_index) = new.names.iter().position(|new_name| new_name == name) {
                let words = [self.word(index, 0), new.word(new_index, 0), self.all_ids.min(new.all_ids)];
                let [from, to, bytes] = words.map(|words| 4 * u64::from(words));
                encoder.copy_buffer_to_buffer(&self.buffer, from, &new.buffer, to, bytes);
            }
        }
        gpu.queue().submit([encoder.finish()]);
        new
    }

    /// Each of `writes` is a place in the buffer, and a word.
    fn write(&self, gpu: &Gpu, scenario: &Scenario, writes: &[[u32; 2]]) -> Result<(), GpuError> {
        let Some(shader) = Self::shader(scenario).filter(|_| !writes.is_empty()) else { return Ok(()) };
        let (list, count) = (gpu.storage("Attributes::writes", size_of_val(writes) as u64), writes.len() as u32);
        gpu.write(&list, 0, writes);
        let bindings =
            self.bindings().with("writes", &list).with("write_count", &gpu.uniform("Attributes::count", &count));
        Dispatch::new(gpu, &shader, &bindings, count)?.submit(gpu, "Attributes::write");
        Ok(())
    }
}
