//! A state that nobody decodes until it is needed.

use crate::{Error, Readback, State};

#[derive(Debug)]
pub(super) enum AskedState {
    Asked(Readback<State>),
    Read(Box<State>),
}

impl AskedState {
    /// `None` while it is on its way.
    pub fn state(&mut self) -> Result<Option<&State>, Error> {
        if let Self::Asked(asked) = self
            && let Some(state) = asked.poll()?
        {
            *self = Self::Read(Box::new(state));
        }
        Ok(if let Self::Read(state) = self { Some(state) } else { None })
    }

    /// `None` unless [`AskedState::state`] has given it.
    pub fn into_state(self) -> Option<State> {
        if let Self::Read(state) = self { Some(*state) } else { None }
    }
}
