//! Carries a population that can change into a scenario with other species, counts, bounds or times. Only the GPU knows who is
//! alive, so unlike a fixed one it goes by way of a state.

use glam::Vec3;

use crate::{
    scenario::Scenario,
    state::{Boid, Life, Starter, State, draw_lone_attribute},
};

/// A species that has grown by some number gets that many more, placed by `place`. One that has shrunk loses its
/// share of the living, from the highest id down. If the new population is fixed, it has its own counts.
pub(super) fn carried(mut state: State, [old, new]: [&Scenario; 2], place: impl Fn(&mut Boid)) -> State {
    state.retime([old, new]);
    let state = &state;
    let ratios = new.world.size.to_vec3() / old.world.size.to_vec3();
    let (stretch, has_turnover) = (Vec3::select(ratios.is_nan_mask(), Vec3::ONE, ratios), new.has_turnover());
    let origins: Vec<_> = new.species.keys().map(|name| old.species.get_index_of(name)).collect();
    // Each boid of the new state, with its index in the old one.
    let (mut members, mut next_id): (Vec<(Boid, Option<usize>)>, _) = (Vec::new(), state.first_free_id());
    for (species, (origin, count)) in origins.iter().zip(new.species.values().map(|own| own.count as usize)).enumerate()
    {
        let living: Vec<_> =
            (0..state.boids.len()).filter(|&index| Some(state.boids[index].species) == *origin).collect();
        let before = origin.map_or(0, |origin| old.species[origin].count as usize);
        let wanted = match count.checked_sub(before) {
            _ if !has_turnover => count,
            Some(more) => living.len() + more,
            None => living.len() * count / before,
        };
        let kept = |&index: &usize| {
            (Boid { species, position: state.boids[index].position * stretch, ..state.boids[index] }, Some(index))
        };
        members.extend(living.iter().take(wanted).map(kept));
        let starter = Starter::new(new, species);
        for rank in living.len()..wanted {
            let mut boid = starter.boid(next_id, rank as u32);
            place(&mut boid);
            members.push((boid, None));
            next_id += 1;
        }
    }
    members.sort_by_key(|(boid, _)| boid.id);

    let newcomer = Life { born: state.step, birth_time: new.time_at(state.step), ..Life::default() };
    let life = |(_, index): &(Boid, Option<usize>)| {
        index.map_or(newcomer, |index| state.lives.get(index).copied().unwrap_or_default())
    };
    let attribute = |name: &str| {
        let value = |(boid, index): &(Boid, Option<usize>)| {
            let is_alike = |origin| old.attribute_draw(origin, name) == new.attribute_draw(boid.species, name);
            let kept = index.filter(|_| origins[boid.species].is_some_and(is_alike)).zip(state.attributes.get(name));
            kept.map_or_else(|| draw_lone_attribute(new, boid.species, name, boid.id), |(index, values)| values[index])
        };
        (name.to_owned(), members.iter().map(value).collect())
    };
    let memory = |(name, words): (&String, &Vec<u32>)| {
        (name.clone(), members.iter().map(|(_, index)| index.map_or(0, |index| words[index])).collect())
    };
    let is_kept =
        |name: &String| old.fields.get(name).zip(new.fields.get(name)).is_some_and(|(old, new)| old.starts_as(new));
    let mut carried = State {
        boids: members.iter().map(|&(boid, _)| boid).collect(),
        attributes: new.attribute_names().into_iter().map(attribute).collect(),
        memory: state.memory.iter().map(memory).collect(),
        lives: members.iter().map(life).collect(),
        turnover: origins
            .iter()
            .map(|origin| origin.and_then(|origin| state.turnover.get(origin).copied()).unwrap_or_default())
            .collect(),
        fields: state
            .fields
            .iter()
            .filter(|(name, _)| is_kept(name))
            .map(|(name, values)| (name.clone(), values.clone()))
            .collect(),
        worms: state
            .worms
            .iter()
            .map(|&worm| crate::state::Worm { position: worm.position * stretch, ..worm })
            .collect(),
        next_id,
        ..*state
    };
    // The ids of a fixed population are its rows, so they must be small.
    if !has_turnover {
        carried.boids.iter_mut().zip(0..).for_each(|(boid, id)| boid.id = id);
    }
    carried
}
