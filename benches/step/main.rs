//! Times a step beside two baselines, and prints the figures of `docs/performance.md`.
//!
//! The binary holds all that it needs, so it can be carried to another machine. Its arguments name sections.

mod checks;
mod cpu_grid;
mod jobs;
mod plain_grid;
mod race;
mod rules;
mod uses;

use anyhow::{Context, Result, bail};
use murmuration::{Gpu, Scenario, Simulation, State, max_boids, wgpu};

use cpu_grid::CpuGrid;
use jobs::{Copying, Drawing};
use plain_grid::PlainGrid;
use race::{Contender, race, race_of};
use rules::Rules;

const MILLION: u32 = 1_000_000;

type Section = (&'static str, fn(&Gpu) -> Result<()>);
const SECTIONS: [Section; 14] = [
    ("checks", checks::engine),
    ("200k", |gpu| against_baselines(gpu, 200_000)),
    ("1M", |gpu| against_baselines(gpu, MILLION)),
    ("circles", circles),
    ("custom", custom),
    ("voronoi", voronoi),
    ("busy", busy),
    ("living", living),
    ("perching", perching),
    ("clumps", clumps),
    ("uses", uses::all),
    ("counts", counts),
    ("drawing", drawing),
    ("small", small),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let Some(unknown) = wanted.iter().find(|name| SECTIONS.iter().all(|(known, _)| known != name)) {
        bail!("unknown section `{unknown}`; expected some of {}", SECTIONS.map(|(name, _)| name).join(", "));
    }
    let gpu = Gpu::named(std::env::var("MURMUR_ADAPTER").ok().as_deref())?;
    println!("Adapter: {}. CPU threads: {}.", gpu.description(), rayon::current_num_threads());
    for (_, section) in
        SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!();
        section(&gpu)?;
    }
    Ok(())
}

fn scenario(name: &str, count: u32) -> Result<Scenario> {
    macro_rules! texts {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("../scenarios/", $name, ".toml")))),*] };
    }
    let texts = texts![
        "sparse-2d",
        "dense-2d",
        "dense-2d-custom",
        "dense-3d",
        "nearest-3d",
        "voronoi-2d",
        "busy-2d",
        "turnover-2d",
        "scent-2d",
        "clumped-2d",
        "field-2d",
        "roost-3d",
        "perched-3d",
        "circles"
    ];
    let (_, text) = texts.into_iter().find(|(known, _)| *known == name).context("no such scenario")?;
    Ok(Scenario::from_toml(text, name)?.scaled_to(count))
}

fn simulation(gpu: &Gpu, name: &str, count: u32) -> Result<Simulation> {
    Ok(Simulation::new(gpu, &scenario(name, count)?)?)
}

const BASELINE_HEADER: &str =
    "| Scenario | Boids | Ours, ms | Wrapping grid, ms | Peers' grid, ms | Over the faster | \
    rayon, ms | Candidates a neighbour | Bytes a boid | Dispatches |
|---|---|---|---|---|---|---|---|---|---|";

fn against_baselines(gpu: &Gpu, count: u32) -> Result<()> {
    println!("{BASELINE_HEADER}");
    for (name, baseline) in
        [("sparse-2d", "sparse-2d"), ("dense-2d", "dense-2d"), ("dense-3d", "dense-3d"), ("nearest-3d", "dense-3d")]
    {
        let baseline_scenario = scenario(baseline, count)?;
        baseline_row(name, &baseline_scenario, &State::start(&baseline_scenario), simulation(gpu, name, count)?)?;
    }
    Ok(())
}

