// A quad for each boid of middling size, with an outline that is worked out for each pixel, and lit at three places.
//
// WRITES_DEPTH: it draws no colour, but only into the host's depth buffer.

import package::base::circle::TAU;
import package::draw::batching::BOIDS_PER_INSTANCE;
import package::draw::flock::species_of;
import package::draw::marks::{UNMARKED, mark_of, mark_radius, mark_reach, opacity_under_mark, paint_mark};
import package::draw::outline::{CHEVRON, FISH, body_coverage, is_bird, wing_coverage};
import package::draw::scene::{clip_position, corner_of, nearest_depth, over, project_vector, scene};
import package::lit::detail::detail_of;
import package::lit::figure::figure_of;
import package::lit::host::host_depth_of;
import package::lit::lens::softness;
import package::lit::light::{light_at, lit};
import package::lit::posed::{aspect_of, hidden_of, pose_of, standing};
import package::lit::solids::unhidden;

var<storage> listed: array<u32>;

struct Sprite {
    @builtin(position) position: vec4f,
    // From the boid's middle. All lengths here are in pixels, or for one that is out of focus in widths of its edge.
    @location(0) offset: vec2f,
    // xy: the vector from tail to nose. z: the body's width. w: the phase of its beat.
    @location(1) @interpolate(flat, either) body: vec4f,
    // From the spine to each wing's tip.
    @location(2) @interpolate(flat, either) wings: vec4f,
    // The colours of its left, middle and right. The fourth parts are its opacity, its depth and its mark's radius.
    @location(3) @interpolate(flat, either) left: vec4f,
    @location(4) @interpolate(flat, either) middle: vec4f,
    @location(5) @interpolate(flat, either) right: vec4f,
    @location(6) @interpolate(flat, either) shape: u32,
}

