//! The obstacles that are meshes, grouped by their files so that each model is one call.

use std::{ops::Range, sync::Arc};

use glam::Quat;

use crate::{
    geometry::Model,
    scenario::{Obstacle, Scenario},
};

/// Each model, with its instances among [`placements`].
pub(super) fn models(scenario: &Scenario) -> Vec<(Arc<Model>, Range<u32>)> {
    let mut end = 0;
    let with_range = |(model, obstacles): (&Arc<Model>, Vec<&Obstacle>)| {
        end += obstacles.len() as u32;
        (model.clone(), end - obstacles.len() as u32..end)
    };
    groups(scenario).map(with_range).collect()
}

/// As `shaders/lit/scenery.wesl` reads them.
pub(super) fn placements(scenario: &Scenario) -> Vec<[u32; 4]> {
    let texels = |obstacle: &Obstacle| {
        let solid = scenario.solid(obstacle);
        let rotation = solid.distances.map_or(Quat::IDENTITY, |(_, rotation)| rotation);
        [solid.centre.extend(obstacle.scale.unwrap_or(1.0) as f32), rotation.into()].map(bytemuck::cast)
    };
    groups(scenario).flat_map(|(_, obstacles)| obstacles).flat_map(texels).collect()
}

fn groups(scenario: &Scenario) -> impl Iterator<Item = (&Arc<Model>, Vec<&Obstacle>)> {
    scenario.files.iter().filter_map(|(name, asset)| {
        let made_of_it = scenario.obstacles.iter().filter(|obstacle| obstacle.file.as_ref() == Some(name));
        Some((asset.model()?, made_of_it.collect::<Vec<_>>())).filter(|(_, obstacles)| !obstacles.is_empty())
    })
}
