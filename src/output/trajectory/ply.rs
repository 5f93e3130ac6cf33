//! A binary PLY point cloud for each frame, for Blender.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};

use super::Frame;
use crate::output::{Numbering, OutputFile};

/// The id is not called `id`, since Blender keeps that name for an attribute of its own.
const PROPERTIES: [&str; 8] =
    ["float x", "float y", "float z", "float vx", "float vy", "float vz", "uint boid_id", "uchar species"];

/// Files whose names differ in a number: the step, in units of `every`. So a resumed run goes on counting.
pub(crate) struct PlyFiles {
    names: Numbering,
    every: u64,
}

impl PlyFiles {
    pub(super) fn new(pattern: &Path, every: u64) -> Result<Self> {
        let expected = "a PLY file holds one frame, so the name needs a place for its number, as in flock-%05d.ply";
        let names = Numbering::find(pattern).with_context(|| format!("{}: {expected}", pattern.display()))?;
        Ok(Self { names, every })
    }

    pub(super) fn add(&self, frame: &Frame<'_>) -> io::Result<()> {
        let mut file = OutputFile::create(&self.names.path(frame.state.step / self.every))?;
        write(frame, &mut file)?;
        file.finish()
    }
}

fn write(Frame { scenario, state, time }: &Frame<'_>, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "ply\nformat binary_little_endian 1.0\ncomment step {} time {time}", state.step)?;
    for (index, name) in scenario.species.keys().enumerate() {
        // The header is ASCII.
        writeln!(output, "comment species {index} {}", name.escape_default())?;
    }
    writeln!(output, "element vertex {}", state.boids.len())?;
    PROPERTIES.iter().try_for_each(|property| writeln!(output, "property {property}"))?;
    writeln!(output, "end_header")?;
    for boid in &state.boids {
        for number in [boid.position, boid.velocity].into_iter().flat_map(<[f32; 3]>::from) {
            output.write_all(&number.to_le_bytes())?;
        }
        output.write_all(&boid.id.to_le_bytes())?;
        output.write_all(&[boid.species as u8])?;
    }
    Ok(())
}
