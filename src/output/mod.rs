//! Files that a run writes.

mod file;

pub(crate) use file::OutputFile;
