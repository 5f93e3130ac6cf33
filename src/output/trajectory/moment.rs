//! One frame of a trajectory, as each format's writer takes it.

use std::borrow::Cow;

use crate::{Scenario, State, state::Life};

pub(super) struct Moment<'a> {
    pub scenario: &'a Scenario,
    pub state: &'a State,
    /// In the scenario's order, each with a value for each boid.
    pub attributes: &'a [Cow<'a, [f32]>],
    /// Where the population can change.
    pub lives: Option<&'a [Life]>,
    pub time: f64,
}
