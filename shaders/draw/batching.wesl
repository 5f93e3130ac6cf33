// How the boids that have a shape are listed and drawn.

// They go in this many layers, from far to near.
const LAYERS = 4u;
// Boids are batched into instances, since an instance of one quad would leave most of a GPU's lanes idle.
const BOIDS_PER_INSTANCE = 32u;
