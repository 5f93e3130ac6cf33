//! Writes the shader modules through which passes reach the boids' columns. `package::supplied::columns` only reads,
//! and `package::supplied::columns_mut` also writes. A shader takes each buffer from one of them.
//!
//! A column by slot is an array, such as `positions[slot]`. One in the records has functions: for `fed` they are
//! `fed_of(id)` and `set_fed(id, value)`, and since it is a whole number, the atomic `add_to_fed` and `raise_fed`.

use std::{fmt::Write, sync::LazyLock};

use super::{record_columns, record_words};
use crate::{
    gpu::{Constants, Module},
    state::columns::{COLUMNS, Column, Kind, Storage},
};

const IMPORTS: &str = "import package::base::ensemble::share;
import package::base::vector::{Vector, narrow, widen};
";

/// What every shader that reads boids is compiled with.
pub(crate) fn boid_constants(dimensions: usize) -> Constants {
    static MODULES: LazyLock<[Module; 2]> = LazyLock::new(|| [false, true].map(module));
    let [reading, writing] = MODULES.clone();
    Constants::default().flag("IS_3D", dimensions == 3).supplying("columns", reading).supplying("columns_mut", writing)
}

fn module(writes: bool) -> Module {
    let (space, word) = if writes { ("storage, read_write", "atomic<u32>") } else { ("storage", "u32") };
    let mut text = format!("{IMPORTS}var<{space}> records: array<{word}>;\n");
    for column in COLUMNS {
        let buffers = match column.storage {
            Storage::Slot { buffer, .. } => vec![buffer],
            Storage::Motion { buffer, old } => vec![buffer, old],
            Storage::Record | Storage::Segment => Vec::new(),
        };
        for buffer in buffers {
            let _ = writeln!(text, "var<{space}> {buffer}: array<{}>;", wgsl_type(column));
        }
    }
    text.extend(record_columns().map(|(column, offset)| record_accessors(column, offset, writes)));
    Module::generated("columns", text)
}

fn wgsl_type(column: &Column) -> &'static str {
    match column.kind {
        Kind::Whole | Kind::Species => "u32",
        Kind::Float => "f32",
        Kind::Vector => "Vector",
    }
}

fn record_accessors(column: &Column, offset: usize, writes: bool) -> String {
    let (name, kind) = (column.name, wgsl_type(column));
    let word = |index: usize| format!("records[(share.first_record + id) * {}u + {}u]", record_words(), offset + index);
    let load = |index| if writes { format!("atomicLoad(&{})", word(index)) } else { word(index) };
    let store = |index, value: &str| format!("atomicStore(&{}, bitcast<u32>({value}));", word(index));
    let (read, write) = if column.kind == Kind::Vector {
        let stores = [0, 1, 2].map(|axis| store(axis, &format!("widen(value)[{axis}]")));
        (format!("narrow(bitcast<vec3f>(vec3u({})))", [0, 1, 2].map(load).join(", ")), stores.join(" "))
    } else {
        (format!("bitcast<{kind}>({})", load(0)), store(0, "value"))
    };

    let mut text = format!("fn {name}_of(id: u32) -> {kind} {{ return {read}; }}\n");
    if writes {
        let _ = writeln!(text, "fn set_{name}(id: u32, value: {kind}) {{ {write} }}");
    }
    if writes && column.kind == Kind::Whole {
        for (verb, atomic) in [("add_to", "atomicAdd"), ("raise", "atomicMax")] {
            let _ = writeln!(text, "fn {verb}_{name}(id: u32, value: u32) {{ {atomic}(&{}, value); }}", word(0));
        }
    }
    text
}
