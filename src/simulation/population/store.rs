//! The store: one buffer with a plane for each word of every column that is kept by id, the attributes included.
//! `shaders/base/store.wesl` explains its layout.

use std::{mem::offset_of, ops::Range};

use crate::{
    gpu::{Bindings, Constants, Dispatch, Gpu, GpuError, Shader},
    scenario::{
        Scenario,
        rule::{Rule, Setup, StoredColumn},
    },
    simulation::shared::Report,
    state::columns::{COLUMNS, Column, Storage},
    wgsl::Flag,
};

/// The built-in columns of the store, each with its planes.
pub(super) fn stored_columns() -> impl Iterator<Item = (&'static Column, Range<usize>)> {
    let columns = COLUMNS.iter().filter(|column| column.storage == Storage::Store);
    columns.scan(0, |end, column| Some((column, std::mem::replace(end, *end + column.words())..*end)))
}

/// The plane of the first attribute.
pub(super) fn first_attribute() -> usize {
    stored_columns().map(|(_, planes)| planes.len()).sum()
}

fn built_in_planes(name: &str) -> Range<usize> {
    stored_columns().find(|(column, _)| column.name == name).map_or(0..0, |(_, planes)| planes)
}

/// Which planes a scenario's store has.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::simulation) struct Planes {
    pub attributes: Vec<String>,
    /// A bit for each plane that has a snapshot.
    snapshots: u32,
}

impl Planes {
    pub fn of(scenario: &Scenario) -> Self {
        Self::for_rules(scenario, &Vec::from_iter((0..scenario.species.len()).map(|species| scenario.rules(species))))
    }

    /// For a caller that has set up each species' rules already.
    pub fn for_rules(scenario: &Scenario, rules: &[Vec<(&Rule, Setup)>]) -> Self {
        let attributes: Vec<_> = scenario.attribute_names().into_iter().map(str::to_owned).collect();
        let planes = rules.iter().flatten().flat_map(|(_, setup)| &setup.snapshots).flat_map(|&column| match column {
            StoredColumn::BuiltIn(name) => built_in_planes(name),
            StoredColumn::Attribute(place) => first_attribute() + place..first_attribute() + place + 1,
        });
        Self { attributes, snapshots: planes.fold(0, |mask, plane| mask | 1 << plane) }
    }

    pub fn has_snapshots(&self) -> bool {
        self.snapshots != 0
    }

    /// `constants` with what a pass of the step needs to read and write the store.
    pub fn constants(&self, constants: Constants) -> Constants {
        constants
            .flag(Flag::WRITES_STORE, true)
            .number("PLANES", self.by_id() as u32)
            .number("SNAPSHOTS", self.snapshots)
    }

    pub fn bytes_per_id(&self) -> u64 {
        4 * (self.by_id() as u64 + u64::from(self.snapshots.count_ones()))
    }

    fn by_id(&self) -> usize {
        first_attribute() + self.attributes.len()
    }
}

#[derive(Debug)]
pub(in crate::simulation) struct Store {
    pub planes: Planes,
    buffer: wgpu::Buffer,
    /// The length of a plane: the ids that all worlds together have room for.
    all_ids: usize,
}

impl Store {
    /// With every word 0.
    pub(super) fn new(gpu: &Gpu, planes: Planes, all_ids: u32) -> Self {
        let buffer = gpu.storage("Store::buffer", planes.bytes_per_id() * u64::from(all_ids));
        Self { planes, buffer, all_ids: all_ids as usize }
    }

    pub(super) fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("store", &self.buffer)])
    }

    /// Writes the words of the ids from `first_id` on.
    pub(super) fn write(&self, gpu: &Gpu, plane: usize, first_id: u32, words: &[u32]) {
        gpu.write(&self.buffer, self.place(plane, first_id), words);
    }

    /// What [`Store::scatter`] uses.
    pub fn scattering_shader() -> Shader {
        Shader::compute("write_store", "write_store", Constants::default().flag(Flag::WRITES_STORE, true))
    }

    /// Writes the words of ids that may lie far apart.
    pub(super) fn scatter(&self, gpu: &Gpu, plane: usize, words: &[(u32, u32)]) -> Result<(), GpuError> {
        let writes: Vec<_> = words.iter().map(|&(id, word)| [self.place(plane, id) as u32, word]).collect();
        let (list, count) = (gpu.storage("Store::writes", size_of_val(&writes[..]) as u64), writes.len() as u32);
        gpu.write(&list, 0, &writes);
        let bindings = self.bindings().with("writes", &list).with("write_count", &gpu.uniform("Store::count", &count));
        Dispatch::new(gpu, &Self::scattering_shader(), &bindings, count)?.submit(gpu, "Store::scatter");
        Ok(())
    }

    /// Takes over the columns and the ids that `old` has too.
    pub(super) fn copy_from(&self, gpu: &Gpu, old: &Self) {
        let of_attribute = |(place, name)| {
            let old_place = old.planes.attributes.iter().position(|old_name| old_name == name)?;
            Some([old_place, place].map(|place| first_attribute() + place))
        };
        let built_in = (0..first_attribute()).map(|plane| [plane, plane]);
        let (bytes, mut encoder) = (4 * self.all_ids.min(old.all_ids) as u64, gpu.encoder("Store::copy_from"));
        for [from, to] in built_in.chain(self.planes.attributes.iter().enumerate().filter_map(of_attribute)) {
            let (from, to) = (4 * old.place(from, 0), 4 * self.place(to, 0));
            encoder.copy_buffer_to_buffer(&old.buffer, from, &self.buffer, to, bytes);
        }
        gpu.queue().submit([encoder.finish()]);
    }

    /// Copies a boid's `fed` and its attributes into its report, if there can be such a boid. The pass that moves a
    /// boid may have no binding left for the store.
    pub fn complete_report(&self, encoder: &mut wgpu::CommandEncoder, id: u32, (report, start): (&wgpu::Buffer, u64)) {
        let fed = built_in_planes("fed").zip([offset_of!(Report, fed)]);
        let attributes = (first_attribute()..self.planes.by_id()).zip((offset_of!(Report, attributes)..).step_by(4));
        for (plane, offset) in fed.chain(attributes).filter(|_| (id as usize) < self.all_ids) {
            encoder.copy_buffer_to_buffer(&self.buffer, 4 * self.place(plane, id), report, start + offset as u64, 4);
        }
    }

    /// The buffer, and how many of its first bytes hold the planes by id.
    pub(super) fn part_by_id(&self) -> (wgpu::Buffer, u64) {
        (self.buffer.clone(), 4 * self.place(self.planes.by_id(), 0))
    }

    fn place(&self, plane: usize, id: u32) -> u64 {
        (plane * self.all_ids) as u64 + u64::from(id)
    }
}

#[test]
fn the_mask_of_snapshots_has_a_bit_for_every_plane() {
    assert!(first_attribute() + crate::scenario::MAX_ATTRIBUTES <= u32::BITS as usize);
}
