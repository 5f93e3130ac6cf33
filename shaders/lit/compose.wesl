// One triangle over a whole 3D picture. It lays the outlines over the specks and the solids, tone-maps them, and puts
// them before the sky, the sea or the background.
//
// SHOWS_SKY, SHOWS_SEA: which of those it is. HAS_LAKE, HAS_LAND: what is under the sky. HAS_PANORAMA: that is a picture.
// HAS_LENS: some things may be out of focus. ENCODES: the target takes sRGB values.

import constants::{ENCODES, HAS_PANORAMA, MAPS_TONES, SHOWS_SEA, SHOWS_SKY};
import package::draw::ground::{ground_over, map_index};
import package::draw::maps::{Map, blur_level, blurs, footprint_in, size_of, texels_per_pixel, tiles};
import package::draw::noise::{rough_noise, speckle};
import package::draw::scene::{corner_of, eye, over, paint, ray_through, scene, srgb_of};
import package::lit::blurred_solids::blurred_solids;
import package::lit::ink::light_of;
@if(HAS_LAKE) import package::lit::lake::lake;
@if(HAS_LAND) import package::lit::land::land;
import package::lit::lens::focus;
import package::lit::light::{Material, light_on, lit};
import package::lit::reach::shape_reach;
import package::lit::sea::{shafts, surface, water, water_clearness};
import package::lit::sky::landscape;
import package::lit::solids::{solid_colours, unhidden};
import package::lit::tone::tone_mapped;
import package::lit::volumes::NO_END;

var<storage> density: array<vec4u>;
var outline_colours: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner_of(index) * 2.0 + 1.0, 0.0, 1.0);
}

fn sea(ray: vec3f) -> vec3f {
    let height = select(0.0, scene.surroundings.water_level, ray.y > 0.0) - eye().y;
    let distance = height / select(ray.y, 1e-9, ray.y == 0.0);
    if distance <= 0.0 || distance > 3.0 * scene.surroundings.visibility {
        return water(ray) * shafts(ray);
    }
    let position = eye() + distance * ray;
    if ray.y > 0.0 {
        return mix(water(ray), surface(position, ray), water_clearness(distance)) * shafts(ray);
    }
    let sand =
        Material(scene.surroundings.floor.rgb * (0.6 + 0.7 * rough_noise(position.xz * 14.0 / scene.surroundings.sun_span)), 0.0);
    return lit(sand, vec3f(0.0, 1.0, 0.0), light_on(position, vec3f())) * shafts(ray);
}

fn outdoors(pixel: vec2f, ray: vec3f) -> vec3f {
    @if(HAS_LAKE) if ray.y < 0.0 {
        return tone_mapped(lake(pixel, ray));
    }
    @if(HAS_LAND) if ray.y < 0.0 {
        return tone_mapped(land(ray));
    }
    // A finished photograph is shown as it is.
    let sky = landscape(ray);
    return select(tone_mapped(sky), saturate(sky), HAS_PANORAMA && MAPS_TONES && scene.surroundings.sky_is_hdr == 0u);
}

fn background(pixel: vec2f) -> vec4f {
    let ray = ray_through(pixel);
    @if(SHOWS_SKY) return vec4f(outdoors(pixel, ray), 1.0);
    @if(SHOWS_SEA) return vec4f(tone_mapped(sea(ray)), 1.0);
    @if(!SHOWS_SKY && !SHOWS_SEA) return paint(scene.background.rgb, scene.background.a);
}

fn blur_in(map: Map, pixel: vec2f) -> vec4f {
    let near = footprint_in(map, pixel);
    var sum = vec4f();
    for (var corner = 0u; corner < 4u; corner++) {
        sum += vec4f(density[near.texels[corner]]) * near.weights[corner];
    }
    return light_of(sum);
}

fn solids_at(pixel: vec2f) -> vec4f {
    @if(HAS_LENS) {
        let tile = min(vec2u(pixel * texels_per_pixel(tiles())), size_of(tiles()) - 1u);
        let widest = bitcast<f32>(density[tiles().first + tile.y * size_of(tiles()).x + tile.x].x);
        if widest > 0.0 {
            return blurred_solids(pixel, widest);
        }
    }
    return textureLoad(solid_colours, vec2u(pixel), 0);
}

// The boids and the obstacles.
fn things_at(pixel: vec2f) -> vec4f {
    var things = solids_at(pixel);
    @if(HAS_LENS) {
        things = over(blur_in(blur_level(1u, false), pixel) * unhidden(pixel, focus()), things);
    }
    things = over(light_of(vec4f(density[map_index(pixel)])), things);
    @if(!HAS_LENS) if shape_reach() < NO_END {
        things = over(blur_in(blurs(), pixel) * unhidden(pixel, shape_reach()), things);
    }
    things = over(textureLoad(outline_colours, vec2u(pixel), 0), things);
    @if(HAS_LENS) {
        things = over(blur_in(blur_level(1u, true), pixel), things);
    }
    return things;
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = position.xy;
    var things = things_at(pixel);
    things = vec4f(tone_mapped(things.rgb / max(things.a, 1e-6)), 1.0) * things.a;
    var behind = vec4f(0.0, 0.0, 0.0, scene.background.a);
    if things.a < 0.997 {
        behind = background(pixel);
    }
    let picture = over(things, ground_over(behind, pixel));

    let colour = picture.rgb / max(picture.a, 1e-6);
    // A little grain hides the steps of an 8-bit gradient.
    let grain = select(0.0, (speckle(pixel) - 0.5) / 255.0, SHOWS_SKY || SHOWS_SEA);
    return vec4f(select(colour + 2.0 * sqrt(colour) * grain, srgb_of(colour) + grain, ENCODES), 1.0) * picture.a;
}
