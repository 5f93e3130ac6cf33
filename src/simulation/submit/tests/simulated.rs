//! Plays the policy against adapters that exist only as a speed, with flocks that exist only as a count of work.

use crate::{
    Scenario,
    gpu::Kernels,
    simulation::{
        passes::{
            Build,
            work::{Counting, Crowding, Work},
        },
        plan::Plan,
        shared::counters::MOST_SEARCHES,
        submit::{
            BATCH_SECONDS, MOST_BATCH_STEPS,
            policy::{Call, Demand, Limit, Provision, steps_in},
        },
    },
};

// In candidates a second. The H100's follows from FLAME GPU 2's 2.12 ms for a million agents of its Circles.
const SOFTWARE: f64 = 1.5e8;
const PHONE: f64 = 1e9;
const LAPTOP: f64 = 1e10;
const H100: f64 = 1e11;

/// The candidates of a boid in a search by radius or in the grid, their mean in the tree, and the fullest cell.
#[derive(Clone, Copy)]
struct Crowd {
    candidates: f64,
    in_tree: f64,
    fullest_cell: f64,
}

const SPARSE: Crowd = Crowd { candidates: 28.0, in_tree: 0.0, fullest_cell: 10.0 };
const DENSE: Crowd = Crowd { candidates: 180.0, in_tree: 0.0, fullest_cell: 20.0 };
const NEAREST: Crowd = Crowd { candidates: 48.0, in_tree: 0.5, fullest_cell: 20.0 };

struct Adapter {
    speed: f64,
    works: Vec<Work>,
    demand: Demand,
}

#[derive(Debug, Default)]
struct Tally {
    submits: usize,
    dispatches: usize,
    stalls: u32,
    /// In seconds.
    longest_submit: f64,
    in_all: f64,
}

