// How the boids that have a shape are listed and drawn.

// They go in this many layers, from far to near.
const LAYERS = 4u;
// An instance of a few vertices would waste most of a GPU's lanes.
const BOIDS_PER_INSTANCE = 32u;
