// One attempt at a search by radius. Nearly all searches take one. The first is quick: it visits everyone, and assumes
// that no two boids are at one point. If the budget or that assumption fails, the search starts again.
//
// SEPARATES: boids at one point part, so that matters.

import package::base::space::{NOWHERE, TINY};
import package::step::sample::{Sample, everyone, is_allowed, sample_of};

struct Attempt {
    sample: Sample,
    minds_coincident: bool,
    // How many it has come to, whether or not the sample allowed it to visit them.
    candidates: u32,
    // The least squared distance to one that it took not to coincide.
    least: f32,
}

fn first_attempt() -> Attempt {
    return Attempt(everyone(), false, 0u, NOWHERE);
}

fn has_met_coincident(attempt: Attempt) -> bool {
    @if(SEPARATES) return attempt.least <= TINY;
    @if(!SEPARATES) return false;
}

fn has_succeeded(attempt: Attempt) -> bool {
    return is_allowed(attempt.sample, attempt.candidates) & !has_met_coincident(attempt);
}

// After one by the boid in `slot` has failed.
fn next_attempt(failed: Attempt, slot: u32) -> Attempt {
    var sample = everyone();
    if !is_allowed(sample, failed.candidates) {
        sample = sample_of(failed.candidates, slot);
    }
    return Attempt(sample, failed.minds_coincident | has_met_coincident(failed), 0u, NOWHERE);
}
