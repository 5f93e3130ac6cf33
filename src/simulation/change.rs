//! Changes the scenario of a running flock, and rebuilds only what the change affects.

use super::{
    Error, Simulation,
    admission::{check_fits, check_ids, most_boids},
    plan::Plan,
    population::{Migration, Store},
    shared::WorldUniforms,
    stages::{Change, Stages},
    timeline::Playhead,
};
use crate::{
    gpu::Shader,
    scenario::Scenario,
    state::{Boid, State, start_of_field},
};

impl Simulation {
    /// Goes on under another scenario, with the same boids and worms.
    ///
    /// Species are matched by name. One that shrinks loses its highest ids, one that grows gets new
    /// ones, and nobody is renumbered. Positions stretch with the world. Between 2D and 3D it starts afresh.
    /// An attribute starts again for a species that now declares it in another way, and so does a field with other
    /// cells or another start.
    ///
    /// Where a population can change, a species gains as many as its count does, or loses the same share. That waits for
    /// the GPU, so in a browser it starts afresh.
    ///
    /// A change of numbers alone, such as weights and obstacles' places, only writes them to the GPU, and may come at
    /// every step. First submit the steps that you have recorded. An unsubmitted picture may show the new numbers.
    ///
    /// # Errors
    /// If the scenario is not valid, is too large for the adapter or has a shader that fails. Then nothing has changed.
    pub fn set_scenario(&mut self, scenario: &Scenario) -> Result<(), Error> {
        self.set_scenario_placing(scenario, None, |_| {})
    }

    /// So that the next change of scenario finds these boids under the new name.
    pub(crate) fn rename_species(&mut self, old: &str, new: &str) {
        self.scenarios[0].rename_species(old, new);
        self.playhead = Playhead::new(&self.scenarios);
    }

    /// Whether a change to `scenario` goes by way of the state.
    pub(crate) fn needs_state_for(&self, scenario: &Scenario) -> bool {
        let (old, has_turnover) = (self.scenario(), [self.outlook.is_some(), scenario.has_turnover()]);
        let keeps_buffers = || {
            has_turnover == [true; 2]
                && has_same_boids(old, scenario)
                && attributes_start_alike(old, scenario)
                && old.time_at(self.step) == scenario.time_at(self.step)
                && u64::from(self.population.room.rows[0]) <= most_boids(&self.gpu, scenario)
        };
        has_turnover.contains(&true) && scenario.dimensions() == old.dimensions() && !keeps_buffers()
    }

