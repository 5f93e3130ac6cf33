// What every drawing pass knows: the camera and the look. src/render/scene.rs has the same structs.
// Colours are sRGB values unless they are called linear. In 2D they blend as such, as on a web page.
//
// LINEAR_TARGET: the target takes linear values.

import constants::LINEAR_TARGET;
import package::base::space::world;
import package::base::vector::DIMENSIONS;

// What a fully covered pixel adds to a map of ink.
const INK_UNIT = 2048.0;

struct Style {
    colour: vec3f,
    shape: u32,
    length: f32,
    width: f32,
    // The share of length times width that the shape covers.
    fill: f32,
    stands_out: u32,
    // What the colour mode maps to the two ends of the ramp.
    speed_range: vec2f,
    most_change: f32,
    most_neighbours: f32,
    flocks_with: u32,
    cos_half_view: f32,
    first_slot: u32,
    size_spread: f32,
    size_draw: u32,
    attribute_range: vec2f,
}

// How a field is drawn.
struct FieldStyle {
    // Colours and their opacities.
    ramp: array<vec4f, 7>,
    // The values at its two ends.
    @size(16) range: vec2f,
}

// How a species is drawn in 3D.
struct Body {
    // From its model's axes, which are forward, up and right, to the world's units.
    scale: vec3f,
    shine: f32,
    // The area that it covers when seen along each of those axes.
    silhouette: vec3f,
    beats_per_second: f32,
    // One over its model's mean colour, which a boid's own colour takes the place of.
    per_colour: vec3f,
    // From this size on its mesh takes over from its outline.
    mesh_pixels: f32,
    outline: u32,
    // Its bank is state, and not made up from its turning.
    flies: u32,
    // The height of its middle above the surface that it sits on.
    stand: f32,
    index_count: u32,
}

// What only a 3D picture has. Colours here are linear.
struct Surroundings {
    // For an offset from `Scene.centre`. Depth is reversed: 1 at the nearest, and 0 at infinity.
    clip_from_world: array<vec4f, 4>,
    to_sun: vec3f,
    // The height of the lake or the land, or of the sea's surface.
    water_level: f32,
    sunlight: vec3f,
    visibility: f32,
    light_above: vec3f,
    sky_brightness: f32,
    light_below: vec3f,
    steps_per_second: f32,
    // The sun's volume is a cube round the world, with this many cells along these two axes.
    sun_right: vec3f,
    sun_cells: u32,
    sun_up: vec3f,
    sun_span: f32,
    shallow: vec4f,
    deep: vec3f,
    // With `most_triangles`, the picture's budget.
    most_shapes: f32,
    floor: vec3f,
    most_triangles: f32,
    land: vec3f,
    // The sky's picture holds light, which has yet to be tone-mapped.
    sky_is_hdr: u32,
    // The cosine and sine of its turn.
    sky_turn: vec2f,
    // The aperture times `Scene.focal`, and the depth that is sharp.
    lens: vec2f,
    @size(16) lens_taps: u32,
    // The picture's light on a surface that faces +x, -x, +y, -y, +z and -z, without its sun.
    ambient: array<vec4f, 6>,
    // The low corner and the size of what the map of shadows covers, along `sun_right`, `sun_up` and `to_sun`. Beside
    // the size are the texels along a side.
    shadow_box: array<vec4f, 2>,
    bodies: array<Body, 8>,
}

