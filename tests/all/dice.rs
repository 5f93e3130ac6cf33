//! Seeded random scenarios.

use std::fmt::{Debug, Write};

use murmuration::{Scenario, State, glam::Vec3, state::Boid};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{TestRng, TestRunner},
};

use crate::support::{scenario, seeded};

/// The same `count` results for the same seed.
pub fn rolls<T: Debug>(seed: u64, count: u32, roll: impl Fn(&mut Dice) -> T) -> Vec<T> {
    let (strategy, mut runner) =
        (Just(()).prop_perturb(|(), random| roll(&mut Dice(random))), TestRunner::new(seeded(seed, count)));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

pub struct Dice(TestRng);

impl Dice {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    /// Uniform in the logarithm.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn chance(&mut self, odds: f64) -> bool {
        self.0.random_bool(odds)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())]
    }

    fn names(&mut self, species: usize) -> Vec<String> {
        let sure = self.0.random_range(0..species);
        (0..species).filter(|&index| index == sure || self.chance(0.4)).map(|index| format!("s{index}")).collect()
    }

    pub fn place(&mut self, size: &[f64]) -> Vec<f64> {
        size.iter().map(|side| self.between(0.0, *side)).collect()
    }
}

const FALLOFFS: [&str; 4] = ["linear", "inverse", "spring", "exponential"];

fn random_species(dice: &mut Dice, species: usize, radius: f64, dt: f64, is_flat: bool) -> String {
    let (speed, rate) = (radius / dt * dice.scale(0.02, 2.0), 1.0 / dt);
    let topological = if is_flat { "voronoi = true" } else { "nearest = 16" };
    let kind = dice
        .pick(&["", "", "", "", "nearest = 1,", "nearest = 7,", &format!("{topological},"), "nearest = 27,"])
        .to_owned();
    let sight = if !kind.is_empty() && dice.chance(0.6) { String::new() } else { format!("radius = {radius},") };
    let angle = dice.pick(&[360.0, 360.0, 300.0, 180.0, 70.0]);
    let varied =
        ["speed", "separation", "alignment", "cohesion", "flee", "cruise", "forage", "pointer", "walls", "goals"];
    let spreads = varied.map(|key| format!("variation.{key} = {}", dice.between(0.0, 0.7)));
    let lines = [
        (0.4, spreads.into_iter().filter(|_| dice.chance(0.7)).collect::<Vec<_>>().join("\n")),
        (0.95, format!("vision = {{ {sight} {kind} angle = {angle}, include_self = {} }}", dice.chance(0.5))),
        (0.5, format!("flocks_with = {:?}", dice.names(species))),
        (0.7, format!("speed = {{ min = {}, max = {speed} }}", speed * dice.pick(&[0.0, 0.5, 1.0]))),
        (
            0.8,
            format!(
                "separation = {{ radius = {}, weight = {}, falloff = {:?}, average = {}, excludes = {:?} }}",
                radius * dice.between(0.1, 1.3),
                0.02 * rate * rate,
                dice.pick(&FALLOFFS),
                dice.chance(0.5),
                dice.pick(&["none", "pair", "all"])
            ),
        ),
        (0.8, format!("alignment = {{ weight = {}, mode = {:?} }}", 0.3 * rate, dice.pick(&["match", "mean", "unit"]))),
        (0.8, format!("cohesion = {{ weight = {}, mode = {:?} }}", 0.1 * rate * rate, dice.pick(&["mean", "unit"]))),
        (
            0.5,
            format!(
                "flee = {{ from = {:?}, radius = {}, weight = {}, falloff = {:?} }}",
                dice.names(species),
                radius * dice.scale(0.5, 3.0),
                0.01 * rate * rate,
                dice.pick(&["linear", "inverse", "spring", "exponential", "sidestep", "sidestep"])
            ),
        ),
        (
            if is_flat { 0.0 } else { 0.25 },
            format!("stoop = {{ height = {}, speed = {speed}, weight = {} }}", 0.3 * radius, 0.1 * speed * rate),
        ),
        (0.25, format!("catch = {{ prey = {:?}, radius = {} }}", dice.names(species), radius * dice.scale(0.05, 0.3))),
        (
            0.4,
            format!(
                "forage = {{ radius = {}, weight = {}, eat_radius = {} }}",
                3.0 * radius,
                0.1 * rate * rate,
                radius / 4.0
            ),
        ),
        (0.4, format!("cruise = {{ speed = {speed}, weight = {} }}", 0.2 * rate)),
        (0.3, format!("drag = {}", 0.1 * rate)),
        (0.4, format!("max_turn = {}", dice.scale(1.0, 250.0) * rate)),
    ];
    lines.into_iter().filter(|(odds, _)| dice.chance(*odds)).map(|(_, line)| line + "\n").collect()
}

