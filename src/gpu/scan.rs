//! An exclusive prefix sum by reduce-then-scan, in which no workgroup waits for another.

use super::{Bindings, Constants, Gpu, Shader, WORKGROUP_SIZE};
use crate::wgsl::from_shader;

/// The counts that one thread takes. It reads them four at a time.
const RUN: u32 = 4 * FOURS;
const FOURS: u32 = from_shader!("scan", RUN);
/// Up to this many workgroups each add up the earlier ones' sums, which costs less than a dispatch for it.
const FEW_BLOCKS: u32 = 512;

/// Turns counts into where each one's range starts, and zeroes the counts for their next use.
#[derive(Debug)]
pub struct Scan {
    /// What is summed.
    pub counts: wgpu::Buffer,
    /// The prefix sums, with one extra element that holds the total.
    pub starts: wgpu::Buffer,
    /// The largest count in its first word, then each workgroup's sum.
    pub summary: wgpu::Buffer,
}

impl Scan {
    /// Allocates the buffers for a scan of `length` counts.
    pub fn new(gpu: &Gpu, length: u32) -> Self {
        Self::with_room(gpu, length, 0)
    }

    /// `starts` has `room` more bytes after its own [`Scan::words`], which the scan leaves alone.
    pub(crate) fn with_room(gpu: &Gpu, length: u32, room: u64) -> Self {
        let size = 4 * u64::from(Self::words(length));
        Self {
            counts: gpu.storage("Scan::counts", size),
            starts: gpu.storage("Scan::starts", size + room),
            summary: gpu.storage("Scan::summary", 8 + 8 * u64::from(threads(length).div_ceil(WORKGROUP_SIZE))),
        }
    }

    /// The length of its buffers, for this many counts.
    pub(crate) fn words(length: u32) -> u32 {
        threads(length) * RUN
    }

    /// The shaders to run for this many counts, each with its threads.
    pub fn passes(length: u32) -> impl Iterator<Item = (Shader, u32)> {
        let (threads, blocks) = (threads(length), threads(length).div_ceil(WORKGROUP_SIZE));
        let passes = [
            (blocks > 1).then_some(("sum_blocks", threads)),
            (blocks > FEW_BLOCKS).then_some(("scan_block_sums", 1)),
            Some(("scan_blocks", threads)),
        ];
        let constants = Constants::default().number("PASSES", passes.iter().flatten().count() as u32);
        let pass = move |(name, threads)| (Shader::compute("scan", name, constants.clone()), threads);
        passes.into_iter().flatten().map(pass)
    }

    /// The buffers, as those shaders name them.
    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("counts", &self.counts), ("starts", &self.starts), ("summary", &self.summary)])
    }
}

fn threads(length: u32) -> u32 {
    (length + 1).div_ceil(RUN)
}
