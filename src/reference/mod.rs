//! The model in float64, comparing all pairs. It shares nothing with the grid, and leaves out what is random at each
//! step. It can't run WGSL, so a rule of one's own needs a twin in Rust.

mod fields;
mod flight;
mod hunt;
mod timeline;
mod voronoi;
mod world;

use glam::{BVec3, DVec3};

use crate::{
    Scenario, State,
    scenario::{
        AlignmentMode, CohesionMode, Edges, Excludes, Falloff, FleeFalloff, GoalKind, Pointer, Species, Vector,
    },
    state::{Boid, Purpose, Random, own_factor, shader_random},
    wgsl::from_shader,
};
pub use {
    timeline::keyed,
    world::{Deeds, Me, WorldTwin, step_world},
};

/// Where one step takes a boid.
#[derive(Debug)]
pub struct Expected {
    /// Where it is.
    pub position: DVec3,
    /// How it moves.
    pub velocity: DVec3,
    /// How many it saw.
    pub neighbours: u32,
    /// The hunter that caught it.
    pub captor: Option<u64>,
    /// It lies within rounding of a threshold or a tie, so float32 may decide otherwise.
    pub is_borderline: bool,
    /// How much the velocity would change if every term erred by its own size.
    pub sensitivity: f64,
    /// Its attributes, in the scenario's order.
    pub attributes: Vec<f64>,
}

/// A rule of one's own in float64. It takes the boid, its neighbours with the offset to each, and its attributes to
/// change.
pub type Twin<'a> = &'a dyn Fn(&Boid, &[(&Boid, DVec3)], &mut [f64]) -> Steering;

/// What a [`Twin`] adds to the acceleration.
pub struct Steering {
    /// What `steer` returns.
    pub force: DVec3,
    /// The size of the numbers that it was computed from.
    pub size: f64,
    /// It lies within rounding of one of the rule's own thresholds.
    pub is_borderline: bool,
}

/// What `random(me, n)` returns to the boid with this id, in the step from `state`.
pub fn own_random(scenario: &Scenario, state: &State, id: u64, n: u32) -> f64 {
    const FOR_OWN_RANDOM: u32 = from_shader!("base/random", FOR_OWN_RANDOM);
    let key = Random::new(scenario.seed.bits(), Purpose::Step, state.step).bits().wrapping_add(id >> 32 << 32);
    shader_random(key, FOR_OWN_RANDOM, id as u32, n)[0]
}

impl Expected {
    /// Allows what float32 loses: 2e-6 of the terms' sizes, and a few of a coordinate's last digits.
    pub fn compare(&self, scenario: &Scenario, got: &Boid) -> Result<(), String> {
        let tolerance = 2e-6 * self.sensitivity;
        let size = vector(&scenario.world.size).max(self.position.abs()).max_element();
        let moved_right = offset(scenario, self.position, got.position.as_dvec3()).length()
            <= 2.0 * tolerance * scenario.dt + 4e-7 * size;
        let is_right =
            self.captor.is_some() || (self.velocity.distance(got.velocity.as_dvec3()) <= tolerance && moved_right);
        if is_right && self.neighbours == got.neighbours { Ok(()) } else { Err(format!("{got:?} is not {self:?}")) }
    }
}

/// A scenario's vector, rounded to float32 as the GPU holds it.
pub fn vector(vector: &Vector) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| vector.get(axis).map_or(0.0, |&number| f64::from(number as f32))))
}

/// The shortest offset from `from` to `to`, across the edges of a wrapping world.
pub fn offset(scenario: &Scenario, from: DVec3, to: DVec3) -> DVec3 {
    let size = vector(&scenario.world.size);
    to - from - DVec3::select(wrapping_axes(scenario), size * ((to - from) / size).round(), DVec3::ZERO)
}

fn wrapping_axes(scenario: &Scenario) -> BVec3 {
    BVec3::from([0, 1, 2].map(|axis| axis < scenario.dimensions() && scenario.world.edges_along(axis) == Edges::Wrap))
}

fn push(falloff: Falloff, offset: DVec3, radius: f64) -> DVec3 {
    let distance = offset.length();
    let strength = match falloff {
        Falloff::Linear => distance,
        Falloff::Inverse => 1.0 / distance.max(radius / 10_000.0),
        Falloff::Spring => radius - distance,
        _ => (1.0 - 2.0 * distance / radius).exp(),
    };
    -offset.normalize_or_zero() * strength
}

/// Another boid, and the offset to it.
type Other<'a> = (&'a Boid, DVec3);

struct Step<'a> {
    scenario: &'a Scenario,
    species: &'a Species,
    id: u64,
    position: DVec3,
    velocity: DVec3,
    others: Vec<Other<'a>>,
    acceleration: DVec3,
    magnitude: f64,
    is_borderline: bool,
}

