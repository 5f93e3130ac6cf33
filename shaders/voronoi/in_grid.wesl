// Wraps round a boid in the grid, with a search of a small disc for each neighbour. It gives up wherever float32 is in
// doubt, the boid's cell is large or open, or the search would be slow.
//
// SOUGHT: a bit for each species to look for.

import constants::SOUGHT;
import package::base::ration::{may_look, tally};
import package::base::space::{NOWHERE, is_near_seam, offset_to, unit, world_size, wrapping_axes};
import package::base::types::NONE;
import package::base::vector::{Vector, perpendicular};
import package::grid::segments::{grid_of_species, nth_species};
import package::grid::walk::{begin_walk, has_spans};
import package::step::boid::Boid;
import package::step::nearest_grid::{GRID_CANDIDATES, radius_from_row};
import package::step::rows::{Batch, next_batch, slot_in};
import package::supplied::columns::old_positions;
import package::voronoi::site::DOUBT;

// Under one boid in 100,000 of an even scatter has more neighbours.
const RING = 14u;
// A turn of a loop costs some drivers more than a candidate does.
const CANDIDATES_IN_A_TURN = 3u;
// The tree is faster for a disc whose radius spans more.
const MOST_ROWS = 32.0;
// No product of two sizes underflows, since each is at least this.
const LEAST_SIZE = 1e-15;

// The neighbours' slots, the latest first. They are shifted along, which keeps them in registers.
var<private> ring: array<u32, RING>;
var<private> ring_length: u32;
var<private> candidates: u32;
var<private> has_given_up: bool;

// It passes through the boid and the end of an edge, or without one lies round the boid. The vectors are offsets.
struct Disc {
    centre: Vector,
    radius: f32,
    edge: Vector,
}

// The best candidate so far, with its angle as in site.wesl. Until there is an edge, `cosine` is its squared distance.
struct Best {
    slot: u32,
    cosine: f32,
    sine: f32,
    // The squared lengths of its offset and the edge. This bounds both sizes of the angle, and costs less than they do.
    size: f32,
}

fn push_to_ring(slot: u32) {
    for (var from_end = 1u; from_end < RING; from_end++) {
        ring[RING - from_end] = ring[RING - from_end - 1u];
    }
    ring[0] = slot;
    ring_length++;
}

fn pop_from_ring() -> u32 {
    let slot = ring[0];
    for (var place = 1u; place < RING; place++) {
        ring[place - 1u] = ring[place];
    }
    ring_length--;
    return slot;
}

fn better(best: Best, other: Best, wins: bool) -> Best {
    return Best(
        select(best.slot, other.slot, wins),
        select(best.cosine, other.cosine, wins),
        select(best.sine, other.sine, wins),
        select(best.size, other.size, wins),
    );
}

fn nearer(best: Best, slot: u32, offset: Vector, is_other: bool) -> Best {
    return better(best, Best(slot, dot(offset, offset), 0.0, 0.0), is_other & (dot(offset, offset) < best.cosine));
}

fn wider(best: Best, edge: Vector, slot: u32, offset: Vector, is_other: bool) -> Best {
    let squared = dot(offset, offset);
    let sine = edge.x * offset.y - edge.y * offset.x;
    let own = Best(slot, squared - dot(offset, edge), sine, squared + max(dot(edge, edge), LEAST_SIZE));
    let widening = best.cosine * own.sine - own.cosine * best.sine;
    // It wins if it lies on the left, and inside the best one's circle. One clear failure is enough to lose.
    let margin = min(sine * best.size, widening);
    has_given_up |= is_other & !(abs(margin) > DOUBT * own.size * best.size);
    return better(best, own, is_other & (margin > 0.0));
}

fn offer(best: Best, boid: Boid, disc: Disc, slot: u32, has_edge: bool, minds_seam: bool) -> Best {
    let position = old_positions[slot];
    let offset = select(position - boid.position, offset_to(boid.position, position), minds_seam);
    // Where space folds onto the grid, a cell also holds boids from afar, which would only raise doubts.
    let is_other = (slot != boid.slot) & (dot(offset, offset) <= 4.1 * disc.radius * disc.radius);
    if has_edge {
        return wider(best, disc.edge, slot, offset, is_other & (slot != ring[0]) & (slot != best.slot));
    }
    return nearer(best, slot, offset, is_other);
}

