// The largest flock: who is in it, and where they are once it is in one piece. A flock that lies across the edge of a
// wrapping world is put together by cutting that axis open at its widest gap.

import package::base::space::{offset_to, world_size, wrapping_axes};
import package::base::vector::{Axes, Vector, axes_in, narrow};
import package::census::findings::{MOST_LISTED, findings};
import package::measure::threads::segment;
import package::supplied::parameters::parameters;

// As forest.wesl has left them.
var<storage> parents: array<u32>;
// The slots of some members, in no order. A segment's start at `parameters.first_listed`.
var<storage, read_write> listed: array<u32>;

struct Flock {
    root: u32,
    size: u32,
    cuts: Vector,
    // Axes with no gap as wide as a link. Distances along them stay the shortest ones.
    rings: Axes,
}

fn largest_flock() -> Flock {
    let own = &findings[segment()];
    let cuts = narrow(vec3f((*own).cuts[0], (*own).cuts[1], (*own).cuts[2]));
    return Flock(atomicLoad(&(*own).root), atomicLoad(&(*own).largest), cuts, axes_in(atomicLoad(&(*own).rings)));
}

// Whether the GPU measures it. Otherwise the CPU gets all of its members.
fn is_large(flock: Flock) -> bool {
    return flock.size > MOST_LISTED;
}

fn root_at(slot: u32) -> u32 {
    return slot - parents[slot];
}

fn unwrapped(flock: Flock, position: Vector) -> Vector {
    return position + select(Vector(), world_size(), wrapping_axes() & (position <= flock.cuts));
}

fn offset_in(flock: Flock, here: Vector, there: Vector) -> Vector {
    return select(unwrapped(flock, there) - unwrapped(flock, here), offset_to(here, there), flock.rings);
}

fn list_at(place: u32, slot: u32) {
    if place < MOST_LISTED {
        listed[parameters.first_listed + place] = slot;
    }
}
