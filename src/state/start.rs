//! Where boids start, and how fast.

use glam::Vec3;

use super::{Boid, Purpose, Random, State, own_factor};
use crate::{
    cores,
    scenario::{ObstacleTree, Scenario, Solid, Start, Varying, Vector},
};

/// How often a place inside an obstacle or under a terrain is drawn again. The first step moves out of obstacles
/// whoever is left.
const TRIES: usize = 64;
/// How far headings stray from a shared one, as a share of its length.
const HEADING_SPREAD: f32 = 0.5;

impl State {
    /// The seeded start of a valid scenario.
    pub fn start(scenario: &Scenario) -> Self {
        let (mut members, mut end) = (Vec::new(), 0);
        for (index, species) in scenario.species.values().enumerate() {
            members.push((end..end + species.count, Starter::new(scenario, index)));
            end += species.count;
        }
        let boids = cores::collect(end as usize, |part| {
            let mut boids = Vec::with_capacity(part.len());
            for (ids, starter) in &members {
                let in_part = ids.start.max(part.start as u32)..ids.end.min(part.end as u32);
                boids.extend(in_part.map(|id| starter.boid(id.into(), id - ids.start)));
            }
            boids
        });
        let mut state = Self { boids, ..Self::default() };
        state.complete_attributes(scenario);
        state
    }
}

/// Makes the members of one species.
pub(crate) struct Starter<'a> {
    species: usize,
    start: Option<&'a Start>,
    seed: u64,
    dimensions: usize,
    world: Vec3,
    speed: f32,
    speed_varying: Option<Varying>,
    obstacles: ObstacleTree,
    ground: Option<Solid>,
}

impl<'a> Starter<'a> {
    pub fn new(scenario: &'a Scenario, species: usize) -> Self {
        let at_first = scenario.at(0.0);
        Self {
            species,
            start: scenario.species[species].start.as_ref(),
            seed: scenario.seed.bits(),
            dimensions: scenario.dimensions(),
            world: scenario.world.size.to_vec3(),
            speed: at_first.starting_speed(species) as f32,
            speed_varying: at_first.species[species].varying("speed"),
            obstacles: ObstacleTree::new(at_first.solids(), &[]),
            ground: at_first.ground().map(|(_, solid)| solid),
        }
    }

    /// The boid with this id, which is the species' `rank`th.
    pub fn boid(&self, id: u64, rank: u32) -> Boid {
        let along = |first: &Vector, step: &Vector| (first.to_dvec3() + step.to_dvec3() * f64::from(rank)).as_vec3();
        let (position, velocity) = match self.start.and_then(|start| start.line.as_ref()) {
            Some(line) => (along(&line.position, &line.position_step), along(&line.velocity, &line.velocity_step)),
            None => (self.position(id), self.velocity(id)),
        };
        Boid::new(id, self.species, position, velocity)
    }

    pub fn velocity(&self, id: u64) -> Vec3 {
        let direction = Random::new(self.seed, Purpose::Heading, id).in_ball(self.dimensions).normalize();
        let shared = self.start.and_then(|start| start.heading.as_ref()).map_or(Vec3::ZERO, Vector::to_vec3);
        let speed = self.speed * own_factor(self.seed, id, self.speed_varying) as f32;
        (shared.normalize_or_zero() + HEADING_SPREAD * direction).normalize() * speed
    }

    fn position(&self, id: u64) -> Vec3 {
        let mut random = Random::new(self.seed, Purpose::Position, id);
        let mut draw = || match self.start {
            Some(Start { centre, size: Some(size), .. }) => {
                let centre = centre.as_ref().map_or(self.world / 2.0, Vector::to_vec3);
                centre + random.in_ball(self.dimensions) * size.to_vec3() / 2.0
            }
            _ => random.in_cube(self.dimensions) * self.world,
        };
        let mut buried = None;
        for place in (0..TRIES).map(|_| draw()).filter(|&place| !self.obstacles.contains(place)) {
            if !self.ground.as_ref().is_some_and(|ground| ground.buries(place)) {
                return place;
            }
            buried.get_or_insert(place);
        }
        // A start that lies wholly under the terrain is meant to.
        buried.unwrap_or_else(draw)
    }
}
