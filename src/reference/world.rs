//! A step of a whole world in which boids are born and die, and use fields.

use std::cell::{Cell, RefCell};

use glam::DVec3;

use super::{Expected, Steering, edges, fields::Cells, keyed, offset, own_random, step_boid_with, vector};
use crate::{
    Scenario, State,
    scenario::{Edges, MAX_FIELDS},
    state::Boid,
};

/// The code of a scenario in float64.
pub trait WorldTwin {
    /// `next` are its attributes, to change.
    fn steer(&self, me: &Me<'_>, next: &mut [f64]) -> Deeds;
    /// For the field with this place. `sense` is as in a rule.
    fn grow(&self, field: usize, value: f64, position: DVec3, sense: &dyn Fn(usize, DVec3) -> f64) -> f64;
}

/// A boid as its rule knows it.
pub struct Me<'a> {
    /// Before the step.
    pub boid: &'a Boid,
    /// In time.
    pub age: f64,
    /// In the last step.
    pub meals: u32,
    /// Likewise, from each field.
    pub taken: [f64; MAX_FIELDS],
    scenario: &'a Scenario,
    state: &'a State,
    is_borderline: &'a Cell<bool>,
}

/// What a rule does in one step.
#[derive(Clone, Debug, Default)]
pub struct Deeds {
    /// What `steer` returns.
    pub force: DVec3,
    /// It has called `die`.
    pub dies: bool,
    /// What it has given to `breed`.
    pub child: Option<Child>,
    /// For each field.
    pub deposits: [f64; MAX_FIELDS],
    /// Likewise.
    pub takes: [f64; MAX_FIELDS],
}

/// Its attributes, its position and its velocity.
pub type Child = (Vec<f64>, DVec3, DVec3);

/// The world after a step.
pub struct ExpectedWorld {
    /// Something lies within rounding of a threshold, so float32 may come to another world.
    pub is_borderline: bool,
    /// For each boid from before the step.
    fates: Vec<Fate>,
    fields: Vec<Vec<f64>>,
}

struct Fate {
    moved: Expected,
    dies: bool,
    child: Option<Child>,
    meals: u32,
    taken: [f64; MAX_FIELDS],
}

impl Me<'_> {
    /// As in a rule.
    pub fn random(&self, n: u32) -> f64 {
        own_random(self.scenario, self.state, self.boid.id, n)
    }

    /// As in a rule.
    pub fn sense(&self, field: usize, position: DVec3) -> f64 {
        self.is_borderline.update(|is_so| is_so || Cells::new(self.scenario, field).is_borderline(position));
        sense(self.scenario, self.state, field, position)
    }

    /// As in a rule.
    pub fn slope(&self, field: usize, position: DVec3) -> DVec3 {
        Cells::new(self.scenario, field).slope(&self.state.fields[field], position)
    }
}

/// From a state that a run has given. Prey that is caught must be killed, since it would start again at random.
pub fn step_world(scenario: &Scenario, state: &State, twin: &dyn WorldTwin) -> ExpectedWorld {
    let (present, is_borderline) = (&*keyed(scenario, state.step), &Cell::new(false));
    // A slope comes from differences of values as large as this.
    let size = state.fields.values().flatten().fold(1.0, |most: f64, value| most.max(value.abs().into()));
    let act = |(index, boid): (usize, &Boid)| {
        let age = scenario.time_at(state.step) - state.lives.get(index).map_or(0.0, |life| life.birth_time);
        let (meals, taken) = intake(scenario, state, index);
        let (me, deeds) = (Me { boid, age, meals, taken, scenario, state, is_borderline }, RefCell::default());
        let steer = |_: &Boid, _: &[(&Boid, DVec3)], next: &mut [f64]| {
            deeds.replace(twin.steer(&me, next));
            Steering { force: deeds.borrow().force, size, is_borderline: false }
        };
        let moved = step_boid_with(scenario, state, boid, None, Some(&steer));
        let deeds: Deeds = deeds.into_inner();
        let dies =
            deeds.dies || moved.captor.is_some() || is_too_old(present, &me) || has_left(present, moved.position);
        let child = deeds.child.clone().filter(|_| moved.captor.is_none()).map(|(attributes, position, velocity)| {
            let (position, velocity, is_at_edge) = edges(present, position, velocity);
            is_borderline.update(|is_so| is_so || is_at_edge);
            (attributes, position, velocity)
        });
        (Fate { moved, dies, child, meals: 0, taken: [0.0; MAX_FIELDS] }, deeds)
    };
    let (mut fates, deeds): (Vec<Fate>, Vec<Deeds>) = state.boids.iter().enumerate().map(act).unzip();
    for captor in Vec::from_iter(fates.iter().filter_map(|fate| fate.moved.captor)) {
        fates[state.boids.partition_point(|boid| boid.id < captor)].meals += 1;
    }

    let (mut fields, sense) = (Vec::new(), |field, position| sense(scenario, state, field, position));
    for (index, values) in state.fields.values().enumerate() {
        let order = |(fate, deeds): (&Fate, &Deeds)| (fate.moved.position, deeds.takes[index], deeds.deposits[index]);
        let (cells, orders): (_, Vec<_>) = (Cells::new(present, index), fates.iter().zip(&deeds).map(order).collect());
        is_borderline.update(|is_so| is_so || orders.iter().any(|&(end, ..)| cells.is_borderline(end)));
        let (values, got) = cells.step(values, &orders, |value, position| twin.grow(index, value, position, &sense));
        fates.iter_mut().zip(got).for_each(|(fate, got)| fate.taken[index] = got);
        fields.push(values);
    }
    let is_borderline = is_borderline.get() || fates.iter().any(|fate| fate.moved.is_borderline);
    ExpectedWorld { is_borderline, fates, fields }
}

