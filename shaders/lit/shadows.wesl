// The shadows of the obstacles, from a map of how near to the sun they come.
//
// HAS_SHADOWS: there is such a map.

import package::draw::scene::scene;

var shadow_map: texture_depth_2d;

fn sun_axes() -> mat3x3f {
    return mat3x3f(scene.surroundings.sun_right, scene.surroundings.sun_up, scene.surroundings.to_sun);
}

// From 0 to 1 across the map, and towards the sun.
fn place_in_map(position: vec3f) -> vec3f {
    return (position * sun_axes() - scene.surroundings.shadow_box[0].xyz) / scene.surroundings.shadow_box[1].xyz;
}

fn position_in_map(place: vec3f) -> vec3f {
    return sun_axes() * (scene.surroundings.shadow_box[0].xyz + place * scene.surroundings.shadow_box[1].xyz);
}

fn clip_in_map(place: vec3f) -> vec4f {
    return vec4f((2.0 * place.xy - 1.0) * vec2f(1.0, -1.0), place.z, 1.0);
}

// In the world's units.
fn shadow_texel() -> vec2f {
    return scene.surroundings.shadow_box[1].xy / scene.surroundings.shadow_box[1].w;
}

// The share of the sun that the obstacles let through to a point. `normal` is zero unless the point is on one of them.
fn unshadowed(position: vec3f, normal: vec3f) -> f32 {
    @if(!HAS_SHADOWS) return 1.0;
    @if(HAS_SHADOWS) {
        // It is looked up from far enough off its surface that none of the nine texels can hold that.
        let lift = dot(1.6 * abs(normal * sun_axes()).xy + 0.2, shadow_texel());
        let place = place_in_map(position + lift * normal);
        let side = scene.surroundings.shadow_box[1].w;
        let texel = floor(place.xy * side);
        if any(texel < vec2f(1.0)) || any(texel > vec2f(side - 2.0)) || place.z > 1.0 {
            return 1.0;
        }
        var light = 0.0;
        for (var index = 0u; index < 9u; index++) {
            let other = texel + vec2f(vec2u(index % 3u, index / 3u)) - 1.0;
            // The weights of a quadratic B-spline.
            let gap = abs(other + 0.5 - place.xy * side);
            let weights = select(0.5 * (1.5 - gap) * (1.5 - gap), 0.75 - gap * gap, gap < vec2f(0.5));
            light += weights.x * weights.y * f32(textureLoad(shadow_map, vec2u(other), 0) <= max(place.z, 0.0));
        }
        return light;
    }
}
