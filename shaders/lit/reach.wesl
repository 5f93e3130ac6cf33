// How far from the eye boids have meshes, and shapes at all, before a picture's budget is spent.

import package::draw::scene::scene;
import package::lit::shade::volumes;
import package::lit::volumes::REACH_WORD;

fn mesh_reach() -> f32 {
    return volumes[REACH_WORD];
}

fn shape_reach() -> f32 {
    return volumes[REACH_WORD + 1u];
}

// It fades out just beyond `reach`. From afar, a fade in step with the distance would take in half the world.
fn within(reach: f32, depth: f32) -> f32 {
    return 1.0 - smoothstep(0.0, 1.0, (depth - reach) / min(0.2 * reach, 0.02 * scene.surroundings.sun_span));
}
