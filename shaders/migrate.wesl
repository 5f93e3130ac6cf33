// Carries a flock into new buffers when counts or the world change, without a trip to the CPU.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::{Motion, apply_edges};
import package::base::vector::{Vector, narrow};
import package::supplied::columns_mut::{positions, rows, velocities};

struct Migrants {
    // How much the world has grown along each axis.
    stretch: vec3f,
    // One species' old slots.
    first: u32,
    end: u32,
    new_first: u32,
    // Members from this id on are dropped.
    id_limit: u32,
}

var<uniform> migration: Migrants;
var<storage> source_positions: array<Vector>;
var<storage> source_velocities: array<Vector>;
var<storage> source_ids: array<u32>;
var<storage, read_write> kept: atomic<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn migrate_boids(thread: Thread) {
    let source = migration.first + thread_index(thread);
    if source >= migration.end || source_ids[source] >= migration.id_limit {
        return;
    }
    // Any order will do: the next step sorts them.
    let slot = migration.new_first + atomicAdd(&kept, 1u);
    let motion = apply_edges(Motion(source_positions[source] * narrow(migration.stretch), source_velocities[source]));
    positions[slot] = motion.position;
    velocities[slot] = motion.velocity;
    rows[slot] = source_ids[source];
}
