//! From a source and its options to a scenario and a state. It needs no GPU.
//!
//! `source` reads what is named, `options` applies the count, the changes and the boids' file to it, and `resume` does
//! that for a checkpoint. The result is a [`StartingPoint`].

mod input;
mod options;
mod resume;
mod source;
mod start;

pub use {input::InputFile, options::StartOptions, source::ScenarioSource, start::StartingPoint};
pub(super) use {source::Loaded, start::Resumed};
