// Each boid that has reached its target lays claim to it.

@group(0) @binding(11) var<storage> positions: array<Vector>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn eat(thread: Thread) {
    if thread_index(thread) >= rules.count {
        return;
    }
    let slot = rules.first_slot + thread_index(thread);
    let id = ids[slot];
    let number = atomicLoad(&memories[id].worm);
    if number == 0u {
        return;
    }
    let offset = offset_to(positions[slot], worm_position(number));
    if dot(offset, offset) < rules.eat_radius * rules.eat_radius {
        atomicMin(&worms[number & world.worm_mask].eater, id);
    }
}
