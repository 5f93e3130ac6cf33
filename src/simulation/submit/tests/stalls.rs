//! The real adapter, taken for one so slow that small flocks are rationed, split and stalled.

use std::sync::LazyLock;

use crate::{
    Gpu, Sampling, Scenario, Simulation, State, Summary,
    gpu::Kernels,
    simulation::{passes::work::Crowding, submit::Submit},
    state::Event,
};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

const SLOW: f64 = 4e5;
/// It takes several steps in a batch, so that some are queued behind a stall.
const BRISK: f64 = 1.5e7;
const FAST: f64 = 1e15;

/// In step 6 everyone jumps to nearly one place. Every kind of search is on, and the host's state changes in each step.
const SUDDEN_CROWD: &str = "world.size = [400, 400]
    worms = { rate = 9, lifetime = 4 }
    obstacles = [{ shape = 'ball', centre = [90, 90], radius = 20 }]
    timeline = [
        { key = 'species.fish.cohesion.weight', steps = [0, 6, 7], values = [0.01, 0.01, 0.02] },
        { key = 'obstacles.0.centre', steps = [0, 20], values = [[90, 90], [120, 90]] },
    ]
    [species.fish]
    count = 4001
    vision.radius = 6
    cohesion.weight = 0.01
    forage = { radius = 30, weight = 0.01, eat_radius = 3 }
    flee = { from = ['shark'], radius = 9, weight = 0.2 }
    attributes.met = 0
    custom.sums = { others = 'number' }
    custom.wgsl = '''
    fn see(me: Me, other: Other) -> Sums { return Sums(other.distance / f32(me.neighbours)); }
    fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
        (*next).met += sums.others;
        return select(Vector(), 0.995 * (Vector(300.0) - me.position), time == 6.0) - me.velocity;
    }'''
    [species.shark]
    count = 700
    vision.nearest = 3
    flocks_with = ['fish']
    cohesion.weight = 0.5
    drag = 0.9
    catch = { prey = ['fish'], radius = 0.5 }";

fn scenario(text: &str, changes: &[&str]) -> Scenario {
    let changes: Vec<_> = changes.iter().map(|change| change.parse().unwrap()).collect();
    Scenario::from_toml(text, "test").unwrap().with(&changes).unwrap()
}

fn adapter(kernels: Kernels, speed: f64) -> Gpu {
    let mut gpu = GPU.with_speed(speed);
    gpu.kernels = kernels;
    gpu
}

/// All that a run gives, and its submits and stalls.
fn outcome(gpu: &Gpu, scenario: &Scenario, steps: u64) -> ((State, Vec<Event>, crate::Status), [u64; 2]) {
    let mut simulation = Simulation::new(gpu, scenario).unwrap();
    simulation.record_events();
    simulation.inspect(Some(7));
    simulation.run(steps).unwrap();
    let (state, status) = (simulation.read_state().wait().unwrap(), simulation.read_status().wait().unwrap());
    ((state, simulation.take_events().unwrap(), status), [simulation.submits(), simulation.submitter.stalls])
}

#[test]
fn a_sudden_crowd_stalls_a_step_and_changes_no_result() {
    for kernels in [Kernels::Gpu, Kernels::Cpu] {
        for budget in ["neighbour_budget=0", "neighbour_budget=1500"] {
            let scenario = scenario(SUDDEN_CROWD, &[budget]);
            for steps in [8, 11] {
                let (whole, counts) = outcome(&adapter(kernels, FAST), &scenario, steps);
                assert!(counts == [1, 0] && whole.0.catches > 0 && whole.0.worms_eaten > 0, "{counts:?}");
                for speed in [SLOW, BRISK] {
                    let (split, [submits, stalls]) = outcome(&adapter(kernels, speed), &scenario, steps);
                    assert!(split == whole, "{kernels:?}, {budget}, {steps} steps at {speed}");
                    assert!(stalls > 0 && submits > stalls, "{submits} submits and {stalls} stalls at {speed}");
                }
            }
        }
    }
}