fn bench(name: &str, count: u32) -> Scenario {
    let path = format!("{}/benches/scenarios/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let scenario = Scenario::from_toml(&std::fs::read_to_string(path).unwrap(), name).unwrap();
    scenario.scaled_to(count).with(&["neighbour_budget=0".parse().unwrap()]).unwrap()
}

impl Crowd {
    fn crowd_for(&self, work: &Work) -> f64 {
        match work.crowding {
            Crowding::Search { counting: Counting::AlongForFew, most, .. } => self.in_tree.min(most),
            Crowding::Search { most, .. } => self.candidates.min(most),
            Crowding::None | Crowding::Sort { .. } => self.fullest_cell,
        }
    }
}

impl Adapter {
    fn new(speed: f64, scenario: &Scenario) -> Self {
        let works = Plan::outline(scenario, Build::lone(Kernels::Gpu)).passes.iter().map(|pass| pass.work).collect();
        Self { speed, works, demand: Demand::default() }
    }

    /// A submit holds a second's work. A pass that needs more than its limit does all that it may, and stalls.
    fn step(&mut self, flock: Crowd) -> Tally {
        let (mut cost, mut first) = (Tally::default(), 0);
        let steps = steps_in(BATCH_SECONDS * self.speed, &self.works).min(MOST_BATCH_STEPS);
        loop {
            let provision = Provision::rationed(&self.works, self.speed, &self.demand, steps);
            let places = (first..self.works.len()).filter(|&place| self.works[place].items > 0.0);
            let mut stalled = None;
            for run in provision.arrange(places, &mut 0.0) {
                let mut seconds = 0.0;
                for call in &run {
                    let Call::Pass { place, .. } = *call else { continue };
                    if stalled.is_some_and(|stalled| stalled != place) {
                        continue;
                    }
                    let (work, allowance) = (&self.works[place], provision.passes[place]);
                    let (crowd, portions) = (flock.crowd_for(work), f64::from(allowance.portions));
                    let done = match allowance.limit {
                        Limit::FullestCell(most) if crowd > most.into() => None,
                        Limit::Candidates { free, pool } => {
                            let most = f64::from(free) + pool * portions / work.items;
                            stalled = stalled.or((crowd > most).then_some(place));
                            Some(work.in_crowd(crowd.min(most)))
                        }
                        Limit::None | Limit::FullestCell(_) => Some(work.in_crowd(crowd)),
                    };
                    stalled = stalled.or(done.is_none().then_some(place));
                    seconds += done.unwrap_or(0.0) / portions / self.speed;
                }
                (cost.submits, cost.dispatches) =
                    (cost.submits + usize::from(!run.is_empty()), cost.dispatches + run.len());
                (cost.longest_submit, cost.in_all) = (cost.longest_submit.max(seconds), cost.in_all + seconds);
            }
            let Some(place) = stalled else { break };
            self.demand.raise(&provision, place);
            (first, cost.stalls) = (place, cost.stalls + 1);
        }
        if cost.stalls == 0 {
            self.demand.learn(&self.works.iter().map(|work| flock.crowd_for(work)).collect::<Vec<_>>(), 1);
        }
        cost
    }

    fn ordinary_step(&mut self, flock: Crowd) -> Tally {
        (0..20).for_each(|_| _ = self.step(flock));
        self.step(flock)
    }
}

const ORDINARY: [(&str, Crowd); 3] = [("sparse-2d", SPARSE), ("dense-3d", DENSE), ("nearest-3d", NEAREST)];

#[test]
fn an_ordinary_step_of_a_million_takes_a_few_submits_in_software_and_one_on_a_gpu() {
    for (name, flock) in ORDINARY {
        for (speed, most_submits) in [(SOFTWARE, 4), (PHONE, 1), (LAPTOP, 1), (H100, 1)] {
            let cost = Adapter::new(speed, &bench(name, 1_000_000)).ordinary_step(flock);
            assert!(cost.submits <= most_submits && cost.dispatches <= 24, "{name} at {speed}: {cost:?}");
            assert_eq!(cost.stalls, 0, "{name} at {speed}");
        }
    }
}

#[test]
fn submits_follow_the_work_that_there_is_at_any_size() {
    for (name, flock) in ORDINARY {
        for (speed, count) in [(PHONE, 16_000_000), (LAPTOP, 16_000_000), (LAPTOP, 100_000_000), (H100, 100_000_000)] {
            let cost = Adapter::new(speed, &bench(name, count)).ordinary_step(flock);
            let most_submits = if speed == H100 { 1.0 } else { 2.0 * cost.in_all + 3.0 };
            assert!(cost.submits as f64 <= most_submits && cost.stalls == 0, "{count} in {name} at {speed}: {cost:?}");
        }
    }
}

/// The counts are about the most that each kind of adapter holds.
#[test]
fn a_sudden_crowd_never_makes_a_long_submit_and_leaves_no_trace() {
    for (name, usual) in ORDINARY {
        for (speed, count) in [(SOFTWARE, 100_000), (PHONE, 1_000_000), (LAPTOP, 8_000_000), (H100, 100_000_000)] {
            for crowd in [1e3, 1e5, f64::from(count)] {
                let mut adapter = Adapter::new(speed, &bench(name, count));
                let before = adapter.ordinary_step(usual);
                let flock = Crowd { candidates: crowd, in_tree: crowd, fullest_cell: crowd };
                let (sudden, held) = (adapter.step(flock), adapter.step(flock));
                let context = format!("{count} in {name} at {speed}, in crowds of {crowd}: {sudden:?}, {held:?}");
                // No portion is less than a workgroup.
                let one_workgroup = |work: &Work| work.in_crowd(crowd) / f64::from(work.most_portions) / speed;
                let searches = adapter.works.iter().filter(|work| work.most_portions > 1);
                let longest = searches.map(one_workgroup).fold(1.0, f64::max);
                assert!(sudden.longest_submit.max(held.longest_submit) <= (1.01 * longest).min(2.0), "{context}");
                assert!(sudden.in_all < 2.5 * held.in_all + 1.0 && held.stalls == 0, "{context}");
                (0..200).for_each(|_| _ = adapter.step(usual));
                assert_eq!(adapter.step(usual).submits, before.submits, "{context}");
            }
        }
    }
}

#[test]
fn a_step_that_may_not_stall_has_room_for_its_worst_case_in_each_submit() {
    for (preset, change) in [
        ("meadow", "worms.rate=2000"),
        ("reef", "neighbour_budget=2048"),
        ("starlings", "neighbour_budget=2048"),
        ("shy", "neighbour_budget=0"),
    ] {
        let scenario = Scenario::preset(preset).unwrap().scaled_to(1_000_000).with(&[change.parse().unwrap()]).unwrap();
        let works = Adapter::new(PHONE, &scenario).works;
        let runs = Provision::for_the_worst(&works, PHONE).arrange(0..works.len(), &mut 0.0);
        assert!(runs.len() > 2, "{preset}");
        let portions = |place| {
            runs.iter().flatten().filter(move |call| matches!(call, Call::Pass { place: own, .. } if *own == place))
        };
        let portions: Vec<_> = (0..works.len()).map(|place| portions(place).count() as f64).collect();
        for run in &runs {
            let work = |call: &Call| {
                if let Call::Pass { place, .. } = *call { works[place].worst() / portions[place] } else { 0.0 }
            };
            assert!(run.iter().map(work).sum::<f64>() <= 1.001 * PHONE, "{preset}: {run:?}");
        }
    }
}

#[test]
fn a_species_has_no_more_searches_than_its_share_of_the_tallies() {
    use crate::scenario::{MAX_SPECIES, RULES, rule::Hook};
    let of_rules =
        RULES.iter().flat_map(|rule| rule.hooks).filter(|hook| matches!(hook, Hook::Search(_) | Hook::NewWorms));
    // Flocking takes two at most.
    assert!((of_rules.count() + 2) * MAX_SPECIES <= MOST_SEARCHES);
}
