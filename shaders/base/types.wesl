// Types shared by the CPU and the passes. A test checks each struct's layout against the Rust one of the same name.

const NONE = 0xffffffffu;
const MOST_SPECIES = 8u;
const MOST_FIELDS = 4u;
const MOST_SEARCHES = 64u;
const MOST_FORCES = 16u;
const MOST_LISTED = 32u;

// A boid's word in `senses`: its number of neighbours, and these flags.
const NEIGHBOUR_BITS = 0x0fffffffu;
const SAMPLED = 0x10000000u;
const PREDATOR_IN_SIGHT = 0x20000000u;
const PREDATOR_CLOSE = 0x40000000u;
// Only within a step: its search for neighbours is still to be done. The other bits are its place in the list.
const DEFERRED = 0x80000000u;
// Only in a vacant slot: it holds a boid that has died, for pictures to fade out. The number is the first step without it.
const GHOST = 0x80000000u;

// A segment's part of the cells, and of the slots. A segment is one species in one world.
struct Grid {
    // The number of cells along each axis. Cell coordinates beyond it wrap around.
    cells: vec3f,
    first_cell: u32,
    cells_per_unit: vec3f,
    first_slot: u32,
    cell_size: vec3f,
    count: u32,
    per_cells: vec3f,
    // The word of `spatial_index` at which its tree starts.
    tree: u32,
    // The tree's leaf count: a power of two, or 0 if no search that defers looks for this species.
    leaves: u32,
    // How often `fit` has halved the cells' volume. Below zero it has doubled it.
    halvings: f32,
    // The word of `spatial_index` at which the list of its deferred boids starts.
    deferred: u32,
    // The vacant slots of the segments before it, which the prefix sum of the cells doesn't count.
    gap: u32,
}

// One species, where a population can change. The living fill the first of its slots.
struct Headcount {
    first_slot: u32,
    // How many slots it has.
    room: u32,
    living: u32,
    // The living of the species before it.
    before: u32,
    // Which cells of its ladder suit that many.
    rung: u32,
    // How many the last step would have left, with room for all.
    wanted: u32,
    births: vec2u,
    @size(16) deaths: vec2u,
}

struct Headcounts {
    species: array<Headcount, MOST_SPECIES>,
    @size(16) next_id: vec2u,
}

// The cells of one field.
struct Lattice {
    cells: vec3u,
    // The place of its first value.
    first: u32,
    cells_per_unit: vec3f,
    count: u32,
}

// What changes from one step to the next.
struct Step {
    pointer: vec3f,
    pointer_radius: f32,
    // In 3D a mouse is a line along this unit vector. It is zero for a point.
    pointer_axis: vec3f,
    pointer_weight: f32,
    number: vec2u,
    random_key: vec2u,
    pointer_falloff: u32,
    // Worms are numbered as they pop up. From `first_hiding` on they hide now, from `first_live` on
    // they stay, and from `first_new` to `worm_end` they are new.
    first_hiding: u32,
    first_live: u32,
    first_new: u32,
    worm_end: u32,
    inspected: u32,
    log_capacity: u32,
    time: f32,
}

struct WorldNumbers {
    step: Step,
    size: vec3f,
    dt: f32,
    temperament_key: vec2u,
    budget: u32,
    count: u32,
    obstacle_count: u32,
    // The leaves of their tree: a power of two.
    obstacle_leaves: u32,
    // How many the ensemble has, and this one's `Seat`.
    worlds: u32,
    first_segment: u32,
    first_slot: u32,
    first_row: u32,
    // The rows of the store, in all worlds together.
    all_rows: u32,
    // What `step.time` is too coarse to hold.
    time_rest: f32,
    // Only a lone world can have these. They are here since a pass has no uniform buffer to spare.
    @if(!ENSEMBLE) headcounts: Headcounts,
    @if(!ENSEMBLE) lattices: array<Lattice, MOST_FIELDS>,
}

struct Worm {
    position: vec3f,
    // The lowest row of those that have reached it, or NONE.
    eater: atomic<u32>,
    id: vec2u,
    eaten: u32,
}

// The boids under one leaf of the tree of boxes.
const LEAF = 16u;

struct LogEntry {
    // The step's low word.
    when: u32,
    // A byte each: the kind of event, the boid's species, and the cause of its death.
    what: u32,
    boid: vec2u,
    // The id of a worm, a hunter or a parent.
    other: vec2u,
}

// How the inspected boid saw the last step.
struct Report {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    species: u32,
    new_position: vec3f,
    senses: u32,
    new_velocity: vec3f,
    fed: u32,
    // Its neighbours lie within this squared distance.
    farthest: f32,
    // 1 unless that and its field of view tell them from all others.
    lists_neighbours: u32,
    // 0 if no boid has the id.
    is_filled: u32,
    row: u32,
    forces: array<vec4f, MOST_FORCES>,
    attributes: array<vec4f, 4>,
    // The rows of the first neighbours, if it lists them.
    neighbours: array<vec4u, MOST_LISTED / 4u>,
}

// What ration.wesl and gate.wesl keep. In an ensemble the first world's serves all.
struct Rationing {
    // One more than the place of the pass that has stalled, or NONE if the step lacks room for its births, or 0.
    stalled: atomic<u32>,
    // What the present dispatch has taken from its pool.
    drawn: atomic<u32>,
    // The low word of the step that was last begun.
    step: u32,
    fullest_cell: u32,
    // For each search, the candidates of the threads that count them, as a low word and a high word.
    tallies: array<atomic<u32>, 2u * MOST_SEARCHES>,
}

struct Counters {
    // Of this step alone, as is `deferred`.
    sampled: atomic<u32>,
    most_sampled: atomic<u32>,
    loop_was_cut: atomic<u32>,
    logged: atomic<u32>,
    // 64-bit counters, each as a low word and a high word.
    worms_eaten: array<atomic<u32>, 2>,
    catches: array<atomic<u32>, 2>,
    // How many boids of each species have been deferred.
    deferred: array<atomic<u32>, MOST_SPECIES>,
    // For each species, where a user's rule has returned something that is not finite.
    not_finite: array<atomic<u32>, MOST_SPECIES>,
    // For each field, whether its `grow` has.
    grew_not_finite: array<atomic<u32>, 4>,
    rationing: Rationing,
    report: Report,
}
