//! The worms that are out, kept up to date from events, so that none is read back twice.

use std::collections::BTreeMap;

use crate::{GpuError, Simulation, state::Event};

/// Each worm's pop-up, by its id.
#[derive(Default)]
pub(crate) struct WormsOut(BTreeMap<u64, Event>);

impl WormsOut {
    /// Reads back the worms that are out now, since a resumed run never saw their pop-up events.
    pub fn of(simulation: &Simulation) -> Result<Self, GpuError> {
        if simulation.worm_numbers().1 == 0 {
            return Ok(Self::default());
        }
        let (worms, dimensions) = (simulation.read_state().wait()?.worms, simulation.scenario().dimensions());
        Ok(Self(worms.iter().map(|worm| (worm.id, Event::pop_up(worm, dimensions))).collect()))
    }

    /// If `event` ends a worm, gives the event with which that worm popped up.
    pub fn note(&mut self, event: &Event) -> Option<Event> {
        match event {
            Event::WormPopsHisHeadUp { worm_id, .. } => self.0.insert(*worm_id, event.clone()),
            Event::WormHid { worm_id, .. } | Event::WormEaten { worm_id, .. } => self.0.remove(worm_id),
            Event::BoidCaught { .. } | Event::BoidBorn { .. } | Event::BoidDied { .. } => None,
        }
    }

    pub fn pop_ups(&self) -> impl ExactSizeIterator<Item = &Event> {
        self.0.values()
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = (u64, &[f32])> {
        self.pop_ups().filter_map(|event| match event {
            Event::WormPopsHisHeadUp { worm_id, worm_position, .. } => Some((*worm_id, &worm_position[..])),
            _ => None,
        })
    }
}
