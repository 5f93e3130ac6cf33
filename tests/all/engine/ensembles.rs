//! Runs that are stepped together give what each gives alone.

use murmuration::{Sampling, Scenario, State, Summary};

use crate::support::{changed, gpu, run, scenario};

const POND: &str = "world.size = [90, 70]
    worms = { rate = 1.5, lifetime = 9 }
    [species.boid]
    count = 120
    speed = { min = 1, max = 2 }
    vision.radius = 9
    separation = { radius = 3, weight = 0.1 }
    alignment.weight = 0.1
    noise = 10
    flee = { from = ['hawk'], radius = 12, weight = 0.05 }
    forage = { radius = 15, weight = 0.05, eat_radius = 2 }
    [species.hawk]
    count = 6
    speed = { min = 2, max = 3 }
    vision.nearest = 2
    flocks_with = ['boid']
    cohesion.weight = 0.1
    catch = { prey = ['boid'], radius = 1.5 }";

fn sampling(steps: u64) -> Sampling {
    Sampling::new(steps, steps / 3, 4.try_into().unwrap())
}

fn together(scenarios: &[Scenario], steps: u64) -> Vec<Summary> {
    let runs: Vec<_> = scenarios.iter().map(|scenario| (scenario.clone(), State::start(scenario))).collect();
    Summary::of_runs(&gpu(), &runs, "boid", sampling(steps)).unwrap()
}

/// They differ in every kind of number, and some in structure.
fn assorted() -> Vec<Scenario> {
    let ball = "obstacles=[{ shape = 'ball', centre = [40, 30], radius = 9 }]";
    let changes: [&[&str]; 11] = [
        &[],
        &["seed=2", "species.boid.count=300", "worms.rate=4"],
        &[ball],
        &["world.size=[200, 40]", "dt=0.5", "species.hawk.count=3"],
        &["world.edges=open"],
        &["neighbour_budget=16", "species.boid.vision.radius=30"],
        &[ball, "seed=3", "world.size=[60, 60]"],
        &["world.edges=open", "seed=4", "species.boid.speed.max=9"],
        &["species.boid.count=700", "species.boid.start={ size = [2, 2] }"],
        &["species.boid.count=800", "seed=5"],
        &["worms.lifetime=2", "species.boid.noise=90"],
    ];
    changes.iter().map(|changes| changed(&scenario(POND), changes)).collect()
}

#[test]
fn no_run_depends_on_those_that_it_is_stepped_with() {
    let mut scenarios = assorted();
    let all = together(&scenarios, 24);
    assert!(all.iter().all(|summary| summary.worms_eaten > 0));
    assert!(all.iter().any(|summary| summary.catches > 0) && all.iter().any(|summary| summary.sampled > 0));
    for (index, scenario) in scenarios.chunks(1).enumerate() {
        assert_eq!(together(scenario, 24)[0], all[index], "run {index}");
    }
    scenarios.reverse();
    assert!(together(&scenarios, 24).iter().eq(all.iter().rev()));
}

#[test]
fn each_is_the_run_that_a_simulation_of_its_own_takes() {
    let scenarios = assorted();
    for (index, (found, scenario)) in together(&scenarios, 6).into_iter().zip(&scenarios).enumerate() {
        assert_eq!(found, Summary::of_run(&mut run(scenario, 0), 0, sampling(6)).unwrap(), "run {index}");
    }
}

#[test]
fn more_runs_than_one_ensemble_holds_keep_their_order() {
    let vicsek = Scenario::preset("vicsek").unwrap();
    let scenarios: Vec<_> = (0..300).map(|run| vicsek.scaled_to(10 + run % 7)).collect();
    let all = together(&scenarios, 8);
    assert!(
        all.iter().zip(0..).all(|(summary, run)| summary.count == 10 + run % 7 && *summary == all[run as usize % 7])
    );
}