/// `target` is where its worm is.
pub fn step_boid(scenario: &Scenario, state: &State, boid: &Boid, target: Option<DVec3>) -> Expected {
    step_boid_with(scenario, state, boid, target, None)
}

/// With the twin of its species' own rule.
pub fn step_boid_with(
    scenario: &Scenario,
    state: &State,
    boid: &Boid,
    target: Option<DVec3>,
    twin: Option<Twin<'_>>,
) -> Expected {
    let scenario = &*keyed(scenario, state.step);
    let (position, velocity) = (boid.position.as_dvec3(), boid.velocity.as_dvec3());
    let others = state.boids.iter().filter(|other| other.id != boid.id);
    let others = others.map(|other| (other, offset(scenario, position, other.position.as_dvec3())));
    let species = &scenario.species[boid.species];
    let mut step = Step {
        scenario,
        species,
        id: boid.id,
        position,
        velocity,
        others: others.collect(),
        acceleration: DVec3::ZERO,
        magnitude: 0.0,
        is_borderline: false,
    };
    let neighbours = step.neighbours(boid.species);
    step.flock(&neighbours);
    let row = state.boids.partition_point(|other| other.id < boid.id);
    let mut attributes: Vec<f64> = state.attributes.values().map(|values| values[row].into()).collect();
    if let Some(twin) = twin {
        let steering = twin(boid, &neighbours, &mut attributes);
        step.add(step.varied("custom", 1.0), steering.force, steering.size);
        step.is_borderline |= steering.is_borderline;
        let undeclared =
            attributes.iter_mut().zip(state.attributes.keys()).filter(|(_, name)| !species.has_attribute(name));
        undeclared.for_each(|(value, _)| *value = 0.0);
    }
    step.flee();
    step.surroundings(target);
    step.goals(boid.species);
    step.flight(state, &neighbours, &mut attributes);
    let captor = step.captor(state, boid);
    let (velocity, sensitivity) = step.new_velocity();
    let (position, velocity, is_at_edge) = edges(scenario, position + velocity * scenario.dt, velocity);
    Expected {
        position,
        velocity,
        neighbours: neighbours.len() as u32,
        captor,
        is_borderline: step.is_borderline || is_at_edge,
        sensitivity,
        attributes,
    }
}

impl<'a> Step<'a> {
    fn below(&mut self, value: f64, threshold: f64) -> bool {
        self.is_borderline |= (value - threshold).abs() < 2e-6 * threshold.abs();
        value < threshold
    }

    /// `number` with this boid's own factor for that key of its variation.
    fn varied(&self, key: &str, number: f64) -> f64 {
        number * own_factor(self.scenario.seed.bits(), self.id, self.species.varying(key))
    }

    /// `size` is that of the numbers that the term was computed from.
    fn add(&mut self, weight: f64, term: DVec3, size: f64) {
        self.acceleration += weight * term;
        self.magnitude += weight.abs() * term.length().max(size);
    }