fn baseline_row(name: &str, baseline: &Scenario, state: &State, mut ours: Simulation) -> Result<()> {
    let rules = Rules::of(baseline).context("a baseline needs a radius and the three rules")?;
    let [mut wrapping, mut wrapping_branchless] = PlainGrid::both(ours.gpu(), rules, state, true)?;
    let [mut peers, mut peers_branchless] = PlainGrid::both(ours.gpu(), rules, state, false)?;
    let mut cpu: Box<dyn Contender> = if rules.dimensions == 2 {
        Box::new(CpuGrid::<2>::new(rules, state))
    } else {
        Box::new(CpuGrid::<3>::new(rules, state))
    };
    if ours.scenario() == baseline {
        checks::baseline(&mut ours, [&mut wrapping, &mut wrapping_branchless, &mut *cpu])?;
        let mut open = Simulation::from_state(ours.gpu(), &baseline.with(&["world.edges=open".parse()?])?, state)?;
        checks::baseline(&mut open, [&mut peers, &mut peers_branchless])?;
    }
    let profile = Simulation::from_state(ours.gpu(), ours.scenario(), state)?.profile()?;
    let [our_time, grid_times @ .., cpu_time] =
        race([&mut ours, &mut wrapping, &mut wrapping_branchless, &mut peers, &mut peers_branchless, &mut *cpu])?;
    let (wrapping_time, peers_time) = (grid_times[0].min(grid_times[1]), grid_times[2].min(grid_times[3]));
    println!(
        "| {name} | {} | {} | {} | {} | {:.2} | {} | {:.2} | {:.0} | {} |",
        state.boids.len(),
        brief(our_time),
        brief(wrapping_time),
        brief(peers_time),
        our_time / wrapping_time.min(peers_time),
        brief(cpu_time),
        profile.candidates as f64 / profile.neighbours as f64,
        ours.bytes() as f64 / state.boids.len() as f64,
        profile.passes.iter().map(|pass| pass.dispatches).sum::<u32>(),
    );
    Ok(())
}

/// As FLAME GPU 2 times it: the mean of the first 200 steps, in which the agents gather.
fn circles(gpu: &Gpu) -> Result<()> {
    const STEPS: u64 = 200;
    let count = if gpu.device().adapter_info().device_type == wgpu::DeviceType::Cpu { 50_000 } else { MILLION };
    // The first run compiles the shaders and times the adapter.
    simulation(gpu, "circles", count)?.run(1)?;
    let mut circles = simulation(gpu, "circles", count)?;
    gpu.wait()?;
    let started = std::time::Instant::now();
    circles.run(STEPS)?;
    let time = 1e3 * started.elapsed().as_secs_f64() / STEPS as f64;
    println!("| Circles | Agents | A step, ms |\n|---|---|---|\n| Here | {count} | {} |", brief(time));
    println!("| FLAME GPU 2 on an H100 PCIe, as published | {MILLION} | 2.12 |");
    Ok(())
}

fn voronoi(gpu: &Gpu) -> Result<()> {
    println!("| Flock | Voronoi neighbours, ms | The 7 nearest, ms | Ratio |\n|---|---|---|---|");
    let even = |count| Ok::<_, anyhow::Error>((format!("voronoi-2d at {count}"), scenario("voronoi-2d", count)?, 0));
    let vicsek = Scenario::preset("vicsek")?.scaled_to(20_000);
    let vicsek = vicsek.with(&["species.boid.vision={ voronoi = true, include_self = true }".parse()?])?;
    for (name, own, steps) in
        [even(200_000)?, even(MILLION)?, ("vicsek at 20000, from step 1000".to_owned(), vicsek, 1000)]
    {
        let mut ours = Simulation::new(gpu, &own)?;
        ours.run(steps)?;
        let nearest =
            own.with(&["species.boid.vision.voronoi=false".parse()?, "species.boid.vision.nearest=7".parse()?])?;
        let mut nearest = Simulation::from_state(gpu, &nearest, &ours.read_state().wait()?)?;
        ratio_row(&name, race([&mut ours, &mut nearest])?);
    }
    Ok(())
}

fn custom(gpu: &Gpu) -> Result<()> {
    println!("| Boids | dense-2d-custom, ms | dense-2d, ms | Ratio |\n|---|---|---|---|");
    for count in [200_000, MILLION] {
        let (mut own, mut built_in) = (simulation(gpu, "dense-2d-custom", count)?, simulation(gpu, "dense-2d", count)?);
        checks::baseline(&mut built_in, [&mut own])?;
        ratio_row(&count.to_string(), race([&mut own, &mut built_in])?);
    }
    Ok(())
}

fn busy(gpu: &Gpu) -> Result<()> {
    println!("| Boids | busy-2d from step 100, ms | sparse-2d, ms | Ratio |\n|---|---|---|---|");
    for count in [200_000, MILLION] {
        let mut busy = simulation(gpu, "busy-2d", count)?;
        busy.run(100)?;
        ratio_row(&count.to_string(), race([&mut busy, &mut simulation(gpu, "sparse-2d", count)?])?);
    }
    Ok(())
}

