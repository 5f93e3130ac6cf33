//! Writes the shader modules through which passes reach the boids' columns.
//!
//! A column by slot is an array, such as `positions[slot]`. `package::supplied::columns` has it to read, and
//! `columns_mut` also to write. A shader takes each array from one of them.
//!
//! A column in the store has functions in `columns`. For `fed` they are `fed_of(row)`, `set_fed(row, value)` and
//! `old_fed(slot)`, which reads its snapshot and doesn't compile without one. Since it is a whole number, it also has
//! `add_to_fed` and `raise_fed`.

use std::{fmt::Write, sync::LazyLock};

use super::planes::{LIFE_PLANES, built_in_planes, stored_columns};
use crate::{
    gpu::{Constants, Module},
    scenario::Scenario,
    state::columns::{COLUMNS, Column, ColumnKind},
    wgsl::Flag,
};

const IMPORTS: &str = "import constants::SNAPSHOTS;
import package::base::store::{add_to_word, old_word, raise_word, set_word, word_of};
import package::base::vector::{Vector, narrow, widen};
";

/// What every shader that reads boids is compiled with.
pub(crate) fn boid_constants(scenario: &Scenario) -> Constants {
    static MODULES: LazyLock<[Module; 2]> = LazyLock::new(|| {
        let functions: String = stored_columns().map(|(column, planes)| functions(column, planes.start)).collect();
        let (arrays_to_read, built_in) = (arrays("storage"), built_in_planes());
        let reading = format!(
            "{arrays_to_read}const FIRST_OF_LIFE = {built_in}u;
@if(TURNOVER) const FIRST_ATTRIBUTE = FIRST_OF_LIFE + {LIFE_PLANES}u;
@if(!TURNOVER) const FIRST_ATTRIBUTE = FIRST_OF_LIFE;
{functions}"
        );
        [reading, arrays("storage, read_write")].map(|text| Module::generated("columns", IMPORTS.to_owned() + &text))
    });
    let [reading, writing] = MODULES.clone();
    let has_turnover = scenario.has_turnover();
    Constants::default()
        .flag(Flag::IS_3D, scenario.dimensions() == 3)
        .flag(Flag::TURNOVER, has_turnover)
        .flag(Flag::LOOKS_UP_IDS, has_turnover)
        .supplying("columns", reading)
        .supplying("columns_mut", writing)
}

fn arrays(space: &str) -> String {
    let of_column = |column: &'static Column| {
        column.storage.buffers().map(move |buffer| format!("var<{space}> {buffer}: array<{}>;\n", wgsl_type(column)))
    };
    COLUMNS.iter().flat_map(of_column).collect()
}

fn wgsl_type(column: &Column) -> &'static str {
    match column.kind {
        ColumnKind::Whole | ColumnKind::Species => "u32",
        ColumnKind::Float => "f32",
        ColumnKind::Vector => "Vector",
    }
}

fn functions(column: &Column, plane: usize) -> String {
    let (name, kind, is_vector) = (column.name, wgsl_type(column), column.kind == ColumnKind::Vector);
    let read = |function: &str| {
        let words = [0, 1, 2].map(|axis| format!("{function}({}u, at)", plane + axis));
        match is_vector {
            true => format!("narrow(bitcast<vec3f>(vec3u({})))", words.join(", ")),
            false => format!("bitcast<{kind}>({})", words[0]),
        }
    };
    let write_word = |axis: usize| {
        let value = if is_vector { format!("widen(value)[{axis}]") } else { "value".to_owned() };
        format!("set_word({}u, row, bitcast<u32>({value})); ", plane + axis)
    };
    let mut text = format!(
        "fn {name}_of(at: u32) -> {kind} {{ return {}; }}
fn old_{name}(at: u32) -> {kind} {{ const_assert 1u == ((SNAPSHOTS >> {plane}u) & 1u); return {}; }}
fn set_{name}(row: u32, value: {kind}) {{ {}}}
",
        read("word_of"),
        read("old_word"),
        (0..column.words()).map(write_word).collect::<String>(),
    );
    for verb in ["add_to", "raise"].into_iter().filter(|_| column.kind == ColumnKind::Whole) {
        let _ = writeln!(text, "fn {verb}_{name}(row: u32, value: u32) {{ {verb}_word({plane}u, row, value); }}");
    }
    text
}
