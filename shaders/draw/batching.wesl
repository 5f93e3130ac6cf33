// How the boids that have a shape are listed and drawn.

// Outlines go in the layers up to TOP_LAYER, from far to near. The last layer has the meshes.
const LAYERS = 5u;
const TOP_LAYER = 3u;
const MESH_LAYER = 4u;
// Boids are batched into instances, since an instance of one quad would leave most of a GPU's lanes idle.
const BOIDS_PER_INSTANCE = 32u;

// What `draw_indexed_indirect` reads, and then where a species' meshes start in the list.
struct MeshCall {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    first_entry: u32,
}
