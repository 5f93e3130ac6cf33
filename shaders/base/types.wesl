// What the CPU and the passes share. Each struct has a twin in src/simulation/records.rs.

const NONE = 0xffffffffu;

const WRAP = 0u;
const BOUNCE = 1u;
const OPEN = 2u;

// A boid's word in `senses`: its number of neighbours, and these flags.
const NEIGHBOUR_BITS = 0x0fffffffu;
const SAMPLED = 0x10000000u;
const PREDATOR_IN_SIGHT = 0x20000000u;
const PREDATOR_CLOSE = 0x40000000u;
// Only within a step: its search for the nearest is still to be done.
const DEFERRED = 0x80000000u;

// One species' part of the table of cells, and of the slots.
struct Grid {
    // Along each axis. Cells beyond these fold back onto them.
    cells: vec3f,
    first_cell: u32,
    cells_per_unit: vec3f,
    first_slot: u32,
    cell_size: vec3f,
    count: u32,
    per_cells: vec3f,
    first_node: u32,
    // A power of two, or 0 if nobody seeks the nearest of this species.
    leaves: u32,
}

struct World {
    size: vec3f,
    dt: f32,
    wind: vec3f,
    centre_pull: f32,
    wall_margin: f32,
    wall_weight: f32,
    budget: u32,
    count: u32,
    temperament_key: vec2u,
    obstacle_count: u32,
    worm_mask: u32,
    // How much `fit` has enlarged the cells in which the nearest are sought.
    zoom: f32,
    grids: array<Grid, 8>,
}

// One species' numbers.
struct Rules {
    first_slot: u32,
    count: u32,
    min_speed: f32,
    max_speed: f32,
    vision_radius: f32,
    cos_half_view: f32,
    nearest: u32,
    // Where the search for the nearest starts, and how many boids lie that near at the mean density.
    first_radius: f32,
    first_count: f32,
    self_share: f32,
    separation_radius: f32,
    separation_weight: f32,
    alignment_weight: f32,
    cohesion_weight: f32,
    flee_radius: f32,
    flee_weight: f32,
    close_radius: f32,
    cruise_speed: f32,
    cruise_weight: f32,
    drag: f32,
    forage_radius: f32,
    forage_weight: f32,
    eat_radius: f32,
    wander_weight: f32,
    wander_every: vec2u,
    // The cosine and sine of the largest turn in a step.
    max_turn: vec2f,
    half_noise: f32,
    avoid_lookahead: f32,
    avoid_weight: f32,
    // The reach of each species that hunts this one.
    hunter_reach: array<vec4f, 2>,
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
}

// What a boid keeps. It is stored by id, so that sorting needn't move it.
struct Memory {
    fed: atomic<u32>,
    // 0, or a worm's number with TARGETED set. Within a step also JUST_CAUGHT, or with NOTICED the index of a new worm.
    worm: atomic<u32>,
}

const JUST_CAUGHT = NONE;

struct Worm {
    position: vec3f,
    // The lowest id that has reached it, or NONE.
    eater: atomic<u32>,
    id: vec2u,
    eaten: u32,
}

// A segment or a box, grown by a radius.
struct Obstacle {
    centre: vec3f,
    radius: f32,
    half_segment: vec3f,
    half_size: vec3f,
}

// The boids under one leaf of the tree of boxes.
const LEAF = 16u;

// A box round some consecutive slots.
struct Node {
    low: vec3f,
    high: vec3f,
}

struct Entry {
    // The step's low 30 bits, and above them the kind of event.
    when: u32,
    boid: u32,
    // A worm's or a hunter's id.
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
    // Its neighbours lie within this squared distance, or at it with at most this id.
    farthest: f32,
    farthest_id: u32,
    // 0 if no boid has the id.
    is_filled: u32,
    forces: array<vec4f, 8>,
}

struct Counters {
    // This one starts each step at zero.
    sampled: atomic<u32>,
    most_sampled: atomic<u32>,
    loop_was_cut: atomic<u32>,
    logged: atomic<u32>,
    // Each is a low word and a high word.
    worms_eaten: array<atomic<u32>, 2>,
    catches: array<atomic<u32>, 2>,
    candidates: array<atomic<u32>, 2>,
    report: Report,
}
