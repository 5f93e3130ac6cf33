//! Files that a run writes.

mod file;
pub(crate) mod film;
mod metrics;
mod numbering;
mod provenance;
mod resumable;
mod table;
mod trajectory;

pub(crate) use file::{OutputFile, extension, is_stream, resolved};
pub(crate) use metrics::MetricsTable;
pub(crate) use numbering::{Frames, Numbering};
pub(crate) use provenance::Provenance;
pub(crate) use resumable::ResumableTable;
pub(crate) use table::Schema;
pub(crate) use trajectory::{Layout, Trajectory};

/// An output to which nothing more will be written.
pub(crate) enum Closed {
    /// It has yet to take its name.
    File(OutputFile),
    Frames(Frames),
}
