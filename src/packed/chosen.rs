//! Gathers a record for each of some boids on the GPU, so that only those cross to the CPU.

use crate::{
    gpu::{Bindings, Dispatch, Gpu, Query, Readback},
    simulation::{NONE, Simulation},
};

pub(super) struct Chosen {
    gpu: Gpu,
    records: wgpu::Buffer,
    bytes: u64,
    pub bindings: Bindings,
}

impl Chosen {
    /// The records will be in the order of `ids`.
    pub fn new(simulation: &Simulation, ids: &[u32], record_bytes: usize) -> Self {
        let gpu = simulation.gpu();
        let id_limit = ids.iter().max().map_or(0, |&highest| highest as usize + 1);
        let buffer = gpu.storage("Chosen::places", (id_limit * size_of::<u32>()) as u64);
        let mut places = vec![NONE; buffer.size() as usize / size_of::<u32>()];
        ids.iter().zip(0..).for_each(|(&id, place)| places[id as usize] = place);
        gpu.write(&buffer, 0, &places);

        let bytes = (ids.len() * record_bytes) as u64;
        let records = gpu.storage("Chosen::records", bytes);
        let bindings = simulation.bindings().with("places", &buffer).with("gathered", &records);
        Self { gpu: gpu.clone(), records, bytes, bindings }
    }

    /// Runs the shaders that fill the records, and asks for those.
    pub fn gather<T: 'static>(
        &self,
        dispatches: &[Dispatch],
        decode: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Readback<T> {
        let mut encoder = self.gpu.encoder("Chosen::gather");
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass));
        drop(pass);
        Query::new(vec![(self.records.clone(), self.bytes)], |bytes| decode(bytes[0])).ask_after(&self.gpu, encoder)
    }
}
