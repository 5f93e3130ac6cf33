// The fields, under the flock. In 3D one that is a single layer lies on the ground, and any other is a haze.
//
// FIELDS: how many there are.

import constants::FIELDS;
import package::base::space::world;
import package::base::types::Lattice;
import package::base::vector::DIMENSIONS;
import package::draw::noise::speckle;
import package::draw::scene::{eye, in_focal_plane, over, paint, ray_through, scene};
import package::fields::lattice::{index_of, lattice_of};

// Cells are blended while they are small. From this many pixels on they have sharp edges.
const SHARP_CELL = 12.0;
const HAZE_SAMPLES = 48u;
// The optical depth of a haze that is opaque all the way across the world.
const HAZE_DEPTH = 4.0;

var<storage> field_values: array<f32>;

// Where a cell is on its field's ramp, from 0 to 1.
fn share_at(field: u32, lattice: Lattice, place: vec3f) -> f32 {
    let range = scene.field_styles[field].range;
    let value = field_values[lattice.first + index_of(lattice, min(vec3u(place), lattice.cells - 1u))];
    return saturate((value - range.x) / (range.y - range.x));
}

fn on_ramp(field: u32, share: f32) -> vec4f {
    let stop = min(u32(share * 6.0), 5u);
    return mix(scene.field_styles[field].ramp[stop], scene.field_styles[field].ramp[stop + 1u], share * 6.0 - f32(stop));
}

fn in_space(flat: vec2f) -> vec3f {
    return select(vec3f(flat.x, 0.0, flat.y), vec3f(flat, 0.0), DIMENSIONS == 2u);
}

fn on_ground(vector: vec3f) -> vec2f {
    return select(vector.xz, vector.xy, DIMENSIONS == 2u);
}

// At a point of the ground, where a pixel is `pixel_size` wide.
fn layer(field: u32, point: vec2f, pixel_size: f32) -> vec4f {
    let lattice = lattice_of(field);
    let place = point * on_ground(lattice.cells_per_unit);
    let footprint = pixel_size * on_ground(lattice.cells_per_unit);
    // The four cells round it or, where a pixel covers more, four that are spread over the pixel.
    let is_coarse = footprint > vec2f(2.0);
    let low = select(floor(place - 0.5) + 0.5, place - 0.25 * footprint, is_coarse);
    let high = select(low + 1.0, place + 0.25 * footprint, is_coarse);
    let edge = mix(footprint, vec2f(1.0), saturate(SHARP_CELL * footprint - 1.0));
    let blend = select(saturate((place - low - 0.5) / edge + 0.5), vec2f(0.5), is_coarse);
    let upper = vec2f(share_at(field, lattice, in_space(low)), share_at(field, lattice, in_space(vec2f(high.x, low.y))));
    let lower = vec2f(share_at(field, lattice, in_space(vec2f(low.x, high.y))), share_at(field, lattice, in_space(high)));
    let sides = mix(upper, lower, blend.y);
    let colour = on_ramp(field, mix(sides.x, sides.y, blend.x));
    let within = min(point, on_ground(world.size) - point) / pixel_size;
    return paint(colour.rgb, colour.a * saturate(min(within.x, within.y) + 0.5));
}

fn haze(field: u32, ray: vec3f, pixel: vec2f) -> vec4f {
    let lattice = lattice_of(field);
    let per_ray = 1.0 / select(ray, vec3f(1e-9), ray == vec3f());
    let nearer = min(-eye() * per_ray, (world.size - eye()) * per_ray);
    let farther = max(-eye() * per_ray, (world.size - eye()) * per_ray);
    let entry = max(max(nearer.x, nearer.y), max(nearer.z, 0.0));
    let stride = (min(min(farther.x, farther.y), farther.z) - entry) / f32(HAZE_SAMPLES);
    var sum = vec4f();
    for (var sample = 0u; sample < HAZE_SAMPLES && stride > 0.0; sample++) {
        let point = eye() + (entry + (f32(sample) + speckle(pixel)) * stride) * ray;
        let share = share_at(field, lattice, point * lattice.cells_per_unit);
        let colour = on_ramp(field, share);
        // Its low end is clear, whatever its colours.
        let density = HAZE_DEPTH * share * scene.field_styles[field].ramp[6].a / length(world.size);
        sum = over(sum, paint(colour.rgb, 1.0 - exp(-density * stride)));
    }
    return sum;
}

fn field_at(field: u32, pixel: vec2f) -> vec4f {
    if DIMENSIONS == 2u {
        return layer(field, (scene.centre + in_focal_plane(pixel)).xy, scene.distance / scene.focal);
    }
    let ray = ray_through(pixel);
    if lattice_of(field).cells.y > 1u {
        return haze(field, ray, pixel);
    }
    if eye().y * ray.y >= 0.0 {
        return vec4f();
    }
    let distance = -eye().y / ray.y;
    return layer(field, (eye() + distance * ray).xz, distance / scene.focal / sqrt(abs(ray.y)));
}

// Each lies over those before it.
fn fields_over(behind: vec4f, pixel: vec2f) -> vec4f {
    var picture = behind;
    for (var field = 0u; field < FIELDS; field++) {
        if scene.field_styles[field].ramp[6].a > 0.0 {
            picture = over(field_at(field, pixel), picture);
        }
    }
    return picture;
}