struct Scene {
    centre: vec3f,
    // From the eye to `centre`. A 2D world is a plane at distance 1.
    distance: f32,
    right: vec3f,
    // Pixels for a unit at distance 1.
    focal: f32,
    down: vec3f,
    // The interpolation factor, from the state before the last step (0) to the state after it (1).
    blend: f32,
    forward: vec3f,
    seconds: f32,
    // The pixel that shows `centre`.
    middle: vec2f,
    size: vec2f,
    background: vec4f,
    zenith: vec3f,
    has_outline: u32,
    horizon: vec3f,
    haze: f32,
    glow: vec3f,
    // Pixels for a point: lines are this thick.
    point: f32,
    ground: vec3f,
    // What is left of a trail after a step.
    trail_fade: f32,
    worm_colour: vec3f,
    worm_radius: f32,
    obstacle_colour: vec3f,
    colour_by: u32,
    ink: vec3f,
    first_worm: u32,
    // The density map's size, and its texels per pixel.
    map_size: vec2u,
    map_scale: f32,
    species_count: u32,
    // The cell size of the grid overlay, or zero if it is off.
    cell_size: vec3f,
    inspected: u32,
    host_depth_terms: vec4f,
    // After the last step: the time, as a float and what that leaves over, and the low word of the steps.
    time: vec2f,
    step: u32,
    // The steps in which a boid fades in or out.
    fade: f32,
    // Of the boids that the inspected one doesn't see.
    unseen_opacity: f32,
    ramp: array<vec4f, 7>,
    force_colours: array<vec4f, 16>,
    styles: array<Style, 8>,
    field_styles: array<FieldStyle, 4>,
    surroundings: Surroundings,
}

var<uniform> scene: Scene;

// Returns the pixel's x and y, and the depth along the view direction.
fn project(position: vec3f) -> vec3f {
    let offset = position - scene.centre;
    let depth = dot(offset, scene.forward) + scene.distance;
    let flat = vec2f(dot(offset, scene.right), dot(offset, scene.down));
    return vec3f(scene.middle + flat * scene.focal / max(depth, nearest_depth()), depth);
}

fn nearest_depth() -> f32 {
    return 0.01 * scene.distance;
}

// How a short vector looks at a projected point.
fn project_vector(at: vec3f, vector: vec3f) -> vec2f {
    let flat = vec2f(dot(vector, scene.right), dot(vector, scene.down));
    return (flat * scene.focal - (at.xy - scene.middle) * dot(vector, scene.forward)) / at.z;
}

fn eye() -> vec3f {
    return scene.centre - scene.distance * scene.forward;
}

// The point that a pixel shows in the plane through the centre, as an offset from it.
fn in_focal_plane(pixel: vec2f) -> vec3f {
    let flat = (pixel - scene.middle) * scene.distance / scene.focal;
    return flat.x * scene.right + flat.y * scene.down;
}

fn ray_through(pixel: vec2f) -> vec3f {
    return normalize(in_focal_plane(pixel) + scene.distance * scene.forward);
}

fn clip_position(pixel: vec2f) -> vec4f {
    return vec4f((2.0 * pixel / scene.size - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// The corners of a square from -1 to 1, as two triangles.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(0x32u >> (vertex % 6u), 0x2cu >> (vertex % 6u)) & vec2u(1)) * 2.0 - 1.0;
}

// How much of a pixel lies inside an edge this many pixels away.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 + distance);
}

// The share of a colour that the haze lets through at this depth: 1 near the eye, then falling exponentially.
fn clearness(depth: f32) -> f32 {
    if DIMENSIONS == 2u {
        return 1.0;
    }
    let across = 0.5 * length(world.size);
    return exp(-1.2 * scene.haze * clamp((depth - max(scene.distance - 0.5 * across, 0.0)) / across, 0.0, 2.0));
}

fn linear_of(colour: vec3f) -> vec3f {
    return select(pow((abs(colour) + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour < vec3f(0.04045));
}

fn srgb_of(colour: vec3f) -> vec3f {
    return select(1.055 * pow(abs(colour), vec3f(1.0 / 2.4)) - 0.055, colour * 12.92, colour < vec3f(0.0031308));
}

// A fragment, premultiplied.
fn paint(colour: vec3f, alpha: f32) -> vec4f {
    if LINEAR_TARGET {
        return vec4f(linear_of(colour), 1.0) * alpha;
    }
    return vec4f(colour, 1.0) * alpha;
}

fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}
