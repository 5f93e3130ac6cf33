// A push away from each neighbour within a radius.
//
// SEPARATION_FALLOFF, SEPARATION_AVERAGES, EXCLUDES: its variant. SEEKS_NEAREST, SOUGHT: those of the search.

import constants::{EXCLUDES, SEEKS_NEAREST, SEPARATION_AVERAGES, SEPARATION_FALLOFF, SOUGHT};
import package::base::space::TINY;
import package::base::vector::Vector;
import package::grid::cells::cell_index;
import package::grid::spatial_index::cell_start;
import package::grid::segments::grid_of_species;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::step::coincident::parting_push;
import package::step::push::push;
import package::supplied::columns::old_positions;
import package::supplied::parameters::{parameters, separation_weight};

const EXCLUDE_NONE = 0u;
const EXCLUDE_PAIR = 1u;
const EXCLUDE_ALL = 2u;

struct Sum {
    push: Vector,
    // The number of other boids at exactly this position. That is rare, so a radius search only counts them here, and
    // `force` finds them again.
    coincident: u32,
}

fn is_close(distance_squared: f32) -> bool {
    return distance_squared < parameters.separation_radius * parameters.separation_radius;
}

// Whether a neighbour this close is left out of the alignment and cohesion averages.
fn excludes(distance_squared: f32) -> bool {
    return is_close(distance_squared) & (EXCLUDES != EXCLUDE_NONE);
}

// Whether every neighbour is left out of those averages, given that `excluded` of them are too close.
fn excludes_all(excluded: u32) -> bool {
    return EXCLUDES == EXCLUDE_ALL && excluded > 0u;
}

fn parting_from(boid: Boid, slot: u32) -> Vector {
    return parting_push(SEPARATION_FALLOFF, boid, slot, parameters.separation_radius);
}

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    let away = push(SEPARATION_FALLOFF, other.offset, parameters.separation_radius);
    let pushed = sum.push + select(Vector(), away, other.is_seen & is_close(other.distance_squared));
    let is_coincident = other.distance_squared <= TINY;
    if SEEKS_NEAREST && is_coincident && is_close(0.0) {
        return Sum(pushed + parting_from(boid, other.slot), 0u);
    }
    return Sum(pushed, sum.coincident + u32(is_coincident));
}

// Boids at one point are in one cell.
fn parting_from_all(boid: Boid) -> Vector {
    var sum = Vector();
    for (var left = SOUGHT; left != 0u; left &= left - 1u) {
        let cell = cell_index(grid_of_species(firstTrailingBit(left)), boid.position);
        for (var slot = cell_start(cell); slot < cell_start(cell + 1u); slot++) {
            let offset = old_positions[slot] - boid.position;
            if dot(offset, offset) <= TINY && slot != boid.slot {
                sum += parting_from(boid, slot);
            }
        }
    }
    return sum;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    var pushed = sum.push;
    if !SEEKS_NEAREST && sum.coincident > 0u && around.count > 0u && is_close(0.0) {
        if around.stride == 1u {
            pushed += parting_from_all(boid);
        } else {
            // The pushes have random directions, and n random unit vectors sum to a length of about √n.
            pushed += sqrt(f32(sum.coincident)) * parting_from(boid, boid.slot);
        }
    }
    if SEPARATION_AVERAGES && around.count > 0u {
        return separation_weight(boid.id) * (pushed / (f32(around.count) + around.self_share));
    }
    return separation_weight(boid.id) * (pushed * f32(around.stride));
}
