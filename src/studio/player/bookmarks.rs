//! States to replay from. They are those of the run that a film would show: the present scenario from its start, with
//! nobody at the pointer. Each stays a read-back that nobody has decoded until it is needed, so keeping it costs the
//! frame only a copy on the GPU.

use super::AskedState;
use crate::{
    Error, Scenario, Simulation, State,
    scenario::{Ease, Track},
};

/// About what all of them may take.
const ROOM: u64 = 256 << 20;
const BYTES_A_BOID: u64 = 64;
const MOST: u64 = 64;
/// In steps. It doubles whenever they get too many.
const FIRST_INTERVAL: u64 = 20;

#[derive(Debug)]
pub(super) struct Bookmarks {
    /// What the run started from, unless that was the seed.
    origin: Option<State>,
    kept: Vec<(u64, AskedState)>,
    interval: u64,
    /// Until there is a timeline, or the user seeks, none are kept.
    pub are_wanted: bool,
    /// The running flock is one of that run. An edit or a push takes it off.
    pub is_on_course: bool,
}

impl Bookmarks {
    pub fn new(origin: Option<State>) -> Self {
        Self { origin, kept: Vec::new(), interval: FIRST_INTERVAL, are_wanted: false, is_on_course: true }
    }

    pub fn first_step(&self) -> u64 {
        self.origin.as_ref().map_or(0, |origin| origin.step)
    }

    /// Call it after each step.
    pub fn keep_if_due(&mut self, simulation: &Simulation) {
        let (step, scenario) = (simulation.step_count(), simulation.scenario());
        let is_wanted = self.is_on_course && (self.are_wanted || !scenario.timeline.is_empty());
        if !is_wanted || !step.is_multiple_of(self.interval) {
            return;
        }
        if let Err(place) = self.kept.binary_search_by_key(&step, |&(kept, _)| kept) {
            self.kept.insert(place, (step, AskedState::Asked(simulation.read_state())));
        }
        let of_boid = BYTES_A_BOID + 4 * scenario.attribute_names().len() as u64;
        let bytes = u64::from(simulation.slot_count()) * of_boid + 4 * scenario.field_cells();
        while self.kept.len() as u64 > (ROOM / bytes.max(1)).clamp(1, MOST) {
            self.interval *= 2;
            self.kept.retain(|(step, _)| step.is_multiple_of(self.interval));
        }
    }

    /// The last step, up to this one, that a replay can start from.
    pub fn latest(&self, step: u64) -> u64 {
        self.kept.iter().map(|&(kept, _)| kept).rfind(|&kept| kept <= step).unwrap_or(self.first_step())
    }

    /// A flock like `running` at the [`Bookmarks::latest`] step. `None` while that state is still on its way.
    pub fn restore(&mut self, running: &Simulation, step: u64) -> Result<Option<Simulation>, Error> {
        let state = match self.kept.iter_mut().rfind(|(kept, _)| *kept <= step) {
            Some((_, bookmark)) => match bookmark.state()? {
                None => return Ok(None),
                state => state,
            },
            None => self.origin.as_ref(),
        };
        let mut restored = Simulation::live(running.gpu(), running.scenario(), state)?;
        restored.inspect(running.inspected());
        self.is_on_course = true;
        Ok(Some(restored))
    }

    /// Forgets those that an edit at `step` has made wrong.
    pub fn follow_edit(&mut self, old: &Scenario, new: &Scenario, step: u64) {
        let Some(last_alike) = last_step_alike(old, new) else { return };
        self.kept.retain(|&(kept, _)| kept <= last_alike);
        if self.kept.is_empty() {
            self.interval = FIRST_INTERVAL;
        }
        self.origin.take_if(|_| !new.has_population_of(old) || new.attribute_names() != old.attribute_names());
        self.is_on_course &= step <= last_alike && last_alike > 0;
    }
}

/// Up to which the runs of two scenarios are sure to be the same. `None` if they only look different.
fn last_step_alike(old: &Scenario, new: &Scenario) -> Option<u64> {
    let mut in_old_dress =
        Scenario { look: old.look.clone(), camera: old.camera.clone(), timeline: old.timeline.clone(), ..new.clone() };
    for (species, old) in in_old_dress.species.values_mut().zip(old.species.values()) {
        species.look = old.look.clone();
    }
    for (field, old) in in_old_dress.fields.values_mut().zip(old.fields.values()) {
        field.look = old.look.clone();
    }
    let [old_tracks, new_tracks] =
        [old, new].map(|scenario| scenario.timeline.iter().filter(|track| !track.is_for_show()).collect::<Vec<_>>());
    if in_old_dress != *old || old_tracks.len() != new_tracks.len() {
        return Some(0);
    }
    let last_alike = |(old, new): (&Track, &Track)| {
        let keys = |track: &Track| track.steps.iter().copied().zip(track.values.clone()).collect::<Vec<_>>();
        let shared = keys(old).into_iter().zip(keys(new)).take_while(|(one, other)| one == other).count();
        // A smooth track's slope at a key depends on the next one.
        let settled = shared.checked_sub(if old.ease == Ease::Smooth { 2 } else { 1 });
        settled.filter(|_| (&old.key, old.ease) == (&new.key, new.ease)).map_or(0, |key| old.steps[key])
    };
    old_tracks.into_iter().zip(new_tracks).filter(|(old, new)| old != new).map(last_alike).min()
}
