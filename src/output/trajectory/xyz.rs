//! Extended XYZ, as <https://github.com/libAtoms/extxyz> defines it, for OVITO and ASE.

use std::io::{self, Write};

use super::moment::Moment;
use crate::{
    scenario::{Edges, LIFE_COLUMNS, MAX_SPECIES},
    state::{
        Cell, Component, XYZ_PROPERTIES,
        columns::{ColumnKind, OPTIONAL},
    },
};

/// Readers want a chemical element in the `species` column, so each species borrows one.
const ELEMENTS: [&str; MAX_SPECIES] = ["H", "He", "Li", "Be", "B", "C", "N", "O"];

pub(super) fn write(
    Moment { scenario, state, attributes, lives, time }: &Moment<'_>,
    output: &mut impl Write,
) -> io::Result<()> {
    // A box needs three sides, so a 2D world is one unit deep.
    let [width, height, depth] = [0, 1, 2].map(|axis| scenario.world.size.get(axis).copied().unwrap_or(1.0));
    let wraps = |axis| scenario.world.edges_along(axis) == Edges::Wrap && axis < scenario.dimensions();
    let periodic = [0, 1, 2].map(|axis| if wraps(axis) { "T" } else { "F" }).join(" ");
    let names: Vec<_> =
        ELEMENTS.iter().zip(scenario.species.keys()).map(|(element, name)| format!("{element}:{name}")).collect();
    let more: Vec<_> = Component::all(OPTIONAL, scenario.dimensions()).collect();
    let property = |component: &Component| {
        format!(":{}:{}:1", component.name, if component.column.kind == ColumnKind::Whole { 'I' } else { 'R' })
    };
    let of_attributes = scenario.attribute_names().into_iter().map(|name| format!(":{name}:R:1"));
    let of_lives = lives.iter().flat_map(|_| LIFE_COLUMNS).map(|name| format!(":{name}:I:1"));
    let properties =
        XYZ_PROPERTIES.to_owned() + &more.iter().map(property).chain(of_lives).chain(of_attributes).collect::<String>();

    writeln!(output, "{}", state.boids.len())?;
    let (step, names) = (state.step, names.join(","));
    write!(output, "Lattice=\"{width:?} 0.0 0.0 0.0 {height:?} 0.0 0.0 0.0 {depth:?}\" Properties={properties} ")?;
    writeln!(output, "pbc=\"{periodic}\" step={step} Time={time:?} species_names=\"{names}\"")?;
    for (row, boid) in state.boids.iter().enumerate() {
        write!(output, "{}", ELEMENTS[boid.species])?;
        for number in [boid.position, boid.velocity].into_iter().flat_map(<[f32; 3]>::from) {
            write!(output, " {number:?}")?;
        }
        write!(output, " {}", boid.id)?;
        for component in &more {
            match component.cell(boid, scenario) {
                // A real number needs its point.
                Cell::Float(number) => write!(output, " {number:?}")?,
                cell => write!(output, " {cell}")?,
            }
        }
        // No value can be left out, so -1 is no parent.
        for life in lives.iter().map(|lives| lives[row]) {
            write!(output, " {} {}", life.parent.map_or(-1, u64::cast_signed), life.born)?;
        }
        attributes.iter().try_for_each(|values| write!(output, " {:?}", values[row]))?;
        writeln!(output)?;
    }
    output.flush()
}
