//! What sweeps, obstacles, a gathered flock and outputs cost, each over the plain steps that it is built on.

use std::time::Instant;

use anyhow::Result;
use murmuration::{
    Gpu, Readback, Sampling, Scenario, Simulation, State, Summary, max_boids,
    measures::LinkDistance,
    output::{MetricsTable, Trajectory},
    scenario::Seed,
};

use crate::{Contender, race, race::race_of, ratio_row, scenario, simulation};

/// Any job as a contender.
struct Job<F>(F);

impl<F: FnMut() -> Result<()>> Contender for Job<F> {
    fn run(&mut self, times: u64) -> Result<()> {
        (0..times).try_for_each(|_| self.0())
    }
}

/// As `murmur run` does it: a frame is written while the next step runs.
struct Recording<'a> {
    simulation: &'a mut Simulation,
    trajectory: &'a mut Trajectory,
}

impl Contender for Recording<'_> {
    fn run(&mut self, steps: u64) -> Result<()> {
        let mut asked: Option<Readback<State>> = None;
        for is_last in (0..=steps).map(|step| step == steps) {
            if !is_last {
                self.simulation.step()?;
            }
            if let Some(frame) = asked {
                self.trajectory.add(self.simulation.scenario(), &frame.wait()?)?;
            }
            asked = (!is_last).then(|| self.simulation.read_state());
        }
        Ok(())
    }
}

pub fn all(gpu: &Gpu) -> Result<()> {
    println!("| Use | Its time, ms | The other's, ms | Ratio |\n|---|---|---|---|");
    [sweep, obstacles, directing, roost, outputs, flocks, start].into_iter().try_for_each(|rows| rows(gpu))
}

fn sweep(gpu: &Gpu) -> Result<()> {
    let (vicsek, sampling) = (Scenario::preset("vicsek")?, Sampling::new(200, 0, 10.try_into()?));
    let runs = |runs: i64, boids: u32| {
        let (gpu, scenario) = (gpu.clone(), vicsek.scaled_to(boids));
        let start = move |seed| {
            let mut scenario = scenario.clone();
            scenario.seed = Seed::Number(seed);
            let state = State::start(&scenario);
            (scenario, state)
        };
        Job(move || Ok(Summary::of_runs(&gpu, &(0..runs).map(&start).collect::<Vec<_>>(), "boid", sampling).map(drop)?))
    };
    ratio_row(
        "A sweep of 128 runs of 100 boids, over one of 12,800",
        race([&mut runs(128, 100), &mut runs(1, 12_800)])?,
    );
    Ok(())
}

fn obstacles(gpu: &Gpu) -> Result<()> {
    let mut empty = simulation(gpu, "field-2d", 20_000)?;
    // The start of another seed gives evenly random places.
    let places = State::start(&empty.scenario().with(&["seed=2".parse()?, "species.boid.count=1000".parse()?])?).boids;
    let balls: Vec<_> = places
        .iter()
        .map(|boid| format!("{{ shape = 'ball', centre = {}, radius = 3 }}", boid.position.truncate()))
        .collect();
    let strewn = empty.scenario().with(&[format!("obstacles=[{}]", balls.join(",")).parse()?])?;
    ratio_row("1,000 balls among 20,000 boids, over none", race([&mut Simulation::new(gpu, &strewn)?, &mut empty])?);
    Ok(())
}

fn directing(gpu: &Gpu) -> Result<()> {
    let show = Scenario::preset("show")?.with(&["species.bird.count=50k".parse()?])?;
    let plain = show.with(&["timeline=[]".parse()?, "goals=[]".parse()?, "obstacles=[]".parse()?])?;
    let times = race([&mut Simulation::new(gpu, &show)?, &mut Simulation::new(gpu, &plain)?])?;
    ratio_row("The start of show at 50,000, over none of its goals, mesh and timeline", times);
    Ok(())
}

