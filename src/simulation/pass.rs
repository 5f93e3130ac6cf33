//! The passes of a step as plain data, which each part adds to.

use std::ops::Range;

use super::{parameters::Parameters, work};
use crate::gpu::{Shader, WORKGROUP_SIZE, gpu_struct};

/// Every adapter can bind a uniform buffer at the multiples of this.
const SLICE_ALIGNMENT: usize = 256;

gpu_struct!(Part in "base/part" {
    first: u32,
    end: u32,
    level: u32,
    stride: u32,
});

/// One dispatch.
#[derive(Clone, Debug)]
pub(super) struct Pass {
    pub shader: Shader,
    /// The bytes of [`Passes::parameters`] that it reads: its [`Part`], and then any numbers of its own.
    pub slice: Range<u64>,
    pub extent: Extent,
    /// The worst-case cost, in the units of [`work`].
    pub work: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Extent {
    Threads(u32),
    /// One workgroup per new worm of this step whose index is in the range.
    NewWorms(Range<u32>),
    /// A thread for each worm.
    Worms,
}

/// What the size of a dispatch may depend on, besides the scenario.
#[derive(Clone, Copy, Debug)]
pub(super) struct WormCounts {
    pub new: u32,
    /// All worms, including those that hide in this step.
    pub all: u32,
}

impl Pass {
    pub fn workgroups(&self, worms: WormCounts) -> u32 {
        match &self.extent {
            Extent::Threads(threads) => threads.div_ceil(WORKGROUP_SIZE),
            Extent::NewWorms(share) => worms.new.min(share.end).saturating_sub(share.start),
            Extent::Worms => worms.all.div_ceil(WORKGROUP_SIZE),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passes {
    pub list: Vec<Pass>,
    /// The contents of the one uniform buffer that they share.
    pub parameters: Vec<u8>,
}

impl Passes {
    /// Adds a pass with a small, fixed cost per thread.
    pub fn add(&mut self, shader: Shader, threads: u32, part: Part) -> &mut Pass {
        self.add_with(shader, threads, part, &Parameters::default())
    }

    pub fn add_with(&mut self, shader: Shader, threads: u32, part: Part, parameters: &Parameters) -> &mut Pass {
        let start = self.parameters.len() as u64;
        self.parameters.extend(bytemuck::bytes_of(&part).iter().chain(parameters.bytes()));
        self.parameters.resize(self.parameters.len().next_multiple_of(SLICE_ALIGNMENT), 0);
        let (extent, work) = (Extent::Threads(threads), work::PER_THREAD * u64::from(threads));
        self.list.push_mut(Pass { shader, slice: start..self.parameters.len() as u64, extent, work })
    }
}

impl Part {
    pub fn of(items: Range<u32>) -> Self {
        Self { first: items.start, end: items.end, ..Self::default() }
    }
}
