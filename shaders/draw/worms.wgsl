// A dot for each worm that is out.

// `Worm` as plain words, since a read-only binding can't have its atomic.
@group(0) @binding(10) var<storage> worms: array<array<vec4u, 2>>;

fn stroke_at(instance: u32) -> Stroke {
    let worm = worms[(scene.first_worm + instance) & world.worm_mask];
    let at = project(bitcast<vec3f>(worm[0].xyz));
    if worm[1].z != 0u || at.z < nearest_depth() {
        return Stroke();
    }
    // A dot under a pixel keeps that size and gets fainter.
    let radius = scene.worm_radius * scene.focal / at.z;
    return Stroke(at, at, max(radius, 0.7), vec4f(scene.worm_colour, min(radius / 0.7, 1.0)));
}