    fn within(&mut self, names: &[String], radius: f64) -> Vec<Other<'a>> {
        let (scenario, others) = (self.scenario, self.others.clone());
        let named = others.into_iter().filter(|(other, _)| names.contains(&scenario.species.keys()[other.species]));
        named.filter(|(_, offset)| self.below(offset.length(), radius)).collect()
    }

    /// Half a wrapping world away, an offset may point either way.
    fn note_seam(&mut self, offset: DVec3) {
        let half = vector(&self.scenario.world.size) / 2.0;
        let wraps = wrapping_axes(self.scenario);
        self.is_borderline |= ((offset.abs() - half).abs().cmplt(1e-6 * half) & wraps).any();
    }

    fn neighbours(&mut self, own: usize) -> Vec<Other<'a>> {
        let Some(vision) = &self.species.vision else { return Vec::new() };
        let own = vec![self.scenario.species.keys()[own].clone()];
        let mut seen = self.within(self.species.flocks_with.as_ref().unwrap_or(&own), f64::MAX);
        if vision.voronoi {
            // The engine wraps at float32 sizes.
            let periods = self.scenario.world.periods().as_vec3().as_dvec3();
            let mut touching =
                voronoi::touching(&Vec::from_iter(seen.iter().map(|other| other.1)), periods).into_iter();
            seen.retain(|_| touching.next() == Some(true));
        }
        seen.retain(|(_, offset)| self.below(offset.length(), vision.radius.unwrap_or(f64::MAX)));
        seen.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()).then(a.0.id.cmp(&b.0.id)));
        let wanted = if vision.nearest == 0 { usize::MAX } else { vision.nearest as usize };
        let mut neighbours: Vec<Other> = Vec::new();
        for (other, offset) in seen {
            if neighbours.len() == wanted && !self.below(offset.length(), neighbours[wanted - 1].1.length()) {
                break;
            }
            let sees_all = vision.angle == 360.0 || self.velocity == DVec3::ZERO || offset == DVec3::ZERO;
            if sees_all
                || self.below(
                    2.0 - offset.normalize().dot(self.velocity.normalize()),
                    2.0 - (vision.angle / 2.0).to_radians().cos(),
                )
            {
                neighbours.push((other, offset));
            }
        }
        neighbours.iter().for_each(|&(_, offset)| self.note_seam(offset));
        neighbours
    }

    fn flock(&mut self, neighbours: &[Other]) {
        let own = f64::from(self.species.vision.as_ref().is_some_and(|vision| vision.include_self));
        let mut kept = neighbours.to_vec();
        if let Some(rule) = &self.species.separation {
            let (close, far): (Vec<Other>, Vec<Other>) =
                neighbours.iter().partition(|(_, offset)| self.below(offset.length(), rule.radius));
            let weight =
                self.varied("separation", rule.weight) / if rule.average { neighbours.len() as f64 + own } else { 1.0 };
            close.iter().for_each(|&(_, offset)| self.add_push(weight, rule.falloff, offset, rule.radius));
            match rule.excludes {
                Excludes::Pair => kept = far,
                Excludes::All if !close.is_empty() => kept.clear(),
                _ => {}
            }
        }
        if kept.is_empty() {
            return;
        }
        let mean = |terms: Vec<DVec3>| {
            let largest = terms.iter().map(|term| term.length()).fold(0.0, f64::max);
            (terms.iter().sum::<DVec3>() / (kept.len() as f64 + own), largest)
        };
        if let Some(rule) = &self.species.alignment {
            let (mean, size) =
                mean(kept.iter().map(|(other, _)| other.velocity.as_dvec3()).chain([own * self.velocity]).collect());
            let weight = self.varied("alignment", rule.weight);
            match rule.mode {
                AlignmentMode::Match => self.add(weight, mean - self.velocity, size),
                AlignmentMode::Mean => self.add(weight, mean, size),
                _ => self.add(weight, mean.normalize_or_zero(), size / mean.length().max(1e-30)),
            }
        }
        if let Some(rule) = &self.species.stoop {
            let (prey, size) = mean(kept.iter().map(|&(_, offset)| offset).collect());
            let sinking = (-4.0 * self.velocity.normalize_or_zero().y).clamp(0.0, 1.0);
            let diving = (5.0 * (sinking - prey.y / rule.height) - 4.0).clamp(0.0, 1.0);
            let aim = prey + 1.5 * rule.height * (1.0 - diving) * DVec3::Y;
            let speed = self.velocity.length() * (1.0 - diving) + rule.speed * diving;
            let change = 8.0 * (speed * aim.normalize_or_zero() - self.velocity) / rule.speed;
            // Between climbing and diving, a little rounding moves the aim far.
            let reach = 8.0 * size.max(rule.height) / aim.length().max(1e-30);
            self.add(rule.weight, change.clamp_length_max(1.0), 8.0 * reach.max(1.0) * (speed / rule.speed).max(1.0));
        }
        if let Some(rule) = &self.species.cohesion {
            let (mean, size) = mean(kept.iter().map(|&(_, offset)| offset).collect());
            let weight = self.varied("cohesion", rule.weight);
            match rule.mode {
                CohesionMode::Mean => self.add(weight, mean, size),
                _ => self.add(weight, mean.normalize_or_zero(), size / mean.length().max(1e-30)),
            }
        }
    }

    fn add_push(&mut self, weight: f64, falloff: Falloff, offset: DVec3, radius: f64) {
        self.add(weight, push(falloff, offset, radius), if falloff == Falloff::Spring { radius } else { 0.0 });
    }

    fn flee(&mut self) {
        let Some(rule) = &self.species.flee else { return };
        let (feared, weight) = (self.within(&rule.from, rule.radius), self.varied("flee", rule.weight));
        feared.iter().for_each(|&(_, offset)| self.note_seam(offset));
        for (other, offset) in feared {
            let falloff = match rule.falloff {
                FleeFalloff::Linear => Falloff::Linear,
                FleeFalloff::Inverse => Falloff::Inverse,
                FleeFalloff::Spring => Falloff::Spring,
                FleeFalloff::Exponential => Falloff::Exponential,
                _ => {
                    let velocity = other.velocity.as_dvec3();
                    let aside = offset.dot(velocity.normalize_or_zero()) * velocity.normalize_or_zero() - offset;
                    let size = rule.radius * velocity.length() * offset.length() / aside.length().max(1e-30);
                    let push = (rule.radius - offset.length()) * velocity.length() * aside.normalize_or_zero();
                    self.add(weight, push, size);
                    continue;
                }
            };
            self.add_push(weight, falloff, offset, rule.radius);
        }
    }

    fn surroundings(&mut self, target: Option<DVec3>) {
        let (world, position, velocity) = (&self.scenario.world, self.position, self.velocity);
        let size = vector(&world.size);
        if let Some(rule) = &self.species.cruise {
            let (weight, speed) = (self.varied("cruise", rule.weight), self.varied("speed", rule.speed));
            self.add(weight, (speed - velocity.length()) * velocity.normalize_or_zero(), speed);
        }
        if let Some((rule, worm)) = self.species.forage.as_ref().zip(target) {
            self.add(self.varied("forage", rule.weight), offset(self.scenario, position, worm), 0.0);
        }
        if let Some(pointer @ Pointer { position: Some(place), .. }) = &self.scenario.pointer {
            let offset = offset(self.scenario, position, vector(place));
            if self.below(offset.length(), pointer.radius) {
                self.add_push(self.varied("pointer", pointer.weight), pointer.falloff, offset, pointer.radius);
            }
        }
        if let Some(walls) = &world.walls {
            let margin = size.map(|side| if side > 0.0 { walls.margin } else { 0.0 });
            let depth = (margin - position).max(DVec3::ZERO) - (position - (size - margin)).max(DVec3::ZERO);
            self.add(self.varied("walls", walls.weight), depth, if depth == DVec3::ZERO { 0.0 } else { size.length() });
        }
        self.add(world.centre_pull, size / 2.0 - position, 0.0);
        self.add(1.0, world.wind.as_ref().map_or(DVec3::ZERO, vector), 0.0);
        self.add(-self.species.drag, velocity, 0.0);
    }

    /// Points and directions. It has no other kind.
    fn goals(&mut self, own: usize) {
        let name = &self.scenario.species.keys()[own];
        for goal in
            self.scenario.goals.iter().filter(|goal| goal.species.as_ref().is_none_or(|names| names.contains(name)))
        {
            let weight = self.varied("goals", goal.weight);
            match (goal.kind, &goal.centre, &goal.direction) {
                (GoalKind::Point, Some(centre), _) => {
                    let offset = offset(self.scenario, self.position, vector(centre));
                    self.note_seam(offset);
                    if goal.radius.is_none_or(|radius| self.below(offset.length(), radius)) {
                        self.add(weight, offset.normalize_or_zero(), 0.0);
                    }
                }
                (GoalKind::Direction, _, Some(direction)) => {
                    self.add(weight, vector(direction).normalize_or_zero(), 0.0)
                }
                _ => {}
            }
        }
    }

    fn new_velocity(&mut self) -> (DVec3, f64) {
        let (dt, heading, limits) = (self.scenario.dt, self.velocity.normalize_or_zero(), &self.species.speed);
        let wanted = self.velocity + dt * self.acceleration;
        let mut direction = wanted.normalize_or(heading);
        let mut leverage: f64 = 1.0;
        if let Some(limit) =
            self.species.max_turn.map(|degrees| (degrees * dt).to_radians()).filter(|_| heading != DVec3::ZERO)
        {
            let aside = direction.reject_from_normalized(heading);
            if aside.length().atan2(direction.dot(heading)) > limit {
                direction = limit.cos() * heading + limit.sin() * aside.normalize_or_zero();
                leverage = (limit.sin().abs() / aside.length()).max(1.0);
            }
        }
        let speed = wanted
            .length()
            .clamp(self.varied("speed", limits.min), limits.max.map_or(f64::MAX, |max| self.varied("speed", max)));
        // With no heading at all, it takes a random one.
        self.is_borderline |= direction == DVec3::ZERO && speed > 0.0;
        let size = (self.velocity.length() + dt * self.magnitude) * leverage * (speed / wanted.length()).max(1.0);
        (direction * speed, size)
    }
}

/// Where the edges put a boid, how it then moves, and whether it is within rounding of one.
fn edges(scenario: &Scenario, mut position: DVec3, mut velocity: DVec3) -> (DVec3, DVec3, bool) {
    let mut is_borderline = false;
    for (axis, side) in vector(&scenario.world.size).to_array().into_iter().enumerate().take(scenario.dimensions()) {
        match scenario.world.edges_along(axis) {
            Edges::Wrap => position[axis] = position[axis].rem_euclid(side),
            Edges::Bounce => {
                is_borderline |= (position[axis] / side - (position[axis] / side).round()).abs()
                    < 1e-6 * (1.0 + position[axis].abs() / side);
                while position[axis] < 0.0 || position[axis] > side {
                    position[axis] = if position[axis] < 0.0 { -position[axis] } else { 2.0 * side - position[axis] };
                    velocity[axis] = -velocity[axis];
                }
            }
            Edges::Exit => is_borderline |= position[axis].abs().min((position[axis] - side).abs()) < 1e-6 * side,
            _ => {}
        }
    }
    (position, velocity, is_borderline)
}