    /// As [`Simulation::set_scenario`]. `present` is the state, if the caller has it, and `place` may move each new
    /// boid from its usual start.
    pub(crate) fn set_scenario_placing(
        &mut self,
        scenario: &Scenario,
        present: Option<State>,
        place: impl Fn(&mut Boid),
    ) -> Result<(), Error> {
        check_fits(&self.gpu, scenario)?;
        if scenario.dimensions() != self.scenario().dimensions() {
            *self = Self::start(&self.gpu, scenario, None, self.build)?;
            return Ok(());
        }
        if self.needs_state_for(scenario) {
            return self.carry_over(scenario, present, place);
        }
        let old = self.scenario();
        let migration = (!has_same_boids(old, scenario)).then(|| Migration::new(&self.population, old, scenario));
        let room =
            migration.as_ref().map_or_else(|| self.population.room.clone(), |migration| migration.room(scenario));
        let (gpu, scenarios) = (&self.gpu.clone(), std::slice::from_ref(scenario));
        let budgeted = self.build.budgeted(scenario);
        let budgeted = std::slice::from_ref(&*budgeted);
        let plan = Plan::new(budgeted, &room, self.build);

        // Do all the checks first, so that an error leaves the simulation unchanged.
        check_ids(gpu, scenario, room.rows[0].into())?;
        let fields = scenario.fields.iter().enumerate().map(|(index, (name, field))| {
            let is_kept = old.fields.get(name).is_some_and(|earlier| earlier.starts_as(field));
            (!is_kept).then(|| start_of_field(scenario, index)).transpose()
        });
        let fields = &fields.collect::<Result<Vec<_>, _>>().map_err(Error::State)?;
        gpu.compile_all(plan.shaders().chain(changing_shaders(scenario, migration.is_some())))?;

        let both = [&self.scenarios[0], scenario];
        if let Some(migration) = &migration {
            // A picture that is recorded but not yet submitted needs the old counts with the old buffers.
            self.world = WorldUniforms::new(gpu, budgeted, room.totals(), &room.rows);
            self.population = migration.carry_out(gpu, &self.population, both, &self.world.bindings(), place)?;
        } else {
            self.world.set_scenario(gpu, &budgeted[0]);
            self.population.set_scenario(gpu, both)?;
        }
        let stretch = migration.map(|migration| migration.stretch);
        let change = &Change { gpu, scenario, layout: &plan.layout, stretch, fields };
        self.stages.iter_mut().try_for_each(|stage| stage.change(change))?;
        let [old_rules, new_rules] =
            [self.scenario(), scenario].map(|own| (0..own.species.len()).map(|index| own.rule_of(index)));
        let [old_growths, new_growths] =
            [self.scenario(), scenario].map(|own| own.fields.values().map(|field| &field.wgsl));
        if old_rules.ne(new_rules)
            || old_growths.ne(new_growths)
            || self.scenario().attribute_names() != scenario.attribute_names()
        {
            self.counters.forget_not_finite(gpu);
        }
        self.playhead = Playhead::new(scenarios);
        self.scenarios[0].clone_from(scenario);
        self.submitter.guard_against_crowds(budgeted, &room);
        self.collect_bindings();
        self.program.set_passes(gpu, plan.passes, &self.bindings)?;
        self.revise_outlook()?;
        Ok(gpu.check()?)
    }

    /// Starts again from the present state, made to fit `scenario`. A browser can't wait for that, and so without it
    /// starts from the seed.
    fn carry_over(
        &mut self,
        scenario: &Scenario,
        present: Option<State>,
        place: impl Fn(&mut Boid),
    ) -> Result<(), Error> {
        #[cfg(not(target_arch = "wasm32"))]
        let present = Some(present.map_or_else(|| self.read_state().wait(), Ok)?);
        let state = present.map(|present| super::carry::carried(present, [self.scenario(), scenario], place));
        let new = Self::start(&self.gpu, scenario, state.as_ref(), self.build)?;
        #[cfg(not(target_arch = "wasm32"))]
        let events = self.ask_events().map(super::AskedEvents::wait).transpose()?;
        *self = Self { push: self.push, inspected: self.inspected, ..new };
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(events) = events {
            self.record_events();
            self.events.add(events.into_iter());
        }
        Ok(())
    }
}

fn has_same_boids(old: &Scenario, new: &Scenario) -> bool {
    let edges = |scenario: &Scenario| [0, 1, 2].map(|axis| scenario.world.edges_along(axis));
    new.has_population_of(old) && edges(new) == edges(old)
}

/// For scenarios with the same species.
fn attributes_start_alike(old: &Scenario, new: &Scenario) -> bool {
    let names = new.attribute_names();
    let is_alike =
        |species| names.iter().all(|name| old.attribute_draw(species, name) == new.attribute_draw(species, name));
    (0..new.species.len()).all(is_alike)
}

/// What a change to `scenario` may use, besides the passes of its step.
pub(super) fn changing_shaders(scenario: &Scenario, migrates: bool) -> impl Iterator<Item = Shader> + use<> {
    let of_migration = (migrates && !scenario.has_turnover())
        .then(|| [vec![Migration::shader(scenario)], Stages::migration_shaders(scenario)].concat());
    of_migration.into_iter().flatten().chain((!scenario.attribute_names().is_empty()).then(Store::scattering_shader))
}

#[cfg(test)]
mod tests {
    use crate::{Assigned, Gpu, Scenario, Simulation, scenario::SERIALISED};

