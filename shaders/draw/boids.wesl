// A quad for each listed boid of a 2D world. Its outline is worked out for each pixel, so it is smooth at any size.

import package::base::space::unit;
import package::base::vector::widen;
import package::draw::batching::BOIDS_PER_INSTANCE;
import package::draw::flock::{colour_of, magnification, position_of, species_of, style_of};
import package::draw::inspected::INSPECTOR_COLOUR;
import package::draw::marks::{INSPECTED, mark_of, mark_radius, mark_reach, opacity_under_mark, paint_mark};
import package::draw::outline::{BIRD, FISH, body_coverage, wing_coverage};
import package::draw::presence::presence_of;
import package::draw::scene::{clip_position, corner_of, over, paint, project, project_vector, scene};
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
    let at = project(position_of(slot, velocity));
    var heading = widen(unit(mix(old_velocity, velocity, saturate(scene.blend))));
    heading.x += f32(all(heading == vec3f()));

    // Birds beat their wings in bursts and glide between them, each to its own clock.
    let quirk = fract(f32(rows[slot] % 4096u) * 0.618034);
    let rate = select(FLAP_RATE, 0.4 * FLAP_RATE, style.shape == FISH || style.stands_out != 0u) * (0.85 + 0.3 * quirk);
    let phase = 6.2831855 * (fract(scene.seconds * rate + 17.0 * quirk) - 0.5);
    let effort = smoothstep(0.15, 0.3, abs(2.0 * fract(0.4 * scene.seconds + 5.0 * quirk) - 1.0));
    let flap = select(0.0, 0.1 + FLAP_ANGLE * effort * sin(phase), style.shape == BIRD);

    let left = vec3f(heading.y, -heading.x, 0.0) * cos(flap);

    let scale = magnification(style, at.z);
    let grown = scale * at.z / scene.focal;
    var body = project_vector(at, heading * style.length * grown);
    let along = select(normalize(body), vec2f(1.0, 0.0), dot(body, body) < 1e-12);
    body = along * max(length(body), 0.3 * style.length * scale);
    let wings = vec4f(project_vector(at, left), project_vector(at, -left)) * 0.5 * style.width * grown;

    let mark = mark_of(slot, species);
    let radius = mark_radius(mark, max(style.length, style.width) * scale);
    let across = vec2f(-along.y, along.x);
    let swept = max(abs(dot(wings.xy, along)), abs(dot(wings.zw, along)));
    let spread = max(max(abs(dot(wings.xy, across)), abs(dot(wings.zw, across))), 0.1 * style.width * scale);
    let half = max(vec2f(0.5 * length(body) + swept, spread), vec2f(mark_reach(radius))) + 1.0;
    let corner = corner_of(index) * half;
    let offset = corner.x * along + corner.y * across;
    return Sprite(
        clip_position(at.xy + offset),
        offset,
        vec4f(body, style.width * scale, phase),
        wings,
        vec4f(select(colour_of(slot, style, velocity), INSPECTOR_COLOUR, mark == INSPECTED), presence_of(slot)),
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
    let light = mix(select(1.0, 0.82, shape >= BIRD), body.y, body.x);
    let coverage = max(min(left + right, 1.0), body.x) * opacity_under_mark(sprite.mark_radius) * sprite.colour.a;
    return over(paint_mark(sprite.offset, sprite.mark_radius), paint(saturate(sprite.colour.rgb * light), coverage));
}
