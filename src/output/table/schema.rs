//! What a table's file holds.

use std::path::Path;

use crate::{
    output::extension,
    state::{CellKind, Wrap},
};

/// A table's format and columns.
pub(crate) struct Schema {
    pub(super) is_parquet: bool,
    pub(super) columns: Vec<(String, CellKind)>,
    /// Of the world that its positions are in.
    pub wrap: Option<Wrap>,
}

impl Schema {
    /// The name of the file chooses the format.
    pub fn new(path: &Path, columns: impl IntoIterator<Item = (impl ToString, CellKind)>) -> Self {
        let columns = columns.into_iter().map(|(name, kind)| (name.to_string(), kind)).collect();
        Self { is_parquet: extension(path) == "parquet", columns, wrap: None }
    }

    pub(super) fn header(&self) -> String {
        self.columns.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(",") + "\n"
    }
}
