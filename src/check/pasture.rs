//! Checks births, deaths and fields, on the scenario in `pasture.toml`.

use glam::DVec3;

use super::{Finding, advance, require};
use crate::{
    Gpu, Scenario, Simulation,
    reference::{Deeds, Me, WorldTwin, step_world},
};

const STEPS: u32 = 14;
const SHEEP: usize = 0;
const GRASS: usize = 0;
const SCENT: usize = 1;

struct Pasture;

impl WorldTwin for Pasture {
    fn steer(&self, me: &Me<'_>, next: &mut [f64]) -> Deeds {
        let (position, velocity, mut deeds) =
            (me.boid.position.as_dvec3(), me.boid.velocity.as_dvec3(), Deeds::default());
        if me.boid.species != SHEEP {
            next[0] += f64::from(me.meals);
            deeds.deposits[SCENT] = me.random(0) - 0.25;
            return Deeds {
                child: (me.random(1) < 0.2)
                    .then(|| (next.to_vec(), position - velocity, velocity * (0.5 + me.random(2)))),
                ..deeds
            };
        }
        next[0] += me.taken[GRASS] + 0.1 * me.age - me.sense(SCENT, position + 3.0 * velocity);
        (deeds.takes[GRASS], deeds.deposits[GRASS]) = (me.random(2) + 0.25, 0.125);
        if me.random(1) < 0.3 {
            next[0] /= 2.0;
            deeds.child = Some((next.to_vec(), position + 2.0 * velocity, -velocity));
        }
        Deeds { force: me.slope(GRASS, position), dies: me.random(0) < 0.03, ..deeds }
    }

    fn grow(&self, field: usize, value: f64, position: DVec3, sense: &dyn Fn(usize, DVec3) -> f64) -> f64 {
        if field == GRASS { value + 0.1 * position.x - sense(SCENT, position) } else { value }
    }
}

/// With some changes.
fn pasture(changes: &[&str]) -> Finding<Scenario> {
    let changes = changes.iter().map(|change| change.parse()).collect::<Result<Vec<_>, _>>()?;
    Ok(Scenario::from_toml(include_str!("pasture.toml"), "pasture")?.with(&changes)?)
}

pub(super) async fn against_reference(gpu: &Gpu) -> Finding {
    compare(gpu, &pasture(&[])?).await
}

async fn compare(gpu: &Gpu, scenario: &Scenario) -> Finding {
    let (mut simulation, mut compared) = (Simulation::new(gpu, scenario)?, 0);
    let mut before = simulation.read_state().await?;
    for _ in 0..STEPS {
        advance(&mut simulation, 1).await?;
        let (after, expected) = (simulation.read_state().await?, step_world(scenario, &before, &Pasture));
        if !expected.is_borderline {
            expected.compare(scenario, &before, &after).map_err(|fault| format!("in step {}, {fault}", after.step))?;
            compared += 1;
        }
        before = after;
    }
    require(compared > STEPS / 3, || format!("only {compared} steps could be compared"))?;
    Ok(format!("{compared} steps of births, deaths and fields match float64"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_match_float64_with_every_kind_of_edge_in_2d_and_3d() {
        let gpu = Gpu::new().unwrap();
        let solid = ["world.size=[14, 10, 11]", "fields.grass.cells=[4, 3, 5]", "fields.scent.cells=[3, 1, 3]"];
        let cases: [&[&str]; 6] = [
            &[],
            &["world.edges=wrap", "species.wolf.catch.one_at_a_time=false", "fields.scent.cells=[1, 1]"],
            &["world.edges=bounce", "dt=0.5", "species.sheep.lifespan=3", "species.sheep.capacity=210"],
            &["world.edges=open", "fields.grass.diffuse=1", "fields.grass.decay=0.5"],
            &[&solid[..], &["world.edges=wrap"]].concat(),
            &[&solid[..], &["world.edges=['bounce', 'exit', 'wrap']", "fields.grass.diffuse=0.7"]].concat(),
        ];
        for changes in cases {
            let outcome = pollster::block_on(compare(&gpu, &pasture(changes).unwrap()));
            outcome.unwrap_or_else(|fault| panic!("{changes:?}: {fault}"));
        }
    }

    #[test]
    fn a_world_that_is_slightly_wrong_fails() {
        let (gpu, scenario) = (Gpu::new().unwrap(), pasture(&[]).unwrap());
        let mut simulation = Simulation::new(&gpu, &scenario).unwrap();
        let before = simulation.read_state().wait().unwrap();
        simulation.run(1).unwrap();
        let (right, expected) = (simulation.read_state().wait().unwrap(), step_world(&scenario, &before, &Pasture));
        assert_eq!(expected.compare(&scenario, &before, &right), Ok(()));
        let faults: [fn(&mut crate::State); 4] = [
            |state| state.fields[1][3] += 0.001,
            |state| state.boids.truncate(state.boids.len() - 1),
            |state| state.boids.last_mut().unwrap().position.x += 0.01,
            |state| state.attributes[0][5] += 0.001,
        ];
        for fault in faults {
            let mut wrong = right.clone();
            fault(&mut wrong);
            assert!(expected.compare(&scenario, &before, &wrong).is_err());
        }
    }
}
