//! The flock that the page's address asks for. It reads like the command line: a preset or a link, a seed, a count.

use super::WebPage;
use crate::{
    Scenario,
    scenario::{Folder, Preset, parse_count},
    session::{Result, ScenarioSource, StartOptions},
    viewer::Opening,
};

pub(super) fn opening(page: &WebPage, given: &mut Folder) -> Result<Opening> {
    let scenario = match page.fragment() {
        link if Scenario::is_link(&link) => Some(ScenarioSource::link(&link)),
        _ => page.parameter("preset").map(|name| Preset::find(&name)).transpose()?.map(ScenarioSource::Preset),
    };
    let options = StartOptions {
        scenario,
        seed: page.parameter("seed").and_then(|seed| seed.parse().ok()),
        count: page.parameter("count").map(|count| parse_count(&count)).transpose()?,
        ..StartOptions::default()
    };
    let opening = Opening::of(&options, options.open_among(given)?);
    Ok(Opening { warms_up: opening.warms_up && !page.is_embedded(), ..opening })
}
