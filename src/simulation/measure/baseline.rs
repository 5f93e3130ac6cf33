//! A run's starting conditions: warnings about boids that had to be moved, and speeds to compare later ones with.

use std::collections::HashMap;

use glam::Vec3;

use crate::{
    Warning, WarningKind, cores,
    digits::roughly,
    scenario::{Edges, ObstacleTree, Scenario},
    simulation::{Error, population::wrapped},
    state::{Boid, State},
};

#[derive(Clone, Debug)]
pub(in crate::simulation) struct Baseline {
    pub step: u64,
    pub warnings: Vec<Warning>,
    /// Each species' envelope and median speed, by its name, which outlasts its index in a live change.
    pub species: HashMap<String, (Envelope, f64)>,
}

/// How fast and how far out one species is.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::simulation) struct Envelope {
    pub mean_speed: f64,
    pub top_speed: f64,
    /// The largest size of any coordinate.
    pub farthest: f32,
}

impl Baseline {
    pub fn new(scenario: &Scenario, state: &State) -> Result<Self, Error> {
        // These are the settings that the last step left the boids under.
        let scenario = &*scenario.at(state.step.saturating_sub(1) as f64);
        let envelopes: Vec<_> = (0..scenario.species.len()).map(|index| Envelope::of(scenario, state, index)).collect();
        if state.step == 0 {
            for (index, envelope) in envelopes.iter().enumerate() {
                check_resolution(scenario, index, envelope)?;
            }
        }
        let medians = (0..).map(|index| median_speed(state, index));
        let warnings = misplaced(scenario, &state.boids, |boid| boid.position);
        let species = scenario.species.keys().cloned().zip(envelopes.into_iter().zip(medians));
        Ok(Self { step: state.step, warnings, species: species.collect() })
    }

    /// For when some boids have been given new velocities. Their speed is then no sign of a fault, and the usual speed
    /// is no longer known.
    pub fn allow_speed(&mut self, top_speed: f64) {
        for (envelope, _) in self.species.values_mut() {
            *envelope = Envelope { top_speed: envelope.top_speed.max(top_speed), mean_speed: 0.0, ..*envelope };
        }
    }
}

impl Envelope {
    fn of(scenario: &Scenario, state: &State, species: usize) -> Self {
        let count = state.count(|boid| boid.species == species) as f64;
        let of_boid = |boid: &Boid| {
            let (speed, position) = (f64::from(boid.velocity.length()), wrapped(scenario, boid.position));
            Self { mean_speed: speed / count, top_speed: speed, farthest: position.abs().max_element() }
        };
        let of_part = |part: &[Boid]| members(part, species).map(of_boid).fold(Self::default(), Self::and);
        cores::map_parts(&state.boids, of_part).into_iter().fold(Self::default(), Self::and)
    }

    /// Of two shares of one species.
    fn and(self, other: Self) -> Self {
        Self {
            mean_speed: self.mean_speed + other.mean_speed,
            top_speed: self.top_speed.max(other.top_speed),
            farthest: self.farthest.max(other.farthest),
        }
    }
}

fn members(boids: &[Boid], species: usize) -> impl Iterator<Item = &Boid> {
    boids.iter().filter(move |boid| boid.species == species)
}

fn median_speed(state: &State, species: usize) -> f64 {
    let of_part = |part: &[Boid]| {
        Vec::from_iter(members(part, species).map(|boid| boid.velocity.length()).filter(|&speed| speed > 0.0))
    };
    let mut speeds = cores::map_parts(&state.boids, of_part).concat();
    let Some(last) = speeds.len().checked_sub(1) else { return 0.0 };
    (*speeds.select_nth_unstable_by(last / 2, f32::total_cmp).1).into()
}

/// How far a member of species `index` moves in a step at `speed`, after cruise and the speed limits are applied.
pub(super) fn stride(scenario: &Scenario, index: usize, speed: f64) -> f64 {
    let species = &scenario.species[index];
    let speed = speed.max(species.cruise.as_ref().map_or(0.0, |cruise| cruise.speed));
    speed.max(species.speed.min).min(species.speed.max.unwrap_or(f64::MAX)) * scenario.dt
}