// The share of its length times its width that an outline covers.
fn fill_of(shape: u32) -> f32 {
    return select(0.5, 0.36, shape == CHEVRON || shape == FISH);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Sprite {
    let entry = instance * BOIDS_PER_INSTANCE + index / 6u;
    if entry >= listed[0] {
        return Sprite();
    }
    let slot = listed[entry + 1u];
    let pose = pose_of(slot, species_of(slot));
    let figure = standing(figure_of(slot), pose);
    let at = figure.at;
    let light = light_at(figure.position, pose.sunshine);
    let aspect = aspect_of(figure, pose, light.ray);
    let shape = scene.surroundings.bodies[figure.species].outline;
    let extent = vec2f(scene.styles[figure.species].length, scene.styles[figure.species].width) * figure.size;
    let phase = TAU * pose.phase;

    // A bird sits upright.
    let spine = mix(pose.axes[0], 0.68 * pose.axes[0] + 0.5 * pose.axes[1], select(0.0, pose.fold, is_bird(shape)));
    var body = project_vector(at, spine * extent.x);
    let along = select(normalize(body), vec2f(1.0, 0.0), dot(body, body) < 1e-12);
    let across = vec2f(-along.y, along.x);
    body = along
        * max(length(body), select(1.3 * sqrt(aspect.pixels), 0.25 * extent.x * scene.focal / at.z, is_bird(shape)));

    // A round body shows its side to the eye, and is as wide as gives it its mesh's area.
    var width = aspect.pixels / (fill_of(shape) * max(length(body), 1e-6));
    var wings = vec4f(across, -across) * select(0.5 * width, 0.0, shape == FISH);
    var middle = aspect.normal;
    var left = normalize(middle + 0.6 * (across.x * scene.right + across.y * scene.down));
    var right = normalize(middle - 0.6 * (across.x * scene.right + across.y * scene.down));
    if is_bird(shape) {
        let flap = 0.1 + 0.8 * pose.amplitude * (1.0 - pose.tuck) * sin(phase);
        let lift = pose.axes[1] * sin(flap);
        let side = pose.axes[2] * cos(flap);
        width = (0.85 + 0.75 * pose.fold) * extent.y * scene.focal / at.z;
        wings = vec4f(project_vector(at, lift - side), project_vector(at, lift + side)) * 0.48 * extent.y
            * (1.0 - pose.fold - 0.7 * pose.tuck);
        left = cross(pose.axes[0], lift - side);
        right = cross(pose.axes[0], lift + side);
        left = faceForward(left, light.ray, left);
        right = faceForward(right, light.ray, right);
        middle = -light.ray;
    }

    @if(IS_INSPECTING) let mark = mark_of(slot, figure.species);
    @if(!IS_INSPECTING) let mark = UNMARKED;
    let radius = mark_radius(mark, figure.pixels);
    let swept = select(0.0, max(abs(dot(wings.xy, along)), abs(dot(wings.zw, along))), is_bird(shape));
    let spread =
        max(max(abs(dot(wings.xy, across)), abs(dot(wings.zw, across))), select(0.1, 0.48, shape == FISH) * width);
    let edge = select(1.0, softness(figure.blur), mark == UNMARKED);
    let half = max(vec2f(0.5 * length(body) + swept, spread), vec2f(mark_reach(radius))) + 0.7 * edge;
    let corner = corner_of(index) * half;
    let offset = corner.x * along + corner.y * across;
    return Sprite(
        clip_position(at.xy + offset),
        offset / edge,
        vec4f(vec3f(body, width) / edge, phase),
        wings / edge,
        vec4f(lit(pose.material, left, light), detail_of(figure, hidden_of(slot)).outline),
        // From a little nearer, so that its own mesh doesn't hide it.
        vec4f(lit(pose.material, middle, light), at.z - 0.6 * max(extent.x, extent.y)),
        vec4f(lit(pose.material, right, light), radius),
        shape,
    );
}

// Of a pixel, by the left wing, the right wing and the body.
fn parts_at(sprite: Sprite) -> vec3f {
    return vec3f(
        wing_coverage(sprite.shape, sprite.offset, sprite.body.xy, sprite.wings.xy),
        wing_coverage(sprite.shape, sprite.offset, sprite.body.xy, sprite.wings.zw),
        body_coverage(sprite.shape, sprite.offset, sprite.body.xy, sprite.body.z, sprite.body.w).x,
    );
}

fn opacity_of(sprite: Sprite, parts: vec3f) -> f32 {
    return max(min(parts.x + parts.y, 1.0), parts.z) * sprite.left.a;
}

@if(WRITES_DEPTH) @fragment
fn fragment(sprite: Sprite) -> @builtin(frag_depth) f32 {
    if opacity_of(sprite, parts_at(sprite)) < 0.5 {
        discard;
    }
    return host_depth_of(nearest_depth() / max(sprite.middle.a, nearest_depth()));
}

@if(!WRITES_DEPTH) @fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    let parts = parts_at(sprite);
    let aside = dot(sprite.offset, vec2f(-sprite.body.y, sprite.body.x))
        / (0.3 * sprite.body.z * length(sprite.body.xy) + 1e-6);
    let wing = (1.0 - parts.z) * (parts.x - parts.y) / (parts.x + parts.y + 1e-6);
    let side = select(clamp(aside, -1.0, 1.0), wing, is_bird(sprite.shape));
    let colour = mix(sprite.middle.rgb, select(sprite.right.rgb, sprite.left.rgb, side > 0.0), abs(side));
    let coverage = opacity_of(sprite, parts) * unhidden(sprite.position.xy, sprite.middle.a);
    @if(IS_INSPECTING) let own = vec4f(colour, 1.0) * coverage * opacity_under_mark(sprite.right.a);
    @if(IS_INSPECTING) return over(paint_mark(sprite.offset, sprite.right.a), own);
    @if(!IS_INSPECTING) return vec4f(colour, 1.0) * coverage;
}
