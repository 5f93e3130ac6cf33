//! A larger or smaller flock at the same density.

use crate::scenario::{
    Camera, Falloff, GoalKind, Key, MAX_BOIDS, Obstacle, ObstacleShape, Pointer, Scenario, Track, Vector, World,
    model::{numbers_in, shaped_like},
};

/// The share of a shrinking world's shortest side that each wall's margin may come to take.
const WIDEST_MARGIN: f64 = 0.25;
/// The share of its longest side that the pointer may come to reach. A wider one would clear the screen.
const WIDEST_POINTER: f64 = 0.08;

impl Scenario {
    /// This scenario with `count` boids in its largest species, at the same density.
    ///
    /// The world's area or volume, the other species, arrivals, capacities and the worm rate grow in proportion. Fields
    /// keep the size of their cells, and
    /// places, goals and obstacles stretch with the world, keyed ones too. Walls' margins
    /// and the pointer narrow before they would fill it. A count of 0 empties the world as it is, and a world that
    /// `keeps_size` only gets that count.
    #[must_use]
    pub fn scaled_to(&self, count: u32) -> Self {
        let mut scaled = self.clone();
        if count == 0 {
            scaled.species.values_mut().for_each(|species| species.count = 0);
        } else if self.flock_size() == 0 || self.world.keeps_size {
            scaled.species.get_index_mut(self.largest_species()).into_iter().for_each(|(_, own)| own.count = count);
        } else {
            let factor = f64::from(count) / f64::from(self.flock_size());
            scaled.grow_tracks(factor);
            scaled.grow(factor);
        }
        scaled
    }

    /// Each keyed value grows as its setting does, which a trial with every such number at 1 shows.
    fn grow_tracks(&mut self, factor: f64) {
        let Some(mut trial) = (!self.timeline.is_empty()).then(|| self.clone()) else { return };
        // How walls and the pointer narrow depends on their own numbers, so keyed ones stay as they are written.
        let may_grow = |track: &&mut Track| {
            !["world.walls", "world.centre_pull", "pointer.radius", "pointer.weight", "look"]
                .iter()
                .any(|key| track.target().overlaps(&Key::of(key)))
                && track.values.first().is_some_and(|value| !value.is_str())
        };
        let mut tracks: Vec<_> = self.timeline.iter_mut().filter(may_grow).collect();
        for track in &tracks {
            let ones = shaped_like(&track.values[0], &mut std::iter::repeat(1.0));
            trial.find_mut(&track.target()).and_then(|held| held.assign(ones));
        }
        trial.grow(factor);
        for track in &mut tracks {
            let growth =
                trial.get(&track.target()).and_then(|grown| numbers_in(&grown).first().copied()).unwrap_or(1.0);
            for value in track.values.iter_mut().filter(|_| growth != 1.0) {
                *value = shaped_like(value, &mut numbers_in(value).into_iter().map(|number| number * growth));
            }
        }
    }

