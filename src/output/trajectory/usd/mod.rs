//! A run as a USD stage in text, with a `PointInstancer` for each species, and in 3D the camera and the scenery.
//! A time code is a step.
//!
//! USD lists all samples of one attribute together, and its header names the last. So frames wait in a scratch file,
//! and only their places stay in memory.

mod camera;
mod instancer;
mod mesh;
mod prototypes;
mod scenery;
mod text;

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Seek, Write},
};

use super::moment::Moment;
use crate::{Scenario, output::OutputFile};
use camera::CameraTrack;
use instancer::Instancer;

pub(super) struct UsdFile {
    file: OutputFile,
    scratch: File,
    /// That of the first frame.
    scenario: Option<Box<Scenario>>,
    /// Those of the frames.
    steps: Vec<u64>,
    instancers: Vec<Instancer>,
    camera: CameraTrack,
}

impl UsdFile {
    pub fn new(file: OutputFile) -> io::Result<Self> {
        let (steps, instancers, camera) = Default::default();
        Ok(Self { scratch: file.scratch()?, file, scenario: None, steps, instancers, camera })
    }

    pub fn add(&mut self, frame: &Moment<'_>) -> io::Result<()> {
        let (scenario, step) = (frame.scenario, frame.state.step);
        let refusal = |problem| Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        if self.scenario.get_or_insert_with(|| scenario.clone().into()).species.keys().ne(scenario.species.keys()) {
            return refusal("the trajectory has other species");
        } else if self.steps.last().is_some_and(|&last| step <= last) {
            return refusal("a USD file takes its steps in rising order");
        }
        self.steps.push(step);
        if scenario.dimensions() == 3 {
            self.camera.add(scenario, frame.state);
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
        let (Some(scenario), Some(first), Some(last)) = (self.scenario, self.steps.first(), self.steps.last()) else {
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
            prototypes::write(file, &name, &scenario.at(*first as f64), species)?;
            writeln!(file, "    }}")?;
        }
        writeln!(file, "}}")?;
        if scenario.dimensions() == 3 {
            self.camera.write(file)?;
            scenery::write(file, &scenario, &self.steps)?;
        }
        Ok(self.file)
    }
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
