//! One species over a run, which is what a row of a sweep holds.

use std::num::NonZeroU64;

use super::{Metrics, Spacing};
use crate::{Error, Simulation, Warning};

/// Which steps of a run are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampling {
    /// How many steps the run takes, the burn-in included.
    pub steps: u64,
    /// How many pass before measuring starts.
    pub burn_in: u64,
    /// The last step is measured, and each one that is a multiple of this before it.
    pub every: NonZeroU64,
}

impl Sampling {
    /// Measures a run of `steps` steps at intervals of `every`, after `burn_in`.
    pub fn new(steps: u64, burn_in: u64, every: NonZeroU64) -> Self {
        Self { steps, burn_in, every }
    }
}

/// Means of [`Metrics`] over the measured steps, and what happened after the burn-in.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named by the sweep's table")]
pub struct Summary {
    pub count: u32,
    pub polarisation: f64,
    pub polarisation_std: f64,
    pub milling: f64,
    pub mean_speed: f64,
    pub mean_neighbours: f64,
    pub nearest_distance: f64,
    /// The most boids that sampled their crowd in one step.
    pub sampled: u32,
    pub worms_eaten: u64,
    pub catches: u64,
    /// The run's warnings.
    pub warnings: Vec<Warning>,
}

impl Summary {
    /// Takes the steps, and measures the species with this place in the scenario.
    ///
    /// # Errors
    /// If there is no such species or no step after the burn-in, and as [`Simulation::run`].
    pub fn of_run(simulation: &mut Simulation, species: usize, sampling: Sampling) -> Result<Self, Error> {
        Self::of_run_by(simulation, species, sampling, Simulation::run)
    }

    /// As `of_run`, but calls `run` to advance the simulation by a number of steps.
    pub(crate) fn of_run_by<E: From<Error>>(
        simulation: &mut Simulation,
        species: usize,
        Sampling { steps, burn_in, every }: Sampling,
        mut run: impl FnMut(&mut Simulation, u64) -> Result<(), E>,
    ) -> Result<Self, E> {
        if species >= simulation.scenario().species.len() || burn_in >= steps {
            return Err(Error::State(
                "a summary needs a species of the scenario, and a step after the burn-in".to_owned(),
            )
            .into());
        }
        let status = |simulation: &Simulation| simulation.read_status().wait().map_err(Error::from);
        let end = simulation.step_count().saturating_add(steps);
        run(simulation, burn_in)?;
        let (before, mut spacing, mut means) = (status(simulation)?, Spacing::new(simulation)?, Means::default());
        while simulation.step_count() < end {
            run(simulation, (end - simulation.step_count() - 1) % every + 1)?;
            let (metrics, distances) = (simulation.read_metrics(), spacing.measure(simulation)?);
            means.add(metrics.wait().map_err(Error::from)?[species], distances[species]);
        }
        let (after, mut warnings) = (status(simulation)?, simulation.read_warnings().wait().map_err(Error::from)?);
        warnings.extend(spacing.warning()?);
        let [polarisation, milling, mean_speed, mean_neighbours, nearest_distance] = means.means;
        Ok(Self {
            count: simulation.scenario().species[species].count,
            polarisation,
            polarisation_std: (means.sum_of_squares / means.samples).sqrt(),
            milling,
            mean_speed,
            mean_neighbours,
            nearest_distance,
            sampled: after.most_sampled.max(spacing.most_sampled()?),
            worms_eaten: after.worms_eaten - before.worms_eaten,
            catches: after.catches - before.catches,
            warnings,
        })
    }
}

#[derive(Default)]
struct Means {
    samples: f64,
    /// The running means of polarisation, milling, speed, neighbour count and nearest distance.
    means: [f64; 5],
    /// The sum of polarisation's squared deviations from its mean, by Welford's method.
    sum_of_squares: f64,
}

impl Means {
    fn add(&mut self, metrics: Metrics, nearest_distance: f32) {
        let Metrics { polarisation, milling, mean_speed, mean_neighbours, .. } = metrics;
        let sample = [polarisation, milling, mean_speed, mean_neighbours, nearest_distance].map(f64::from);
        let deviation = sample[0] - self.means[0];
        self.samples += 1.0;
        for (mean, value) in self.means.iter_mut().zip(sample) {
            *mean += (value - *mean) / self.samples;
        }
        self.sum_of_squares += deviation * (sample[0] - self.means[0]);
    }
}
