// Voronoi neighbours are found by gift wrapping. Given one neighbour, the next one round the boid is the site on that
// side of their *edge* which sees it under the widest angle: the circle through the three is then empty. So a search
// needs no polygon, and a boid may have any number of neighbours. This module has the geometry of that step in float32,
// with a bound on its error.

import package::base::space::world_size;
import package::base::types::NONE;
import package::base::vector::{Vector, largest};

// More than the error of a sum of products here, as a share of the sum of their sizes.
const DOUBT = 2e-6;
// More than underflow can add to that.
const LEAST_DOUBT = 1e-30;
// Beyond this many lengths of the edge, those products may overflow.
const FARTHEST = 1e12;

// A boid, or one of its images in a world that wraps.
struct Site {
    slot: u32,
    position: Vector,
    // The world's sizes that are added to that: -1, 0 or 1.
    laps: Vector,
}

// From a boid to a neighbour, scaled by a power of two to a length near 1.
struct Edge {
    offset: Vector,
    scale: f32,
    // 1 if the next neighbour is sought on its left, or -1.
    side: f32,
}

// The angle under which a site sees the edge. Its cotangent is `cosine / sine`, and `sine` is positive on the side
// that is sought.
struct Angle {
    cosine: f32,
    sine: f32,
    cosine_size: f32,
    sine_size: f32,
    is_too_far: bool,
}

fn no_site() -> Site {
    return Site(NONE, Vector(), Vector());
}

fn coincide(one: Site, other: Site) -> bool {
    return all(one.position == other.position) && all(one.laps == other.laps);
}

// As in `offset_to`, the difference keeps its digits.
fn offset_across(here: Vector, there: Vector, laps: Vector) -> Vector {
    return select(there, there - world_size(), laps < Vector()) - select(here, here - world_size(), laps > Vector());
}

fn edge_along(offset: Vector, side: f32) -> Edge {
    let exponent = max(bitcast<u32>(largest(abs(offset))) >> 23u, 1u);
    let scale = bitcast<f32>((254u - exponent) << 23u);
    return Edge(scale * offset, scale, side);
}

// As long as the edge, and towards the side that is sought.
fn normal_of(edge: Edge) -> Vector {
    return edge.side * Vector(-edge.offset.y, edge.offset.x);
}

fn angle_at(edge: Edge, offset: Vector) -> Angle {
    let site = edge.scale * offset;
    return Angle(
        dot(site, site - edge.offset),
        dot(site, normal_of(edge)),
        dot(abs(site), abs(site) + abs(edge.offset)),
        dot(abs(site), abs(edge.offset.yx)),
        largest(abs(site)) > FARTHEST,
    );
}

fn is_sure(value: f32, size: f32) -> bool {
    return abs(value) > DOUBT * size + LEAST_DOUBT;
}

fn is_sure_of_side(angle: Angle) -> bool {
    return is_sure(angle.sine, angle.sine_size) & !angle.is_too_far;
}

// It is positive if `one` is the wider. Its site then lies inside the other's circle.
fn widening(one: Angle, other: Angle) -> f32 {
    return other.cosine * one.sine - one.cosine * other.sine;
}

fn widening_size(one: Angle, other: Angle) -> f32 {
    return other.cosine_size * one.sine_size + one.cosine_size * other.sine_size;
}

fn is_sure_of_wider(one: Angle, other: Angle) -> bool {
    return is_sure(widening(one, other), widening_size(one, other)) & !one.is_too_far & !other.is_too_far;
}
