// The inspected boid, as its last step reported it.

import package::base::space::{unit, world};
import package::base::types::Report;
import package::base::vector::{Vector, narrow};
import package::draw::scene::scene;

const INSPECTOR_COLOUR = vec3f(0.66, 0.33, 0.97);

var<uniform> report: Report;

fn is_inspecting() -> bool {
    return report.is_filled != 0u && report.id == scene.inspected;
}

fn inspected_position() -> vec3f {
    return report.new_position - report.new_velocity * world.dt * (1.0 - scene.blend);
}

// Whether `offset` is within its field of view.
fn inspected_sees(offset: Vector) -> bool {
    let heading = unit(narrow(report.velocity));
    let least = scene.styles[report.species].cos_half_view * length(offset);
    return all(heading == Vector()) || dot(offset, heading) >= least;
}
