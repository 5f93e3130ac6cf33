//! One frame as a binary PLY point cloud, for Blender.

use std::io::{self, Write};

use super::moment::Moment;
use crate::{
    scenario::LIFE_COLUMNS,
    state::{
        Component, PLY_PROPERTIES, Wrap,
        columns::{ColumnKind, OPTIONAL},
    },
};

/// Columns that are not written, since programs that read these files rely on the record length.
const LEFT_OUT: [&str; 2] = ["neighbours", "fed"];

pub(super) fn write(
    Moment { scenario, state, attributes, lives, time }: &Moment<'_>,
    output: &mut impl Write,
) -> io::Result<()> {
    writeln!(output, "ply\nformat binary_little_endian 1.0\ncomment step {} time {time}", state.step)?;
    for (index, name) in scenario.species.keys().enumerate() {
        // The header is ASCII.
        writeln!(output, "comment species {index} {}", name.escape_default())?;
    }
    if scenario.world.wraps() {
        writeln!(output, "comment wrap {}", Wrap::of(&scenario.world))?;
    }
    writeln!(output, "element vertex {}", state.boids.len())?;
    PLY_PROPERTIES.iter().try_for_each(|property| writeln!(output, "property {property}"))?;
    let more: Vec<_> = Component::all(OPTIONAL, scenario.dimensions())
        .filter(|component| !LEFT_OUT.contains(&component.name))
        .collect();
    for Component { name, column, .. } in &more {
        writeln!(output, "property {} {name}", if column.kind == ColumnKind::Whole { "uint" } else { "float" })?;
    }
    lives.iter().flat_map(|_| LIFE_COLUMNS).try_for_each(|name| writeln!(output, "property uint {name}"))?;
    scenario.attribute_names().iter().try_for_each(|name| writeln!(output, "property float {name}"))?;
    writeln!(output, "end_header")?;
    for (row, boid) in state.boids.iter().enumerate() {
        for number in [boid.position, boid.velocity].into_iter().flat_map(<[f32; 3]>::from) {
            output.write_all(&number.to_le_bytes())?;
        }
        output.write_all(&(boid.id as u32).to_le_bytes())?;
        output.write_all(&[boid.species as u8])?;
        more.iter().try_for_each(|component| output.write_all(&component.get(boid).to_le_bytes()))?;
        // PLY has no wider whole numbers. With no parent, all bits are set.
        for number in lives.iter().flat_map(|lives| [lives[row].parent.unwrap_or(u64::MAX), lives[row].born]) {
            output.write_all(&(number as u32).to_le_bytes())?;
        }
        attributes.iter().try_for_each(|values| output.write_all(&values[row].to_le_bytes()))?;
    }
    Ok(())
}
