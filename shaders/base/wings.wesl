// What a boid remembers of its wings or its tail. Two words of zero are a boid in ordinary flight.
//
//   BEAT:   cycle (20 bits) | effort (12)
//   MANNER: 1 - amplitude (8) | posture (12) | lean (12)

import package::base::identity::{hash_of_id, id_of};
import package::base::memory::{BEAT, MANNER};
import package::base::store::{set_word, word_of};

// Times this, ids spread evenly over a word.
const GOLDEN = 2654435769u;
const BEATS_A_CYCLE = 16.0;
const POSTURE_STEPS = 1000u;

const TUCKED = -1.0;
const FLARED = 1.0;
const FOLDED = 2.0;

struct Wings {
    // In beats, up to BEATS_A_CYCLE. Its fraction is the phase.
    cycle: f32,
    // Both from 0 to 1.
    effort: f32,
    amplitude: f32,
    // Into a turn, in radians.
    lean: f32,
    // It is 0 in level flight, and goes to TUCKED in a dive. A landing takes it through FLARED to FOLDED.
    posture: f32,
}

// It sets each boid apart from the others, in its phase and in its rate.
fn quirk_of(row: u32) -> u32 {
    return (hash_of_id(id_of(row)) * GOLDEN) & 0xfffff000u;
}

fn signed_at(word: u32, first: u32) -> f32 {
    return f32(bitcast<i32>(word << (20u - first)) >> 20u);
}

fn twelve_bits(number: f32) -> u32 {
    return bitcast<u32>(i32(round(number))) & 0xfffu;
}

fn wings_of(row: u32) -> Wings {
    let beat = word_of(BEAT, row) + quirk_of(row);
    let manner = word_of(MANNER, row);
    return Wings(
        f32(beat >> 12u) / 65536.0,
        0.5 + signed_at(beat, 0u) / 4094.0,
        1.0 - f32(manner >> 24u) / 255.0,
        signed_at(manner, 0u) / 2047.0,
        signed_at(manner, 12u) / f32(POSTURE_STEPS),
    );
}

fn set_wings(row: u32, wings: Wings) {
    let cycle = u32(round(wings.cycle * 65536.0)) << 12u;
    set_word(BEAT, row, (cycle - quirk_of(row)) | twelve_bits((wings.effort - 0.5) * 4094.0));
    let posture = twelve_bits(wings.posture * f32(POSTURE_STEPS));
    let calm = u32(round((1.0 - wings.amplitude) * 255.0));
    set_word(MANNER, row, (calm << 24u) | (posture << 12u) | twelve_bits(wings.lean * 2047.0));
}

// How fast it beats, over its species' usual rate.
fn tempo_of(row: u32, effort: f32) -> f32 {
    return (0.88 + 0.24 * f32((quirk_of(row) >> 12u) % 61u) / 60.0) * (0.55 + effort);
}
