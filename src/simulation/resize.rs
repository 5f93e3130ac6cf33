//! Keeps the buffers of a population that can change as large as it needs. `submit` says when.
//!
//! The host knows the population only as of some earlier step, but it knows the most that each step can add. It keeps
//! room for that. No result depends on how much room there is.

use super::{
    Error, Simulation,
    admission::most_boids,
    error::require_at_most,
    passes::{Growth, Room},
    plan::Plan,
    shared::{Headcounts, WorldUniforms},
};
use crate::{
    gpu::Gpu,
    scenario::{MAX_SPECIES, Scenario, ScenarioError},
    state::{Life, State},
};

/// What the host knows of a population that can change.
#[derive(Clone, Debug)]
pub(super) struct Outlook {
    growth: Growth,
    /// The most boids that the adapter holds.
    limit: u64,
    /// Of each species, after `step` steps.
    living: Vec<u32>,
    step: u64,
    /// Each species has room for its `capacity`, and keeps that.
    is_full_size: bool,
}

impl Outlook {
    /// `None` for a fixed population.
    pub fn new(gpu: &Gpu, scenario: &Scenario, state: &State) -> Option<Self> {
        let growth = Growth::of(scenario)?;
        let living =
            (0..scenario.species.len()).map(|species| state.count(|boid| boid.species == species) as u32).collect();
        Some(Self { growth, limit: most_boids(gpu, scenario), living, step: state.step, is_full_size: false })
    }

    /// For boids with these lives.
    pub fn first_room(&self, lives: &[Life]) -> Result<Room, Error> {
        let row_limit = lives.iter().filter_map(|life| life.row).max().map_or(0, |row| row + 1);
        require_at_most("boids", row_limit.into(), self.limit)?;
        Ok(Room::changing(self.growth.slots_for(&self.living, &[], self.limit), row_limit))
    }
}

impl Simulation {
    /// How many boids there are. Where a population can change, that is as of a recent step, and
    /// [`Simulation::read_metrics`] has the present numbers.
    pub fn recent_count(&self) -> u64 {
        self.recent_counts().map(u64::from).sum()
    }

    /// Likewise for each species.
    pub(crate) fn recent_counts(&self) -> impl Iterator<Item = u32> {
        self.outlook.as_ref().map_or(&self.population.room.slots, |outlook| &outlook.living).iter().copied()
    }

    /// Notes what a verdict has found after `step` steps.
    pub(super) fn take_count(&mut self, counts: Option<Headcounts>, step: u64) {
        if let Some((outlook, counts)) = self.outlook.as_mut().zip(counts) {
            outlook.living.iter_mut().zip(counts.species).for_each(|(living, count)| *living = count.living);
            outlook.step = step;
        }
    }

    /// For a new scenario with the same species.
    pub(super) fn revise_outlook(&mut self) -> Result<(), Error> {
        let Some((outlook, growth)) = self.outlook.as_mut().zip(Growth::of(&self.scenarios[0])) else { return Ok(()) };
        outlook.limit = most_boids(&self.gpu, &self.scenarios[0]);
        if outlook.growth != growth {
            (outlook.growth, outlook.is_full_size) = (growth, false);
            // The earlier steps may have added more than those to come can.
            #[cfg(not(target_arch = "wasm32"))]
            {
                self.finish_steps()?;
                self.take_count(self.read(self.population.query_headcounts()).wait()?.0, self.step);
            }
        }
        Ok(self.gpu.check()?)
    }

    /// Whether the room holds whatever so many steps may make of the last known numbers.
    fn has_room_for(&self, steps: impl Fn(&Outlook) -> u64) -> bool {
        let fits =
            |outlook: &Outlook| outlook.growth.fits(&outlook.living, steps(outlook), &self.population.room.slots);
        self.outlook.as_ref().is_none_or(fits)
    }

    /// Whether the births of the step after the last known one might not fit.
    pub(super) fn is_cramped(&self) -> bool {
        !self.has_room_for(|_| 1)
    }

    /// For the gate. The step that has just been begun is on trial if it is known to be cramped, and goes ahead.
    pub(super) fn most_living(&self) -> [u32; MAX_SPECIES] {
        let mut most = [u32::MAX; MAX_SPECIES];
        if let Some(outlook) =
            self.outlook.as_ref().filter(|outlook| outlook.step + 1 < self.step || !self.is_cramped())
        {
            most.iter_mut()
                .zip(outlook.growth.most_living(&self.population.room.slots))
                .for_each(|(own, limit)| *own = limit);
        }
        most
    }

    /// `None` if those that it has will do.
    fn better_slots(&self) -> Option<Vec<u32>> {
        let (outlook, present) =
            (self.outlook.as_ref().filter(|outlook| !outlook.is_full_size)?, &self.population.room.slots);
        Some(outlook.growth.slots_for(&outlook.living, present, outlook.limit)).filter(|slots| slots != present)
    }

