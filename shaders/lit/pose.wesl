// Works out how each boid holds itself, and its colour. posed.wesl reads them.
//
// HAS_WINGS: the steps keep them. PERCHES: some species does. HAS_BANK: some species flies, and BANK is the place of
// that attribute.

@if(HAS_BANK) import constants::BANK;
@if(HAS_BANK) import package::base::attributes::attribute_of;
import package::base::circle::PI;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::id_of;
import package::base::level::UP;
import package::base::octahedron::folded;
import package::base::space::unit;
import package::base::vector::widen;
import package::base::wings::{FOLDED, TUCKED, Wings, tempo_of, wings_of};
import package::draw::flock::{colour_of, species_of};
import package::draw::inspected::INSPECTOR_COLOUR;
import package::draw::presence::is_drawn;
import package::draw::scene::scene;
@if(PERCHES) import package::perch::plan::{direction_of_facing, plan_of};
import package::supplied::columns::{old_velocities, rows, velocities};

var<storage, read_write> poses: array<vec4u>;

// At the picture's moment, which may lie within the last step.
fn wings_now(row: u32, rate: f32) -> Wings {
    @if(HAS_WINGS) {
        var wings = wings_of(row);
        wings.cycle -= (1.0 - scene.blend) * rate * tempo_of(row, wings.effort) / scene.surroundings.steps_per_second;
        return wings;
    }
    @if(!HAS_WINGS) return Wings(f32(row % 4096u) * 0.618034 + scene.seconds * rate, 0.5, 1.0, 0.0, 0.0);
}

// In a flare it rears up and turns to the way that it will sit. `Bearing::forward` in src/state/memory.rs is the same.
fn forward_of(heading: vec3f, row: u32, posture: f32) -> vec3f {
    var forward = heading;
    @if(PERCHES) if posture > 0.0 {
        let flared = direction_of_facing(plan_of(row).facing) + (1.0 - saturate(posture - 1.0)) * UP;
        forward = mix(heading, flared, saturate(posture));
    }
    return forward + vec3f(f32(all(forward == vec3f())), 0.0, 0.0);
}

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
    let wings = wings_now(row, body.beats_per_second);
    let heading = widen(unit(mix(old_velocities[slot], velocity, saturate(scene.blend))));
    var bank = wings.lean;
    @if(HAS_BANK) if body.flies != 0u {
        bank = radians(attribute_of(BANK, row));
    }
    let colour = select(colour_of(slot, scene.styles[species], velocity), INSPECTOR_COLOUR, id_of(row).x == scene.inspected);
    // classify.wesl fills the bytes that are left.
    poses[slot] = vec4u(
        pack2x16snorm(folded(forward_of(heading, row, wings.posture))),
        pack2x16snorm(vec2f(bank / PI, 0.0))
            | pack4x8unorm(vec4f(0.0, 0.0, (wings.posture - TUCKED) / (FOLDED - TUCKED), 0.0)),
        pack4x8unorm(vec4f(colour, wings.amplitude)),
        pack2x16unorm(vec2f(fract(wings.cycle), 0.0)),
    );
}
