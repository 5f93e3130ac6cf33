//! Values as USD's text spells them.

use std::io::{self, Write};

use glam::{Mat4, Vec3};

pub(super) fn triple(Vec3 { x, y, z }: Vec3) -> String {
    format!("({x:?}, {y:?}, {z:?})")
}

pub(super) fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

/// USD multiplies a row by a matrix, so its rows are our columns.
pub(super) fn matrix(matrix: Mat4) -> String {
    let rows = matrix.to_cols_array_2d().map(|[x, y, z, w]| format!("({x:?}, {y:?}, {z:?}, {w:?})"));
    format!("({})", rows.join(", "))
}

/// An attribute with its value at each of some steps. One that never changes is written once.
pub(super) fn write_samples(
    file: &mut impl Write,
    attribute: &str,
    samples: impl Iterator<Item = (u64, String)> + Clone,
) -> io::Result<()> {
    let Some((_, first)) = samples.clone().next() else { return Ok(()) };
    writeln!(file, "        {attribute} = {first}")?;
    if samples.clone().any(|(_, value)| value != first) {
        writeln!(file, "        {attribute}.timeSamples = {{")?;
        samples.into_iter().try_for_each(|(step, value)| writeln!(file, "            {step}: {value},"))?;
        writeln!(file, "        }}")?;
    }
    Ok(())
}

pub(super) fn write_transforms(
    file: &mut impl Write,
    samples: impl Iterator<Item = (u64, Mat4)> + Clone,
) -> io::Result<()> {
    write_samples(file, "matrix4d xformOp:transform", samples.map(|(step, own)| (step, matrix(own))))?;
    writeln!(file, "        uniform token[] xformOpOrder = [\"xformOp:transform\"]")
}
