//! Puts steps into submits, as few as the GPU's watchdog allows. Windows resets a GPU that is busy for two seconds.
//!
//! A submit holds as much [work](super::work) as the adapter does in a part of that time, by the speed that it has
//! shown. A search's work depends on how the boids lie, which only the GPU knows, and its worst case may be ten
//! thousand times the usual one. If the worst case of a whole step fits one submit, that is the end of it.
//!
//! Otherwise the step is *rationed*. Each search is allowed twice what it last needed, and is split into *portions* if
//! that is more than a submit holds. The shaders keep to the allowance: a search by radius has a *survey* count its
//! candidates ahead, and one for the nearest counts them as it goes. If a sudden crowd needs more, the step *stalls*,
//! and the `gate` turns all later dispatches into empty ones. The host sees that in the batch's *verdict*, winds its
//! own state back to that step, and goes on from that pass with more room.
//! A boid's search is the same code whenever it runs, so none of this changes a result.
//!
//! A step of a population that can change stalls likewise, before it begins, if its births might not fit. The host then
//! makes more [room](super::resize).
//!
//! A browser can't wait for a verdict. There every step is split for its worst case, and `hoping` sees to the room.

#[cfg(not(target_arch = "wasm32"))]
mod batches;
mod gate;
#[cfg(not(target_arch = "wasm32"))]
mod guard;
#[cfg(any(test, target_arch = "wasm32"))]
mod hoping;
mod policy;
mod record;
#[cfg(test)]
mod tests;

pub(super) use record::PassTimer;

use std::mem::offset_of;

use super::{
    Error, Simulation,
    passes::{Pass, Room, work::Work},
    shared::{Counters, Headcounts},
};
use crate::{Gpu, GpuError, Readback, Scenario};
use gate::Gate;
use policy::{Demand, Provision};
use record::Submit;

/// A batch is the steps between two verdicts. Usual ones take about this long, and are at most this many.
const BATCH_SECONDS: f64 = 0.1;
const MOST_BATCH_STEPS: u64 = 64;

type Verdict = Readback<(Option<Headcounts>, Vec<Counters>)>;

#[derive(Debug, Default)]
pub(super) struct Submitter {
    demand: Demand,
    /// Made for the first rationed step.
    gate: Option<Gate>,
    #[cfg(not(target_arch = "wasm32"))]
    in_flight: std::collections::VecDeque<batches::Batch>,
    /// Whether a crowd could be too much for a rule of one's own, and so each step is taken on trial.
    is_guarded: bool,
    /// For those steps, each buffer with a copy.
    backups: Vec<[wgpu::Buffer; 2]>,
    /// A look at whether the driver has cut a loop short, for steps that get no verdict.
    look: Option<Result<Readback<()>, GpuError>>,
    #[cfg(any(test, target_arch = "wasm32"))]
    hopes: hoping::Hopes,
    /// How many submits the steps have taken.
    pub submits: u64,
    #[cfg(test)]
    stalls: u64,
    /// While there is one, each pass is timed.
    pub timer: Option<PassTimer>,
    /// Every thread tallies its candidates.
    pub tallies_all: bool,
}

/// The most work in one submit.
pub(super) fn capacity(gpu: &Gpu) -> f64 {
    // macOS, which a browser may be on, ends a submit that has held up the screen for some tenths of a second.
    let seconds = if cfg!(any(target_vendor = "apple", target_arch = "wasm32")) { 0.3 } else { 1.0 };
    seconds * gpu.speed()
}

/// Splits passes that are no part of a step, so that each fits a submit in its worst case.
pub(super) fn portioned(gpu: &Gpu, passes: Vec<Pass>) -> Result<Vec<Pass>, GpuError> {
    let works: Vec<_> = passes.iter().map(|pass| pass.work).collect();
    if works.iter().map(Work::worst).sum::<f64>() > capacity(gpu) {
        gpu.learn_speed()?;
    }
    let allowances = Provision::for_the_worst(&works, capacity(gpu)).passes;
    Ok(passes.into_iter().zip(allowances).flat_map(|(pass, allowance)| pass.in_portions(allowance.portions)).collect())
}

