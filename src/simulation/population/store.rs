//! The store: one buffer with a plane for each word of every column that is kept by row, the attributes included.

use super::Planes;
use crate::{
    gpu::{Bindings, Constants, Dispatch, Gpu, GpuError, Shader},
    wgsl::Flag,
};

#[derive(Debug)]
pub(in crate::simulation) struct Store {
    pub planes: Planes,
    buffer: wgpu::Buffer,
    /// The length of a plane: the rows that all worlds together have room for.
    all_rows: usize,
}

impl Store {
    /// With every word 0.
    pub(super) fn new(gpu: &Gpu, planes: Planes, all_rows: u32) -> Self {
        let buffer = gpu.storage("Store::buffer", planes.bytes_per_row() * u64::from(all_rows));
        Self { planes, buffer, all_rows: all_rows as usize }
    }

    pub(super) fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("store", &self.buffer)])
    }

    /// Writes the words of the rows from `first_row` on.
    pub(super) fn write(&self, gpu: &Gpu, plane: usize, first_row: u32, words: &[u32]) {
        gpu.write(&self.buffer, self.place(plane, first_row), words);
    }

    /// What [`Store::scatter`] uses.
    pub fn scattering_shader() -> Shader {
        Shader::compute("write_store", "write_store", Constants::default().flag(Flag::WRITES_STORE, true))
    }

    /// Writes the words of rows that may lie far apart.
    pub(super) fn scatter(&self, gpu: &Gpu, plane: usize, words: &[(u32, u32)]) -> Result<(), GpuError> {
        let writes: Vec<_> = words.iter().map(|&(row, word)| [self.place(plane, row) as u32, word]).collect();
        let (list, count) = (gpu.storage("Store::writes", size_of_val(&writes[..]) as u64), writes.len() as u32);
        gpu.write(&list, 0, &writes);
        let bindings = self.bindings().with("writes", &list).with("write_count", &gpu.uniform("Store::count", &count));
        Dispatch::new(gpu, &Self::scattering_shader(), &bindings, count)?.submit(gpu, "Store::scatter");
        Ok(())
    }

    /// Takes over the columns and the rows that `old` has too. Both have lives, or neither.
    pub(super) fn copy_from(&self, gpu: &Gpu, old: &Self) {
        let (own, earlier) = (&self.planes, &old.planes);
        let mut pairs: Vec<_> = (0..own.first_attribute()).map(|plane| [plane, plane]).collect();
        for (names, first, old_names, old_first) in [
            (&own.attributes, own.first_attribute(), &earlier.attributes, earlier.first_attribute()),
            (&own.memory, own.first_memory(), &earlier.memory, earlier.first_memory()),
        ] {
            let pair =
                |(plane, name)| Some([old_first + old_names.iter().position(|old_name| old_name == name)?, plane]);
            pairs.extend((first..).zip(names).filter_map(pair));
        }
        let (bytes, mut encoder) = (4 * self.all_rows.min(old.all_rows) as u64, gpu.encoder("Store::copy_from"));
        for [from, to] in pairs {
            let (from, to) = (4 * old.place(from, 0), 4 * self.place(to, 0));
            encoder.copy_buffer_to_buffer(&old.buffer, from, &self.buffer, to, bytes);
        }
        gpu.queue().submit([encoder.finish()]);
    }

    /// The buffer, and how many of its first bytes hold the planes by row.
    pub(super) fn part_by_row(&self) -> (wgpu::Buffer, u64) {
        (self.buffer.clone(), 4 * self.place(self.planes.by_row(), 0))
    }

    fn place(&self, plane: usize, row: u32) -> u64 {
        (plane * self.all_rows) as u64 + u64::from(row)
    }
}
