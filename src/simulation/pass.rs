//! The passes of a step as plain data, which each part adds to.

use std::ops::Range;

use super::{parameters::Parameters, work};
use crate::gpu::{Shader, WORKGROUP_SIZE, gpu_struct};

/// The most worlds in an ensemble, as in `shaders/base/ensemble.wesl`.
pub(super) const MOST_WORLDS: usize = 128;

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
    /// Its uniforms for each world: a [`Part`], and then any numbers of its own.
    pub parameters: Vec<u8>,
    /// In each world.
    pub extent: Extent,
    pub worlds: u32,
    /// The worst-case cost, in the units of [`work`].
    pub work: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Extent {
    Threads(u32),
    /// Threads that serve all worlds at once.
    Shared(u32),
    /// One workgroup per new worm of this step whose index is in the range.
    NewWorms(Range<u32>),
    /// A thread for each worm.
    Worms,
}

/// What the size of a dispatch may depend on, besides the scenario. In an ensemble each is the most of any world.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WormCounts {
    pub new: u32,
    /// All worms, including those that hide in this step.
    pub all: u32,
}

impl Pass {
    /// One with a small, fixed cost per thread.
    pub fn new(shader: Shader, threads: u32, part: Part, parameters: &Parameters) -> Self {
        let mut parameters = [bytemuck::bytes_of(&part), parameters.bytes()].concat();
        parameters.resize(parameters.len().next_multiple_of(size_of::<Part>()), 0);
        let (extent, work) = (Extent::Threads(threads), work::PER_THREAD * u64::from(threads));
        Self { shader, parameters, extent, worlds: 1, work }
    }

    /// Joins the worlds' lists of passes, which have the same shaders, into one list for their ensemble.
    pub fn join(lists: &[Vec<Self>]) -> Vec<Self> {
        let join = |(place, first): (usize, &Self)| {
            let all = || lists.iter().map(|list| &list[place]);
            let extent = match first.extent {
                Extent::Shared(_) => return first.clone(),
                Extent::Threads(_) => Extent::Threads(all().map(Self::threads).max().unwrap_or(0)),
                Extent::NewWorms(_) | Extent::Worms => first.extent.clone(),
            };
            let mut parameters: Vec<u8> = all().flat_map(|pass| &pass.parameters).copied().collect();
            parameters.resize(MOST_WORLDS * first.parameters.len(), 0);
            let (shader, work) = (first.shader.clone().flagged("ENSEMBLE"), all().map(|pass| pass.work).sum());
            Self { shader, parameters, extent, worlds: lists.len() as u32, work }
        };
        lists[0].iter().enumerate().map(join).collect()
    }

    pub fn workgroups(&self, worms: WormCounts) -> u32 {
        match &self.extent {
            Extent::Threads(threads) | Extent::Shared(threads) => threads.div_ceil(WORKGROUP_SIZE),
            Extent::NewWorms(share) => worms.new.min(share.end).saturating_sub(share.start),
            Extent::Worms => worms.all.div_ceil(WORKGROUP_SIZE),
        }
    }

    fn threads(&self) -> u32 {
        self.workgroups(WormCounts::default()) * WORKGROUP_SIZE
    }
}

impl Part {
    pub fn of(items: Range<u32>) -> Self {
        Self { first: items.start, end: items.end, ..Self::default() }
    }
}

#[test]
fn the_shaders_agree() {
    crate::gpu::assert_constants("base/ensemble", &[("MOST_WORLDS", MOST_WORLDS as u32)]);
}
