//! Chooses each species' cells from the scenario alone, so that the order of sums never depends on history.
//!
//! Every species has a grid of its own within one table, and so a range of slots of its own. A search
//! for hawks then walks only hawks, in cells that suit them.

use glam::DVec3;

use super::records::Grid;
use crate::scenario::Scenario;

/// The boids under one leaf of the tree, as in `shaders/base/types.wesl`.
const LEAF: u32 = 16;
/// A species this small is quicker to go through than to look up.
const HANDFUL: u32 = 8;
/// Half of what `shaders/grid/cells.wesl` counts exactly, which leaves room outside the world.
const MOST_CELLS_PER_AXIS: f64 = 1_048_576.0;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub grids: Vec<Grid>,
    pub cells: u32,
    pub nodes: u32,
}

impl Layout {
    pub fn new(scenario: &Scenario) -> Self {
        let mut layout = Self { grids: Vec::new(), cells: 0, nodes: 0 };
        let mut first_slot = 0;
        for (index, species) in scenario.species.values().enumerate() {
            let searches = searches_of(scenario, index);
            let (cells, cell_size) = choose_cells(scenario, species.count, &searches);
            let needs_tree = searches.iter().any(|search| search.for_nearest);
            let leaves = if needs_tree { species.count.div_ceil(LEAF).next_power_of_two() } else { 0 };
            layout.grids.push(Grid {
                cells: cells.as_vec3(),
                per_cells: cells.recip().as_vec3(),
                cell_size: cell_size.as_vec3(),
                cells_per_unit: cell_size.recip().as_vec3(),
                first_cell: layout.cells,
                first_slot,
                count: species.count,
                first_node: layout.nodes,
                leaves,
                ..Grid::default()
            });
            first_slot += species.count;
            layout.cells += cells.element_product() as u32;
            layout.nodes += 2 * leaves;
        }
        layout
    }

    /// How many boids that `seeker` flocks with lie in one row of a search of this radius, at the mean density.
    pub fn row_count(&self, scenario: &Scenario, seeker: usize, radius: f64) -> f64 {
        let size = world_size(scenario);
        let in_row = |grid: &Grid| {
            let row = (grid.cell_size.as_dvec3() + DVec3::X * 2.0 * radius).min(size);
            f64::from(grid.count) * (row / size).element_product()
        };
        members(scenario.flock_mask(seeker)).map(|species| in_row(&self.grids[species])).sum()
    }
}

/// The species whose bits are set.
pub(crate) fn members(mask: u32) -> impl Iterator<Item = usize> {
    (0..u32::BITS as usize).filter(move |index| mask >> index & 1 == 1)
}

/// Where `seeker`'s search for its nearest starts: at the mean density, fewer than one in a hundred has to widen it.
pub(crate) fn first_radius(scenario: &Scenario, seeker: usize) -> f64 {
    let Some(vision) = &scenario.species[seeker].vision else { return 0.0 };
    let in_view = if scenario.dimensions() == 2 { vision.angle / 360.0 } else { (1.0 - vision.cos_half_angle()) / 2.0 };
    let nearest = f64::from(vision.nearest);
    let wanted = (nearest + 2.5 * nearest.sqrt() + 2.0) / in_view.max(0.1);
    let there_are: f64 =
        members(scenario.flock_mask(seeker)).map(|species| f64::from(scenario.species[species].count)).sum();

    let (mut low, mut high) = (0.0, world_size(scenario).max_element());
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if there_are * scenario.world.share_within(middle) < wanted { &mut low } else { &mut high }) = middle;
    }
    high.min(vision.radius.unwrap_or(f64::MAX))
}

/// Some boids that look for members of a species.
struct Search {
    seekers: u32,
    radius: f64,
    for_nearest: bool,
}

fn searches_of(scenario: &Scenario, sought: usize) -> Vec<Search> {
    let mut searches = Vec::new();
    for (index, species) in scenario.species.values().enumerate() {
        let within = |radius| Search { seekers: species.count, radius, for_nearest: false };
        if let Some(vision) = species.vision.as_ref().filter(|_| scenario.flock_mask(index) >> sought & 1 == 1) {
            searches.push(match vision.nearest {
                0 => within(vision.radius.unwrap_or(0.0)),
                _ => Search { for_nearest: true, ..within(first_radius(scenario, index)) },
            });
        }
        let flees = species.flee.as_ref().filter(|flee| scenario.species_mask(&flee.from) >> sought & 1 == 1);
        searches.extend(flees.map(|flee| within(flee.radius)));
        searches.extend(scenario.catch_radius(sought, index).map(within));
    }
    searches
}

/// The table's cells along each axis, and their size.
fn choose_cells(scenario: &Scenario, count: u32, searches: &[Search]) -> (DVec3, DVec3) {
    let size = world_size(scenario);
    if count <= HANDFUL {
        return (DVec3::ONE, size);
    }
    let room_per_boid = size.element_product() / f64::from(count);
    let useful = searches.iter().filter(|search| search.radius > 0.0);
    let busiest = useful.max_by(|a, b| a.seekers.cmp(&b.seekers).then(a.radius.total_cmp(&b.radius)));
    let radius = busiest.map_or(2.0 * room_per_boid.powf(1.0 / scenario.dimensions() as f64), |search| search.radius);
    let radius = radius.min(size.max_element());

    // Each row costs two look-ups, so thinner rows pay only among many neighbours. Narrower cells are nearly free.
    let neighbours = f64::from(count) * scenario.world.share_within(radius);
    let height = radius / rows_per_radius(neighbours, scenario.dimensions());
    let mut wanted = DVec3::new(radius, height, if scenario.dimensions() == 2 { 1.0 } else { height }).min(size);
    wanted.x = (room_per_boid / (wanted.y * wanted.z)).clamp(wanted.x / 8.0, wanted.x);
    let across = (size / wanted).floor().clamp(DVec3::ONE, DVec3::splat(MOST_CELLS_PER_AXIS));

    // Cells never outgrow the radius. Where they would far outnumber the boids, space folds onto a smaller table.
    let seekers = busiest.map_or(0, |search| search.seekers);
    let most_cells = (2.0 * f64::from(count)).max(f64::from(seekers) / 8.0).max(1024.0);
    let mut folds = DVec3::ONE;
    while (across / folds).floor().element_product() > most_cells {
        let longest = (across / folds).max_position();
        folds[longest] = (folds[longest] * 1.25).ceil().min(across[longest]);
    }
    let cells = (across / folds).floor();
    (cells, size / (cells * folds))
}

fn rows_per_radius(neighbours: f64, dimensions: usize) -> f64 {
    let thresholds: &[f64] = if dimensions == 2 { &[30.0, 200.0, 800.0] } else { &[50.0, 1000.0] };
    1.0 + thresholds.iter().filter(|&&threshold| neighbours > threshold).count() as f64
}

/// A 2D world is one unit deep here, which is one cell.
fn world_size(scenario: &Scenario) -> DVec3 {
    let size = scenario.world.size.to_dvec3();
    if scenario.dimensions() == 2 { size.with_z(1.0) } else { size }
}
