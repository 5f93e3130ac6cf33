// The obstacles, and a tree of boxes that finds those near a point. Node 1 is the root, node n has the children 2n and
// 2n + 1, and a leaf holds one obstacle. So a search needs no stack:
//
//   for (var leaf = first_near(position, reach); leaf != 0u; leaf = next_near(leaf, position, reach))

@if(HAS_DISTANCE_FIELDS) import package::base::distance_field::DistanceField;
import package::base::solid::Obstacle;
import package::base::space::{world, world_size, wrapping_axes};
import package::base::texels::texel;
import package::base::vector::{Vector, narrow};

// Two texels for each node, of which a 2D search reads only the first. Then a record of each leaf's obstacle.
// Where obstacles move, records of them as they were a step before follow, and a box holds all that they swept.
var obstacles: texture_2d<u32>;

// A flag beside an obstacle's index: its half extent is a box's, and not a segment's.
const IS_BOX = 0x80000000u;

// The texels of a record.
@if(HAS_DISTANCE_FIELDS) const RECORD = 4u;
@if(!HAS_DISTANCE_FIELDS) const RECORD = 2u;

fn obstacle_in(leaf: u32) -> Obstacle {
    return record(leaf - world.obstacle_leaves);
}

fn earlier_obstacle_in(leaf: u32) -> Obstacle {
    return record(leaf);
}

fn record(place: u32) -> Obstacle {
    let first = 4u * world.obstacle_leaves + RECORD * place;
    let ball = bitcast<vec4f>(texel(obstacles, first));
    let rest = texel(obstacles, first + 1u);
    let half = bitcast<vec3f>(rest.xyz);
    let half_size = select(vec3f(), half, rest.w >= IS_BOX);
    @if(HAS_DISTANCE_FIELDS) {
        let cells = texel(obstacles, first + 3u);
        let distances = DistanceField(bitcast<vec4f>(texel(obstacles, first + 2u)), cells.xyz, cells.w);
        return Obstacle(ball.xyz, ball.w, half - half_size, half_size, rest.w & ~IS_BOX, distances);
    }
    @if(!HAS_DISTANCE_FIELDS) return Obstacle(ball.xyz, ball.w, half - half_size, half_size, rest.w & ~IS_BOX);
}

// The squared distance to a node's box.
fn gap_squared(node: u32, position: Vector) -> f32 {
    let flat = bitcast<vec4f>(texel(obstacles, 2u * node));
    @if(IS_3D) let deep = bitcast<vec2f>(texel(obstacles, 2u * node + 1u).xy);
    @if(!IS_3D) let deep = vec2f();
    let direct = abs(position - narrow(vec3f(flat.xy, deep.x)));
    let apart = select(direct, min(direct, abs(direct - world_size())), wrapping_axes());
    let gap = max(apart - narrow(vec3f(flat.zw, deep.y)), Vector());
    return dot(gap, gap);
}

// The node that follows all those under `node`, or 0.
fn after(node: u32) -> u32 {
    let next = (node + 1u) >> firstTrailingBit(node + 1u);
    return select(next, 0u, next == 1u);
}

fn near_from(start: u32, position: Vector, reach: f32) -> u32 {
    var node = start;
    while node != 0u {
        let is_near = gap_squared(node, position) <= reach * reach;
        if is_near && node >= world.obstacle_leaves {
            break;
        }
        node = select(after(node), 2u * node, is_near);
    }
    return node;
}

// The first leaf whose box is within `reach`, or 0.
fn first_near(position: Vector, reach: f32) -> u32 {
    return near_from(1u, position, reach);
}

fn next_near(leaf: u32, position: Vector, reach: f32) -> u32 {
    return near_from(after(leaf), position, reach);
}
