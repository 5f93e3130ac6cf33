// Line segments with round ends. Each is drawn as a quad, its ribbon.

import package::draw::scene::{clearness, clip_position, corner_of, inside, nearest_depth, paint, project};
@if(IS_3D) import package::lit::solids::unhidden;

struct Stroke {
    // Projected, as `project` gives them.
    start: vec3f,
    end: vec3f,
    // In pixels. With 0 nothing is drawn.
    radius: f32,
    colour: vec4f,
}

struct Ribbon {
    @builtin(position) position: vec4f,
    // Along and across the stroke from its middle.
    @location(0) offset: vec2f,
    // Half its length, and its radius.
    @location(1) @interpolate(flat, either) size: vec2f,
    @location(2) colour: vec4f,
    // One over its depth, which is linear on the screen.
    @location(3) nearness: f32,
}

// Cuts off the part that is behind the eye.
fn stroke_between(start: vec3f, end: vec3f, radius: f32, colour: vec4f) -> Stroke {
    let depths = vec2f(project(start).z, project(end).z) - 1.01 * nearest_depth();
    if all(depths < vec2f()) {
        return Stroke();
    }
    var cut = start;
    if any(depths < vec2f()) {
        cut = mix(start, end, depths.x / (depths.x - depths.y));
    }
    return Stroke(
        project(select(start, cut, depths.x < 0.0)),
        project(select(end, cut, depths.y < 0.0)),
        radius,
        colour,
    );
}

fn ribbon_corner(stroke: Stroke, index: u32) -> Ribbon {
    if stroke.radius == 0.0 {
        return Ribbon();
    }
    let half = 0.5 * (stroke.end.xy - stroke.start.xy);
    let along = select(normalize(half), vec2f(1.0, 0.0), dot(half, half) < 1e-12);
    let offset = corner_of(index) * (vec2f(length(half), 0.0) + stroke.radius + 1.0);
    let pixel = stroke.start.xy + half + offset.x * along + offset.y * vec2f(-along.y, along.x);
    let depth = select(stroke.start.z, stroke.end.z, offset.x > 0.0);
    let colour = vec4f(stroke.colour.rgb, stroke.colour.a * clearness(depth));
    return Ribbon(
        clip_position(pixel),
        offset,
        vec2f(length(half), stroke.radius),
        colour,
        1.0 / max(depth, nearest_depth()),
    );
}

fn paint_ribbon(ribbon: Ribbon) -> vec4f {
    let distance = length(vec2f(max(abs(ribbon.offset.x) - ribbon.size.x, 0.0), ribbon.offset.y));
    var coverage = inside(ribbon.size.y - distance);
    @if(IS_3D) {
        coverage *= unhidden(ribbon.position.xy, 1.0 / ribbon.nearness);
    }
    return paint(ribbon.colour.rgb, ribbon.colour.a * coverage);
}
