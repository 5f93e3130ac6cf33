//! Many runs, one for each combination of some settings and each seed, with a row of measures for each.
//!
//! `runs` says what each run starts from, `study` steps and measures them, `tables` makes rows of that, and
//! `file` keeps those on a disk.

mod file;
mod runs;
mod study;
mod tables;
mod varied;

pub(crate) use file::{RowCounts, Shard, SweepFiles};
pub use {tables::Sweep, varied::Varied};
