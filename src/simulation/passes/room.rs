//! How many boids the buffers hold. A population that can change gets more room than it needs, and grows into it.

use crate::scenario::Scenario;

/// No species that can change has fewer slots.
const LEAST_ROOM: u64 = 256;
/// A species has room for the arrivals of so many steps.
const STEPS_OF_ARRIVALS: u64 = 16;
/// It gives back its room once that is so many times what it would get.
const SLACK: u64 = 3;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::simulation) struct Room {
    /// For each segment.
    pub slots: Vec<u32>,
    /// Of the store, for each world. A fixed population has one above its highest id.
    pub rows: Vec<u32>,
}

impl Room {
    /// For populations that are fixed, with ids below these limits.
    pub fn fixed(scenarios: &[Scenario], id_limits: Vec<u32>) -> Self {
        let species = scenarios.iter().flat_map(|scenario| scenario.species.values());
        Self { slots: species.map(|species| species.count).collect(), rows: id_limits }
    }

    /// For one that can change. No row from `row_limit` on is taken.
    pub fn changing(slots: Vec<u32>, row_limit: u32) -> Self {
        Self { rows: vec![row_limit.max(slots.iter().sum())], slots }
    }

    /// That of a lone world at its start, where its ids and the adapter don't matter.
    pub fn outline(scenario: &Scenario) -> Self {
        let fixed = Self::fixed(std::slice::from_ref(scenario), vec![0]);
        let Some(growth) = Growth::of(scenario) else { return fixed };
        Self::changing(growth.slots_for(&fixed.slots, &[], crate::scenario::MAX_BOIDS.into()), 0)
    }

    /// The slots of each world.
    pub fn totals(&self) -> impl Iterator<Item = u32> {
        self.slots.chunks(self.slots.len() / self.rows.len()).map(|slots| slots.iter().sum())
    }
}

/// How fast each species of a scenario can grow. It is arithmetic alone.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::simulation) struct Growth(Vec<Rate>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Rate {
    /// 2 if it breeds, and otherwise 1.
    factor: u64,
    /// The most in one step.
    arrivals: u64,
    capacity: Option<u64>,
}

impl Rate {
    /// The most that a step can make of `living`.
    fn after(self, living: u64) -> u64 {
        (living.saturating_mul(self.factor).saturating_add(self.arrivals))
            .min(self.capacity.unwrap_or(u64::MAX).max(living))
    }

    /// What to give `living`, so that several steps fit, and the dead have a place to fade in.
    fn ample(self, living: u64) -> u64 {
        let most = self.capacity.map_or(u64::MAX, |capacity| capacity.max(living) * 4 / 3);
        (self.after(living) * 3 / 2 + STEPS_OF_ARRIVALS * self.arrivals).min(most).max(LEAST_ROOM)
    }

    /// Whether `room` will soon be too little, or is far too much.
    fn wants_other(self, living: u64, room: u64) -> bool {
        let soon = self.after(living + living / 8 * (self.factor - 1) + self.arrivals);
        room < soon.min(self.ample(living)) || room > SLACK * self.ample(living)
    }
}

