//! Many runs, one for each combination of some settings and each seed, with a row of measures for each.
//!
//! `runs` says what each run starts from, `study` steps and measures them, and `file` keeps the rows on a disk.

mod file;
mod runs;
mod study;
mod varied;

pub(crate) use file::{RowCounts, Shard};
pub use {study::Sweep, varied::Varied};