// The last candidate may come more than once.
fn best_in_batch(so_far: Best, boid: Boid, disc: Disc, batch: Batch, has_edge: bool, minds_seam: bool) -> Best {
    var best = so_far;
    var index = 0u;
    // The test is at the end, as in within.wesl.
    loop {
        for (var nth = 0u; nth < CANDIDATES_IN_A_TURN; nth++) {
            best = offer(best, boid, disc, slot_in(batch, min(index + nth, batch.count - 1u)), has_edge, minds_seam);
        }
        index += CANDIDATES_IN_A_TURN;
        if index >= batch.count {
            break;
        }
    }
    return best;
}

// The best in a disc, and maybe beyond it.
fn best_in_disc(boid: Boid, disc: Disc, to_beat: Best, has_edge: bool) -> Best {
    var best = to_beat;
    // Only the nearest image of each boid is seen here.
    has_given_up |= any(wrapping_axes() & (abs(disc.centre) + disc.radius >= 0.499 * world_size()));
    let minds_seam = is_near_seam(boid.position, 2.1 * disc.radius);
    for (var index = 0u; index < countOneBits(SOUGHT); index++) {
        let grid = grid_of_species(nth_species(SOUGHT, index));
        has_given_up |= disc.radius > MOST_ROWS * grid.cell_size.y;
        var walk = begin_walk(grid, boid.position + disc.centre, disc.radius);
        loop {
            let batch = next_batch(grid, &walk);
            // An empty batch costs something too, so every search ends.
            let cost = batch.count + 1u;
            has_given_up |= candidates + cost > GRID_CANDIDATES || !may_look(candidates + cost, cost, 1u);
            candidates += select(cost, 0u, has_given_up);
            if batch.count > 0u && !has_given_up {
                // Most waves have no boid near a seam, and skip that loop.
                if minds_seam {
                    best = best_in_batch(best, boid, disc, batch, has_edge, true);
                } else {
                    best = best_in_batch(best, boid, disc, batch, has_edge, false);
                }
            }
            if !has_spans(walk) || has_given_up {
                break;
            }
        }
    }
    return best;
}

// The nearest is always a neighbour. If rounding picks one that is not, the ring never comes back to it.
fn nearest_slot(boid: Boid, first_radius: f32) -> u32 {
    var radius = first_radius;
    var best: Best;
    loop {
        best = best_in_disc(boid, Disc(Vector(), radius, Vector()), Best(NONE, NOWHERE, 0.0, 0.0), false);
        if best.cosine <= radius * radius || has_given_up {
            break;
        }
        radius = min(2.0 * radius, 1.001 * sqrt(best.cosine));
    }
    return best.slot;
}

// Fills the ring, and returns whether it is whole.
fn fill_ring(boid: Boid) -> bool {
    let usual = radius_from_row(boid);
    let first = nearest_slot(boid, usual);
    push_to_ring(select(first, boid.slot, has_given_up));
    // How far the disc's centre must be from the edge, after a search that fell short.
    var least_height = 0.0;
    var is_closed = false;
    // A search that falls short takes a turn of the same loop, so that no lane waits for another's.
    while !is_closed && !has_given_up {
        let edge = offset_to(boid.position, old_positions[ring[0]]);
        let half = 0.5 * length(edge);
        // At the usual density about four boids lie in the disc, on the left of the edge.
        let height = max(usual - 0.35 * half, least_height);
        let centre = 0.5 * edge + height * perpendicular(unit(edge));
        // A site outside the next wider disc tells nothing.
        let wider_height = 2.0 * height + 0.5 * usual;
        let to_beat = Best(NONE, wider_height, half, wider_height + half);
        let best = best_in_disc(boid, Disc(centre, length(vec2f(half, height)), edge), to_beat, true);
        // The centre of the best one's circle is at most `rise / run` from the edge.
        let rise = half * (best.cosine + DOUBT * best.size);
        let run = best.sine - DOUBT * best.size;
        if best.slot == NONE || rise > height * run {
            least_height = select(wider_height, 1.001 * rise / max(run, 1e-30), rise < wider_height * run);
        } else {
            is_closed = best.slot == first;
            has_given_up |= !is_closed && ring_length == RING;
            least_height = 0.0;
            if !is_closed {
                push_to_ring(best.slot);
            }
        }
    }
    tally(boid.slot, candidates);
    return !has_given_up;
}