    /// How many buffers, bind groups and pipelines a change and a step make, and how often they serialise.
    fn cost(simulation: &mut Simulation, change: &str) -> [u64; 2] {
        let counts = |simulation: &Simulation| [simulation.gpu.creations(), SERIALISED.get()];
        let before = counts(simulation);
        let changed = simulation.scenario().with(&[change.parse().unwrap()]).unwrap();
        assert_ne!(&changed, simulation.scenario(), "{change}");
        simulation.set_scenario(&changed).unwrap();
        simulation.step().unwrap();
        [0, 1].map(|index| counts(simulation)[index] - before[index])
    }

    fn fish_and_sharks() -> Simulation {
        let text = "world = { size = [400, 300], walls = { margin = 9, weight = 0.1 } }
            obstacles = [{ shape = 'ball', centre = [90, 90], radius = 20 }]
            [species.fish]
            count = 900
            speed = { min = 1, max = 2 }
            vision.radius = 12
            separation = { radius = 4, weight = 0.1 }
            cohesion.weight = 0.01
            flee = { from = ['shark'], radius = 30, weight = 0.2 }
            [species.shark]
            count = 3
            vision.nearest = 2
            flocks_with = ['fish']
            cohesion.weight = 0.001";
        let mut simulation = Simulation::new(&Gpu::new().unwrap(), &Scenario::from_toml(text, "sea").unwrap()).unwrap();
        simulation.step().unwrap();
        simulation
    }

    #[test]
    fn a_host_moves_an_obstacle_and_a_hunter_in_every_frame_and_makes_nothing() {
        let mut simulation = fish_and_sharks();
        let mut poses = crate::render::Poses::new(&simulation.gpu);
        let made = [1, 2, 3, 4].map(|frame| {
            let (before, place) = (simulation.gpu.creations(), [40.0 * frame as f32, 7.0]);
            simulation
                .assign(Some(&[901]), &[(Assigned::Position, &place), (Assigned::Velocity, &[1.0, 0.0])])
                .unwrap();
            cost(&mut simulation, &format!("obstacles.0.centre=[{}, 150]", 50 * frame));
            let mut encoder = simulation.gpu.encoder("test");
            poses.update(&mut encoder, &simulation, 1.0).unwrap();
            simulation.gpu.queue().submit([encoder.finish()]);
            simulation.gpu.creations() - before
        });
        assert_eq!(made[1..], [0; 3]);
        assert!((simulation.read_positions().wait().unwrap()[2 * 901] - 161.0).abs() < 0.5);
    }

    #[test]
    fn a_change_of_numbers_makes_nothing_and_acts_as_a_fresh_start_would() {
        let mut simulation = fish_and_sharks();
        for change in [
            "species.fish.cohesion.weight=0",
            "species.fish.drag=0.05",
            "species.fish.separation.radius=6",
            "species.fish.flee.radius=60",
            "species.fish.vision.radius=11.9",
            "world.walls.weight=0.3",
            "obstacles.0.centre=[200, 150]",
            "species.fish.look.colour=#336699",
            "seed=5",
        ] {
            let before = simulation.read_state().wait().unwrap();
            assert_eq!(cost(&mut simulation, change), [0, 0], "{change}");
            let mut fresh = Simulation::from_state(&simulation.gpu, simulation.scenario(), &before).unwrap();
            fresh.step().unwrap();
            assert!(simulation.read_state().wait().unwrap() == fresh.read_state().wait().unwrap(), "{change}");
        }
    }

    #[test]
    fn a_larger_change_makes_only_what_it_needs() {
        let mut simulation = fish_and_sharks();
        // The pipeline and the bind group of the fish's `advance`.
        assert_eq!(cost(&mut simulation, "species.fish.noise=5"), [2, 0]);
        // Likewise for their search. Making a table goes through TOML.
        assert_eq!(cost(&mut simulation, "species.fish.alignment.weight=0.1"), [2, 1]);

        let (positions, pipelines) = (simulation.buffers().positions.clone(), simulation.gpu.pipeline_count());
        let [made, _] = cost(&mut simulation, "species.fish.vision.radius=40");
        // The three buffers of the cells, and the bind groups of only those passes that read them.
        assert!((4..3 + simulation.program.passes.len() as u64).contains(&made), "{made}");
        assert_eq!((&simulation.buffers().positions, simulation.gpu.pipeline_count()), (&positions, pipelines));
    }
}
