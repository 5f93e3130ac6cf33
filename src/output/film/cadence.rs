//! Which moments of a run become frames. The steps are the same at any frame rate: a frame between two of them blends.

/// Keeps a frame that falls on a step from slipping past it by rounding.
const SLACK: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cadence {
    /// Steps before those that are filmed.
    pub skip: u64,
    pub steps: u64,
    pub steps_per_frame: f64,
}

impl Cadence {
    /// At least one: a run too short for a frame gives its last state.
    pub fn frames(&self) -> u64 {
        (((self.steps as f64 + SLACK) / self.steps_per_frame) as u64).max(1)
    }

    /// The steps that are taken before a frame, and how far it is through the last of them.
    pub fn moment(&self, frame: u64) -> (u64, f32) {
        let time = ((frame + 1) as f64 * self.steps_per_frame).min(self.steps as f64);
        let step = (time - SLACK).ceil();
        (self.skip + step as u64, (1.0 - (step - time)).min(1.0) as f32)
    }

    pub fn last_step(&self) -> u64 {
        self.moment(self.frames() - 1).0
    }
}
