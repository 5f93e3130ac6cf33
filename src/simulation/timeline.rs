//! Plays the timeline. Ahead of a step it records writes of the numbers that have changed, in order with the steps
//! around it, and makes no buffer, bind group or pipeline.

use super::{Simulation, plan::Plan, stages::Playing};
use crate::scenario::Scenario;

/// Only a run in which some track bears on the motion has one.
#[derive(Debug)]
pub(super) struct Playhead {
    /// Each world's scenario, with the values of the step that was last begun.
    pub present: Vec<Scenario>,
    /// From this step on nothing changes.
    end: u64,
    /// The GPU has those values. At first it has the scenario's own.
    is_written: bool,
}

impl Playhead {
    pub fn new(scenarios: &[Scenario]) -> Option<Self> {
        let tracks = scenarios.iter().flat_map(|scenario| &scenario.timeline).filter(|track| !track.is_for_show());
        // An obstacle comes to rest in the step after its last key.
        let end = tracks.filter_map(|track| track.steps.last()).max()? + 2;
        Some(Self { present: scenarios.to_vec(), end, is_written: false })
    }

    /// Has the next step write all its values, since the GPU has those of another.
    pub fn forget_written(&mut self) {
        self.is_written = false;
    }
}

impl Simulation {
    /// That of the step that was last begun.
    pub(crate) fn present_dt(&self) -> f64 {
        self.playhead.as_ref().map_or(self.scenario(), |playhead| &playhead.present[0]).dt
    }

    pub(super) fn play_timeline(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let step = self.step;
        let Some(playhead) = self.playhead.as_mut().filter(|playhead| !playhead.is_written || step < playhead.end)
        else {
            return;
        };
        let mut has_changed = !std::mem::replace(&mut playhead.is_written, true);
        for (scenario, present) in self.scenarios.iter().zip(&mut playhead.present) {
            for track in scenario.timeline.iter().filter(|track| !track.is_for_show()) {
                has_changed |= present.take_on(track, step as f64);
            }
            // Wings beat by the second, and slow motion takes more steps for each of theirs.
            present.steps_per_second = scenario.steps_per_second * scenario.dt / present.dt;
        }
        // The worlds of an ensemble have the same obstacles and paths.
        let playing =
            &mut Playing { step, scenario: &self.scenarios[0], present: &mut playhead.present[0], has_changed };
        self.stages.iter_mut().for_each(|stage| stage.play(&mut self.staging, encoder, playing));
        if has_changed {
            let plan = Plan::new(&playhead.present, &self.population.room, self.build);
            self.program.upload_parameters(&mut self.staging, encoder, plan.passes);
        }
    }
}

#[cfg(test)]
mod tests {
    use toml::Value;

    use crate::{
        Gpu, Scenario, Simulation,
        scenario::{Key, SERIALISED, keyable},
    };

    fn numbers_of(value: &Value, key: Key, found: &mut Vec<Key>) {
        match value {
            Value::Table(table) => table.iter().for_each(|(name, value)| numbers_of(value, key.child(name), found)),
            Value::Array(items) => {
                items.iter().zip(0..).for_each(|(item, index)| numbers_of(item, key.child(index), found))
            }
            Value::Float(_) if keyable(&key).is_ok() => found.push(key),
            _ => {}
        }
    }

    #[test]
    fn no_number_that_can_be_keyed_makes_anything_in_a_step() {
        let text = "world = { size = [400, 300], walls = { margin = 9, weight = 0.1 }, wind = [0, 0] }
            obstacles = [{ shape = 'ball', centre = [90, 90], radius = 20 }]
            goals = [{ kind = 'path', weight = 1, radius = 9, points = [[1, 2], [90, 80]] }]
            pointer = { radius = 9, weight = 1, position = [5, 5] }
            worms.rate = 0.1
            [species.fish]
            count = 600
            speed = { min = 0.5, max = 2 }
            max_turn = 200
            vision.radius = 12
            separation = { radius = 4, weight = 0.1 }
            forage = { radius = 9, weight = 0.1, eat_radius = 1 }
            flee = { from = ['shark'], radius = 30, weight = 0.2 }
            variation.speed = 0
            [species.shark]
            count = 3
            vision.nearest = 2
            flocks_with = ['fish']
            catch = { prey = ['fish'], radius = 2 }";
        let (scenario, mut keys) = (Scenario::from_toml(text, "sea").unwrap(), Vec::new());
        numbers_of(&Value::try_from(&scenario).unwrap(), Key::default(), &mut keys);
        assert!(keys.len() > 50, "{}", keys.len());
        let track = |key: &Key| {
            let own = scenario.get(key).unwrap();
            format!("{{ key = '{key}', steps = [1, 2, 3, 4], values = [{own}, 0.5, 1.0, {own}] }}")
        };
        let timeline = format!("timeline=[{}]", keys.iter().map(track).collect::<Vec<_>>().join(","));
        let keyed = scenario.with(&[timeline.parse().unwrap()]).unwrap();
        let mut simulation = Simulation::new(&Gpu::new().unwrap(), &keyed).unwrap();
        simulation.step().unwrap();
        let before = [simulation.gpu.creations(), SERIALISED.get()];
        (0..6).for_each(|_| simulation.step().unwrap());
        assert_eq!([simulation.gpu.creations(), SERIALISED.get()], before);
    }
}
