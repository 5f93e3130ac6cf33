//! The flock that the page's address asks for. It reads like the command line: a preset or a link, a seed, a count.

use super::WebPage;
use crate::{
    Error, Scenario,
    scenario::{Folder, Preset, parse_count},
    viewer::Opening,
};

pub(super) fn opening(page: &WebPage, given: &mut Folder) -> Result<Opening, Error> {
    let fragment = page.fragment();
    let mut opening = if Scenario::is_link(&fragment) {
        Opening::new("link", Scenario::from_link_with(&fragment, Some(given))?)
    } else {
        let preset = page.parameter("preset").map_or(Ok(Preset::DEFAULT), |name| Preset::find(&name))?;
        Opening::preset(preset.name)?
    };
    opening.warms_up &= !page.is_embedded();
    if let Some(Ok(seed)) = page.parameter("seed").map(|seed| seed.parse()) {
        opening.scenario.seed = seed;
    }
    if let Some(count) = page.parameter("count") {
        (opening.scenario, opening.may_shrink) = (opening.scenario.scaled_to(parse_count(&count)?), false);
    }
    Ok(opening)
}
