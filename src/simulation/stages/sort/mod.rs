//! Sorts the boids into a grid of cells for each segment and, where the nearest are sought, builds a tree of boxes.
//! Together these are the *spatial index* that the searches walk.

mod passes;

use std::mem::offset_of;

use super::stage::{Change, Planning, Stage, Starting};
use crate::{
    gpu::{Bindings, Gpu, GpuError, Scan, Uniforms},
    scenario::MAX_SPECIES,
    simulation::{
        passes::{Capacity, Grid, Layout, Pass, RUNGS, Room},
        population::MOST_BYTES_PER_SLOT,
    },
};

/// For each world.
const PROBE_BYTES: u64 = 16 * passes::PROBES as u64;

#[derive(Debug)]
pub(in crate::simulation) struct Sort {
    capacity: Capacity,
    grids: Uniforms,
    /// Its `starts` also holds the trees, and the lists of deferred boids.
    scan: Scan,
    tickets: wgpu::Buffer,
    /// Two sort keys per slot, since the merge rounds ping-pong between the buffer's halves.
    keys: wgpu::Buffer,
    probes: wgpu::Buffer,
}

impl Stage for Sort {
    fn new(start: &Starting<'_>) -> Self {
        Self::with_layout(start.gpu, start.layout)
    }

    fn passes(planning: Planning<'_>) -> Vec<Pass> {
        planning.world.sorting()
    }

    fn bindings(&self) -> Bindings {
        self.scan.bindings().and(&Bindings::from_pairs(&[
            ("grids", &self.grids.buffer),
            ("cell_counts", &self.scan.counts),
            ("spatial_index", &self.scan.starts),
            ("fullest_cell", &self.scan.summary),
            ("tickets", &self.tickets),
            ("keys", &self.keys),
            ("probes", &self.probes),
        ]))
    }

    /// For the same boids, only another number of cells needs new buffers.
    fn change(&mut self, &Change { gpu, layout, stretch, .. }: &Change<'_>) -> Result<(), GpuError> {
        let sizes = |capacity: Capacity| (Scan::words(capacity.cells), capacity.other_words);
        if stretch.is_some() {
            *self = Self::with_layout(gpu, layout);
        } else if sizes(layout.capacity) != sizes(self.capacity) {
            self.scan = scan(gpu, layout.capacity);
        }
        self.capacity = layout.capacity;
        self.grids.set(gpu, &padded_grids(layout));
        Ok(())
    }

    fn resize(&mut self, gpu: &Gpu, layout: &Layout, _: &Room) {
        *self = Self::with_layout(gpu, layout);
    }
}

impl Sort {
    fn with_layout(gpu: &Gpu, layout: &Layout) -> Self {
        let capacity = layout.capacity;
        Self {
            capacity,
            grids: Uniforms::new(gpu, "Sort::grids", &padded_grids(layout)),
            scan: scan(gpu, capacity),
            tickets: gpu.storage("Sort::tickets", 4 * u64::from(capacity.slots)),
            keys: gpu.storage("Sort::keys", MOST_BYTES_PER_SLOT * u64::from(capacity.slots)),
            probes: gpu.storage("Sort::probes", PROBE_BYTES * u64::from(capacity.worlds)),
        }
    }

    /// They are free from the end of the sort, and hold the turnover's lists after a step.
    pub fn keys(&self) -> &wgpu::Buffer {
        &self.keys
    }

    /// Where a segment's cell size is. In an open world the GPU rescales the cells, so the CPU can't know it.
    /// A population that can change has that of a `rung`.
    pub fn cell_size(&self, segment: usize, rung: Option<usize>) -> (&wgpu::Buffer, u64) {
        let place = rung.map_or(segment, |rung| MAX_SPECIES + segment * RUNGS + rung);
        (&self.grids.buffer, (place * size_of::<Grid>() + offset_of!(Grid, cell_size)) as u64)
    }
}

fn scan(gpu: &Gpu, capacity: Capacity) -> Scan {
    Scan::with_room(gpu, capacity.cells, 4 * u64::from(capacity.other_words))
}

fn padded_grids(layout: &Layout) -> Vec<Grid> {
    let mut grids = layout.grids.clone();
    grids.resize(layout.most_grids, Grid::default());
    grids[MAX_SPECIES..][..layout.ladders.len()].copy_from_slice(&layout.ladders);
    grids
}
