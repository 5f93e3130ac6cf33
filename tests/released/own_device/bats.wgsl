const WORLD = vec2f(1280.0, 720.0);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
}

@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) position: vec2f, @location(1) velocity: vec2f) -> Corner {
    let ahead = normalize(velocity);
    let shape = array(vec2f(6.0, 0.0), vec2f(-4.0, 3.0), vec2f(-4.0, -3.0))[index];
    let corner = position + shape.x * ahead + shape.y * vec2f(-ahead.y, ahead.x);
    // The flock's y runs down the screen.
    let clip = (2.0 * corner / WORLD - 1.0) * vec2f(1.0, -1.0);
    return Corner(vec4f(clip, 0.0, 1.0), vec3f(0.6 + 0.4 * ahead, 0.9));
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.colour, 1.0);
}
