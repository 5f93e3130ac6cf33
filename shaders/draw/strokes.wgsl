// Line segments with round ends. The pass supplies `stroke_at(instance)`.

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
}

// Cuts off the part that is behind the eye.
fn stroke_between(start: vec3f, end: vec3f, radius: f32, colour: vec4f) -> Stroke {
    let depths = vec2f(project(start).z, project(end).z) - 1.01 * nearest_depth();
    if all(depths < vec2f()) {
        return Stroke();
    }
    var ends = array(start, end);
    if any(depths < vec2f()) {
        ends[u32(depths.y < 0.0)] = mix(start, end, depths.x / (depths.x - depths.y));
    }
    return Stroke(project(ends[0]), project(ends[1]), radius, colour);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Ribbon {
    let stroke = stroke_at(instance);
    if stroke.radius == 0.0 {
        return Ribbon();
    }
    let half = 0.5 * (stroke.end.xy - stroke.start.xy);
    let along = select(normalize(half), vec2f(1.0, 0.0), dot(half, half) < 1e-12);
    let offset = corner_of(index) * (vec2f(length(half), 0.0) + stroke.radius + 1.0);
    let pixel = stroke.start.xy + half + offset.x * along + offset.y * vec2f(-along.y, along.x);
    let alpha = stroke.colour.a * clearness(select(stroke.start.z, stroke.end.z, offset.x > 0.0));
    return Ribbon(clip_position(pixel), offset, vec2f(length(half), stroke.radius), vec4f(stroke.colour.rgb, alpha));
}

@fragment
fn fragment(ribbon: Ribbon) -> @location(0) vec4f {
    let distance = length(vec2f(max(abs(ribbon.offset.x) - ribbon.size.x, 0.0), ribbon.offset.y));
    return paint(ribbon.colour.rgb, ribbon.colour.a * inside(ribbon.size.y - distance));
}
