//! Chooses a species' cells from the scenario alone, so that the order of sums never depends on history.

use glam::DVec3;

use crate::{
    gpu::Kernels,
    scenario::{Edges, Scenario, members},
};

/// A species with at most this many boids gets a single cell, since brute force is faster than a grid.
const HANDFUL: u32 = 8;
/// Narrow cells leave fewer candidates, but a step moves 36 bytes for each cell. Where a boid has few neighbours, those
/// bytes are what a GPU waits for.
const BOIDS_PER_WIDE_CELL: f64 = 2.0;
/// How many times as many cells a grid for the nearest has where the world doesn't wrap, up to this many boids.
const GRID_MARGIN: f64 = 4.0;
const MOST_WITH_MARGIN: u32 = 1 << 20;
/// Half of what `shaders/grid/cells.wesl` counts exactly, which leaves room outside the world.
pub(in crate::simulation) const MOST_CELLS_PER_AXIS: f64 = 1_048_576.0;

/// The initial radius of `seeker`'s search for the nearest. At the mean density, under 1% of searches must widen it.
pub(in crate::simulation) fn first_radius(scenario: &Scenario, seeker: usize) -> f64 {
    let Some(vision) = &scenario.species[seeker].vision else { return 0.0 };
    let in_view = if scenario.dimensions() == 2 { vision.angle / 360.0 } else { (1.0 - vision.cos_half_angle()) / 2.0 };
    // A search for Voronoi neighbours starts with the nearest in any direction.
    let (nearest, in_view) = if vision.voronoi { (1.0, 1.0) } else { (f64::from(vision.nearest), in_view) };
    let wanted = (nearest + 2.5 * nearest.sqrt() + 2.0) / in_view.max(0.1);
    let there_are: f64 =
        members(scenario.flock_mask(seeker)).map(|species| f64::from(scenario.species[species].count)).sum();

    let (mut low, mut high) = (0.0, world_size(scenario).max_element());
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if there_are * scenario.world.share_within(middle) < wanted { &mut low } else { &mut high }) = middle;
    }
    high.min(vision.radius.filter(|_| !vision.voronoi).unwrap_or(f64::MAX))
}

/// Some boids that look for members of a species.
pub(in crate::simulation) struct Search {
    seekers: u32,
    radius: f64,
    pub for_nearest: bool,
}

/// For each species, the searches that look for it.
pub(in crate::simulation) fn searches(scenario: &Scenario) -> Vec<Vec<Search>> {
    let mut all: Vec<Vec<Search>> = scenario.species.keys().map(|_| Vec::new()).collect();
    for (index, species) in scenario.species.values().enumerate() {
        let mut add = |sought: usize, radius, for_nearest| {
            all[sought].push(Search { seekers: species.count, radius, for_nearest })
        };
        if let Some(vision) = &species.vision {
            let radius = if species.defers() { first_radius(scenario, index) } else { vision.radius.unwrap_or(0.0) };
            members(scenario.flock_mask(index)).for_each(|sought| add(sought, radius, species.defers()));
        }
        for (sought, radius) in scenario.rules(index).into_iter().flat_map(|(_, setup)| setup.sought) {
            add(sought, radius, false);
        }
    }
    all
}

/// Returns the number of cells along each axis, and the size of a cell.
pub(in crate::simulation) fn choose_cells(
    scenario: &Scenario,
    count: u32,
    searches: &[Search],
    kernels: Kernels,
) -> (DVec3, DVec3) {
    let size = world_size(scenario);
    if count <= HANDFUL {
        return (DVec3::ONE, size);
    }
    let room_per_boid = size.element_product() / f64::from(count);
    let useful = searches.iter().filter(|search| search.radius > 0.0);
    let busiest = useful.max_by(|a, b| a.seekers.cmp(&b.seekers).then(a.radius.total_cmp(&b.radius)));
    let radius = busiest.map_or(2.0 * room_per_boid.powf(1.0 / scenario.dimensions() as f64), |search| search.radius);
    let radius = radius.min(size.max_element());

    // Each row costs two look-ups, so thinner rows pay only among many neighbours.
    let rows = rows_per_radius(f64::from(count) * scenario.world.share_within(radius), scenario.dimensions());
    let height = radius / rows;
    let mut wanted = DVec3::new(radius, height, if scenario.dimensions() == 2 { 1.0 } else { height }).min(size);
    // With a whole number of cells to a radius, the boids of a cell have the same spans.
    let is_light = rows == 1.0 && kernels == Kernels::Gpu && busiest.is_none_or(|search| !search.for_nearest);
    let boids_per_cell = if is_light { BOIDS_PER_WIDE_CELL } else { 1.0 };
    wanted.x /= (wanted.element_product() / room_per_boid / boids_per_cell).round().clamp(1.0, 8.0);
    let across = (size / wanted).floor().clamp(DVec3::ONE, DVec3::splat(MOST_CELLS_PER_AXIS));

    // Where cells would far outnumber the boids, they keep their size, and space folds onto a smaller grid.
    let seekers = busiest.map_or(0, |search| search.seekers);
    // A tree and a list of deferred boids take their part of the spatial index.
    let is_fitted = searches.iter().any(|search| search.for_nearest);
    let cells_per_boid = if is_fitted { 1.25 } else { 2.0 };
    let most_cells = (cells_per_boid * f64::from(count)).max(f64::from(seekers) / 8.0).max(1024.0);
    let mut folds = DVec3::ONE;
    while (across / folds).floor().element_product() > most_cells {
        let longest = (across / folds).max_position();
        folds[longest] = (folds[longest] * 1.25).ceil().min(across[longest]);
    }
    let cells = (across / folds).floor();
    let cell_size = size / (cells * folds);
    if !is_fitted || count > MOST_WITH_MARGIN {
        return (cells, cell_size);
    }
    // Cells that are fitted to a gathered flock shrink the grid to its volume. A margin keeps it from folding onto itself.
    let margin = GRID_MARGIN.powf(1.0 / scenario.dimensions() as f64);
    let widened = |axis: usize| {
        let is_free = axis < scenario.dimensions() && scenario.world.edges_along(axis) != Edges::Wrap;
        if is_free { (cells[axis] * margin).floor().min(MOST_CELLS_PER_AXIS) } else { cells[axis] }
    };
    (DVec3::from_array(std::array::from_fn(widened)), cell_size)
}

fn rows_per_radius(neighbours: f64, dimensions: usize) -> f64 {
    let thresholds: &[f64] = if dimensions == 2 { &[30.0, 200.0, 800.0] } else { &[50.0, 1000.0] };
    1.0 + thresholds.iter().filter(|&&threshold| neighbours > threshold).count() as f64
}

/// A 2D world is one unit deep here, which is one cell.
pub(in crate::simulation) fn world_size(scenario: &Scenario) -> DVec3 {
    let size = scenario.world.size.to_dvec3();
    if scenario.dimensions() == 2 { size.with_z(1.0) } else { size }
}
