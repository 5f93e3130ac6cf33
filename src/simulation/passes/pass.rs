//! The passes of a step as plain data, which each stage adds to.

use std::{mem::offset_of, ops::Range};

use super::{
    parameters::Parameters,
    work::{Cost, Work},
};
use crate::{
    gpu::{Shader, WORKGROUP_SIZE, gpu_struct},
    simulation::shared::{MOST_WORLDS, NONE, Step},
    wgsl::Flag,
};

gpu_struct!(Part in "base/part" {
    first: u32,
    end: u32,
    level: u32,
    stride: u32,
});

gpu_struct!(Ration in "base/part" {
    portion: u32,
    portions: u32,
    free: u32,
    price: f32,
    place: u32,
    is_retry: u32,
    tally: u32,
    tally_mask: u32,
});

/// One shader, run on all that it applies to.
#[derive(Clone, Debug)]
pub(in crate::simulation) struct Pass {
    pub shader: Shader,
    /// Its uniforms for each world: a [`Part`], a [`Ration`], and then any numbers of its own.
    pub parameters: Vec<u8>,
    /// In each world.
    pub extent: Extent,
    pub worlds: u32,
    pub work: Work,
    /// It is a part of sorting the boids into their cells.
    pub sorts: bool,
    pub following: Option<Following>,
    /// Each is a name in its shader, and the buffer that this stands for.
    pub aliases: &'static [[&'static str; 2]],
}

/// How a pass's threads follow the number of the living, where that can change.
#[derive(Clone, Copy, Debug)]
pub(in crate::simulation) struct Following {
    pub species: u32,
    pub boids_per_thread: u32,
    /// It needs threads for so many besides.
    pub more_boids: u32,
}

#[derive(Clone, Debug)]
pub(in crate::simulation) enum Extent {
    Threads(u32),
    /// Threads that run only in some steps.
    ThreadsIf(u32, fn(&Step) -> bool),
    /// Threads that serve all worlds at once.
    AllWorlds(u32),
    /// Workgroups, whose number changes from step to step.
    OfStep(fn(&Step) -> u32),
}

impl Pass {
    /// One with a small, fixed cost per thread.
    pub fn new(shader: Shader, threads: u32, part: Part, parameters: &Parameters) -> Self {
        let mut parameters =
            [bytemuck::bytes_of(&part), bytemuck::bytes_of(&Ration::WHOLE), parameters.bytes()].concat();
        parameters.resize(parameters.len().next_multiple_of(size_of::<Part>()), 0);
        Self {
            shader,
            parameters,
            extent: Extent::Threads(threads),
            worlds: 1,
            work: Work::plain(threads),
            sorts: false,
            following: None,
            aliases: &[],
        }
    }

    /// It gets a thread for each `boids_per_thread` of the species' slots and `more_boids`, or of its living and those.
    pub fn following(self, species: usize, boids_per_thread: u32, more_boids: u32) -> Self {
        let extent = Extent::Threads((self.threads() + more_boids).div_ceil(boids_per_thread));
        Self { extent, following: Some(Following { species: species as u32, boids_per_thread, more_boids }), ..self }
    }

    /// With fewer threads, so many as `threads_for` makes of its own. Each takes every `part.stride`th item.
    pub fn striding(mut self, threads_for: impl Fn(u32) -> u32) -> Self {
        let stride = threads_for(self.threads());
        self.parameters[offset_of!(Part, stride)..][..size_of::<u32>()].copy_from_slice(&stride.to_le_bytes());
        Self { extent: Extent::Threads(stride), ..self }
    }

    /// For one whose shader minds its ration, and can therefore be split into whole workgroups.
    pub fn costing(self, items: u32, (each, crowding): Cost) -> Self {
        let most_portions = if let Extent::OfStep(_) = self.extent { items } else { self.workgroups(&[]) }.max(1);
        Self { work: Work { items: items.into(), each, crowding, most_portions }, ..self }
    }

    /// As so many passes, which take its workgroups in turn.
    pub fn in_portions(self, portions: u32) -> impl Iterator<Item = Self> {
        (0..portions).map(move |portion| {
            let (mut own, ration) = (self.clone(), Ration { portion, portions, ..Ration::WHOLE });
            if portions > 1 {
                self.rations().for_each(|bytes| own.parameters[bytes].copy_from_slice(bytemuck::bytes_of(&ration)));
                own.extent = Extent::Threads(self.workgroups(&[]).div_ceil(portions) * WORKGROUP_SIZE);
                own.work.items /= f64::from(portions);
            }
            own
        })
    }

    /// It runs only in the steps in which it is due.
    pub fn only_if(self, is_due: fn(&Step) -> bool) -> Self {
        Self { extent: Extent::ThreadsIf(self.threads(), is_due), ..self }
    }

    /// Joins the worlds' lists of passes, which have the same shaders, into one list for their ensemble.
    pub fn join(lists: &[Vec<Self>]) -> Vec<Self> {
        let join = |(place, first): (usize, &Self)| {
            let all = || lists.iter().map(|list| &list[place]);
            let most_threads = all().map(Self::threads).max().unwrap_or(0);
            let extent = match first.extent {
                Extent::AllWorlds(_) => return first.clone(),
                Extent::Threads(_) => Extent::Threads(most_threads),
                Extent::ThreadsIf(_, is_due) => Extent::ThreadsIf(most_threads, is_due),
                Extent::OfStep(_) => first.extent.clone(),
            };
            let mut parameters: Vec<u8> = all().flat_map(|pass| &pass.parameters).copied().collect();
            parameters.resize(MOST_WORLDS * first.parameters.len(), 0);
            let work = all().skip(1).map(|pass| pass.work).fold(first.work, Work::and);
            let shader = first.shader.clone().flagged(Flag::ENSEMBLE);
            Self { shader, parameters, extent, worlds: lists.len() as u32, work, ..first.clone() }
        };
        lists[0].iter().enumerate().map(join).collect()
    }

    /// `steps` has the numbers of each world's step.
    pub fn workgroups(&self, steps: &[Step]) -> u32 {
        match &self.extent {
            Extent::Threads(threads) | Extent::AllWorlds(threads) => threads.div_ceil(WORKGROUP_SIZE),
            Extent::ThreadsIf(threads, is_due) => {
                threads.div_ceil(WORKGROUP_SIZE) * u32::from(steps.iter().any(is_due))
            }
            Extent::OfStep(workgroups) => steps.iter().map(workgroups).max().unwrap_or(0),
        }
    }

    /// Where each world's ration is in `parameters`.
    pub fn rations(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let is_ensemble = self.shader.has_flag(Flag::ENSEMBLE);
        let stride = self.parameters.len() / if is_ensemble { MOST_WORLDS } else { 1 };
        let starts = (size_of::<Part>()..).step_by(stride).take(self.worlds as usize);
        starts.map(|start| start..start + size_of::<Ration>())
    }

    fn threads(&self) -> u32 {
        match self.extent {
            Extent::Threads(threads) | Extent::ThreadsIf(threads, _) | Extent::AllWorlds(threads) => threads,
            Extent::OfStep(_) => 0,
        }
    }
}

impl Ration {
    /// All of a pass in one dispatch, with no limit.
    pub const WHOLE: Self =
        Self { portion: 0, portions: 1, free: NONE, price: 0.0, place: 0, is_retry: 0, tally: 0, tally_mask: NONE };
}

impl Part {
    pub fn of(items: Range<u32>) -> Self {
        Self { first: items.start, end: items.end, ..Self::default() }
    }
}
