// What lies under the boids, over the background: the fields, the grid, the inspected boid's view, and trails.
//
// HAS_FIELDS, HAS_TRAILS, HAS_GUIDES: which of these may be on.

import constants::{HAS_GUIDES, HAS_TRAILS};
import package::base::space::{HAS_SEAMS, offset_to, world, world_size, wrapping_axes};
import package::base::vector::{DIMENSIONS, Vector, axes_in, narrow, widen};
import package::draw::fields::fields_over;
import package::draw::inspected::{INSPECTOR_COLOUR, inspected_position, inspected_sees, is_inspecting, report};
import package::draw::scene::{INK_UNIT, eye, in_focal_plane, inside, over, paint, ray_through, scene};

var<storage> trails: array<vec4u>;

fn map_index(pixel: vec2f) -> u32 {
    let texel = min(vec2u(pixel * scene.map_scale), scene.map_size - 1u);
    return texel.y * scene.map_size.x + texel.x;
}

// A texel's mean colour, and its opacity. That is the summed area while it is small, and levels off as boids overlap.
fn resolve(sum: vec4f) -> vec4f {
    return vec4f(sum.rgb / max(sum.a, 1.0), tanh(min(sum.a / INK_UNIT, 8.0)));
}

fn paint_ink(ink: vec4u) -> vec4f {
    let resolved = resolve(vec4f(ink));
    return paint(saturate(resolved.rgb), resolved.a);
}

// How much of this pixel the grid's lines cover. In 3D they are drawn on the world's floor.
fn grid_lines(pixel: vec2f) -> f32 {
    let cell = scene.cell_size;
    var place = (scene.centre + in_focal_plane(pixel)).xy;
    var size = vec4f(cell.xy, world.size.xy);
    var is_ahead = true;
    if DIMENSIONS == 3u {
        let ray = ray_through(pixel);
        let travel = eye().y / -select(ray.y, 1e-9, ray.y == 0.0);
        place = (eye() + travel * ray).xz;
        size = vec4f(cell.xz, world.size.xz);
        is_ahead = travel > 0.0;
    }
    let cells = place / size.xy;
    let per_pixel = max(fwidth(cells), vec2f(1e-9));
    // Lines too close to tell apart fade out.
    let lines =
        saturate(1.0 - abs(cells - round(cells)) / per_pixel) * (1.0 - smoothstep(vec2f(0.1), vec2f(0.4), per_pixel));
    return select(0.0, max(lines.x, lines.y), is_ahead && all(place >= vec2f()) && all(place <= size.zw));
}

fn is_beyond_seam(place: Vector) -> bool {
    return any(wrapping_axes() & ((place < Vector()) | (place >= world_size())));
}

// How strongly the inspected boid's field of view tints this pixel.
fn vision_tint(pixel: vec2f) -> f32 {
    let radius = sqrt(report.farthest);
    let seer = inspected_position();
    if DIMENSIONS == 2u {
        let place = narrow(scene.centre + in_focal_plane(pixel));
        let offset = offset_to(narrow(seer), place);
        let within = (radius - length(offset)) * scene.focal;
        return f32(!is_beyond_seam(place) && inspected_sees(offset)) * inside(within)
            * (0.12 + 0.6 * inside(1.2 * scene.point - within));
    }
    // In 3D, sample the ray's chord through the vision sphere. A wrapping world has up to 8 periodic images of it.
    let ray = ray_through(pixel);
    var tint = 0.0;
    for (var image = 0u; image < select(1u, 8u, HAS_SEAMS); image++) {
        if any(axes_in(image) & !wrapping_axes()) {
            continue;
        }
        let shift = widen(Vector(axes_in(image))) * world.size * sign(0.5 * world.size - seer);
        let to_seer = seer + shift - eye();
        let miss = ray * dot(to_seer, ray) - to_seer;
        let half_chord = sqrt(max(radius * radius - dot(miss, miss), 0.0));
        for (var sample = -0.96; sample < 1.0 && half_chord > 0.0; sample += 0.08) {
            let offset = miss + ray * half_chord * sample;
            let place = seer + shift + offset;
            tint += f32(!is_beyond_seam(narrow(place)) && inspected_sees(narrow(offset))) * 0.04
                * (0.34 - 0.16 * half_chord / radius);
        }
    }
    return min(tint, 0.5);
}

fn ground_over(background: vec4f, pixel: vec2f) -> vec4f {
    var picture = background;
    @if(HAS_FIELDS) {
        picture = fields_over(picture, pixel);
    }
    if HAS_GUIDES && scene.cell_size.x > 0.0 {
        picture = over(paint(scene.ink, 0.2 * grid_lines(pixel)), picture);
    }
    if HAS_GUIDES && is_inspecting() && report.farthest < 1e30 {
        picture = over(paint(INSPECTOR_COLOUR, vision_tint(pixel)), picture);
    }
    if HAS_TRAILS {
        picture = over(0.8 * paint_ink(trails[map_index(pixel)]), picture);
    }
    return picture;
}
