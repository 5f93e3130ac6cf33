//! One species' boids, frame by frame.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use glam::{Mat3, Quat, Vec3};
use indexmap::IndexMap;

use super::{
    prototypes::Prototypes,
    text::{list, triple},
};
use crate::{
    output::{OutputFile, trajectory::moment::Moment},
    scenario::BANK,
    state::own_factor,
};

#[derive(Default)]
pub(super) struct Instancer {
    /// By an attribute's type and name: each of its samples' step, and its bytes in the scratch file.
    pub samples: IndexMap<String, Vec<(u64, Range<u64>)>>,
    /// Those of the last frame.
    ids: Option<Vec<u64>>,
}

impl Instancer {
    /// Each attribute's type and name, with its value as text. What follows from the ids comes only when they change.
    pub fn values(
        &mut self,
        &Moment { scenario, state, attributes, lives, .. }: &Moment<'_>,
        species: usize,
    ) -> Vec<(String, String)> {
        let rows: Vec<_> = (0..state.boids.len()).filter(|&row| state.boids[row].species == species).collect();
        let boids = || rows.iter().map(|&row| &state.boids[row]);
        let each = |text: &dyn Fn(usize) -> String| list(rows.iter().map(|&row| text(row)));
        // USD's velocities are in units a second.
        let per_second = (scenario.at(state.step as f64).dt * scenario.steps_per_second) as f32;
        let banks = scenario.species[species].flight.as_ref().and(scenario.attribute_place(BANK));
        let orientation = |row: usize| {
            let (bearing, heading) = (state.bearing(row), state.boids[row].velocity.normalize_or_zero());
            let roll = Quat::from_rotation_z(banks.map_or(bearing.lean, |place| attributes[place][row].to_radians()));
            let [x, y, z, real] = (facing(bearing.forward(heading), scenario.dimensions()) * roll).to_array();
            format!("({real:.4}, {x:.4}, {y:.4}, {z:.4})")
        };
        let mut values = vec![
            ("point3f[] positions".to_owned(), each(&|row| triple(state.boids[row].position))),
            ("vector3f[] velocities".to_owned(), each(&|row| triple(per_second * state.boids[row].velocity))),
            ("quath[] orientations".to_owned(), each(&orientation)),
        ];
        for (name, column) in scenario.attribute_names().into_iter().zip(attributes) {
            values.push((format!("float[] primvars:{name}"), each(&|row| format!("{:?}", column[row]))));
        }
        let (prototypes, is_winged) = (Prototypes::of(scenario, species), scenario.is_winged(species));
        // An attribute may have that name already.
        if is_winged && scenario.attribute_place("wing_phase").is_none() {
            values.push((
                "float[] primvars:wing_phase".to_owned(),
                each(&|row| format!("{:.4}", state.bearing(row).phase)),
            ));
        }
        let ids = Some(boids().map(|boid| boid.id).collect());
        let has_other_ids = std::mem::replace(&mut self.ids, ids) != self.ids;
        if has_other_ids || is_winged {
            let place = |row: usize| prototypes.place_for(state.bearing(row)).to_string();
            values.push(("int[] protoIndices".to_owned(), each(&place)));
        }
        if has_other_ids {
            values.push(("int64[] ids".to_owned(), each(&|row| state.boids[row].id.to_string())));
            if let Some(lives) = lives {
                let parent = |row: usize| lives[row].parent.map_or(-1, u64::cast_signed).to_string();
                values.push(("int64[] primvars:parent".to_owned(), each(&parent)));
                values.push(("int64[] primvars:born".to_owned(), each(&|row| lives[row].born.to_string())));
            }
            if let size @ Some(_) = scenario.species[species].varying("size") {
                let scale = |row: usize| {
                    triple(Vec3::splat(own_factor(scenario.seed.bits(), state.boids[row].id, size) as f32))
                };
                values.push(("float3[] scales".to_owned(), each(&scale)));
            }
        }
        values
    }

    /// The first sample is also the default, for a reader that asks for no time.
    pub fn write(&self, file: &mut OutputFile, scratch: &mut File) -> io::Result<()> {
        let mut copy = |bytes: &Range<u64>, file: &mut OutputFile| {
            scratch.seek(SeekFrom::Start(bytes.start))?;
            io::copy(&mut scratch.take(bytes.end - bytes.start), file)
        };
        for (attribute, samples) in &self.samples {
            write!(file, "        {attribute} = ")?;
            copy(&samples[0].1, file)?;
            writeln!(file, "{}", if attribute.contains("primvars:") { " (interpolation = \"vertex\")" } else { "" })?;
            writeln!(file, "        {attribute}.timeSamples = {{")?;
            for (step, bytes) in samples {
                write!(file, "            {step}: ")?;
                copy(bytes, file)?;
                writeln!(file, ",")?;
            }
            writeln!(file, "        }}")?;
        }
        Ok(())
    }
}

/// Turns +z to the heading, and keeps +y as near to up as it can be. In 2D, up is towards the viewer.
fn facing(forward: Vec3, dimensions: usize) -> Quat {
    let up = if dimensions == 3 { Vec3::Y } else { Vec3::NEG_Z };
    let left = up.cross(forward).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(left, forward.cross(left), forward))
}
