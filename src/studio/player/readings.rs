//! What comes back from the GPU for the overlay. Nothing here waits for it.

use std::collections::VecDeque;

use glam::Vec3;
use indexmap::IndexMap;

use super::{adjustments::Adjustments, arrived};
use crate::{
    AttributeMetrics, Error, Metrics, Readback, Scenario, Simulation, Status,
    simulation::{FlockMarks, Histogram},
};

/// The most samples that are kept.
const HISTORY: usize = 10_000;
/// Metrics read every boid, so they are taken at most once in this many steps.
const STEPS_PER_SAMPLE: u64 = 10;

/// By the attribute's name, and then by that of each species that declares it.
pub(crate) type Histograms = IndexMap<String, IndexMap<String, Histogram>>;

/// The flock at one step.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub step: u64,
    pub worms_eaten: u64,
    pub catches: u64,
    /// Each over the species that declare it.
    pub attributes: IndexMap<String, AttributeMetrics>,
    pub field_means: IndexMap<String, f32>,
    /// By the species' name.
    pub metrics: IndexMap<String, Metrics>,
    /// Likewise how many flocks there are, while the boids are coloured by them.
    pub flocks: IndexMap<String, u32>,
}

impl Sample {
    /// The numbers are the step, the worms eaten and the catches.
    pub(in crate::studio) fn new(
        subject: &Roster,
        metrics: &[Metrics],
        flocks: Vec<u32>,
        [step, worms_eaten, catches]: [u64; 3],
    ) -> Self {
        let over_species = |(index, (name, species)): (usize, (&String, &Vec<usize>))| {
            let parts = || species.iter().map(|&species| &metrics[species]).filter(|metrics| metrics.count > 0);
            let count: f32 = parts().map(|metrics| metrics.count as f32).sum();
            let all = AttributeMetrics {
                mean: parts().map(|metrics| metrics.attributes[index].mean * (metrics.count as f32 / count)).sum(),
                min: parts().map(|metrics| metrics.attributes[index].min).reduce(f32::min)?,
                max: parts().map(|metrics| metrics.attributes[index].max).reduce(f32::max)?,
            };
            Some((name.clone(), all))
        };
        Self {
            step,
            worms_eaten,
            catches,
            attributes: subject.attributes.iter().enumerate().filter_map(over_species).collect(),
            field_means: subject.fields.iter().cloned().zip(metrics[0].field_means).collect(),
            metrics: subject.species.iter().cloned().zip(metrics.iter().copied()).collect(),
            flocks: subject.species.iter().cloned().zip(flocks).collect(),
        }
    }
}

/// What some metrics are of. The scenario may change before they arrive.
#[derive(Debug)]
pub(in crate::studio) struct Roster {
    species: Vec<String>,
    fields: Vec<String>,
    /// Each with the species that declare it.
    attributes: IndexMap<String, Vec<usize>>,
}

impl Roster {
    pub fn of(scenario: &Scenario) -> Self {
        let declaring = |name: &str| {
            let species = (0..scenario.species.len()).filter(|&index| scenario.species[index].has_attribute(name));
            (name.to_owned(), species.collect())
        };
        Self {
            species: scenario.species.keys().cloned().collect(),
            fields: scenario.fields.keys().cloned().collect(),
            attributes: scenario.attribute_names().into_iter().map(declaring).collect(),
        }
    }

    fn name(&self, all: &[Histogram]) -> Histograms {
        let of_attribute = |(index, (name, species)): (usize, (&String, &Vec<usize>))| {
            let own = |&own: &usize| (self.species[own].clone(), all[own * self.attributes.len() + index].clone());
            (name.clone(), species.iter().map(own).collect())
        };
        self.attributes.iter().enumerate().map(of_attribute).collect()
    }
}

/// Belongs to one run. Dropping it drops the answers on their way, so none reaches a later run.
#[derive(Debug, Default)]
pub(crate) struct Readings {
    pub status: Status,
    pub history: VecDeque<Sample>,
    pub adjustments: Adjustments,
    /// As of the last sample.
    pub histograms: Histograms,
    /// At some step, the position and velocity of the boid that the camera rides with.
    pub ridden: Option<(u64, [Vec3; 2])>,
    /// The step and the id that were last asked about.
    sought: Option<(u64, u32)>,
    asked_ridden: Option<Readback<Option<[Vec3; 2]>>>,
    asked_status: Option<Readback<Status>>,
    asked_sample: Option<Readback<(Sample, Histograms)>>,
}

impl Readings {
    /// Takes in what has arrived, and asks for what is out of date.
    pub fn update(&mut self, simulation: &Simulation, flock_marks: &mut FlockMarks) -> Result<(), Error> {
        if let Some(status) = arrived(&mut self.asked_status)? {
            self.status = status;
        }
        if let Some((sample, histograms)) = arrived(&mut self.asked_sample)? {
            self.histograms = histograms;
            // A step that has had to wait for room gives the same sample again.
            self.history.pop_back_if(|last| last.step == sample.step);
            self.history.drain(..(self.history.len() + 1).saturating_sub(HISTORY));
            self.history.push_back(sample);
        }
        if let (Some((step, _)), Some(found)) = (self.sought, arrived(&mut self.asked_ridden)?) {
            self.ridden = found.map(|motion| (step, motion));
        }

        let step = simulation.step_count();
        if let (Some(id), None) = (simulation.scenario().camera.ride, &self.asked_ridden)
            && self.sought != Some((step, id))
        {
            (self.sought, self.asked_ridden) = (Some((step, id)), Some(simulation.locate(id)));
        }
        if self.asked_status.is_none() && self.status.step != step {
            self.asked_status = Some(simulation.read_status());
        }
        if self.asked_sample.is_none() && self.history.back().is_none_or(|last| step >= last.step + STEPS_PER_SAMPLE) {
            let subject = Roster::of(simulation.scenario());
            let asked =
                flock_marks.read_counts(simulation)?.and(simulation.read_metrics()).and(simulation.read_status());
            self.asked_sample =
                Some(asked.and(simulation.read_histograms()).map(move |(((flocks, metrics), status), histograms)| {
                    let counts = [status.step, status.worms_eaten, status.catches];
                    (Sample::new(&subject, &metrics, flocks, counts), subject.name(&histograms))
                }));
        }
        Ok(())
    }

    pub fn is_waiting(&self) -> bool {
        self.asked_status.is_some() || self.asked_sample.is_some() || self.asked_ridden.is_some()
    }
}