/// The gap between neighbouring float32 numbers.
pub(super) fn spacing_at(coordinate: f32) -> f64 {
    (coordinate.next_up() - coordinate).into()
}

/// Rejects a start so far from the origin that float32 rounds each step away. Boids that merely start at rest are
/// allowed, since they may speed up.
fn check_resolution(scenario: &Scenario, index: usize, envelope: &Envelope) -> Result<(), Error> {
    let (farthest, spacing) = (envelope.farthest, spacing_at(envelope.farthest));
    let [stride, usual] =
        [envelope.mean_speed, scenario.starting_speed(index)].map(|speed| stride(scenario, index, speed));
    let is_at_rest = stride < spacing_at(scenario.world.size.to_vec3().max_element()) && usual >= spacing;
    if stride == 0.0 || stride >= spacing || is_at_rest {
        return Ok(());
    }
    Err(Error::State(format!(
        "{} is beyond float32: a step of {} is lost at coordinate {farthest}, where numbers are {} apart; start nearer \
         the origin, or raise the speed or dt",
        scenario.species_key(index),
        roughly(stride),
        roughly(spacing)
    )))
}

/// The warnings about boids that start where they can't be.
pub(in crate::simulation) fn misplaced<T: Sync>(
    scenario: &Scenario,
    boids: &[T],
    position: fn(&T) -> Vec3,
) -> Vec<Warning> {
    outside_the_world(scenario, boids, position)
        .into_iter()
        .chain(inside_obstacles(scenario, boids, position))
        .collect()
}

fn count<T: Sync>(boids: &[T], is_counted: impl Fn(&T) -> bool + Sync) -> usize {
    cores::map_parts(boids, |part| part.iter().filter(|boid| is_counted(boid)).count()).into_iter().sum()
}

fn outside_the_world<T: Sync>(scenario: &Scenario, boids: &[T], position: fn(&T) -> Vec3) -> Option<Warning> {
    let [wrapping, bouncing] = [Edges::Wrap, Edges::Bounce].map(|kind| scenario.world.axes_with(kind));
    let fate = match (wrapping, bouncing) {
        (0, 0) => return None,
        (_, 0) => "wrapped",
        (0, _) => "mirrored",
        _ => "wrapped or mirrored",
    };
    let (size, places) = (scenario.world.size.to_vec3(), boids.iter().map(position));
    let is_outside = |place: Vec3| (place.cmplt(Vec3::ZERO) | place.cmpgt(size)).bitmask() & (wrapping | bouncing) != 0;
    let outside = count(boids, |boid| is_outside(position(boid)));
    if outside == 0 {
        return None;
    }
    let (low, high) = places.fold((Vec3::MAX, Vec3::MIN), |(low, high), place| (low.min(place), high.max(place)));
    let list = |vector: Vec3| {
        let parts: Vec<_> = vector.to_array().into_iter().take(scenario.dimensions()).map(roughly).collect();
        format!("[{}]", parts.join(", "))
    };
    let remedy =
        if low.min_element() < 0.0 { "Shift them to start at 0, within world.size" } else { "Enlarge world.size" };
    let message = format!(
        "{outside} of {} boids start outside the world, which spans 0 to {}, and are {fate} into it. They lie \
         from {} to {}. {remedy}, or set world.edges = \"open\"",
        boids.len(),
        list(size),
        list(low),
        list(high),
    );
    Some(Warning::new(WarningKind::Changed, "world.size", message))
}

fn inside_obstacles<T: Sync>(scenario: &Scenario, boids: &[T], position: fn(&T) -> Vec3) -> Option<Warning> {
    // One that sits on a mesh is within its distance field, and stays there.
    if scenario.obstacles.is_empty()
        || (scenario.has_perching() && scenario.perches().any(|(_, own)| own.file.is_some()))
    {
        return None;
    }
    let obstacles = ObstacleTree::new(scenario.solids(), &[]);
    let inside = count(boids, |boid| obstacles.contains(wrapped(scenario, position(boid))));
    let message = format!("{inside} of {} boids start inside one, and the first step moves them out", boids.len());
    (inside > 0).then(|| Warning::new(WarningKind::Changed, "obstacles", message))
}
