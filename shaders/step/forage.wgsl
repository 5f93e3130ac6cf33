// Brings each boid's target up to date, and adds the pull towards it.

@group(0) @binding(11) var<storage, read_write> accelerations: array<Vector>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn forage(thread: Thread) {
    if thread_index(thread) >= rules.count {
        return;
    }
    let slot = rules.first_slot + thread_index(thread);
    let id = ids[slot];
    let memory = atomicLoad(&memories[id].worm);
    if memory == 0u {
        return;
    }
    let number = (memory + select(0u, step.first_new, memory >= NOTICED)) & NUMBER_BITS;
    let is_out = ((number - step.first_live) & NUMBER_BITS) < step.worm_end - step.first_live
        && worms[number & world.worm_mask].eaten == 0u;
    if !is_out || memory >= NOTICED {
        atomicStore(&memories[id].worm, select(0u, TARGETED | number, is_out));
    }
    if is_out {
        accelerations[slot] += reported(id, FORAGE, rules.forage_weight * offset_to(old_positions[slot], worm_position(number)));
    }
}
