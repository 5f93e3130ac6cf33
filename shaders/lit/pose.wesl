// Works out how each boid holds itself, and its colour. posed.wesl reads them.
//
// HAS_BANK: some species flies, and BANK is the place of that attribute.

@if(HAS_BANK) import constants::BANK;
@if(HAS_BANK) import package::base::attributes::attribute_of;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::id_of;
import package::base::level::{UP, right_of};
import package::base::space::unit;
import package::base::vector::widen;
import package::draw::flock::{colour_of, species_of};
import package::draw::inspected::INSPECTOR_COLOUR;
import package::draw::presence::{is_drawn, is_ghost};
import package::draw::scene::scene;
import package::supplied::columns::{old_velocities, rows, velocities};

// The seconds in which effort, and the lean of a boid that has no bank, follow its motion.
const LAGS = vec2f(0.3, 0.12);

var<storage, read_write> poses: array<vec4u>;
// By row: the phase of its beat, and its effort and lean. A beat can only follow effort if it is carried from each
// picture to the next.
var<storage, read_write> beats: array<vec2u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn pose(thread: Thread) {
    let slot = thread_index(thread);
    if !is_drawn(slot) {
        return;
    }
    let row = rows[slot];
    let species = species_of(slot);
    let body = scene.surroundings.bodies[species];
    let velocity = velocities[slot];
    let old_velocity = old_velocities[slot];
    var heading = widen(unit(mix(old_velocity, velocity, saturate(scene.blend))));
    heading.x += f32(all(heading == vec3f()));

    // Speeding up, climbing and turning are work. Rates are for a second of playing.
    let turn = widen(unit(velocity) - unit(old_velocity)) * scene.surroundings.steps_per_second;
    let gain = (1.0 - length(old_velocity) / max(length(velocity), 1e-18)) * scene.surroundings.steps_per_second;
    let work = 0.45 + clamp(gain, -1.0, 1.0) + 1.5 * dot(heading, UP) + 0.15 * length(turn);
    var manner = vec2f(saturate(work), clamp(0.4 * dot(turn, right_of(heading)), -1.0, 1.0));

    let quirk = fract(f32(row % 4096u) * 0.618034);
    let rate = body.beats_per_second * (0.88 + 0.24 * quirk);
    var phase = 17.0 * quirk + scene.seconds * rate;
    if scene.surroundings.elapsed < 1.0 && !is_ghost(slot) {
        manner = mix(manner, unpack2x16snorm(beats[row].y), exp(-abs(scene.surroundings.elapsed) / LAGS));
        phase = bitcast<f32>(beats[row].x) + scene.surroundings.elapsed * rate * (0.55 + manner.x);
    }
    if !is_ghost(slot) {
        beats[row] = vec2u(bitcast<u32>(fract(phase)), pack2x16snorm(manner));
    }

    // Birds beat in bursts, each to its own clock, and the less they have to do the longer they glide.
    let burst = abs(2.0 * fract(0.45 * scene.seconds + 5.0 * quirk) - 1.0);
    let amplitude = select(1.0, smoothstep(0.62, 0.8, manner.x + 0.7 * burst), body.glides != 0u);
    // What has no beat is a diagram's arrow, and stays level.
    var bank = select(0.0, manner.y, rate > 0.0);
    @if(HAS_BANK) if body.flies != 0u {
        bank = radians(attribute_of(BANK, row));
    }
    let colour = select(colour_of(slot, scene.styles[species], velocity), INSPECTOR_COLOUR, id_of(row).x == scene.inspected);
    poses[slot] = vec4u(
        pack2x16snorm(heading.xy),
        pack2x16snorm(vec2f(heading.z, bank / 3.1415927)),
        pack4x8unorm(vec4f(colour, amplitude)),
        pack2x16unorm(vec2f(fract(phase), 0.0)),
    );
}