impl Growth {
    /// `None` for a fixed population.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let widest = scenario.has_turnover().then(|| scenario.at_most())?;
        let rate = |index: usize| Rate {
            factor: 1 + u64::from(scenario.breeds(index)),
            arrivals: widest.most_arrivals(index).into(),
            capacity: scenario.species[index].capacity.map(u64::from),
        };
        Some(Self((0..scenario.species.len()).map(rate).collect()))
    }

    /// The slots to give each species for these numbers, within `limit` in all. It keeps those of `present` that suit.
    /// If not even the worst case of one step fits, all of the limit is shared out.
    pub fn slots_for(&self, living: &[u32], present: &[u32], limit: u64) -> Vec<u32> {
        let species = || self.0.iter().zip(living).map(|(rate, &living)| (*rate, u64::from(living)));
        let keep_or_ample = |(index, (rate, living)): (usize, (Rate, u64))| {
            let kept = present.get(index).map(|&room| u64::from(room)).filter(|&room| !rate.wants_other(living, room));
            kept.unwrap_or_else(|| rate.ample(living))
        };
        let ample: Vec<u64> = species().enumerate().map(keep_or_ample).collect();
        if ample.iter().sum::<u64>() <= limit {
            return ample.into_iter().map(|slots| slots as u32).collect();
        }
        let worst: Vec<u64> = self.after_a_step(living).collect();
        let needed =
            if worst.iter().sum::<u64>() <= limit { worst } else { species().map(|(_, living)| living).collect() };
        let is_shared_out = present.iter().map(|&room| u64::from(room)).sum::<u64>() + present.len() as u64 >= limit;
        if is_shared_out && present.iter().zip(&needed).all(|(&room, &needed)| needed <= room.into()) {
            return present.to_vec();
        }
        share_out(&needed, limit)
    }

    /// The most that one step can make of these numbers.
    pub fn after_a_step(&self, living: &[u32]) -> impl Iterator<Item = u64> {
        self.0.iter().zip(living).map(|(rate, &living)| rate.after(living.into()))
    }

    /// Whether `slots` hold whatever `steps` steps may make of these numbers.
    pub fn fits(&self, living: &[u32], steps: u64, slots: &[u32]) -> bool {
        let fits = |((rate, &living), &room): ((&Rate, &u32), &u32)| {
            // By then one that breeds has long passed any room.
            let doubled = (0..steps.min(32)).fold(u64::from(living), |living, _| rate.after(living));
            let arrived = Rate { factor: 1, arrivals: rate.arrivals.saturating_mul(steps.saturating_sub(32)), ..*rate };
            arrived.after(doubled) <= room.into()
        };
        self.0.iter().zip(living).zip(slots).all(fits)
    }

    /// For each species, the most that may be alive for the next step to fit `slots` whatever happens.
    pub fn most_living(&self, slots: &[u32]) -> impl Iterator<Item = u32> {
        self.0.iter().zip(slots).map(|(rate, &room)| match rate.capacity {
            Some(capacity) if capacity <= room.into() => u32::MAX,
            _ => (u64::from(room).saturating_sub(rate.arrivals) / rate.factor) as u32,
        })
    }

    /// The slots with which each species could take any number of steps from `slots`, or the first that has no limit.
    pub fn for_ever(&self, slots: &[u32]) -> Result<Vec<u32>, usize> {
        let of_species = |(index, (rate, &room)): (usize, (&Rate, &u32))| match rate.capacity {
            _ if (rate.factor, rate.arrivals) == (1, 0) => Ok(room),
            capacity => capacity.map(|capacity| room.max(capacity as u32)).ok_or(index),
        };
        self.0.iter().zip(slots).enumerate().map(of_species).collect()
    }
}

/// Gives each what it needs, and a like share of what is then left of `limit`.
pub(in crate::simulation) fn share_out(needed: &[u64], limit: u64) -> Vec<u32> {
    let all: u64 = needed.iter().sum();
    let share = |&own: &u64| own + limit.saturating_sub(all) * (own + 1) / (all + needed.len() as u64);
    needed.iter().map(share).map(|slots| slots as u32).collect()
}

#[test]
fn the_room_that_is_given_holds_a_step_and_is_kept_while_the_numbers_stay() {
    let rates = [(2, 0, None), (2, 7, Some(5000)), (1, 300, None), (1, 0, None)];
    let growth = Growth(rates.map(|(factor, arrivals, capacity)| Rate { factor, arrivals, capacity }).into());
    for living in [0, 1, 100, 4999, 5000, 9000, 100_000, 150_000, 250_000].map(|living| [living; 4]) {
        let slots = growth.slots_for(&living, &[], 1_000_000);
        assert!(slots.iter().sum::<u32>() <= 1_000_000 && slots.iter().all(|&room| room >= living[0]), "{slots:?}");
        assert_eq!(growth.fits(&living, 1, &slots), living[0] < 200_000, "{living:?} in {slots:?}");
        assert_eq!(growth.most_living(&slots).all(|most| living[0] <= most), living[0] < 200_000);
        assert_eq!(growth.slots_for(&living, &slots, 1_000_000), slots);
    }
}
