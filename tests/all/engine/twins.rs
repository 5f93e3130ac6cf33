//! Rules in WGSL, held against their twins in float64.

use murmuration::{
    Scenario, State,
    glam::DVec3,
    internals::{Expected, Steering, own_random, step_boid_with},
    state::Boid,
};

use crate::{
    custom::{SEE, STEER},
    dice::{random_case, rolls},
    support::*,
};

type Neighbours<'a, 'b> = &'a [(&'b Boid, DVec3)];

struct Pair {
    sums: &'static str,
    see: &'static str,
    steer: &'static str,
    twin: fn(&Context, &Boid, Neighbours, &mut [f64]) -> Steering,
}

/// Every species has the attributes `charge` and `tally`, except that `s1` lacks the second.
struct Context<'a>(&'a Scenario, &'a State);

impl Context<'_> {
    fn parameter(&self, name: &str) -> f64 {
        f64::from(self.0.parameters[name].numbers()[0] as f32)
    }

    fn charge(&self, boid: &Boid) -> f64 {
        self.1.attributes["charge"][self.1.boids.partition_point(|other| other.id < boid.id)].into()
    }
}

fn steering(terms: impl Iterator<Item = DVec3> + Clone) -> Steering {
    Steering { force: terms.clone().sum(), size: terms.map(DVec3::length).sum(), is_borderline: false }
}

/// Charges that attract and spread, with a parameter and the time.
const CHARGES: Pair = Pair {
    sums: "pull = 'vector', total = 'number'",
    see: "return Sums(other.attributes.charge * unit(other.offset), other.attributes.charge);",
    steer: "(*next).charge = (me.attributes.charge + sums.total) / f32(me.neighbours + 1u);
        (*next).tally += dt + time;
        return parameters.push * me.attributes.charge * sums.pull;",
    twin: |context, boid, neighbours, next| {
        let total: f64 = neighbours.iter().map(|(other, _)| context.charge(other)).sum();
        next[0] = (context.charge(boid) + total) / (neighbours.len() + 1) as f64;
        next[1] += context.0.dt * (1 + context.1.step) as f64;
        let factor = context.parameter("push") * context.charge(boid);
        steering(neighbours.iter().map(|(other, offset)| factor * context.charge(other) * offset.normalize_or_zero()))
    },
};

/// Every other field of `Me` and `Other`, with the number of neighbours inside `see`.
const FIELDS: Pair = Pair {
    sums: "mix = 'vector', roll = 'number'",
    see: "let weight = f32(other.id % 5u + 2u * other.species + me.species + me.id % 3u + me.fed) / f32(me.neighbours);
        return Sums(weight * other.velocity * other.distance / parameters.reach, f32(other.id));",
    steer: "(*next).charge = sums.roll;
        (*next).tally = abs(me.position.y);
        return (sums.mix - me.velocity) * 0.01 / dt;",
    twin: |context, boid, neighbours, next| {
        next[0] = neighbours.iter().map(|(other, _)| other.id as f64).sum();
        next[1] = boid.position.y.abs().into();
        let terms = neighbours.iter().map(|(other, offset)| {
            let weight =
                (other.id % 5 + boid.id % 3) as u32 + 2 * other.species as u32 + boid.species as u32 + boid.fed;
            f64::from(weight) / neighbours.len() as f64 * other.velocity.as_dvec3() * offset.length()
                / context.parameter("reach")
        });
        steering(terms.chain([-boid.velocity.as_dvec3()]).map(|term| term * 0.01 / context.0.dt))
    },
};

/// A threshold, a loop and random numbers.
const ZONES: Pair = Pair {
    sums: "away = 'vector', close = 'number'",
    see: "if other.distance < 0.5 * parameters.reach { return Sums(-other.offset, 1.0); }
        return Sums();",
    steer: "var luck = 0.0;
        for (var n = 0u; n < 3u; n++) { luck += random(me, n); }
        (*next).charge = luck;
        (*next).tally = sums.close;
        return parameters.push * luck * sums.away / parameters.reach;",
    twin: |context, boid, neighbours, next| {
        let (luck, reach) =
            ((0..3).map(|n| own_random(context.0, context.1, boid.id, n)).sum(), context.parameter("reach"));
        let close = neighbours.iter().filter(|(_, offset)| offset.length() < 0.5 * reach);
        (next[0], next[1]) = (luck, close.clone().count() as f64);
        Steering {
            is_borderline: neighbours.iter().any(|(_, offset)| (offset.length() / reach - 0.5).abs() < 2e-6),
            ..steering(close.map(|(_, offset)| -context.parameter("push") * luck * offset / reach))
        }
    },
};

