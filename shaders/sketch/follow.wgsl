// The exact position and velocity of each chosen boid.

@group(0) @binding(7) var<storage, read_write> records: array<array<vec3f, 2>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn follow(thread: Thread) {
    let slot = thread_index(thread);
    if slot < world.count && place_of(slot) != NONE {
        records[place_of(slot)] = array(widen(positions[slot]), widen(velocities[slot]));
    }
}
