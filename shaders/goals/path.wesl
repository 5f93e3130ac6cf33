// Steering along a curve, and back into the tube round it. Past the end of an open one a boid is let go.

import package::base::space::{NOWHERE, offset_to, unit};
import package::base::texels::texel;
import package::base::vector::{Vector, narrow};
import package::goals::goal::{Goal, lean, pace_of, response_time, steering};
import package::step::boid::Boid;

// src/simulation/stages/goals.rs lays it out.
var paths: texture_2d<u32>;

// In a run, which has a ball round it.
const SEGMENTS = 16u;

struct Path {
    first: u32,
    runs: u32,
    is_closed: bool,
    segment_length: f32,
}

struct Nearest {
    // In segments from the start.
    along: f32,
    offset: Vector,
    cost: f32,
}

fn point_of(path: Path, index: u32) -> Vector {
    return narrow(bitcast<vec3f>(texel(paths, path.first + path.runs + index).xyz));
}

fn point_at(path: Path, along: f32) -> Vector {
    let end = f32(path.runs * SEGMENTS);
    let place = select(clamp(along, 0.0, end), end * fract(along / end), path.is_closed);
    let segment = min(u32(place), path.runs * SEGMENTS - 1u);
    return mix(point_of(path, segment), point_of(path, segment + 1u), place - f32(segment));
}

fn gap_to_run(path: Path, run: u32, position: Vector) -> f32 {
    let ball = bitcast<vec4f>(texel(paths, path.first + run));
    return length(offset_to(position, narrow(ball.xyz))) - ball.w;
}

// A segment that leads the boid's own way counts as nearer, so that it keeps to its branch where the path crosses
// itself.
fn nearest_in_run(path: Path, run: u32, boid: Boid, radius: f32, so_far: Nearest) -> Nearest {
    var nearest = so_far;
    var start = point_of(path, run * SEGMENTS);
    for (var segment = run * SEGMENTS; segment < (run + 1u) * SEGMENTS; segment++) {
        let end = point_of(path, segment + 1u);
        let chord = end - start;
        let to_start = offset_to(boid.position, start);
        let share = saturate(-dot(to_start, chord) / max(dot(chord, chord), 1e-30));
        let offset = to_start + share * chord;
        let cost = length(offset) + radius * (1.0 - max(dot(boid.heading, unit(chord)), 0.0));
        if cost < nearest.cost {
            nearest = Nearest(f32(segment) + share, offset, cost);
        }
        start = end;
    }
    return nearest;
}

// The likeliest run goes first, which rules out most of the others.
fn nearest_on(path: Path, boid: Boid, radius: f32) -> Nearest {
    var likeliest = 0u;
    var least_gap = NOWHERE;
    for (var run = 0u; run < path.runs; run++) {
        let gap = gap_to_run(path, run, boid.position);
        likeliest = select(likeliest, run, gap < least_gap);
        least_gap = min(gap, least_gap);
    }
    var nearest = Nearest(0.0, Vector(), NOWHERE);
    for (var turn = 0u; turn < path.runs; turn++) {
        let run = (likeliest + turn) % path.runs;
        if gap_to_run(path, run, boid.position) < nearest.cost {
            nearest = nearest_in_run(path, run, boid, radius, nearest);
        }
    }
    return nearest;
}

fn along_path(goal: Goal, boid: Boid) -> Vector {
    let header = texel(paths, goal.place);
    let path = Path(header.x, header.y, header.z != 0u, bitcast<f32>(header.w));
    let nearest = nearest_on(path, boid, goal.radius);
    let end = f32(path.runs * SEGMENTS);
    if !path.is_closed && nearest.along >= end {
        return Vector();
    }
    // It heads the way that the path goes where it will be by the time it has come round, so a bend doesn't fling it
    // out.
    let time = response_time(boid, goal.weight);
    let lead = min(time, 3.0 * goal.radius / max(pace_of(boid), 1e-30));
    var ahead = nearest.along + lead * length(boid.velocity) / max(path.segment_length, 1e-30);
    ahead = select(min(ahead, end), ahead, path.is_closed);
    let tangent = unit(point_at(path, ahead + 1.0) - point_at(path, ahead - 1.0));
    // Likewise it allows for its drift across the path, so that it comes in without overshooting.
    let here = unit(point_at(path, nearest.along + 1.0) - point_at(path, nearest.along - 1.0));
    let offset = nearest.offset - lead * (boid.velocity - dot(boid.velocity, here) * here);
    let way = unit(tangent + lean(length(offset), goal.radius) * unit(offset));
    return steering(boid, pace_of(boid) * way, time, goal.weight);
}
