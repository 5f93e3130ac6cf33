// Each species' call to draw its meshes. The list is in the order of the slots, so a species is one stretch of it.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::draw::batching::{LAYERS, MESH_LAYER, MeshCall};
import package::draw::scene::scene;

var<storage> shown: array<u32>;
var<storage> starts: array<u32>;
var<storage, read_write> mesh_calls: array<MeshCall>;

// How many entries come before the mesh of the boid in `slot`.
fn entries_before(slot: u32) -> u32 {
    let word = MESH_LAYER * (arrayLength(&shown) / LAYERS) + slot / 32u;
    return starts[word] + countOneBits(shown[min(word, arrayLength(&shown) - 1u)] & ((1u << (slot % 32u)) - 1u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn call_meshes(thread: Thread) {
    let species = thread_index(thread);
    if species < scene.species_count {
        let first = entries_before(scene.styles[species].first_slot);
        let end =
            select(world.count, scene.styles[min(species + 1u, 7u)].first_slot, species + 1u < scene.species_count);
        mesh_calls[species] =
            MeshCall(scene.surroundings.bodies[species].index_count, entries_before(end) - first, 0u, 0u, 0u, first + 1u);
    }
}
