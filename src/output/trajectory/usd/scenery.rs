//! The obstacles of a 3D world, under `/Scenery`. Those that are hidden are left out.

use std::io::{self, Write};

use glam::{Mat4, Quat, Vec3};

use super::{
    mesh::{BINDS, write_material, write_points, write_surface},
    text::{triple, write_samples, write_transforms},
};
use crate::{
    Scenario,
    geometry::{Vertex, bounds_of, linear_of},
    render::palette::rgb,
    scenario::{Key, Obstacle, ObstacleLook, ObstacleShape, Solid},
};

const BINDING: &str = "        rel material:binding = </Scenery/Look>";

/// `steps` are those of the frames.
pub(super) fn write(file: &mut impl Write, scenario: &Scenario, steps: &[u64]) -> io::Result<()> {
    let shown = || scenario.obstacles.iter().enumerate().filter(|(_, own)| own.look() != ObstacleLook::Hidden);
    if shown().next().is_none() {
        return Ok(());
    }
    let colour = linear_of(rgb(scenario.look.obstacle_colour));
    writeln!(file, "\ndef Xform \"Scenery\"\n{{")?;
    write_material(file, "/Scenery/Look")?;
    // For each file, the first obstacle that is made of it. The others refer to that.
    let mut firsts = indexmap::IndexMap::new();
    for (index, obstacle) in shown() {
        let first = obstacle.file.as_ref().map_or(index, |name| *firsts.entry(name).or_insert(index));
        let kind = match obstacle.shape {
            ObstacleShape::Ball => "Sphere",
            ObstacleShape::Box => "Cube",
            ObstacleShape::Capsule => "Capsule",
            ObstacleShape::Mesh | ObstacleShape::Picture => "Xform",
        };
        writeln!(file, "    def {kind} \"Obstacle_{index}\" ({BINDS})\n    {{\n{BINDING}")?;
        let moments = moments(scenario, index, steps);
        write_transforms(file, moments.iter().map(|(step, own, solid)| (*step, transform(own, solid))))?;
        if obstacle.shape == ObstacleShape::Capsule {
            let sizes =
                |of: fn(&Solid) -> f32| moments.iter().map(move |(step, _, solid)| (*step, of(solid).to_string()));
            write_samples(file, "double radius", sizes(|solid| solid.radius))?;
            write_samples(file, "double height", sizes(|solid| 2.0 * solid.half_segment.length()))?;
        }
        match obstacle.file.as_ref().and_then(|name| scenario.files.get(name)?.model()) {
            None => writeln!(file, "        color3f[] primvars:displayColor = [{}]", triple(colour))?,
            Some(_) if first != index => {
                writeln!(file, "        def Mesh \"Model\" (references = </Scenery/Obstacle_{first}/Model>) {{}}")?;
            }
            Some(model) => {
                writeln!(file, "        def Mesh \"Model\" ({BINDS})\n        {{\n{BINDING}")?;
                write_surface(file, model, if model.is_coloured { Vec3::ONE } else { colour })?;
                let used = model.triangles.as_flattened().iter().map(|&at| model.vertices[at as usize].position);
                let (centre, _) = bounds_of(used);
                let centred = model.vertices.iter().map(|own| Vertex { position: own.position - centre, ..*own });
                write_points(file, model, &centred.collect::<Vec<_>>())?;
                writeln!(file, "        }}")?;
            }
        }
        writeln!(file, "    }}")?;
    }
    writeln!(file, "}}")
}

/// An obstacle at each step if it is keyed, or else at the first.
fn moments(scenario: &Scenario, index: usize, steps: &[u64]) -> Vec<(u64, Obstacle, Solid)> {
    let key = Key::of("obstacles").child(index);
    let moment = |step: u64, present: &Scenario| {
        (step, present.obstacles[index].clone(), present.solid(&present.obstacles[index]))
    };
    if !scenario.is_keyed(&key) {
        return vec![moment(steps[0], scenario)];
    }
    let mut present = scenario.clone();
    let at = |&step: &u64| {
        scenario.tracks_of(&key).for_each(|track| _ = present.take_on(track, step as f64));
        moment(step, &present)
    };
    steps.iter().map(at).collect()
}

/// USD's sphere and cube reach from -1 to 1, and its capsule lies along z.
fn transform(obstacle: &Obstacle, solid: &Solid) -> Mat4 {
    let (scale, rotation) = match (&solid.distances, obstacle.shape) {
        (Some((_, rotation)), _) => (Vec3::splat(obstacle.scale.unwrap_or(1.0) as f32), *rotation),
        (_, ObstacleShape::Capsule) => {
            (Vec3::ONE, Quat::from_rotation_arc(Vec3::Z, solid.half_segment.normalize_or(Vec3::Z)))
        }
        _ => (solid.half_size + solid.radius, Quat::IDENTITY),
    };
    Mat4::from_scale_rotation_translation(scale, rotation, solid.centre)
}
