//! Files that a run writes.

mod file;
pub(crate) mod film;
mod ledger;
mod metrics;
mod provenance;
mod trajectory;

pub(crate) use file::{OutputFile, is_stream};
pub(crate) use ledger::Ledger;
pub(crate) use metrics::MetricsTable;
pub(crate) use provenance::Provenance;
pub(crate) use trajectory::Trajectory;