#[test]
fn a_clump_that_follows_its_nearest_stalls_in_the_grid_and_the_tree_and_changes_no_result() {
    let text = "world = { size = [90, 90, 90], edges = 'open' }
        species.bird = { count = 3000, vision.nearest = 7, cohesion.weight = 0.5, start.size = [1e-4, 1e-4, 1e-4] }";
    for changes in [&["neighbour_budget=0"][..], &["neighbour_budget=64"], &["species.bird.start.size=[9, 9, 9]"]] {
        let scenario = scenario(text, changes);
        let [(whole, _), (split, [_, stalls])] = [FAST, 1e5].map(|speed| outcome(&GPU.with_speed(speed), &scenario, 3));
        assert!(split == whole && stalls > 0, "{changes:?}: {stalls} stalls");
    }
}

#[test]
fn so_does_one_that_follows_its_voronoi_neighbours() {
    let text = "world.size = [90, 90]
        species.bird = { count = 2000, vision.voronoi = true, cohesion.weight = 0.5, start.size = [2, 2] }";
    for changes in [&["world.edges=open"][..], &["neighbour_budget=64"], &["species.bird.lifespan=2.5"]] {
        let scenario = scenario(text, changes);
        let [(whole, _), (split, [_, stalls])] = [FAST, 1e5].map(|speed| outcome(&GPU.with_speed(speed), &scenario, 2));
        assert!(split == whole && stalls > 0, "{changes:?}: {stalls} stalls");
    }
}

#[test]
fn a_search_by_radius_that_has_no_room_stalls_before_it_begins() {
    let crowd =
        scenario("world.size = [1, 1]\nspecies.boid = { count = 5000, vision.radius = 9 }", &["neighbour_budget=0"]);
    let speed = 2e6;
    let mut simulation = Simulation::new(&adapter(Kernels::Gpu, speed), &crowd).unwrap();
    // The sort has room, and the search has not.
    let allowance = |crowding| if let Crowding::Sort { .. } = crowding { 5000.0 } else { 0.0 };
    let sort: Vec<_> = simulation.works().iter().map(|work| allowance(work.crowding)).collect();
    simulation.submitter.demand.learn(&sort, 1);
    let (provision, mut encoder) = (simulation.provision().unwrap(), GPU.encoder("test"));
    simulation.record_step(&mut Submit { encoder: &mut encoder, filled: 0.0 }, &provision, None).unwrap();
    simulation.submit(encoder);
    let (neighbours, counters) = simulation.read(simulation.population.query_neighbours()).wait().unwrap();
    assert!(counters[0].rationing.stalled > 0 && neighbours == 0, "{neighbours} of 25 million neighbours");
}

#[test]
fn the_runs_of_an_ensemble_stall_together_and_keep_their_results() {
    let text = "world.size = [99, 99]\nspecies.boid = { count = 900, vision.radius = 5, cohesion.weight = 0.1 }";
    let runs = ["species.boid.start.size=[2, 2]", "seed=2", "species.boid.count=700"].map(|change| {
        let scenario = scenario(text, &[change]);
        let state = State::start(&scenario);
        (scenario, state)
    });
    let sampling = Sampling::new(4, 0, std::num::NonZeroU64::new(2).unwrap());
    let [whole, split] =
        [FAST, 1e5].map(|speed| Summary::of_runs(&GPU.with_speed(speed), &runs, "boid", sampling).unwrap());
    assert_eq!(split, whole);
}

#[test]
fn running_makes_no_buffer() {
    let scenario =
        Scenario::preset("shy").unwrap().scaled_to(3000).with(&["neighbour_budget=0".parse().unwrap()]).unwrap();
    for speed in [4e6, FAST] {
        let gpu = Gpu::new().unwrap().with_speed(speed);
        let mut simulation = Simulation::new(&gpu, &scenario).unwrap();
        simulation.run(200).unwrap();
        let before = gpu.creations();
        simulation.run(200).unwrap();
        assert_eq!((gpu.creations(), simulation.needs_rationing()), (before, speed < FAST));
    }
}