    fn grow(&mut self, factor: f64) {
        let stretch = factor.powf(1.0 / self.dimensions() as f64);
        let longest = self.world.size.iter().copied().fold(0.0, f64::max);
        self.pointer.iter_mut().for_each(|pointer| narrow_pointer(pointer, stretch, longest));
        narrow_margins(&mut self.world, stretch, self.dt);
        let Camera { centre, position, target, focus, .. } = &mut self.camera;
        *focus = focus.map(|distance| distance * stretch);
        let mut places: Vec<Option<&mut Vector>> = vec![Some(&mut self.world.size)];
        places.extend([centre, position, target].map(Option::as_mut));
        for species in self.species.values_mut() {
            if species.count > 0 {
                species.count = ((f64::from(species.count) * factor).round() as u32).max(1);
            }
            species.arrivals = species.arrivals.map(|rate| rate * factor);
            let most =
                |capacity: u32| (f64::from(capacity) * factor).round().clamp(capacity.min(1).into(), MAX_BOIDS.into());
            species.capacity = species.capacity.map(|capacity| most(capacity) as u32);
            if let Some(roost) = species.flight.as_mut().and_then(|flight| flight.roost.as_mut()) {
                roost.radius *= stretch;
                roost.level = restiffened(roost.level, stretch, 2.0 * self.dt);
                places.push(roost.centre.as_mut());
            }
            species.stoop.iter_mut().for_each(|stoop| stoop.height *= stretch);
            if let Some(start) = &mut species.start {
                start.line.take_if(|_| factor > 1.0);
                places.extend([start.centre.as_mut(), start.size.as_mut()]);
                places.push(start.line.as_mut().map(|line| &mut line.position));
            }
        }
        // A field that is one layer stays so.
        for cells in self.fields.values_mut().flat_map(|field| &mut field.cells).filter(|cells| **cells > 1) {
            *cells = ((f64::from(*cells) * stretch).round() as u32).max(1);
        }
        if let Some(worms) = &mut self.worms {
            worms.rate *= factor;
            places.extend(worms.planned.iter_mut().map(|worm| Some(&mut worm.position)));
        }
        places.push(self.pointer.as_mut().and_then(|pointer| pointer.position.as_mut()));
        for obstacle in &mut self.obstacles {
            obstacle.radius = obstacle.radius.map(|radius| radius * stretch);
            if obstacle.shape == ObstacleShape::Mesh && stretch != 1.0 {
                obstacle.scale = Some(obstacle.scale.unwrap_or(1.0) * stretch);
            }
            let Obstacle { centre, size, from, to, .. } = obstacle;
            places.extend([centre, size, from, to].map(Option::as_mut));
        }
        for goal in &mut self.goals {
            goal.radius = goal.radius.map(|radius| radius * stretch);
            // Smaller eddies of the same strength would tear a flock that the large ones only fold.
            if goal.kind == GoalKind::Turbulence {
                goal.weight *= stretch.min(1.0);
            }
            places.extend([goal.centre.as_mut(), goal.size.as_mut()]);
            places.extend(goal.points.iter_mut().map(Some));
        }
        for coordinate in places.into_iter().flatten().flat_map(|place| &mut place.0) {
            *coordinate *= stretch;
        }
    }
}

/// A spring for lengths that are `stretch` times as long. A boid goes into one as far as its speed over the root of the
/// stiffness. It gets no quicker than `quickest`, a time that the step can follow.
fn restiffened(stiffness: f64, stretch: f64, quickest: f64) -> f64 {
    (stiffness / stretch.powi(2)).min(quickest.powi(-2).max(stiffness)).min(1e9)
}

/// Keeps the walls' margins from filling a world that is about to shrink. The springs that pen the flock stiffen to match.
fn narrow_margins(world: &mut World, stretch: f64, dt: f64) {
    let side = world.shortest_side();
    let Some(walls) = world.walls.as_mut().filter(|walls| walls.margin > 0.0) else { return };
    let narrowing = stretch * (WIDEST_MARGIN * side / walls.margin).max(1.0);
    if narrowing < 1.0 {
        walls.margin *= narrowing;
        for stiffness in [&mut walls.weight, &mut world.centre_pull].into_iter().filter(|stiffness| **stiffness > 0.0) {
            *stiffness = restiffened(*stiffness, narrowing, dt);
        }
    }
}

/// A spring stiffens as it narrows, so that it pushes as hard at its middle.
fn narrow_pointer(pointer: &mut Pointer, stretch: f64, longest_side: f64) {
    let narrowing = stretch * (WIDEST_POINTER * longest_side / pointer.radius).max(1.0);
    if narrowing < 1.0 {
        pointer.radius *= narrowing;
        if pointer.falloff == Falloff::Spring {
            pointer.weight = (pointer.weight / narrowing).clamp(-1e9, 1e9);
        }
    }
}