/// What a large flock needs besides its own passes.
pub(crate) fn submitting_shaders() -> impl Iterator<Item = crate::gpu::Shader> {
    Gate::shaders(false).into_iter().chain([Gpu::speed_shader()])
}

/// What every step of a population that can change needs.
pub(super) fn gating_shaders(scenario: &Scenario) -> impl Iterator<Item = crate::gpu::Shader> + use<> {
    scenario.has_turnover().then(|| Gate::shaders(true)).into_iter().flatten()
}

/// The species whose rule allows the fewest candidates, and that number, if an exact search could pass it.
/// `slots` are those of each species.
fn rule_at_risk(scenario: &Scenario, slots: &[u32]) -> Option<(usize, u32)> {
    let exact = (0..scenario.species.len()).filter(|_| scenario.neighbour_budget.unwrap_or(0) == 0);
    let limit = |index| Some((index, scenario.crowd_limit_among(index, |species| slots[species])?));
    exact.filter_map(limit).min_by_key(|&(_, most)| most)
}

impl Submitter {
    /// For when a buffer has been replaced.
    pub fn unbind(&mut self) {
        self.gate = None;
        self.backups.clear();
    }

    /// `scenarios` have the budgets that the steps keep to.
    pub fn guard_against_crowds(&mut self, scenarios: &[Scenario], room: &Room) {
        let mut worlds = scenarios.iter().zip(room.slots.chunks(scenarios[0].species.len()));
        self.is_guarded = worlds.any(|(scenario, slots)| rule_at_risk(scenario, slots).is_some());
    }
}

