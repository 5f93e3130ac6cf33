//! The table's cells: those that say which run a row is, and those that it measured.

use anyhow::Result;
use toml::Value;

use super::plan::Plan;
use crate::{
    Summary,
    scenario::{Colour, Seed, stays_text},
};

const MEASURES: &str = "species,boids,polarisation,polarisation_std,milling,mean_speed,mean_neighbours,\
                        nearest_distance,sampled,worms_eaten,catches";

pub(super) fn header(plan: &Plan) -> Result<String> {
    let keys = plan.axes.iter().filter(|axis| !axis.is_seed()).map(|axis| axis.key.to_string());
    let means: String = plan.attributes.iter().map(|name| format!(",mean_{name}")).collect();
    Ok(cells("run".to_owned(), keys, "seed".to_owned())? + MEASURES + &means)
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

/// The rest of a run's row.
pub(super) fn measures(plan: &Plan, species: &str, summary: &Summary) -> String {
    let Summary { count, sampled, worms_eaten, catches, .. } = summary;
    let Summary { polarisation, polarisation_std, milling, mean_speed, mean_neighbours, nearest_distance, .. } =
        *summary;
    let means = [polarisation, polarisation_std, milling, mean_speed, mean_neighbours, nearest_distance];
    let means = means.map(|mean| (mean as f32).to_string()).join(",");
    let of_attribute = |name| format!(",{}", summary.attribute_means.get(name).map_or(0.0, |&mean| mean as f32));
    let of_attributes: String = plan.attributes.iter().map(of_attribute).collect();
    format!("{species},{count},{means},{sampled},{worms_eaten},{catches}{of_attributes}")
}
