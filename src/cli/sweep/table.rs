//! The table's cells: those that say which run a row is, and those that it measured.

use anyhow::Result;
use toml::Value;

use super::plan::Plan;
use crate::{
    Metrics,
    scenario::{Colour, Seed, stays_text},
};

const MEASURES: &str = "species,boids,polarisation,polarisation_std,milling,mean_speed,mean_neighbours,\
                        nearest_distance,sampled,worms_eaten,catches";

pub(super) fn header(plan: &Plan) -> Result<String> {
    let keys = plan.axes.iter().filter(|axis| !axis.is_seed()).map(|axis| axis.key.to_string());
    Ok(cells("run".to_owned(), keys, "seed".to_owned())? + MEASURES)
}

/// The start of a run's row, up to its measures.
pub(super) fn label(plan: &Plan, run: u64) -> Result<String> {
    let values = plan.values(run).filter(|(axis, _)| !axis.is_seed()).map(|(_, value)| match value {
        Value::String(text) => as_text(text),
        _ => value.to_string(),
    });
    let seed = match plan.seed(run) {
        Seed::Number(number) => number.to_string(),
        Seed::Word(word) => as_text(&word),
    };
    cells(run.to_string(), values, seed)
}

/// Quoted where need be, with a comma after each.
fn cells(run: String, varied: impl Iterator<Item = String>, seed: String) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([run].into_iter().chain(varied).chain([seed]))?;
    Ok(String::from_utf8(writer.into_inner()?)?.trim_end_matches('\n').to_owned() + ",")
}

/// A spreadsheet takes `=A1` for a formula and `1e5` for a number, but not after an apostrophe.
fn as_text(text: &str) -> String {
    if stays_text(text) || Colour::try_from(text.to_owned()).is_ok() { text.to_owned() } else { format!("'{text}") }
}

/// One species over the sampled steps of a run.
#[derive(Default)]
pub(super) struct Summary {
    samples: f64,
    count: u32,
    /// Of polarisation, milling, speed, neighbours and the distance to the nearest.
    means: [f64; 5],
    /// Of polarisation's deviations from its mean, by Welford's method.
    sum_of_squares: f64,
    pub sampled: u32,
    pub worms_eaten: u64,
    pub catches: u64,
}

impl Summary {
    pub fn add(&mut self, metrics: Metrics, nearest_distance: f32) {
        let Metrics { count, polarisation, milling, mean_speed, mean_neighbours, .. } = metrics;
        let sample = [polarisation, milling, mean_speed, mean_neighbours, nearest_distance].map(f64::from);
        let deviation = sample[0] - self.means[0];
        (self.samples, self.count) = (self.samples + 1.0, count);
        for (mean, value) in self.means.iter_mut().zip(sample) {
            *mean += (value - *mean) / self.samples;
        }
        self.sum_of_squares += deviation * (sample[0] - self.means[0]);
    }

    pub fn cells(&self, species: &str) -> String {
        let Self { count, sampled, worms_eaten, catches, .. } = self;
        let [polarisation, milling, speed, neighbours, distance] = self.means.map(|mean| mean as f32);
        let spread = (self.sum_of_squares / self.samples).sqrt() as f32;
        format!(
            "{species},{count},{polarisation},{spread},{milling},{speed},{neighbours},{distance},{sampled},\
             {worms_eaten},{catches}"
        )
    }
}