fn sense(scenario: &Scenario, state: &State, field: usize, position: DVec3) -> f64 {
    Cells::new(scenario, field).holding(position).map_or(0.0, |cell| state.fields[field][cell].into())
}

/// Its meals, and what it got from each field. They are 0 unless some rule reads them.
fn intake(scenario: &Scenario, state: &State, index: usize) -> (u32, [f64; MAX_FIELDS]) {
    let word = |column: &str| state.memory.get(column).map_or(0, |words| words[index]);
    let taken = |field| scenario.fields.get_index(field).map_or(0, |(name, _)| word(&format!("taken.{name}")));
    (word("meals"), std::array::from_fn(|field| f32::from_bits(taken(field)).into()))
}

fn is_too_old(scenario: &Scenario, me: &Me<'_>) -> bool {
    scenario.species[me.boid.species].lifespan.is_some_and(|most| me.age + scenario.dt > most - 1e-9)
}

fn has_left(scenario: &Scenario, position: DVec3) -> bool {
    let is_outside = |axis: usize| !(0.0..=vector(&scenario.world.size)[axis]).contains(&position[axis]);
    (0..scenario.dimensions()).any(|axis| scenario.world.edges_along(axis) == Edges::Exit && is_outside(axis))
}

/// Within what float32 loses on numbers of about 1.
fn require_near(what: impl Fn() -> String, got: f32, expected: f64) -> Result<(), String> {
    let is_near = (f64::from(got) - expected).abs() <= 2e-5 * expected.abs().max(1.0);
    is_near.then_some(()).ok_or_else(|| format!("{} is {got}, not {expected}", what()))
}

impl ExpectedWorld {
    /// Says how `after` differs.
    pub fn compare(&self, scenario: &Scenario, before: &State, after: &State) -> Result<(), String> {
        let living: Vec<_> = before.boids.iter().zip(&self.fates).filter(|(_, fate)| !fate.dies).collect();
        let survivors = after.boids.iter().take_while(|boid| boid.id < before.first_free_id());
        if survivors.map(|boid| boid.id).ne(living.iter().map(|(boid, _)| boid.id)) {
            return Err("other boids have died".to_owned());
        }
        for (index, (boid, fate)) in living.iter().enumerate() {
            fate.moved.compare(scenario, &after.boids[index])?;
            compare_attributes(after, index, &fate.moved.attributes)?;
            let (meals, taken) = intake(scenario, after, index);
            require_near(|| format!("boid {}'s meals", boid.id), meals as f32, fate.meals.into())?;
            for (got, expected) in taken.into_iter().zip(fate.taken) {
                require_near(|| format!("what boid {} took", boid.id), got as f32, expected)?;
            }
        }
        self.compare_newborn(scenario, before, after, living.len())?;
        for ((name, got), expected) in after.fields.iter().zip(&self.fields) {
            for (cell, (&got, &expected)) in got.iter().zip(expected).enumerate() {
                require_near(|| format!("cell {cell} of {name}"), got, expected)?;
            }
        }
        Ok(())
    }

    /// They are those from `first` on. Where there is a capacity, any may be left out.
    fn compare_newborn(&self, scenario: &Scenario, before: &State, after: &State, first: usize) -> Result<(), String> {
        let present = &*keyed(scenario, before.step);
        for (index, species) in present.species.values().enumerate() {
            let own = || before.boids.iter().zip(&self.fates).filter(|(boid, _)| boid.species == index);
            let arrivals = before.turnover[index].owed + species.arrivals.unwrap_or(0.0) * present.dt + 1e-9;
            let (staying, children) =
                (own().filter(|(_, fate)| !fate.dies), own().filter(|(_, fate)| fate.child.is_some()));
            let (staying, most) = (staying.count(), species.capacity.map_or(usize::MAX, |most| most as usize));
            let expected = (staying + children.count() + arrivals as usize).min(most.max(staying));
            let got = after.count(|boid| boid.species == index);
            if got != expected {
                return Err(format!("there are {got} of {}, not {expected}", present.species.keys()[index]));
            }
        }
        let mut children: Vec<_> = self.fates.iter().map(|fate| fate.child.as_ref()).collect();
        for (index, (boid, life)) in after.boids.iter().zip(&after.lives).enumerate().skip(first) {
            let Some(parent) = life.parent else { continue };
            let place = before.boids.binary_search_by_key(&parent, |boid| boid.id).ok();
            let child = place
                .filter(|&place| before.boids[place].species == boid.species)
                .and_then(|place| children[place].take());
            let (attributes, position, velocity) = child.ok_or_else(|| format!("boid {parent} had no such child"))?;
            compare_attributes(after, index, attributes)?;
            let misplaced =
                offset(present, *position, boid.position.as_dvec3()) / vector(&present.world.size).max_element();
            let error = 20.0 * misplaced.length() + velocity.distance(boid.velocity.as_dvec3());
            require_near(|| format!("the error in how boid {} starts", boid.id), error as f32, 0.0)?;
        }
        Ok(())
    }
}

fn compare_attributes(state: &State, index: usize, expected: &[f64]) -> Result<(), String> {
    state.attributes.iter().zip(expected).try_for_each(|((name, values), &expected)| {
        require_near(|| format!("boid {}'s {name}", state.boids[index].id), values[index], expected)
    })
}