fn living(gpu: &Gpu) -> Result<()> {
    // A turn of several steps lets the host queue them, as it does in a run.
    const STEPS: u64 = 4;
    println!("| Work | Its time, ms | The other's, ms | Ratio |\n|---|---|---|---|");
    for count in [200_000, MILLION] {
        let [sparse, dense, turning, scented] =
            ["sparse-2d", "dense-2d", "turnover-2d", "scent-2d"].map(|name| scenario(name, count));
        let (sparse, dense, turning, scented) = (sparse?, dense?, turning?, scented?);
        let mut dense_turning = dense.clone();
        dense_turning.species[0].custom.clone_from(&turning.species[0].custom);
        dense_turning.parameters.clone_from(&turning.parameters);
        for (name, own, other) in [
            ("turnover-2d over sparse-2d", &turning, &sparse),
            ("turnover-2d over itself at a rate of 0", &turning, &turning.with(&["parameters.turnover=0".parse()?])?),
            ("dense-2d with that rule over without", &dense_turning, &dense),
            ("scent-2d over sparse-2d", &scented, &sparse),
            ("Likewise with diffusion", &scented.with(&["fields.scent.diffuse=0.5".parse()?])?, &sparse),
        ] {
            let times = race_of(STEPS, [&mut Simulation::new(gpu, own)?, &mut Simulation::new(gpu, other)?])?;
            ratio_row(&format!("{name}, {count}"), times);
        }
    }
    let mut turning = simulation(gpu, "turnover-2d", 50_000)?;
    println!("\n| turnover-2d, step | Boids | Births | Bytes a boid |\n|---|---|---|---|");
    for steps in [10, 990] {
        turning.run(steps)?;
        let murmuration::Metrics { count, births, .. } = turning.read_metrics().wait()?[0];
        println!("| {} | {count} | {births} | {} |", turning.step_count(), turning.bytes() / u64::from(count));
    }
    Ok(())
}

fn perching(gpu: &Gpu) -> Result<()> {
    println!("| 100,000 birds that follow | Perched, ms | Flying, with no `perch`, ms | Ratio |\n|---|---|---|---|");
    for (name, vision) in [("Their 7 nearest", "{ nearest = 7 }"), ("All within 3 m", "{ radius = 3 }")] {
        let own = scenario("perched-3d", 100_000)?.with(&[format!("species.bird.vision={vision}").parse()?])?;
        let mut flying = own.clone();
        (flying.species[0].perch, flying.species[0].attributes) = Default::default();
        let (mut perched, mut flying) = (Simulation::new(gpu, &own)?, Simulation::new(gpu, &flying)?);
        perched.run(60)?;
        flying.run(10)?;
        let sitting = perched.read_state().wait()?.attributes["perched"].iter().sum::<f32>();
        anyhow::ensure!(sitting == 1e5, "only {sitting} sit");
        ratio_row(name, race([&mut perched, &mut flying])?);
    }
    Ok(())
}

fn clumps(gpu: &Gpu) -> Result<()> {
    let mut clumped = simulation(gpu, "clumped-2d", 100_000)?;
    clumped.run(500)?;
    println!("{BASELINE_HEADER}");
    baseline_row("clumped-2d from step 500", &clumped.scenario().clone(), &clumped.read_state().wait()?, clumped)?;

    // With no speed they stay at their point for every turn.
    let at_rest = scenario("dense-2d", MILLION)?
        .with(&["species.boid.speed={ max = 0 }".parse()?, "neighbour_budget=2048".parse()?])?;
    let mut state = State::start(&at_rest);
    state.boids.iter_mut().for_each(|boid| boid.position = at_rest.world.size.to_vec3() / 2.0);
    println!("\n| Boids | All at one point, ms | dense-2d, ms | Ratio |\n|---|---|---|---|");
    ratio_row(
        "1000000",
        race([&mut Simulation::from_state(gpu, &at_rest, &state)?, &mut simulation(gpu, "dense-2d", MILLION)?])?,
    );
    Ok(())
}

