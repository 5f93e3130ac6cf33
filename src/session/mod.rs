//! The work that needs no window: open a source, and then run, record, sweep or measure.
//!
//! The command, Python and the viewer are thin callers of it, so they give the same results and errors. It prints
//! nothing and catches no signal: a caller passes in a device, a [`Watcher`] and its own [`OptionNames`]. A browser
//! has only `open` and `reading`, since it can't wait for the GPU or the disk. None of this is part of the library's interface.

mod error;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod film;
#[cfg(not(target_arch = "wasm32"))]
mod headway;
#[cfg(not(target_arch = "wasm32"))]
mod measure;
mod open;
#[cfg(not(target_arch = "wasm32"))]
mod open_run;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod outputs;
pub mod parse;
pub(crate) mod reading;
mod results;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod run;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod save;
#[cfg(not(target_arch = "wasm32"))]
mod sweep;

pub use crate::options::OptionNames;
pub use error::{Result, SessionError, bad_input};
pub use open::{InputFile, ScenarioSource, StartOptions, StartingPoint};
pub use toml::Value;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {
    headway::Headway,
    measure::MeasureFiles,
    sweep::{RowCounts, Shard, SweepFiles},
};
#[cfg(not(target_arch = "wasm32"))]
pub use {
    headway::Watcher,
    measure::{Binning, MeasureOptions, RecordingSource},
    open_run::OpenRun,
    results::Results,
    sweep::{Sweep, Varied},
};
