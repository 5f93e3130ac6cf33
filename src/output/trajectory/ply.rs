//! A binary PLY point cloud for each frame, for Blender.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};

use super::Frame;
use crate::output::OutputFile;

/// The id is not called `id`, since Blender keeps that name for an attribute of its own.
const PROPERTIES: [&str; 8] =
    ["float x", "float y", "float z", "float vx", "float vy", "float vz", "uint boid_id", "uchar species"];
const MOST_DIGITS: usize = 20;

/// Files whose names differ in a number: the step, in units of `every`. So a resumed run goes on counting.
pub(crate) struct PlyFiles {
    before: String,
    digits: usize,
    after: String,
    every: u64,
}

impl PlyFiles {
    pub(super) fn new(pattern: &Path, every: u64) -> Result<Self> {
        let parse = || {
            let name = pattern.file_name()?.to_str()?;
            let (before, rest) = name.rsplit_once('%')?;
            let (digits, after) = rest.split_once('d')?;
            let digits =
                if digits.is_empty() { 0 } else { digits.parse().ok().filter(|&width| width <= MOST_DIGITS)? };
            let before = format!("{}{before}", pattern.to_str()?.strip_suffix(name)?);
            Some(Self { before, digits, after: after.to_owned(), every })
        };
        let expected = "a PLY file holds one frame, so the name needs a place for its number, as in flock-%05d.ply";
        parse().with_context(|| format!("{}: {expected}", pattern.display()))
    }

    pub(super) fn add(&self, frame: &Frame<'_>) -> io::Result<()> {
        let Self { before, digits, after, every } = self;
        let mut file = OutputFile::create(Path::new(&format!("{before}{:0digits$}{after}", frame.state.step / every)))?;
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
