//! Files that a run writes.

mod file;
pub(crate) mod film;

pub(crate) use file::OutputFile;