/// The floor is the time that it takes to read and write positions and velocities once.
fn counts(gpu: &Gpu) -> Result<()> {
    let [copy] = race([&mut Copying::new(gpu)])?;
    println!("A buffer copies at {:.1} GB/s.\n", Copying::BYTES as f64 / copy / 1e6);
    println!("| sparse-2d, boids | Step, ms | Floor, ms |\n|---|---|---|");
    for count in [1000, 10_000, 100_000, MILLION, 8 * MILLION, 16 * MILLION, 100 * MILLION] {
        if count <= max_boids(&gpu.device().limits()) {
            // A software driver takes some tenths of a second to get all its cores going.
            let [time] =
                race_of((4 * MILLION / count).clamp(1, 100).into(), [&mut simulation(gpu, "sparse-2d", count)?])?;
            let floor = copy * 16.0 * f64::from(count) / Copying::BYTES as f64;
            println!("| {count} | {} | {} |", brief(time), brief(floor));
        }
    }
    Ok(())
}

fn drawing(gpu: &Gpu) -> Result<()> {
    println!("| A million boids at 1080p | Frame, ms | sparse-2d step, ms | Ratio |\n|---|---|---|---|");
    let mut step = simulation(gpu, "sparse-2d", MILLION)?;
    for zoom in [1.0, 4.0, 7.0, 16.0, 64.0] {
        let mut flock = simulation(gpu, "sparse-2d", MILLION)?;
        flock.run(1)?;
        ratio_row(&format!("zoom {zoom}"), race([&mut Drawing::new(flock, zoom, false), &mut step])?);
    }
    drawing_in_3d(gpu)?;
    if max_boids(&gpu.device().limits()) >= 16 * MILLION {
        let [both] = race([&mut Drawing::new(simulation(gpu, "sparse-2d", 16 * MILLION)?, 1.0, true)])?;
        println!("\n16 million boids are stepped and drawn in {} ms.", brief(both));
    }
    Ok(())
}

/// At zoom 1 the whole world is in view. At 8 the eye is well inside it.
fn drawing_in_3d(gpu: &Gpu) -> Result<()> {
    println!("\n| A million in 3D at 1080p | Frame, ms | dense-3d step, ms | Ratio |\n|---|---|---|---|");
    let mut step = simulation(gpu, "dense-3d", MILLION)?;
    let side = step.scenario().world.size[0];
    let (centre, scale) = ([side / 2.0, 18.0 * side / 150.0, side / 2.0], side / 150.0);
    let town =
        format!("obstacles=[{{ shape = 'mesh', file = 'builtin:town.obj', centre = {centre:?}, scale = {scale} }}]");
    for (name, changes) in [
        ("Plain", &[][..]),
        ("Birds at dusk", &["look.sky={}", "species.boid.look.shape=bird"]),
        ("Birds with depth of field", &["look.sky={}", "species.boid.look.shape=bird", "camera.aperture=1.5"]),
        ("Birds over a town", &["look.sky.terrain=land", "species.boid.look.shape=bird", &town]),
        ("Fish in the sea", &["look.sea={}", "species.boid.look.shape=fish"]),
    ] {
        let changes: Vec<_> = changes.iter().map(|change| change.parse()).collect::<Result<_, _>>()?;
        for (place, zoom) in [("from afar", 1.0), ("from within", 8.0)] {
            let mut flock = Simulation::new(gpu, &step.scenario().with(&changes)?)?;
            flock.run(1)?;
            ratio_row(&format!("{name}, {place}"), race([&mut Drawing::new(flock, zoom, false), &mut step])?);
        }
    }
    Ok(())
}

fn small(gpu: &Gpu) -> Result<()> {
    println!("| 400 boids | Steps a second |\n|---|---|");
    for (name, scenario) in [("sparse-2d", scenario("sparse-2d", 400)?), ("vicsek", Scenario::preset("vicsek")?)] {
        println!("| {name} | {:.0} |", 1e3 / race([&mut Simulation::new(gpu, &scenario)?])?[0]);
    }
    Ok(())
}

fn ratio_row(label: &str, [first, second]: [f64; 2]) {
    println!("| {label} | {} | {} | {:.2} |", brief(first), brief(second), first / second);
}

/// To three digits.
fn brief(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).clamp(0.0, 6.0) as usize)
}
