// The geometry of obstacles. Unless it is a distance field, each is convex, and so lies wholly behind the plane at its
// nearest point.
//
// HAS_DISTANCE_FIELDS: some are distance fields.

@if(HAS_DISTANCE_FIELDS) import package::base::distance_field::{DistanceField, sample_distances};
import package::base::vector::{Vector, largest, narrow, widen};

// A segment or a box, grown by a radius. A distance field lies within such a box, and the radius is the size of its
// cells.
struct Obstacle {
    centre: vec3f,
    radius: f32,
    half_segment: vec3f,
    half_size: vec3f,
    // Its place in the scenario.
    index: u32,
    @if(HAS_DISTANCE_FIELDS) distances: DistanceField,
}

struct Surface {
    // Negative inside.
    distance: f32,
    normal: Vector,
}

// 0 unless it is a distance field.
fn cell_size_of(obstacle: Obstacle) -> f32 {
    @if(HAS_DISTANCE_FIELDS) return select(0.0, obstacle.radius, obstacle.distances.cells.x != 0u);
    @if(!HAS_DISTANCE_FIELDS) return 0.0;
}

// The nearest surface to the point at `offset` from the obstacle's centre.
fn nearest_surface(obstacle: Obstacle, offset: Vector) -> Surface {
    @if(HAS_DISTANCE_FIELDS) if obstacle.distances.cells.x != 0u {
        let found = sample_distances(obstacle.distances, widen(offset) / obstacle.radius);
        return Surface(found.w * obstacle.radius, narrow(found.xyz));
    }
    let segment = narrow(obstacle.half_segment);
    let half_length = length(segment);
    let axis = segment / max(half_length, 1e-18);
    let along = dot(offset, axis);
    // Beside a long, thin capsule this subtraction cancels badly. The error left along the axis would tilt the normal,
    // and a boid sliding along the tilted plane would pass through, so it is projected out a second time.
    var across = offset - along * axis;
    across -= dot(across, axis) * axis;
    let from_core = across + (along - clamp(along, -half_length, half_length)) * axis;
    let beyond = abs(from_core) - narrow(obstacle.half_size);
    let side = select(Vector(-1.0), Vector(1.0), from_core >= Vector());
    let deepest = largest(beyond);
    let outward =
        select(select(Vector(), Vector(1.0), beyond == Vector(deepest)), max(beyond, Vector()), deepest > 1e-15);
    return Surface(length(max(beyond, Vector())) + min(deepest, 0.0) - obstacle.radius, normalize(side * outward));
}
