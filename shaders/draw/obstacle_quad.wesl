// A quad that covers an obstacle on the screen.
//
// LOOKS_VARY: not all obstacles are solid, and only those with the look DRAWN_LOOK get one.

import constants::DRAWN_LOOK;
import package::base::obstacle_tree::obstacle_in;
import package::base::solid::Obstacle;
import package::base::space::world;
import package::base::texels::texel;
import package::base::vector::{narrow, widen};
import package::draw::scene::{corner_of, nearest_depth, project, scene};
import package::lit::view::seen;

// By the obstacles' places in the scenario.
var obstacle_looks: texture_2d<u32>;

fn obstacle_of(instance: u32) -> Obstacle {
    return obstacle_in(world.obstacle_leaves + instance % world.obstacle_count);
}

fn is_drawn(obstacle: Obstacle) -> bool {
    @if(LOOKS_VARY) return texel(obstacle_looks, obstacle.index).x == DRAWN_LOOK;
    @if(!LOOKS_VARY) return true;
}

// In pixels.
fn quad_corner(obstacle: Obstacle, index: u32) -> vec2f {
    if !is_drawn(obstacle) {
        return vec2f();
    }
    let half = widen(narrow(abs(obstacle.half_segment) + obstacle.half_size + obstacle.radius));
    var low = scene.size;
    var high = vec2f();
    var behind = 0u;
    for (var corner = 0u; corner < 8u; corner++) {
        let signs = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1)) * 2.0 - 1.0;
        let at = project(seen(obstacle.centre + half * signs));
        low = min(low, at.xy - 1.0);
        high = max(high, at.xy + 1.0);
        behind += u32(at.z < nearest_depth());
    }
    let is_far_side = corner_of(index) > vec2f();
    // One that reaches past the eye may cover any pixel.
    let whole = select(vec2f(), scene.size, is_far_side & vec2(behind < 8u));
    return select(clamp(select(low, high, is_far_side), vec2f(), scene.size), whole, behind > 0u);
}
