//! An exclusive prefix sum by reduce-then-scan, in which no workgroup waits for another.

use super::{Bindings, Dispatch, Gpu, Source, WORKGROUP_SIZE, wgsl};

/// The counts that one thread takes, as in `shaders/scan.wgsl`.
const RUN: u32 = 32;

/// Turns counts into where each one's range starts, and zeroes the counts for their next use.
#[derive(Debug)]
pub(crate) struct Scan {
    pub counts: wgpu::Buffer,
    /// One longer than asked for: the last holds the total.
    pub starts: wgpu::Buffer,
    /// The largest count in its first word, then each workgroup's sum.
    pub summary: wgpu::Buffer,
    threads: u32,
}

impl Scan {
    pub fn new(gpu: &Gpu, length: u32) -> Self {
        let threads = (length + 1).div_ceil(RUN);
        let size = 4 * u64::from(threads * RUN);
        Self {
            counts: gpu.storage("Scan::counts", size),
            starts: gpu.storage("Scan::starts", size),
            summary: gpu.storage("Scan::summary", 8 + 8 * u64::from(threads.div_ceil(WORKGROUP_SIZE))),
            threads,
        }
    }

    pub fn dispatches(&self, gpu: &Gpu) -> Vec<Dispatch> {
        let alone = self.threads <= WORKGROUP_SIZE;
        let source = Source::default().with(wgsl!["shared/dispatch", "scan"]).constant("ALONE", alone);
        let bindings =
            Bindings::from_pairs(&[("counts", &self.counts), ("starts", &self.starts), ("summary", &self.summary)]);
        let passes = [("sum_blocks", self.threads), ("scan_block_sums", 1), ("scan_blocks", self.threads)];
        let needed = &passes[if alone { 2 } else { 0 }..];
        needed.iter().map(|&(name, threads)| gpu.dispatch(&source, name, &bindings, threads)).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.counts.size() + self.starts.size() + self.summary.size()
    }
}
