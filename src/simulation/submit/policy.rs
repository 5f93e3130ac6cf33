//! Decides how a step is split into submits. It is arithmetic on plain data, and needs no GPU.

use crate::simulation::passes::work::{Counting, Crowding, Work};

/// A search is allowed this many times the candidates that it last had.
const HEADROOM: f64 = 2.0;
/// After a stall it is allowed this many times as many as it was.
const GROWTH: f64 = 4.0;
/// What is left of a raised allowance after each step that doesn't need it.
const DECAY: f64 = 0.9;
/// How much of a search's allowance its threads get for free. The rest is the pool, for those in the denser places.
const FREE_SHARE: f64 = 0.7;
/// About this many threads of a search tally their candidates.
const TALLYING_THREADS: f64 = 4096.0;

/// How many usual steps make up this much work. It is at least one.
pub(super) fn steps_in(work: f64, passes: &[Work]) -> u64 {
    const USUAL_CROWD: f64 = 64.0;
    ((work / passes.iter().map(|pass| pass.in_crowd(USUAL_CROWD)).sum::<f64>()) as u64).max(1)
}

/// For each pass, the crowd that it should be ready for: candidates for each item, or boids in the fullest cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Demand(Vec<f64>);

impl Demand {
    /// `seen` has each pass's crowd in the last `steps` steps.
    pub fn learn(&mut self, seen: &[f64], steps: u64) {
        self.0.resize(seen.len(), 0.0);
        for (demand, seen) in self.0.iter_mut().zip(seen) {
            *demand = (HEADROOM * seen).max(*demand * DECAY.powi(steps as i32));
        }
    }

    /// The pass at `place` has stalled under `provision`.
    pub fn raise(&mut self, provision: &Provision, place: usize) {
        self.0.resize(provision.passes.len(), 0.0);
        self.0[place] = GROWTH * provision.passes[place].crowd;
    }

    fn of(&self, place: usize) -> f64 {
        self.0.get(place).copied().unwrap_or(0.0)
    }
}

/// What the passes of a step may do.
#[derive(Clone, Debug)]
pub(super) struct Provision {
    pub passes: Vec<Allowance>,
    /// Whether a pass may stall. Otherwise each has room for its worst case.
    pub is_rationed: bool,
    /// Whether its dispatches go through the gate, as those of a rationed step must.
    pub is_gated: bool,
    /// The most work in one submit.
    capacity: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub portions: u32,
    /// The most that one portion does.
    pub work: f64,
    pub limit: Limit,
    /// One in this many threads of a search tallies its candidates. It is a power of two.
    pub tally_period: Option<u32>,
    /// The crowd that it has room for.
    crowd: f64,
}

/// What keeps a pass within its allowance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Limit {
    None,
    /// It and the rest of the sort stall if some cell is fuller.
    FullestCell(u32),
    /// `free` is for each thread, and `pool` for each portion.
    Candidates {
        free: u32,
        pool: f64,
    },
}

/// One dispatch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Call {
    Gate,
    SortGate,
    Pass { place: usize, portion: u32 },
}

impl Provision {
    /// However the boids lie, no pass stalls.
    pub fn for_the_worst(works: &[Work], capacity: f64) -> Self {
        let passes = works.iter().map(|work| Allowance::new(work, f64::INFINITY, capacity)).collect();
        Self { passes, is_rationed: false, is_gated: false, capacity }
    }

    /// For `demand`, in batches of this many steps. What a batch leaves of a submit is shared out as more headroom.
    pub fn rationed(works: &[Work], capacity: f64, demand: &Demand, steps: u64) -> Self {
        let is_sort = |work: &Work| matches!(work.crowding, Crowding::Sort { .. });
        let searches = works.iter().filter(|work| work.tallies()).count();
        let spare = capacity / (2 * (searches + 1)) as f64 / steps as f64;

        let first_sort = works.iter().position(is_sort).unwrap_or(0);
        let sorts = || works.iter().filter(|work| is_sort(work));
        let fullest_cell = if sorts().map(Work::worst).sum::<f64>() <= spare {
            f64::INFINITY
        } else {
            demand.of(first_sort).max(spare / sorts().map(|work| work.items).sum::<f64>()).ceil()
        };

        let allow = |passes: &[Allowance], work: &Work| match work.crowding {
            Crowding::Sort { .. } if passes.len() == first_sort && fullest_cell.is_finite() => Allowance {
                limit: Limit::FullestCell(fullest_cell as u32),
                ..Allowance::new(work, fullest_cell, capacity)
            },
            Crowding::None | Crowding::Sort { .. } => Allowance::new(work, fullest_cell, capacity),
            Crowding::Search { counting: Counting::Surveyed, .. } => {
                Allowance::new(work, passes.last().map_or(f64::INFINITY, |survey| survey.crowd), capacity)
            }
            Crowding::Search { weight, most, counting } => {
                let crowd = demand.of(passes.len()).max(spare / (weight * work.items));
                let (allowance, is_for_few) =
                    (Allowance::new(work, crowd, capacity), counting == Counting::AlongForFew);
                let free = if is_for_few { 0.0 } else { (FREE_SHARE * crowd).floor() };
                let pool = (crowd - free) * work.items / f64::from(allowance.portions);
                let period = if is_for_few { 1 } else { ((work.items / TALLYING_THREADS) as u32).next_power_of_two() };
                Allowance {
                    limit: if crowd < most { Limit::Candidates { free: free as u32, pool } } else { Limit::None },
                    tally_period: Some(period),
                    ..allowance
                }
            }
        };
        let mut passes = Vec::new();
        works.iter().for_each(|work| passes.push(allow(&passes, work)));
        Self { passes, is_rationed: true, is_gated: true, capacity }
    }

    /// The dispatches of the passes at `places`, in runs. Each run after the first starts a submit. `filled` is the
    /// work in the open one.
    pub fn arrange(&self, places: impl Iterator<Item = usize>, filled: &mut f64) -> Vec<Vec<Call>> {
        let (mut runs, mut run, mut needs_gate) = (Vec::new(), Vec::new(), self.is_gated);
        for place in places {
            let Allowance { portions, work, limit, .. } = self.passes[place];
            for portion in 0..portions {
                if portion > 0 || (*filled > 0.0 && *filled + work > self.capacity) {
                    runs.push(std::mem::take(&mut run));
                    *filled = 0.0;
                }
                if portion == 0 {
                    run.extend(needs_gate.then_some(Call::Gate));
                    run.extend(matches!(limit, Limit::FullestCell(_)).then_some(Call::SortGate));
                }
                run.push(Call::Pass { place, portion });
                *filled += work;
            }
            needs_gate = matches!(limit, Limit::Candidates { .. });
        }
        runs.push(run);
        runs
    }
}

impl Allowance {
    fn new(work: &Work, crowd: f64, capacity: f64) -> Self {
        let whole = work.in_crowd(crowd);
        let portions = ((whole / capacity).ceil() as u32).clamp(1, work.most_portions);
        Self { portions, work: whole / f64::from(portions), limit: Limit::None, tally_period: None, crowd }
    }
}
