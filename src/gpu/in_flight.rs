//! Keeps the GPU busy while the CPU takes in its answers.

use super::{GpuError, Readback};

/// A series of read-backs, each of which is waited for only once the next one, and the work before it, is queued.
pub(crate) struct InFlight<T>(Option<Readback<T>>);

impl<T> Default for InFlight<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> InFlight<T> {
    /// Gives the value that was asked for before `next`. With no `next` that is the last one.
    pub fn exchange(&mut self, next: Option<Readback<T>>) -> Result<Option<T>, GpuError> {
        std::mem::replace(&mut self.0, next).map(Readback::wait).transpose()
    }
}