impl Simulation {
    /// Records one step into an encoder of your own. Any number may be recorded before a submit, but submit
    /// them before you call a method that reads or changes the simulation.
    ///
    /// Only [`Simulation::step`] can split a step that might keep the GPU busy for seconds, such as one with
    /// millions of boids in one crowd.
    ///
    /// It can't stop to make room for more boids. So a species that breeds or has arrivals needs a `capacity`, and the
    /// first call replaces the buffers with ones that hold that many.
    ///
    /// # Errors
    /// If that is missing or too large, the worms outgrow the adapter, the device has failed or its driver has cut an earlier step short. Then
    /// nothing is recorded.
    pub fn encode_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        self.watch_for_cut_loops()?;
        self.make_room_for_ever()?;
        let whole = Provision::for_the_worst(&self.works(), f64::INFINITY);
        let recorded = self.record_step(&mut Submit { encoder, filled: 0.0 }, &whole, None);
        self.staging.close(encoder);
        recorded
    }

    /// Submits one step, and returns without waiting for it.
    ///
    /// Outside a browser it does wait for a step so large that a crowd could keep this adapter busy for a second. Such
    /// a step gets the time that the last one needed, and the GPU says if that was too little. Where boids breed, it may
    /// wait for the step before, to learn how much room they need.
    ///
    /// # Errors
    /// If the boids or the worms outgrow the adapter, a crowd is too much for a rule of one's own, or the device has
    /// failed.
    pub fn step(&mut self) -> Result<(), Error> {
        self.watch_for_cut_loops()?;
        #[cfg(target_arch = "wasm32")]
        if self.outlook.is_some() {
            return self.step_hoping();
        }
        let provision = self.provision()?;
        #[cfg(not(target_arch = "wasm32"))]
        if provision.is_gated || self.submitter.is_guarded {
            return self.queue(1);
        }
        self.submit_step(&provision)
    }

    fn submit_step(&mut self, provision: &Provision) -> Result<(), Error> {
        let mut encoder = self.gpu.encoder("Simulation::step");
        let recorded = self.record_step(&mut Submit { encoder: &mut encoder, filled: 0.0 }, provision, None);
        self.submit(encoder);
        recorded
    }

    /// Asks, after what `encoder` holds, whether the steps have stalled and how many boids they have left.
    fn ask_for_verdict(&self, encoder: wgpu::CommandEncoder) -> Verdict {
        self.counters.ask_with(&self.gpu, encoder, self.population.query_headcounts())
    }

    /// Lets the steps go on, after one has stalled for lack of room.
    fn clear_stall(&mut self) {
        let mut encoder = self.gpu.encoder("Simulation::clear_stall");
        self.counters.clear::<u32>(&mut encoder, offset_of!(Counters, rationing.stalled));
        self.submit(encoder);
    }

    /// A caller that only steps and draws reads nothing back, so this does now and then. It never waits.
    fn watch_for_cut_loops(&mut self) -> Result<(), GpuError> {
        let is_due = self.step % MOST_BATCH_STEPS == MOST_BATCH_STEPS - 1;
        if self.submitter.look.is_none() && is_due && self.gpu.is_software() {
            self.submitter.look = Some(Ok(self.read_counters().map(drop)));
        }
        let Some(look) = self.submitter.look.take() else { return Ok(()) };
        self.submitter.look = look.and_then(|mut look| Ok(look.poll()?.is_none().then_some(look))).transpose();
        self.submitter.look.iter().try_for_each(|look| look.as_ref().map(drop).map_err(GpuError::clone))
    }

    /// How many steps to queue between two looks at a signal, a progress bar or the events.
    pub(crate) fn batch_size(&self) -> u64 {
        const RATIONED_BATCHES: f64 = 4.0;
        // Rationed steps are waited for at each look, so they take several batches at a time.
        let batches = if self.needs_rationing() { RATIONED_BATCHES } else { 1.0 };
        let steps = policy::steps_in(batches * BATCH_SECONDS * self.gpu.speed(), &self.works());
        steps.min(batches as u64 * MOST_BATCH_STEPS).min(self.events.steps_between_reads(self.most_events()))
    }

    fn steps_in_batch(&self) -> u64 {
        policy::steps_in(BATCH_SECONDS * self.gpu.speed(), &self.works()).min(MOST_BATCH_STEPS)
    }

    fn works(&self) -> Vec<Work> {
        self.program.passes.iter().map(|(pass, _)| pass.work).collect()
    }

    fn needs_rationing(&self) -> bool {
        cfg!(not(target_arch = "wasm32")) && self.worst_work() > capacity(&self.gpu)
    }

    fn worst_work(&self) -> f64 {
        self.program.passes.iter().map(|(pass, _)| pass.work.worst()).sum()
    }

    fn provision(&self) -> Result<Provision, Error> {
        /// The adapter is timed unless this many steps are sure to fit one submit as it is.
        const FEW_STEPS: f64 = 8.0;
        if FEW_STEPS * self.worst_work() > capacity(&self.gpu) {
            self.gpu.learn_speed()?;
        }
        let (works, capacity) = (self.works(), capacity(&self.gpu));
        let mut provision = match self.needs_rationing() {
            true => Provision::rationed(&works, capacity, &self.submitter.demand, self.steps_in_batch()),
            false => Provision::for_the_worst(&works, capacity),
        };
        provision.is_gated |= self.outlook.is_some();
        if self.submitter.tallies_all {
            self.searches().for_each(|place| provision.passes[place].tally_period = Some(1));
        }
        Ok(provision)
    }

    /// The places of the passes that count candidates, in the order of their tallies.
    fn searches(&self) -> impl Iterator<Item = usize> {
        (0..self.program.passes.len()).filter(|&place| self.program.passes[place].0.work.tallies())
    }

    /// The candidates of all searches, from a step in which every thread has tallied its own.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn candidates(&self, rationing: &super::shared::Rationing) -> u64 {
        let works = self.works();
        let of_search = |(place, tally): (usize, u64)| match works[place].counting() {
            Some(super::passes::work::Counting::Ahead) => tally as f64 * works[place + 1].items / works[place].items,
            _ => tally as f64,
        };
        self.searches().zip(rationing.tallies()).map(of_search).sum::<f64>() as u64
    }
}
