//! The index alone, over many worlds at once.

use glam::Vec3;

use super::{Layout, NeighbourIndex, World, layout::Grid};
use crate::{
    Gpu, Scenario, State,
    gpu::Query,
    simulation::{
        pass::{Passes, WormCounts},
        population::Population,
        program::{Program, record},
    },
    state::Boid,
};

/// Each segment's ids in the order of its slots, and the size of its cells.
fn sorted(gpu: &Gpu, runs: &[(Scenario, State)]) -> Vec<(Vec<u32>, Vec3)> {
    let worlds: Vec<_> =
        runs.iter().map(|(scenario, state)| World { scenario, id_limit: state.boids.len() as u32 }).collect();
    let (layout, mut passes) = (Layout::new(&worlds), Passes::default());
    layout.add_passes(&worlds, &mut passes);

    // Each world keeps its own ids, so they are written over those of one large flock.
    let boids: Vec<Boid> = runs.iter().flat_map(|(_, state)| state.boids.clone()).collect();
    let renumbered: Vec<_> = boids.iter().zip(0..).map(|(boid, id)| Boid { id, species: 0, ..*boid }).collect();
    let open =
        Scenario::from_toml("world = { size = [1, 1, 1], edges = 'open' }\nspecies.all.count = 1", "open").unwrap();
    let population = Population::new(gpu, &open, &renumbered);
    gpu.write(&population.drawable.ids, 0, &boids.iter().map(|boid| boid.id).collect::<Vec<_>>());

    let index = NeighbourIndex::new(gpu, &layout);
    let mut program = Program::new(gpu);
    program.set_passes(gpu, passes, &population.bindings().and(&index.bindings())).unwrap();
    let mut encoder = gpu.encoder("sorted");
    record(&mut encoder, &program.passes, WormCounts { new: 0, all: 0 }, None);
    let ids = Query::<Vec<u32>>::values(&population.drawable.ids, boids.len() as u64);
    let grids = Query::<Vec<Grid>>::values(&index.grids.buffer, layout.grids.len() as u64);
    let (ids, grids) = ids.and(grids).ask_after(gpu, encoder).wait().unwrap();
    grids.iter().map(|grid| (ids[grid.first_slot as usize..][..grid.count as usize].to_vec(), grid.cell_size)).collect()
}

#[test]
fn worlds_that_are_sorted_together_get_the_order_that_each_has_alone() {
    let run = |number: u32| {
        let text = format!(
            "seed = {number}
            world = {{ size = [{side}, 40, 30], edges = '{edges}' }}
            species.bird = {{ count = {birds}, vision = {{ radius = {radius}, nearest = {nearest} }} }}
            species.hawk = {{ count = {hawks}, vision.radius = 9 }}",
            side = 20 + 7 * number,
            edges = ["wrap", "open"][number as usize % 2],
            birds = 100 + 150 * number,
            radius = [3, 40, 6][number as usize % 3],
            nearest = number % 4,
            hawks = 11 * (number % 3),
        );
        let scenario = Scenario::from_toml(&text, "a world").unwrap();
        let mut state = State::start(&scenario);
        // Some have spread beyond their open worlds, each by another factor.
        state.boids.iter_mut().for_each(|boid| boid.position *= 1.0 + (number % 2 * number) as f32);
        (scenario, state)
    };
    let (gpu, runs): (_, Vec<_>) = (Gpu::new().unwrap(), (0..11).map(run).collect());
    let alone: Vec<_> = runs.chunks(1).flat_map(|run| sorted(&gpu, run)).collect();
    assert!(alone.len() == 22 && alone.iter().filter(|(ids, _)| !ids.is_sorted()).count() > 11);
    assert_eq!(sorted(&gpu, &runs), alone);
}
