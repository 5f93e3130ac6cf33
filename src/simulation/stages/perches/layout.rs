//! Lays out the places to sit, by throwing darts at the perches and keeping each that is clear of those before it.
//!
//! Species with one spacing share their places. Where spacings differ, the widest go first, and take only their share.

use glam::Vec3;

use super::{lookup::Lookup, surface::Surface};
use crate::{
    scenario::{MAX_SPECIES, Scenario},
    state::{Purpose, Random},
    wgsl::from_shader,
};

const PLACE_BITS: u32 = from_shader!("perch/plan", PLACE_BITS);
const FEWEST_PLACES: u64 = 1 << 16;
/// With this many darts for each place that a surface could hold, it is nearly full.
const DARTS_A_PLACE: f32 = 5.0;
/// Keeps the rounding of a position from bringing two boids closer than their spacing.
const SLACK: f32 = 1.002;

/// The most that are laid out, with the unused place 0. A vast ground gets no more than the flock can use.
pub(super) fn most_places(scenario: &Scenario) -> u32 {
    let wanted: u64 = (0..scenario.species.len()).map(|index| 4 * u64::from(perching_members(scenario, index))).sum();
    wanted.next_power_of_two().clamp(FEWEST_PLACES, 1 << PLACE_BITS) as u32
}

/// A population that can change gets room to grow.
fn perching_members(scenario: &Scenario, index: usize) -> u32 {
    let species = &scenario.species[index];
    let members = if scenario.has_turnover() { scenario.most_members(index).min(1 << 16) } else { 0 };
    species.perch.as_ref().map_or(0, |_| members.max(species.count))
}

/// All that decides the places.
#[derive(Debug, PartialEq)]
pub(super) struct Layout {
    surfaces: Vec<Surface>,
    /// From the widest spacing down.
    kinds: Vec<Kind>,
    most: u32,
}

/// The species that have one spacing.
#[derive(Debug, PartialEq)]
struct Kind {
    spacing: f32,
    /// A bit for each.
    species: u32,
    /// Their members, if there are other kinds to share the room with.
    members: Option<u32>,
}

impl Layout {
    pub fn of(scenario: &Scenario) -> Self {
        let spacing_of = |index: usize| Some(scenario.species[index].perch.as_ref()?.spacing as f32);
        let mut spacings: Vec<_> = (0..scenario.species.len()).filter_map(spacing_of).collect();
        spacings.sort_by(|one, other| other.total_cmp(one));
        spacings.dedup();
        let kind = |&spacing: &f32| {
            let all = || (0..scenario.species.len()).filter(|&index| spacing_of(index) == Some(spacing));
            let members = (spacings.len() > 1).then(|| all().map(|index| perching_members(scenario, index)).sum());
            Kind { spacing, species: all().map(|index| 1 << index).sum(), members }
        };
        let surfaces = scenario.perches().map(|(index, _)| Surface::of(scenario, index)).collect();
        Self { surfaces, kinds: spacings.iter().map(kind).collect(), most: most_places(scenario) }
    }

    pub fn texels(&self) -> Vec<[u32; 4]> {
        let mut texels = vec![[0; 4]; MAX_SPECIES + 1];
        let mut taken: Vec<Lookup> = Vec::new();
        let mut points = Vec::new();
        for (rank, kind) in self.kinds.iter().enumerate() {
            let darts = self.darts(rank, self.most as usize - 1 - points.len(), &taken);
            let mut lookup = Lookup::new(SLACK * kind.spacing, darts.len());
            for species in crate::scenario::members(kind.species) {
                texels[species] = [points.len() as u32 + 1, darts.len() as u32, 0, 0];
            }
            for (surface, own) in darts {
                let point = surface.frame.transform_point3(own);
                lookup.add(point);
                points.push(point);
                texels.push(bytemuck::cast::<_, glam::UVec3>(own).extend(surface.obstacle as u32).into());
            }
            taken.push(lookup);
        }
        let mut lookup = Lookup::new(self.kinds.last().map_or(1.0, |kind| kind.spacing), points.len());
        points.iter().for_each(|&point| lookup.add(point));
        let side = 2.0 * lookup.reach;
        texels[MAX_SPECIES] = [points.len() as u32, lookup.heads.len() as u32, texels.len() as u32, side.to_bits()];
        let words = [lookup.heads, lookup.links].concat();
        texels.extend(words.chunks(4).map(|four| std::array::from_fn(|index| four[index.min(four.len() - 1)])));
        texels
    }

    /// Up to `most` places for the kind of this rank, each with its point in its surface's frame.
    fn darts(&self, rank: usize, most: usize, taken: &[Lookup]) -> Vec<(&Surface, Vec3)> {
        let spacing = self.kinds[rank].spacing;
        let room: f32 = self.surfaces.iter().map(|surface| surface.room(spacing)).sum();
        let density = if room <= most as f32 { DARTS_A_PLACE } else { most as f32 / room };
        let (mut lookup, mut kept) = (Lookup::new(SLACK * spacing, most.min(room as usize)), Vec::new());
        let random = &mut Random::new(0, Purpose::Perch, rank as u64);
        for surface in &self.surfaces {
            for own in surface.darts(spacing, density, random) {
                let point = surface.frame.transform_point3(own);
                if !taken.iter().chain([&lookup]).any(|others| others.has_any_near(point)) {
                    lookup.add(point);
                    kept.push((surface, own));
                }
            }
        }
        // Those that it may keep are spread evenly through the list.
        let count = self.allowance(rank, kept.len()).min(most);
        (0..count).map(|place| kept[(place as u64 * kept.len() as u64 / count as u64) as usize]).collect()
    }

    /// How many of the places that it has found a kind may keep.
    fn allowance(&self, rank: usize, found: usize) -> usize {
        let Some(members) = self.kinds[rank].members.filter(|_| rank + 1 < self.kinds.len()) else { return found };
        let need = |kind: &Kind| kind.members.unwrap_or(0) as f32 * kind.spacing * kind.spacing;
        let share = need(&self.kinds[rank]) / self.kinds[rank..].iter().map(need).sum::<f32>();
        ((share * found as f32).ceil() as usize).min(2 * members as usize).min(found)
    }
}
