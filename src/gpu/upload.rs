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
        let mut staging = self.staging.lock().unwrap_or_else(PoisonError::into_inner);
        staging.take_if(|staging| staging.used + size > staging.buffer.size());
        let Staging { buffer, used } = staging.get_or_insert_with(|| Staging {
            buffer: self.buffer("Gpu::staging", size.max(STAGING_BYTES), wgpu::BufferUsages::empty()),
            used: 0,
        });
        self.queue().write_buffer(buffer, *used, bytemuck::cast_slice(values));
        encoder.copy_buffer_to_buffer(buffer, *used, target, offset, size);
        *used += size;
        self.check()
    }
}
