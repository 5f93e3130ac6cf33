//! Files that a run writes.

mod disk;
mod file;
pub(crate) mod film;
mod journal;
mod metrics;
mod numbering;
mod plot;
mod provenance;
mod recording_rows;
mod resumable;
mod table;
mod text;
mod trajectory;
mod warnings;

pub use metrics::MetricsTable;
pub use trajectory::Trajectory;

pub(crate) use {
    disk::{is_null_device, is_same_place, rename, resolved},
    file::{OutputFile, Secured, extension, is_stream, partial_prefix, partials_of},
    journal::{Journal, Salvage},
    numbering::{NumberedFiles, Numbering},
    plot::{Plot, svg_of},
    provenance::Provenance,
    recording_rows::RecordingRows,
    resumable::ResumableTable,
    table::{Schema, TableFile},
    text::{as_text, quoted},
    trajectory::BoidFormat,
    warnings::WarningLog,
};

/// An output to which nothing more will be written.
pub(crate) enum Closed {
    /// It has yet to take its name.
    File(OutputFile),
    Frames(NumberedFiles),
}

impl Closed {
    /// Gives a file its name. Frames have theirs already.
    pub fn finish(self) -> std::io::Result<()> {
        if let Self::File(file) = self { file.finish() } else { Ok(()) }
    }
}
