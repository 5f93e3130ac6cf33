//! A run as a USD stage in text, with a `PointInstancer` for each species. A time code is a step.
//!
//! USD lists all samples of one attribute together, and its header names the last. So frames wait in a scratch file,
//! and only their places stay in memory.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use glam::{Mat3, Quat, Vec3};
use indexmap::IndexMap;

use super::moment::Moment;
use crate::{Scenario, output::OutputFile, render::palette::Appearance, scenario::BANK, state::own_factor};

/// A dart of length 1 that flies along +z with its back to +y.
const DART: &str = "int[] faceVertexCounts = [3, 3, 3, 3]
                int[] faceVertexIndices = [0, 1, 3, 0, 3, 2, 0, 2, 1, 1, 2, 3]
                point3f[] points = [(0, 0, 0.5), (0.3, 0, -0.5), (-0.3, 0, -0.5), (0, 0.12, -0.35)]
                uniform token subdivisionScheme = \"none\"";

pub(super) struct UsdFile {
    file: OutputFile,
    scratch: File,
    /// That of the first frame, with the first step and the last.
    span: Option<(Box<Scenario>, [u64; 2])>,
    instancers: Vec<Instancer>,
}

#[derive(Default)]
struct Instancer {
    /// By an attribute's type and name: each of its samples' step, and its bytes in the scratch file.
    samples: IndexMap<String, Vec<(u64, Range<u64>)>>,
    /// Those of the last frame.
    ids: Option<Vec<u64>>,
}

impl UsdFile {
    pub fn new(file: OutputFile) -> io::Result<Self> {
        Ok(Self { scratch: file.scratch()?, file, span: None, instancers: Vec::new() })
    }

    pub fn add(&mut self, frame: &Moment<'_>) -> io::Result<()> {
        let (scenario, step) = (frame.scenario, frame.state.step);
        let refusal = |problem| Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        match &mut self.span {
            Some((first, _)) if first.species.keys().ne(scenario.species.keys()) => {
                return refusal("the trajectory has other species");
            }
            Some((_, [_, last])) if step <= *last => return refusal("a USD file takes its steps in rising order"),
            Some((_, [_, last])) => *last = step,
            None => self.span = Some((Box::new(scenario.clone()), [step; 2])),
        }
        self.instancers.resize_with(scenario.species.len(), Instancer::default);
        for (species, instancer) in self.instancers.iter_mut().enumerate() {
            for (attribute, text) in instancer.values(frame, species) {
                let scratch = &mut self.scratch;
                let written = scratch.stream_position().and_then(|at| scratch.write_all(text.as_bytes()).map(|()| at));
                let start = written.map_err(|error| self.file.named(&error))?;
                instancer.samples.entry(attribute).or_default().push((step, start..start + text.len() as u64));
            }
        }
        Ok(())
    }

    pub fn close(mut self) -> io::Result<OutputFile> {
        let file = &mut self.file;
        writeln!(file, "#usda 1.0\n(\n    defaultPrim = \"Flock\"\n    upAxis = \"Y\"\n    metersPerUnit = 1")?;
        let Some((scenario, [first, last])) = self.span else {
            return writeln!(file, ")\n\ndef Xform \"Flock\"\n{{\n}}").map(|()| self.file);
        };
        let pace = scenario.steps_per_second;
        writeln!(file, "    timeCodesPerSecond = {pace}\n    framesPerSecond = {pace}")?;
        writeln!(file, "    startTimeCode = {first}\n    endTimeCode = {last}\n)\n\ndef Xform \"Flock\"\n{{")?;
        if scenario.dimensions() == 2 {
            // There y goes down. This stands the picture upright, and leaves the points as other files have them.
            let height = scenario.world.size[1];
            writeln!(file, "    double3 xformOp:translate = (0, {height}, 0)\n    float xformOp:rotateX = 180")?;
            writeln!(file, "    uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:rotateX\"]")?;
        }
        let mut taken = HashSet::new();
        for (species, instancer) in self.instancers.iter().enumerate() {
            let label = &scenario.species.keys()[species];
            let name = prim_name(label, &mut taken);
            writeln!(file, "    def PointInstancer \"{name}\" (\n        displayName = \"{label}\"\n    )\n    {{")?;
            instancer.write(file, &mut self.scratch)?;
            write_prototype(file, &name, &Appearance::of(&scenario, species))?;
            writeln!(file, "    }}")?;
        }
        writeln!(file, "}}")?;
        Ok(self.file)
    }
}

impl Instancer {
    /// Each attribute's type and name, with its value as text. What follows from the ids comes only when they change.
    fn values(
        &mut self,
        &Moment { scenario, state, attributes, lives, .. }: &Moment<'_>,
        species: usize,
    ) -> Vec<(String, String)> {
        let rows: Vec<_> = (0..state.boids.len()).filter(|&row| state.boids[row].species == species).collect();
        let boids = || rows.iter().map(|&row| &state.boids[row]);
        let each = |text: &dyn Fn(usize) -> String| {
            format!("[{}]", rows.iter().map(|&row| text(row)).collect::<Vec<_>>().join(", "))
        };
        // USD's velocities are in units a second.
        let per_second = (scenario.at(state.step as f64).dt * scenario.steps_per_second) as f32;
        let banks = scenario.species[species].flight.as_ref().and(scenario.attribute_place(BANK));
        let orientation = |row: usize| {
            let roll = Quat::from_rotation_z(banks.map_or(0.0, |place| attributes[place][row].to_radians()));
            let [x, y, z, real] = (facing(state.boids[row].velocity, scenario.dimensions()) * roll).to_array();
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
        let ids = Some(boids().map(|boid| boid.id).collect());
        if std::mem::replace(&mut self.ids, ids) != self.ids {
            values.push(("int64[] ids".to_owned(), each(&|row| state.boids[row].id.to_string())));
            values.push(("int[] protoIndices".to_owned(), each(&|_| "0".to_owned())));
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
    fn write(&self, file: &mut OutputFile, scratch: &mut File) -> io::Result<()> {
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

fn write_prototype(file: &mut OutputFile, instancer: &str, appearance: &Appearance) -> io::Result<()> {
    let colour = Vec3::from(appearance.colour.0.map(|level| f32::from(level) / 255.0)).powf(2.2);
    writeln!(
        file,
        "        rel prototypes = [</Flock/{instancer}/Prototypes/Boid>]
        def Scope \"Prototypes\"
        {{
            def Mesh \"Boid\"
            {{
                {DART}
                color3f[] primvars:displayColor = [{}]
                float3 xformOp:scale = {}
                uniform token[] xformOpOrder = [\"xformOp:scale\"]
            }}
        }}",
        triple(colour),
        triple(Vec3::splat(appearance.length as f32)),
    )
}

/// Turns +z to the heading, and keeps +y as near to up as it can be. In 2D, up is towards the viewer.
fn facing(velocity: Vec3, dimensions: usize) -> Quat {
    let (forward, up) = (velocity.normalize_or(Vec3::X), if dimensions == 3 { Vec3::Y } else { Vec3::NEG_Z });
    let left = up.cross(forward).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(left, forward.cross(left), forward))
}

fn triple(Vec3 { x, y, z }: Vec3) -> String {
    format!("({x:?}, {y:?}, {z:?})")
}

/// Older readers take only ASCII letters, digits and `_`.
fn prim_name(species: &str, taken: &mut HashSet<String>) -> String {
    let mut name: String =
        species.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}
