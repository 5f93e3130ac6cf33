//! Small writes that take effect in order with the commands around them.
//!
//! A write to the queue lands before all commands of the next submit, so the steps of one submit would all see the last
//! step's numbers. Each write therefore goes to a fresh place in a staging buffer, and is copied from there. No place
//! is used twice, since a program's own encoder may be submitted at any time.

use std::sync::PoisonError;

use super::{Gpu, GpuError};

/// Enough for a quarter of a minute of frames.
const STAGING_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub(super) struct Staging {
    buffer: wgpu::Buffer,
    used: u64,
}

impl Gpu {
    /// Records a write of `values` to `target`, from the byte `offset` on.
    pub(crate) fn upload<T: bytemuck::Pod>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        offset: u64,
        values: &[T],
    ) -> Result<(), GpuError> {
        let size @ 1.. = size_of_val(values) as u64 else { return Ok(()) };
        let (buffer, start) = self.stage(bytemuck::cast_slice(values), wgpu::COPY_BUFFER_ALIGNMENT);
        encoder.copy_buffer_to_buffer(&buffer, start, target, offset, size);
        self.check()
    }

    /// Gives the buffer that will hold `bytes`, and where they start in it.
    pub(super) fn stage(&self, bytes: &[u8], alignment: u64) -> (wgpu::Buffer, u64) {
        let (size, mut staging) = (bytes.len() as u64, self.staging.lock().unwrap_or_else(PoisonError::into_inner));
        staging.take_if(|staging| staging.used.next_multiple_of(alignment) + size > staging.buffer.size());
        let Staging { buffer, used } = staging.get_or_insert_with(|| Staging {
            buffer: self.buffer("Gpu::staging", size.max(STAGING_BYTES), wgpu::BufferUsages::empty()),
            used: 0,
        });
        let start = used.next_multiple_of(alignment);
        self.queue().write_buffer(buffer, start, bytes);
        *used = start + size;
        (buffer.clone(), start)
    }
}
