//! Gathers a record for each of some boids on the GPU, so that only those cross to the CPU.

use crate::{
    gpu::{Bindings, Dispatch, Gpu, GpuError, Query, Readback, Shader},
    simulation::{NONE, Simulation},
};

pub(super) struct Chosen {
    records: wgpu::Buffer,
    bytes: u64,
    bindings: Bindings,
}

impl Chosen {
    /// The records take `bytes` in all. Those of the boids in `rows` will be in that order.
    pub fn new(gpu: &Gpu, rows: &[u32], bytes: u64) -> Self {
        let row_limit = rows.iter().max().map_or(0, |&highest| highest as usize + 1);
        let buffer = gpu.storage("Chosen::places", (row_limit * size_of::<u32>()) as u64);
        let mut places = vec![NONE; buffer.size() as usize / size_of::<u32>()];
        rows.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
        gpu.write(&buffer, 0, &places);
        let records = gpu.storage("Chosen::records", bytes);
        Self { bindings: Bindings::from_pairs(&[("places", &buffer), ("gathered", &records)]), records, bytes }
    }

    /// Runs `shader` with each of some further bindings and threads, and asks for the records. They start as zeros.
    pub fn gather<T: 'static>(
        &self,
        simulation: &Simulation,
        shader: &Shader,
        runs: impl IntoIterator<Item = (Bindings, u32)>,
        decode: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<Readback<T>, GpuError> {
        let (gpu, shared) = (simulation.gpu(), simulation.bindings().and(&self.bindings));
        let mut encoder = gpu.encoder("Chosen::gather");
        encoder.clear_buffer(&self.records, 0, None);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for (own, threads) in runs {
            Dispatch::new(gpu, shader, &shared.and(&own), threads)?.record(&mut pass);
        }
        drop(pass);
        Ok(Query::new(vec![(self.records.clone(), self.bytes)], |bytes| decode(bytes[0])).ask_after(gpu, encoder))
    }
}
