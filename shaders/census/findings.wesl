// What a census has found out about each segment. src/simulation/census explains the whole. Each of its passes works on
// the species `part.level`, whose boids it finds sorted in `old_positions`, `old_velocities` and `rows`.

import package::measure::threads::segment;

// Up to this many members of the largest flock go to the CPU, which measures them exactly.
const MOST_LISTED = 10000u;

// A segment's records in `totals`: one for the spacing, one for the shape, and then those for the correlation.
const OF_SPACING = 0u;
const OF_SHAPE = 1u;
const OF_CORRELATION = 2u;
const RECORDS = 10u;

struct Findings {
    // How many boids have left their nearest to the tree, and whether one has given up there.
    deferred: atomic<u32>,
    lacks_spacing: atomic<u32>,
    // Some boid has had too many candidates to link to.
    is_crowded: atomic<u32>,
    flocks: atomic<u32>,
    // Of the largest flock: its size, the complement of its lowest id, and its first slot.
    largest: atomic<u32>,
    not_lowest_id: atomic<u32>,
    root: atomic<u32>,
    // How many of its members are listed: first for their own sake or for the correlation, then as the outermost.
    listed: atomic<u32>,
    outermost: atomic<u32>,
    // The bits of floats: its top speed, and the longest squared distance seen between two members.
    top_speed: atomic<u32>,
    longest: atomic<u32>,
    // A bit for each axis round which it may reach.
    rings: atomic<u32>,
    // Where each axis that wraps is cut open.
    cuts: array<f32, 3>,
    // For each round of shape.wesl's search.
    farthest: array<atomic<u32>, 3>,
}

var<storage, read_write> findings: array<Findings>;

fn record(which: u32) -> u32 {
    return RECORDS * segment() + which;
}
