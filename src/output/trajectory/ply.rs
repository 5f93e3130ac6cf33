//! One frame as a binary PLY point cloud, for Blender.

use std::io::{self, Write};

use super::Frame;
use crate::state::PLY_PROPERTIES;

pub(super) fn write(Frame { scenario, state, time }: &Frame<'_>, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "ply\nformat binary_little_endian 1.0\ncomment step {} time {time}", state.step)?;
    for (index, name) in scenario.species.keys().enumerate() {
        // The header is ASCII.
        writeln!(output, "comment species {index} {}", name.escape_default())?;
    }
    writeln!(output, "element vertex {}", state.boids.len())?;
    PLY_PROPERTIES.iter().try_for_each(|property| writeln!(output, "property {property}"))?;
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
