//! A run as pictures, a video or a web page.

mod animation;
mod cadence;
mod replay;
mod shoot;
mod shutter;
mod stills;
mod video;

pub(crate) use animation::Animation;
pub(crate) use cadence::Cadence;
pub(crate) use replay::Replay;
pub(crate) use shoot::{Shoot, Sink};
pub(crate) use shutter::Shutter;
pub(crate) use stills::Stills;
pub(crate) use video::{Codec, Video};

use anyhow::Result;

use super::Closed;
use crate::Simulation;

/// Something that records a run, frame by frame.
pub(crate) trait Film {
    /// How many of the steps before a frame it must see one by one.
    fn lead_in(&self) -> u64 {
        0
    }

    /// Follows each batch of steps. Those of the lead-in come singly.
    fn follow(&mut self, simulation: &mut Simulation, is_lead_in: bool) -> Result<()>;

    /// Adds a frame, `blend` of the way through the last step.
    fn add_frame(&mut self, simulation: &Simulation, blend: f32) -> Result<()>;

    /// What it has had to leave out, that was not known at its start.
    fn shortfall(&self) -> Option<String> {
        None
    }

    /// Waits for the frames that are still on their way. Call it after the last.
    fn catch_up(&mut self) -> Result<()> {
        Ok(())
    }

    /// Completes what has been written.
    fn close(self: Box<Self>) -> Result<Closed>;
}
