// A boid as pose.wesl and classify.wesl have left it.
//
// PERCHES: some species does.

import package::base::circle::PI;
import package::base::level::right_of;
import package::base::octahedron::unfolded;
import package::base::wings::{FOLDED, TUCKED};
import package::draw::scene::{linear_of, project, scene};
import package::lit::detail::DEEPEST;
import package::lit::figure::Figure;
import package::lit::light::Material;
import package::lit::view::seen;

var<storage> poses: array<vec4u>;

struct Pose {
    // Forward, up and right.
    axes: mat3x3f,
    material: Material,
    // Of its beat, both from 0 to 1.
    phase: f32,
    amplitude: f32,
    // How far its wings are tucked for a dive, flared for a landing, and folded for sitting, each from 0 to 1.
    tuck: f32,
    flare: f32,
    fold: f32,
    // As `light_at` takes it.
    sunshine: vec2f,
}

// The optical depth of the boids before it.
fn hidden_of(slot: u32) -> f32 {
    return unpack4x8unorm(poses[slot].w).w * DEEPEST;
}

fn pose_of(slot: u32, species: u32) -> Pose {
    let words = poses[slot];
    let forward = unfolded(unpack2x16snorm(words.x));
    let posture = mix(TUCKED, FOLDED, unpack4x8unorm(words.y).z);
    let level = right_of(forward);
    let bank = PI * unpack2x16snorm(words.y).x;
    let right = cos(bank) * level - sin(bank) * cross(level, forward);
    let colour = unpack4x8unorm(words.z);
    let material = Material(linear_of(colour.rgb), scene.surroundings.bodies[species].shine);
    return Pose(
        mat3x3f(forward, cross(right, forward), right),
        material,
        unpack2x16unorm(words.w).x,
        colour.a,
        saturate(-posture),
        saturate(posture),
        saturate(posture - 1.0),
        vec2f(unpack4x8unorm(words.w).z, 1.0 - unpack4x8unorm(words.y).w),
    );
}

// The position of one that sits is that of its feet.
fn standing(given: Figure, pose: Pose) -> Figure {
    var figure = given;
    @if(PERCHES) {
        figure.position.y += pose.flare * scene.surroundings.bodies[figure.species].stand * figure.size;
        figure.at = project(seen(figure.position));
    }
    return figure;
}

// A boid from afar.
struct Aspect {
    pixels: f32,
    // The mean of the side that is seen.
    normal: vec3f,
}

// It is taken for an ellipsoid with its model's silhouettes.
// So a bird that rolls shows more wing, and a fish more flank.
fn aspect_of(figure: Figure, pose: Pose, ray: vec3f) -> Aspect {
    var silhouette = scene.surroundings.bodies[figure.species].silhouette;
    // With closed wings it shows about its flank from every side.
    let closed = min(silhouette, vec3f(0.8 * silhouette.z));
    silhouette = mix(silhouette, closed, pose.fold + 0.7 * pose.tuck);
    let unit_area = max(silhouette.x + silhouette.y + silhouette.z, 1e-30);
    let shares = silhouette / unit_area;
    let shown = shares * (-ray * pose.axes);
    let scale = figure.size * scene.focal / figure.at.z;
    return Aspect(length(shown) * unit_area * scale * scale, normalize(pose.axes * (shares * shown) - 1e-9 * ray));
}
