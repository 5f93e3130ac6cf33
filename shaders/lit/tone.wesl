// From light to what a screen can show.
//
// MAPS_TONES: without it the target holds the light itself.

import constants::MAPS_TONES;

// Below this, light is shown as it is, so that a colour that was chosen comes out as that colour.
const KNEE = 0.75;

// Above the knee each channel levels off towards 1, and what it loses spills into the others, so glints turn white.
fn tone_mapped(light: vec3f) -> vec3f {
    if !MAPS_TONES {
        return light;
    }
    let excess = max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
    let spilt = light + 0.15 * excess;
    return min(spilt, vec3f(KNEE)) + (1.0 - KNEE) * (1.0 - exp(-max(spilt - KNEE, vec3f()) / (1.0 - KNEE)));
}