/// It has nothing random in its rules, and no obstacles, which the reference leaves out.
pub fn random_case(dice: &mut Dice) -> (Scenario, State) {
    let (dimensions, species) = (dice.pick(&[2, 3]), dice.pick(&[1, 1, 1, 2, 2, 3]));
    let (radius, dt) = (dice.scale(0.01, 100.0), dice.pick(&[1.0, 0.01, 0.25]));
    let mut edges: Vec<_> = (0..dimensions).map(|_| dice.pick(&["wrap", "wrap", "bounce", "open"])).collect();
    if dice.chance(0.5) {
        edges = vec![edges[0]; dimensions];
    }
    let size: Vec<f64> =
        (0..dimensions).map(|_| radius * dice.pick(&[0.7, 1.5, 2.5, 3.0, 6.0, 12.0, 20.0, 300.0])).collect();
    let mut text = format!("dt = {dt}\n[world]\nsize = {size:?}\nedges = {edges:?}\n");
    if dice.chance(0.4) {
        let (weight, wind) = (0.01 / dt / dt, dice.place(&vec![0.1 * radius / dt / dt; dimensions]));
        writeln!(
            text,
            "walls = {{ margin = {radius}, weight = {weight} }}\ncentre_pull = {}\nwind = {wind:?}",
            weight / 100.0
        )
        .unwrap();
    }
    if dice.chance(0.5) {
        let (weight, falloff) = (dice.between(-0.1, 0.1) / dt / dt, dice.pick(&FALLOFFS));
        writeln!(
            text,
            "[pointer]\nradius = {}\nweight = {weight}\nfalloff = {falloff:?}\nposition = {:?}",
            3.0 * radius,
            dice.place(&size)
        )
        .unwrap();
    }
    (0..4).for_each(|_| writeln!(text, "[[worms.planned]]\nstep = 0\nposition = {:?}", dice.place(&size)).unwrap());
    for _ in 0..dice.pick(&[0, 0, 1, 3]) {
        let (place, weight) = (dice.place(&size), dice.between(-0.1, 0.1) * radius / dt / dt);
        let own = [
            format!("kind = 'point'\ncentre = {place:?}"),
            format!("kind = 'point'\ncentre = {place:?}\nradius = {}", 4.0 * radius),
            format!("kind = 'direction'\ndirection = {place:?}\nspecies = {:?}", dice.names(species)),
        ];
        writeln!(text, "[[goals]]\nweight = {weight}\n{}", own[dice.pick(&[0, 1, 2])]).unwrap();
    }
    for index in 0..species {
        let radius = radius * dice.pick(&[1.0, 1.0, 0.4, 2.0]);
        write!(text, "[species.s{index}]\ncount = 0\n{}", random_species(dice, species, radius, dt, size.len() == 2))
            .unwrap();
    }

    // Some gather round one place, which may be on a seam. In an open world they may all be far outside.
    let (gathering, spread) =
        (if dice.chance(0.5) { vec![0.0; dimensions] } else { dice.place(&size) }, radius * dice.scale(0.3, 5.0));
    let away = dice.pick(&[0.0, -40.0]) * radius;
    let boids = (0..dice.pick(&[2, 30, 200, 400, 900])).map(|id| {
        let (mut position, mut velocity, gathers, rests) =
            (Vec3::ZERO, Vec3::ZERO, dice.chance(0.5), dice.chance(0.02));
        for (axis, &side) in size.iter().enumerate() {
            let place = if gathers { gathering[axis] + dice.between(-spread, spread) } else { dice.between(0.0, side) };
            position[axis] = if edges[axis] == "open" { place + away } else { place.rem_euclid(side) } as f32;
            velocity[axis] = if rests { 0.0 } else { dice.between(-0.4, 0.4) * radius / dt } as f32;
        }
        Boid::new(3 * id + 1, dice.pick(&[0, 0, 0, 1, 1, 2]) % species, position, velocity)
    });
    (scenario(&text), State::from_boids(boids.collect()))
}
