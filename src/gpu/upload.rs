//! Small writes that take effect in order with the commands around them.
//!
//! A write to the queue lands before all commands of the next submit, so the steps of one submit would all see the last
//! step's numbers. It also has wgpu make a buffer. So each write goes to its own place in a staging buffer, and is
//! copied from there. A staging buffer is used again once the GPU has done the submit that reads it.

use wgpu::{BufferSize, util::StagingBelt};

use super::Gpu;

/// Each submit that is under way holds at least one, and most write far less.
const CHUNK_BYTES: u64 = 4 << 10;

/// The staging buffers of one owner, which writes to one encoder at a time.
#[derive(Debug)]
pub(crate) struct Staging(StagingBelt);

impl Staging {
    pub fn new(gpu: &Gpu) -> Self {
        Self(StagingBelt::new(gpu.device().clone(), CHUNK_BYTES))
    }

    /// Records a write of `values` to `target`, from the byte `offset` on.
    pub fn upload<T: bytemuck::Pod>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        offset: u64,
        values: &[T],
    ) {
        if let Some((buffer, start)) = self.hold(bytemuck::cast_slice(values), wgpu::COPY_BUFFER_ALIGNMENT) {
            encoder.copy_buffer_to_buffer(&buffer, start, target, offset, size_of_val(values) as u64);
        }
    }

    /// Call it after the last write, and before `encoder` is finished.
    pub fn close(&mut self, encoder: &wgpu::CommandEncoder) {
        self.0.finish_and_recall_on_submit(encoder);
    }

    /// Gives the buffer that holds `bytes`, and where they start in it. `None` for no bytes, or a lost device.
    pub(super) fn hold(&mut self, bytes: &[u8], alignment: u64) -> Option<(wgpu::Buffer, u64)> {
        // A large write gets a buffer of its own. With few sizes, one that grows from step to step leaves few behind.
        let size = bytes.len() as u64;
        let room = if size > CHUNK_BYTES { size.next_power_of_two() } else { size };
        let place = self.0.allocate(BufferSize::new(room)?, BufferSize::new(alignment)?);
        place.slice(..size).get_mapped_range_mut().ok()?.copy_from_slice(bytes);
        Some((place.buffer().clone(), place.offset()))
    }
}
