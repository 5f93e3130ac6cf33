//! The neighbour index: a grid for each segment and, where the nearest are sought, a tree of boxes. Each step builds it
//! anew, and sorts the boids as it does so.

mod cells;
mod layout;
mod passes;

pub(super) use cells::first_radius;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use layout::MOST_SEGMENTS;
pub(super) use layout::{Layout, World};

use std::mem::offset_of;

use super::population::MOST_BYTES_PER_SLOT;
use crate::gpu::{Bindings, Gpu, Scan, Uniforms};
use layout::{Capacity, Grid};

/// For each world.
const PROBE_BYTES: u64 = 16 * passes::PROBES as u64;

#[derive(Debug)]
pub(super) struct NeighbourIndex {
    capacity: Capacity,
    grids: Uniforms,
    /// Its `starts` also holds the trees, and the lists of deferred boids.
    scan: Scan,
    tickets: wgpu::Buffer,
    /// Two sort keys per slot, since the merge rounds ping-pong between the buffer's halves.
    keys: wgpu::Buffer,
    probes: wgpu::Buffer,
}

impl NeighbourIndex {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let capacity = layout.capacity;
        Self {
            capacity,
            grids: Uniforms::new(gpu, "NeighbourIndex::grids", &table(layout)),
            scan: scan(gpu, capacity),
            tickets: gpu.storage("NeighbourIndex::tickets", 4 * u64::from(capacity.slots)),
            keys: gpu.storage("NeighbourIndex::keys", MOST_BYTES_PER_SLOT * u64::from(capacity.slots)),
            probes: gpu.storage("NeighbourIndex::probes", PROBE_BYTES * u64::from(capacity.worlds)),
        }
    }

    /// Takes other cells for the same boids. Only a table of another size needs new buffers.
    pub fn set_layout(&mut self, gpu: &Gpu, layout: &Layout) {
        let sizes = |capacity: Capacity| (Scan::words(capacity.cells), capacity.other_words);
        if sizes(layout.capacity) != sizes(self.capacity) {
            self.scan = scan(gpu, layout.capacity);
        }
        self.capacity = layout.capacity;
        self.grids.set(gpu, &table(layout));
    }

    pub fn bindings(&self) -> Bindings {
        self.scan.bindings().and(&Bindings::from_pairs(&[
            ("grids", &self.grids.buffer),
            ("cell_counts", &self.scan.counts),
            ("index", &self.scan.starts),
            ("fullest_cell", &self.scan.summary),
            ("tickets", &self.tickets),
            ("keys", &self.keys),
            ("probes", &self.probes),
        ]))
    }

    /// Copies a segment's cell size to `target`. In an open world the GPU rescales the cells, so the CPU can't know it.
    pub fn copy_cell_size(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        segment: usize,
        target: &wgpu::Buffer,
        offset: u64,
    ) {
        let source = segment * size_of::<Grid>() + offset_of!(Grid, cell_size);
        encoder.copy_buffer_to_buffer(
            &self.grids.buffer,
            source as u64,
            target,
            offset,
            size_of::<glam::Vec3>() as u64,
        );
    }
}

fn scan(gpu: &Gpu, capacity: Capacity) -> Scan {
    Scan::with_room(gpu, capacity.cells, 4 * u64::from(capacity.other_words))
}

fn table(layout: &Layout) -> Vec<Grid> {
    let mut grids = layout.grids.clone();
    grids.resize(layout.table_length, Grid::default());
    grids
}
