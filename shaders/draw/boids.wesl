// A quad for each listed boid. Its outline is worked out for each pixel, so it is smooth at any size.

import package::base::space::unit;
import package::base::vector::{DIMENSIONS, widen};
import package::draw::batching::BOIDS_PER_INSTANCE;
import package::draw::flock::{colour_of, magnification, position_of, species_of, style_of};
import package::draw::inspected::INSPECTOR_COLOUR;
import package::draw::marks::{INSPECTED, UNMARKED, mark_of};
import package::draw::outline::{BIRD, FISH, body_coverage, wing_coverage};
import package::draw::scene::{
    clearness, clip_position, corner_of, inside, over, paint, project, project_vector, ray_through, scene,
};
import package::supplied::columns::{ids, old_velocities, velocities};

const SUN = vec3f(-0.42, 0.5, -0.76);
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
    // The brightness of the left wing and of the right.
    @location(4) @interpolate(flat, either) wing_light: vec2f,
    // The radius of the inspector's ring, or 0 for none.
    @location(5) @interpolate(flat, either) ring_radius: f32,
    @location(6) @interpolate(flat, either) shape: u32,
}

// The direction of the left wing when it is level: horizontal, then banked into the turn.
fn wing_axis(heading: vec3f, turn: vec3f) -> vec3f {
    if DIMENSIONS == 2u {
        return vec3f(heading.y, -heading.x, 0.0);
    }
    let level = normalize(vec3f(heading.z + 1e-6, 0.0, -heading.x));
    let bank = clamp(dot(turn, level), -1.2, 1.2);
    return cos(bank) * level - sin(bank) * cross(heading, level);
}

fn light_on(heading: vec3f, wing: vec3f) -> f32 {
    return select(0.72 + 0.5 * abs(dot(cross(heading, wing), SUN)), 1.0, DIMENSIONS == 2u);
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
    var heading = widen(unit(mix(old_velocity, velocity, scene.blend)));
    heading.x += f32(all(heading == vec3f()));

    // Birds beat their wings in bursts and glide between them, each to its own clock.
    let quirk = fract(f32(ids[slot] % 4096u) * 0.618034);
    let rate = select(FLAP_RATE, 0.4 * FLAP_RATE, style.shape == FISH || style.stands_out != 0u) * (0.85 + 0.3 * quirk);
    let phase = 6.2831855 * (fract(scene.seconds * rate + 17.0 * quirk) - 0.5);
    let effort = smoothstep(0.15, 0.3, abs(2.0 * fract(0.4 * scene.seconds + 5.0 * quirk) - 1.0));
    let flap = select(0.0, 0.1 + FLAP_ANGLE * effort * sin(phase), style.shape == BIRD);

    var side = wing_axis(heading, 25.0 * widen(unit(velocity) - unit(old_velocity)));
    if DIMENSIONS == 3u && style.shape != BIRD {
        // A flat shape turns its face to the eye.
        side = normalize(cross(heading, ray_through(at.xy)) + 1e-6 * side);
    }
    let lift = select(cross(heading, side), vec3f(), DIMENSIONS == 2u) * sin(flap);
    let left = lift + side * cos(flap);
    let right = lift - side * cos(flap);

    let scale = magnification(style, at.z);
    let grown = scale * at.z / scene.focal;
    var body = project_vector(at, heading * style.length * grown);
    let along = select(normalize(body), vec2f(1.0, 0.0), dot(body, body) < 1e-12);
    body = along * max(length(body), 0.3 * style.length * scale);
    let wings = vec4f(project_vector(at, left), project_vector(at, right)) * 0.5 * style.width * grown;

    let mark = mark_of(slot, species);
    let ring = select(0.0, 0.6 * max(style.length, style.width) * scale + 2.0 * scene.point, mark != UNMARKED);
    let across = vec2f(-along.y, along.x);
    let swept = max(abs(dot(wings.xy, along)), abs(dot(wings.zw, along)));
    let spread = max(max(abs(dot(wings.xy, across)), abs(dot(wings.zw, across))), 0.1 * style.width * scale);
    let half = max(vec2f(0.5 * length(body) + swept, spread), vec2f(ring + f32(mark) * scene.point)) + 1.0;
    let corner = corner_of(index) * half;
    let offset = corner.x * along + corner.y * across;
    return Sprite(
        clip_position(at.xy + offset),
        offset,
        vec4f(body, style.width * scale, phase),
        wings,
        vec4f(select(colour_of(slot, style, velocity), INSPECTOR_COLOUR, mark == INSPECTED), clearness(at.z)),
        vec2f(light_on(heading, left), light_on(heading, right)),
        ring,
        style.shape,
    );
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    let shape = sprite.shape;
    let left = wing_coverage(shape, sprite.offset, sprite.body.xy, sprite.wings.xy);
    let right = wing_coverage(shape, sprite.offset, sprite.body.xy, sprite.wings.zw);
    let body = body_coverage(shape, sprite.offset, sprite.body.xy, sprite.body.z, sprite.body.w);
    let wing_light = (left * sprite.wing_light.x + right * sprite.wing_light.y + 1e-6) / (left + right + 1e-6);
    let light = mix(wing_light * select(1.0, 0.82, shape >= BIRD), body.y, body.x);
    let coverage = max(min(left + right, 1.0), body.x);
    let ring = select(0.0, inside(0.6 * scene.point - abs(length(sprite.offset) - sprite.ring_radius)), sprite.ring_radius > 0.0);
    return over(paint(saturate(sprite.colour.rgb * light), coverage * sprite.colour.a), paint(INSPECTOR_COLOUR, ring));
}