impl Pair {
    /// `scenario` with this rule beside each species' others.
    fn added_to(&self, scenario: &Scenario) -> Scenario {
        let (reach, dt) = (scenario.world.size.iter().copied().fold(f64::MAX, f64::min), scenario.dt);
        let reach = scenario.species[0].vision.as_ref().and_then(|vision| vision.radius).unwrap_or(reach);
        let code = format!("{SEE} {{ {} }}\n{STEER} {{ {} }}", self.see, self.steer);
        let mut changes = vec![format!("parameters={{ reach = {reach}, push = {} }}", 0.01 * reach / dt / dt)];
        for name in scenario.species.keys() {
            let tally = if name == "s1" { "" } else { ", tally = 2" };
            changes.push(format!("species.{name}.attributes={{ charge = {{ min = 0.1, max = 1 }}{tally} }}"));
            changes.push(format!("species.{name}.custom={{ sums = {{ {} }}, wgsl = {code:?} }}", self.sums));
        }
        changes.push("species.s0.variation.custom=0.5".to_owned());
        changed(scenario, &changes.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn expected(&self, scenario: &Scenario, before: &State, boid: &Boid) -> Expected {
        let twin = |boid: &Boid, neighbours: Neighbours, next: &mut [f64]| {
            (self.twin)(&Context(scenario, before), boid, neighbours, next)
        };
        step_boid_with(scenario, before, boid, None, Some(&twin))
    }

    fn assert_matches_in_random_scenarios(&self, seed: u64) {
        let (mut compared, mut left_out) = (0, 0);
        for (mut scenario, mut state) in rolls(seed, 10, random_case) {
            (scenario.worms, state.step) = (None, 3);
            state.boids.iter_mut().for_each(|boid| boid.fed = boid.id as u32 % 4);
            let scenario = self.added_to(&scenario);
            let mut simulation = run_from(&scenario, &state, 0);
            let before = state_of(&simulation);
            simulation.run(1).unwrap();
            let after = state_of(&simulation);
            for (row, boid) in before.boids.iter().enumerate() {
                let expected = self.expected(&scenario, &before, boid);
                (compared, left_out) = (compared + 1, left_out + u32::from(expected.is_borderline));
                if expected.is_borderline {
                    continue;
                }
                expected
                    .compare(&scenario, &after.boids[row])
                    .unwrap_or_else(|fault| panic!("{fault} in\n{}", scenario.to_toml()));
                for (values, wanted) in after.attributes.values().zip(&expected.attributes) {
                    assert!(
                        (f64::from(values[row]) - wanted).abs() <= 2e-6 * wanted,
                        "{} for {expected:?}",
                        values[row]
                    );
                }
            }
        }
        assert!(compared > 1000 && left_out * 50 < compared, "{left_out} of {compared} were left out");
    }

    /// A sample can't match boid by boid. Its errors must be small, and must cancel over the crowd.
    fn assert_unbiased_in_a_crowd(&self) {
        let crowd = self.added_to(&scenario(
            "neighbour_budget = 600
            world = { size = [100, 100], edges = 'open' }
            species.s0 = { count = 4000, vision.radius = 12, start = { size = [20, 20], heading = [1, 0] } }",
        ));
        let (before, simulation) = (State::start(&crowd), run(&crowd, 1));
        assert!(simulation.read_status().wait().unwrap().sampled > 3900);
        let after = state_of(&simulation);
        let (mut along, mut error, mut size, mut got, mut wanted) = (0.0, 0.0, 0.0, [0.0; 2], [0.0; 2]);
        for (row, boid) in before.boids.iter().enumerate().step_by(7) {
            let expected = self.expected(&crowd, &before, boid);
            let [own, exact] =
                [after.boids[row].velocity.as_dvec3(), expected.velocity].map(|new| new - boid.velocity.as_dvec3());
            (along, error, size) =
                (along + own.dot(exact), error + own.distance_squared(exact), size + exact.length_squared());
            for index in 0..2 {
                got[index] += f64::from(after.attributes[index][row]);
                wanted[index] += expected.attributes[index];
            }
        }
        assert!((along / size - 1.0).abs() < 0.02 && error < 0.02 * size, "{}, {}", along / size, error / size);
        assert!((0..2).all(|index| (got[index] / wanted[index] - 1.0).abs() < 0.02), "{got:?} for {wanted:?}");
    }
}

#[test]
fn attributes_parameters_and_the_time() {
    CHARGES.assert_matches_in_random_scenarios(11);
}

#[test]
fn every_field_of_both_boids() {
    FIELDS.assert_matches_in_random_scenarios(12);
}

#[test]
fn a_threshold_a_loop_and_random_numbers() {
    ZONES.assert_matches_in_random_scenarios(13);
}

#[test]
fn sampled_crowds() {
    [CHARGES, FIELDS, ZONES].iter().for_each(Pair::assert_unbiased_in_a_crowd);
}

#[test]
fn the_benchmarks_rule_is_the_three_classic_ones() {
    let [built_in, own] = ["dense-2d", "dense-2d-custom"].map(|name| {
        Scenario::from_file(project_path(&format!("benches/scenarios/{name}.toml"))).unwrap().scaled_to(1500)
    });
    let (before, after) = (State::start(&built_in), state_of(&run(&own, 1)));
    for (boid, got) in before.boids.iter().zip(&after.boids) {
        let expected = step_boid_with(&built_in, &before, boid, None, None);
        assert!(expected.is_borderline || expected.compare(&built_in, got).is_ok(), "{got:?} is not {expected:?}");
    }
}

#[test]
fn the_benchmarks_circles_move_as_flame_gpus_do() {
    let circles = Scenario::from_file(project_path("benches/scenarios/circles.toml")).unwrap().scaled_to(1000);
    let [before, after] = [3, 4].map(|steps| state_of(&run(&circles, steps)));
    for (agent, moved) in before.boids.iter().zip(&after.boids) {
        let offsets = before.boids.iter().map(|other| (other.position - agent.position).as_dvec3());
        let near: Vec<_> = offsets.filter(|offset| (1e-9..2.0).contains(&offset.length())).collect();
        let pull = |offset: &DVec3| 0.05 * (-std::f64::consts::TAU * offset.length() / 2.0).sin() * offset.normalize();
        let step = near.iter().map(pull).sum::<DVec3>() / near.len().max(1) as f64;
        assert!(moved.position.as_dvec3().distance(agent.position.as_dvec3() + step) < 2e-6, "{agent:?}");
    }
}