fn roost(gpu: &Gpu) -> Result<()> {
    let mut gathered = simulation(gpu, "roost-3d", 20_000)?;
    gathered.run(400)?;
    let times = race([&mut gathered, &mut simulation(gpu, "nearest-3d", 20_000)?])?;
    ratio_row("roost-3d at 20,000 from step 400, over nearest-3d", times);
    Ok(())
}

fn outputs(gpu: &Gpu) -> Result<()> {
    let (folder, scenario) = (tempfile::tempdir()?, scenario("sparse-2d", 200_000)?);
    let flock = || Simulation::new(gpu, &scenario);
    let (mut recorded, mut trajectory) = (flock()?, Trajectory::create(folder.path().join("t.parquet"), &scenario)?);
    let measuring = |link: Option<f64>| {
        let (mut measured, link) =
            (flock()?, link.map(LinkDistance::try_from).transpose().map_err(anyhow::Error::msg)?);
        let mut table = MetricsTable::create(folder.path().join("metrics.csv"), &measured, link)?;
        anyhow::Ok(Job(move || {
            measured.step()?;
            Ok(table.sample(&measured)?)
        }))
    };
    let mut recording = Recording { simulation: &mut recorded, trajectory: &mut trajectory };
    let [mut plain, mut small, mut large] = [measuring(None)?, measuring(Some(0.5))?, measuring(Some(0.8))?];
    let [times @ .., bare] = race_of(10, [&mut plain, &mut small, &mut large, &mut recording, &mut flock()?])?;
    let labels = [
        "sparse-2d at 200,000 with metrics at every step, over none",
        "Likewise with `--link 0.5`, which makes many small flocks",
        "Likewise with `--link 0.8`, which makes one of nearly all, with a weak correlation",
        "With a Parquet trajectory in place of the metrics",
    ];
    labels.into_iter().zip(times).for_each(|(label, time)| ratio_row(label, [time, bare]));
    Ok(trajectory.finish()?)
}

/// Each link is about twice the spacing, so most boids are in one flock. That costs the most.
fn flocks(gpu: &Gpu) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, link) in [("sparse-2d", 0.8), ("dense-3d", 0.6)] {
        let (mut stepped, measured) = (simulation(gpu, name, 1_000_000)?, simulation(gpu, name, 1_000_000)?);
        let radius = stepped.scenario().species[0].vision.as_ref().and_then(|vision| vision.radius).unwrap_or(1.0);
        let link = LinkDistance::try_from(link * radius).map_err(anyhow::Error::msg)?;
        let mut table = MetricsTable::create(folder.path().join("flocks.csv"), &measured, Some(link))?;
        let mut sampling = Job(|| Ok(table.sample(&measured)?));
        let mut reading = Job(|| Ok(measured.read_positions().wait().map(drop)?));
        let [sample, positions, step] = race([&mut sampling, &mut reading, &mut stepped])?;
        ratio_row(&format!("A sample of metrics with `--link`, for a million in {name}, over a step"), [sample, step]);
        ratio_row("Reading their positions, over a step", [positions, step]);
    }
    Ok(())
}

/// Of 16 million, or of as many as the adapter holds. It is nearly all the CPU's work.
fn start(gpu: &Gpu) -> Result<()> {
    let (folder, count) = (tempfile::tempdir()?, max_boids(&gpu.device().limits()).min(16_000_000) / 1_000_000);
    let (scenario, started) = (scenario("sparse-2d", count * 1_000_000)?, Instant::now());
    let flock = Simulation::new(gpu, &scenario)?;
    gpu.wait()?;
    let (starting, started) = (started.elapsed(), Instant::now());
    let mut file = Trajectory::create(folder.path().join("start.parquet"), &scenario)?;
    file.add(&scenario, &flock.read_state().wait()?)?;
    let times = [started.elapsed(), starting].map(|time| 1e3 * time.as_secs_f64());
    ratio_row(&format!("Reading {count} million back and writing them as Parquet, over starting them"), times);
    Ok(file.finish()?)
}
