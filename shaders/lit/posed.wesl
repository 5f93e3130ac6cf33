// A boid as pose.wesl and classify.wesl have left it.

import package::base::level::right_of;
import package::draw::scene::{linear_of, scene};
import package::lit::detail::DEEPEST;
import package::lit::figure::Figure;
import package::lit::light::Material;

var<storage> poses: array<vec4u>;

struct Pose {
    // Forward, up and right.
    axes: mat3x3f,
    material: Material,
    // Of its beat, both from 0 to 1.
    phase: f32,
    amplitude: f32,
    sunshine: f32,
}

// The optical depth of the boids before it.
fn hidden_of(slot: u32) -> f32 {
    return unpack4x8unorm(poses[slot].w).w * DEEPEST;
}

fn pose_of(slot: u32, species: u32) -> Pose {
    let words = poses[slot];
    let attitude = vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
    let forward = attitude.xyz;
    let level = right_of(forward);
    let bank = 3.1415927 * attitude.w;
    let right = cos(bank) * level - sin(bank) * cross(level, forward);
    let colour = unpack4x8unorm(words.z);
    let material = Material(linear_of(colour.rgb), scene.surroundings.bodies[species].shine);
    return Pose(
        mat3x3f(forward, cross(right, forward), right),
        material,
        unpack2x16unorm(words.w).x,
        colour.a,
        unpack4x8unorm(words.w).z,
    );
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
    let silhouette = scene.surroundings.bodies[figure.species].silhouette;
    let unit_area = max(silhouette.x + silhouette.y + silhouette.z, 1e-30);
    let shares = silhouette / unit_area;
    let shown = shares * (-ray * pose.axes);
    let scale = figure.size * scene.focal / figure.at.z;
    return Aspect(length(shown) * unit_area * scale * scale, normalize(pose.axes * (shares * shown) - 1e-9 * ray));
}
