//! What drawing needs to know of the obstacles. Meshes are grouped by their files and looks, so that each group is one call.

use std::{ops::Range, sync::Arc};

use glam::Quat;

use crate::{
    geometry::Model,
    scenario::{Obstacle, ObstacleLook, Scenario},
};

/// In the order in which they are drawn. A holdout can't wipe out a colour that is there already.
pub(super) const DRAWN_LOOKS: [ObstacleLook; 2] = [ObstacleLook::Holdout, ObstacleLook::Solid];

pub(super) fn looks_vary(scenario: &Scenario) -> bool {
    scenario.obstacles.iter().any(|obstacle| obstacle.look() != ObstacleLook::Solid)
}

/// As `shaders/draw/obstacle_quad.wesl` reads them.
pub(super) fn looks(scenario: &Scenario) -> Vec<[u32; 4]> {
    scenario.obstacles.iter().map(|obstacle| [obstacle.look() as u32; 4]).collect()
}

/// Each model that has this look, with its instances among [`placements`].
pub(super) fn models(scenario: &Scenario, look: ObstacleLook) -> Vec<(Arc<Model>, Range<u32>)> {
    let mut end = 0;
    let with_range = |(model, obstacles): (&Arc<Model>, Vec<&Obstacle>)| {
        end += obstacles.len() as u32;
        (obstacles[0].look() == look).then(|| (model.clone(), end - obstacles.len() as u32..end))
    };
    groups(scenario).filter_map(with_range).collect()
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
    let pairs = scenario.files.iter().flat_map(|file| DRAWN_LOOKS.map(|look| (file, look)));
    pairs.filter_map(|((name, asset), look)| {
        let made_of_it = scenario.obstacles.iter().filter(|own| own.file.as_ref() == Some(name) && own.look() == look);
        Some((asset.model()?, made_of_it.collect::<Vec<_>>())).filter(|(_, obstacles)| !obstacles.is_empty())
    })
}