    /// So that no step can lack room.
    pub(super) fn make_room_for_ever(&mut self) -> Result<(), Error> {
        let Some(outlook) = self.outlook.as_ref().filter(|outlook| !outlook.is_full_size) else { return Ok(()) };
        let slots = outlook.growth.for_ever(&self.population.room.slots).map_err(|species| {
            let problem = "`encode_step` can't stop to make room for more boids; give a capacity, or call `step`";
            ScenarioError::new(self.scenario().species_key(species).child("capacity"), problem)
        })?;
        require_at_most("boids", slots.iter().copied().map(u64::from).sum(), outlook.limit)?;
        self.resize(Room::changing(slots, self.population.room.rows[0]))?;
        self.outlook.iter_mut().for_each(|outlook| outlook.is_full_size = true);
        Ok(())
    }

    /// For new buffers. Each step then does so itself.
    pub(super) fn share_headcounts(&self) {
        if let Some(headcounts) = self.population.headcounts() {
            let mut encoder = self.gpu.encoder("Simulation::share_headcounts");
            self.world.copy_headcounts(&mut encoder, headcounts);
            self.gpu.queue().submit([encoder.finish()]);
        }
    }

    fn resize(&mut self, room: Room) -> Result<(), Error> {
        if room == self.population.room {
            return Ok(());
        }
        let (gpu, budgeted) = (&self.gpu.clone(), [self.build.budgeted(self.scenario()).into_owned()]);
        let plan = Plan::new(&budgeted, &room, self.build);
        gpu.compile_all(plan.shaders())?;
        self.world = WorldUniforms::new(gpu, &budgeted, room.totals(), &room.rows);
        self.stages.iter_mut().for_each(|stage| stage.resize(gpu, &plan.layout, &room));
        self.submitter.guard_against_crowds(&budgeted, &room);
        self.population = self.population.moved_into(gpu, self.scenario(), room);
        self.share_headcounts();
        self.playhead.iter_mut().for_each(super::Playhead::forget_written);
        self.collect_bindings();
        self.program.set_passes(gpu, plan.passes, &self.bindings)?;
        Ok(gpu.check()?)
    }
}

/// Where the host can wait for the GPU.
#[cfg(not(target_arch = "wasm32"))]
impl Simulation {
    /// Whether more steps may follow those under way, with no look at the room first.
    pub(super) fn has_fitting_room(&self) -> bool {
        self.better_slots().is_none() && !self.is_cramped()
    }

    /// Whether some step under way may stall for that.
    pub(super) fn may_lack_room(&self) -> bool {
        !self.has_room_for(|outlook| self.step - outlook.step)
    }

    /// Call it with no step under way.
    pub(super) fn fit_room(&mut self) -> Result<(), Error> {
        self.better_slots().map_or(Ok(()), |slots| self.resize_exactly(slots))
    }

    /// Gives each species at least as many slots as it `wanted`, and as it has members.
    pub(super) fn share_out_room(&mut self, wanted: &[u32]) -> Result<(), Error> {
        let Some(Outlook { living, limit, .. }) = &self.outlook else { return Ok(()) };
        let needed: Vec<u64> = living.iter().zip(wanted).map(|(&living, &wanted)| living.max(wanted).into()).collect();
        require_at_most("boids", needed.iter().sum(), *limit)?;
        self.resize_exactly(super::passes::share_out(&needed, *limit))
    }

    /// The store gives up the rows above the highest that is taken.
    fn resize_exactly(&mut self, slots: Vec<u32>) -> Result<(), Error> {
        let may_shrink = slots.iter().sum::<u32>() < self.population.room.rows[0];
        let row_limit = may_shrink.then(|| self.stages.turnover.query_row_limit().ask(&self.gpu).wait()).transpose()?;
        self.resize(Room::changing(slots, row_limit.unwrap_or(0)))
    }
}

/// Where it can't.
#[cfg(any(test, target_arch = "wasm32"))]
impl Simulation {
    /// While steps are under way, it takes no slots from any species.
    pub(super) fn fit_room_hoping(&mut self) -> Result<(), Error> {
        let (is_current, room) =
            (self.outlook.as_ref().is_some_and(|outlook| outlook.step == self.step), &self.population.room);
        let is_safe = |slots: &Vec<u32>| is_current || slots.iter().zip(&room.slots).all(|(new, old)| new >= old);
        let wanted = self.better_slots().filter(is_safe).map(|slots| Room::changing(slots, room.rows[0]));
        wanted.map_or(Ok(()), |room| self.resize(room))
    }

    /// No step can be taken on trial there, so the worst case of the next one must fit.
    pub(super) fn require_room_for_a_step(&mut self) -> Result<(), Error> {
        self.fit_room_hoping()?;
        let Some(outlook) = self.outlook.as_ref().filter(|outlook| outlook.step == self.step && self.is_cramped())
        else {
            return Ok(());
        };
        let wanted = outlook.growth.after_a_step(&outlook.living).sum::<u64>().max(outlook.limit + 1);
        require_at_most("boids, as the next step may make them,", wanted, outlook.limit)
    }
}
