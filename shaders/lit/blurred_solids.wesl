// The solids as a lens shows them. Each pixel gathers those whose blur reaches it.

import package::base::circle::TAU;
import package::draw::noise::speckle;
import package::draw::scene::{over, scene};
import package::lit::lens::{GOLDEN_ANGLE, blur_by_nearness};
import package::lit::solids::{colour_at, nearness_at};

fn radius_of(solid: vec2f) -> f32 {
    return max(0.5 * blur_by_nearness(solid.r / max(solid.g, 1e-6)), 0.5);
}

// `widest` is the diameter of the widest blur that may reach the pixel.
fn blurred_solids(pixel: vec2f, widest: f32) -> vec4f {
    let own = nearness_at(pixel);
    let own_radius = select(0.0, radius_of(own), own.g > 0.0);
    let reach = 0.5 * widest + 0.5;
    let taps = min(f32(scene.surroundings.lens_taps), ceil(4.0 + 1.5 * reach * reach));
    // The pixel's own blur is a mean. What is in front and more blurred is spread over that, and thins out at its edge.
    var mean = 1e-3 * colour_at(pixel);
    var mean_weight = 1e-3;
    var front = vec4f();
    var front_weight = 0.0;
    let first_angle = TAU * speckle(pixel);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        // The taps lie closer near the middle, where narrow blurs need them. `area` is over π.
        let gap = reach * tap / taps;
        let area = 2.0 * gap * reach / taps;
        let angle = first_angle + GOLDEN_ANGLE * tap;
        let other_pixel = pixel + gap * vec2f(cos(angle), sin(angle));
        let other = nearness_at(other_pixel);
        let colour = colour_at(other_pixel);
        let radius = radius_of(other);
        let is_nearer = other.r * own.g >= own.r * other.g && other.g > 0.0;
        if is_nearer && (radius > own_radius + 1.0 || own.g == 0.0) {
            let weight = area * saturate(radius - gap + 0.5) / (radius * radius);
            front += weight * colour;
            front_weight += weight;
        } else {
            let weight = area * saturate(select(own_radius, min(radius, own_radius), is_nearer) - gap + 0.5);
            mean += weight * colour;
            mean_weight += weight;
        }
    }
    return over(front / max(front_weight, 1.0), mean / mean_weight);
}
