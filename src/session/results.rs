//! A table that is kept in memory.

use toml::Value;

use crate::{Warning, state::Cell};

pub struct Results {
    /// Each one's name and values. NaN is no value.
    pub columns: Vec<(String, Vec<Value>)>,
    pub warnings: Vec<Warning>,
}

impl Results {
    pub(super) fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: names.into_iter().map(|name| (name.into(), Vec::new())).collect(), warnings: Vec::new() }
    }

    pub(super) fn add(&mut self, row: impl IntoIterator<Item = Value>) {
        self.columns.iter_mut().zip(row).for_each(|((_, values), value)| values.push(value));
    }
}

pub(super) fn value(cell: Cell<'_>) -> Value {
    match cell {
        Cell::Whole(number) => Value::Integer(number as i64),
        Cell::Empty => f64::NAN.into(),
        Cell::Float(number) => number.into(),
        Cell::Double(number) => number.into(),
        Cell::Text(text) => text.into(),
    }
}
