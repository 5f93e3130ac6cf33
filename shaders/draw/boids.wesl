// A quad for each listed boid of a 2D world. Its outline is worked out for each pixel, so it is smooth at any size.
//
// SHOWS_SEA: each swims at a height of its own, and is lit. CASTS_SHADOW: only its shadow is drawn.

import package::base::circle::TAU;
import package::base::space::unit;
import package::base::vector::widen;
import package::draw::batching::BOIDS_PER_INSTANCE;
import package::draw::flock::{colour_of, magnification, position_of, species_of, style_of};
import package::draw::inspected::INSPECTOR_COLOUR;
import package::draw::marks::{INSPECTED, mark_of, mark_radius, mark_reach, opacity_under_mark, paint_mark};
import package::draw::outline::{BIRD, FISH, body_coverage, is_bird, wing_coverage};
import package::draw::presence::presence_of;
import package::draw::scene::{clip_position, corner_of, linear_of, over, paint, project, project_vector, scene};
import package::draw::shallows::{SHADOW_OPACITY, TO_SUN, dapple, shadow_colour, shadow_offset, through_water};
import package::supplied::columns::{old_velocities, rows, velocities};

// In beats a second, and radians.
const FLAP_RATE = 5.5;
const FLAP_ANGLE = 0.85;

var<storage> listed: array<u32>;

struct Sprite {
    @builtin(position) position: vec4f,
    // From the boid's middle. All lengths here are in pixels.
    @location(0) offset: vec2f,
    // xy: the vector from tail to nose. z: the body's width. w: the phase of the wing or tail beat.
    @location(1) @interpolate(flat, either) body: vec4f,
    // From the spine to each wing's tip.
    @location(2) @interpolate(flat, either) wings: vec4f,
    @location(3) @interpolate(flat, either) colour: vec4f,
    // That of the inspector's ring or dot.
    @location(4) @interpolate(flat, either) mark_radius: f32,
    @location(5) @interpolate(flat, either) shape: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Sprite {
    let entry = instance * BOIDS_PER_INSTANCE + index / 6u;
    if entry >= listed[0] {
        return Sprite();
    }
    let slot = listed[entry + 1u];
    let species = species_of(slot);
    let style = style_of(slot);
    let velocity = velocities[slot];
    let old_velocity = old_velocities[slot];
    let position = position_of(slot, velocity);
    var at = project(position);
    var heading = widen(unit(mix(old_velocity, velocity, saturate(scene.blend))));
    heading.x += f32(all(heading == vec3f()));

    // Birds beat their wings in bursts and glide between them, each to its own clock.
    let quirk = fract(f32(rows[slot] % 4096u) * 0.618034);
    let rate = select(FLAP_RATE, 0.4 * FLAP_RATE, style.shape == FISH || style.stands_out != 0u) * (0.85 + 0.3 * quirk);
    let phase = TAU * (fract(scene.seconds * rate + 17.0 * quirk) - 0.5);
    let effort = smoothstep(0.15, 0.3, abs(2.0 * fract(0.4 * scene.seconds + 5.0 * quirk) - 1.0));
    let flap = select(0.0, 0.1 + FLAP_ANGLE * effort * sin(phase), is_bird(style.shape));

    let left = vec3f(heading.y, -heading.x, 0.0) * cos(flap);

    let scale = magnification(style, at.z);
    let grown = scale * at.z / scene.focal;
    var body = project_vector(at, heading * style.length * grown);
    let along = select(normalize(body), vec2f(1.0, 0.0), dot(body, body) < 1e-12);
    body = along * max(length(body), 0.3 * style.length * scale);
    let wings = vec4f(project_vector(at, left), project_vector(at, -left)) * 0.5 * style.width * grown;

    let mark = mark_of(slot, species);
    var colour = vec4f(select(colour_of(slot, style, velocity), INSPECTOR_COLOUR, mark == INSPECTED), presence_of(slot));
    let height = select(0.72 + 0.28 * fract(7.0 * quirk), 1.0, style.stands_out != 0u);
    // The width of its edge, in pixels.
    var edge = 1.0;
    @if(SHOWS_SEA && !CASTS_SHADOW) {
        let light = linear_of(colour.rgb) * mix(dapple(position.xy), 1.0, select(0.5, 0.9, style.stands_out != 0u));
        colour = vec4f(through_water(light, position.xy, height), colour.a);
    }
    @if(CASTS_SHADOW) {
        let offset = shadow_offset(2.0 * height - 1.0) * scene.focal;
        at += vec3f(offset, 0.0);
        edge += 0.22 * length(offset);
        colour = vec4f(shadow_colour(), SHADOW_OPACITY * colour.a);
    }
    let radius = mark_radius(mark, max(style.length, style.width) * scale);
    let across = vec2f(-along.y, along.x);
    let swept = max(abs(dot(wings.xy, along)), abs(dot(wings.zw, along)));
    let spread = max(max(abs(dot(wings.xy, across)), abs(dot(wings.zw, across))), 0.1 * style.width * scale);
    let half = max(vec2f(0.5 * length(body) + swept, spread), vec2f(mark_reach(radius))) + edge;
    let corner = corner_of(index) * half;
    let offset = corner.x * along + corner.y * across;
    return Sprite(
        clip_position(at.xy + offset),
        offset / edge,
        vec4f(vec3f(body, style.width * scale) / edge, phase),
        wings / edge,
        colour,
        radius,
        style.shape,
    );
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    let shape = sprite.shape;
    let left = wing_coverage(shape, sprite.offset, sprite.body.xy, sprite.wings.xy);
    let right = wing_coverage(shape, sprite.offset, sprite.body.xy, sprite.wings.zw);
    let body = body_coverage(shape, sprite.offset, sprite.body.xy, sprite.body.z, sprite.body.w);
    var light = mix(select(1.0, 0.82, shape >= BIRD), body.y, body.x);
    @if(SHOWS_SEA) {
        // The flank that faces the sun is bright.
        let across = normalize(vec2f(-sprite.body.y, sprite.body.x));
        light *= 1.0 + 0.6 * dot(across, TO_SUN.xy) * clamp(dot(sprite.offset, across) / (0.25 * sprite.body.z), -1.0, 1.0);
    }
    let coverage = max(min(left + right, 1.0), body.x) * sprite.colour.a;
    @if(CASTS_SHADOW) return paint(sprite.colour.rgb, coverage);
    @if(!CASTS_SHADOW) {
        let own = paint(saturate(sprite.colour.rgb * light), coverage * opacity_under_mark(sprite.mark_radius));
        return over(paint_mark(sprite.offset, sprite.mark_radius), own);
    }
}
