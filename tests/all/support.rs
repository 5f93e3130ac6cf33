//! What many tests share.

use std::{
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::Mutex,
    time::{Duration, Instant},
};

use murmuration::{
    Gpu, Scenario, Simulation, State,
    glam::Vec3,
    state::{Boid, Event},
    wgpu,
};
use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::{Config, RngSeed, TestRunner},
};

/// A device with WebGPU's default limits. Without an adapter, tests fail.
///
/// A test has it to itself, since a software driver compiles and runs one thing at a time on each. The next test then
/// gets it, with the shaders that it has compiled.
pub fn gpu() -> Gpu {
    static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());
    struct Loan(Gpu);
    impl Drop for Loan {
        fn drop(&mut self) {
            IDLE.lock().unwrap().push(self.0.clone());
        }
    }
    thread_local!(static LOAN: Loan = {
        let idle = IDLE.lock().unwrap().pop();
        Loan(idle.unwrap_or_else(|| gpu_with(wgpu::Limits::defaults())))
    });
    LOAN.with(|loan| loan.0.clone())
}

/// wgpu's own error handler stays, so a wrong call panics.
pub fn gpu_with(required_limits: wgpu::Limits) -> Gpu {
    let flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("the tests need an adapter: use scripts/test");
    let (device, queue) =
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }))
            .unwrap();
    Gpu::from_device(device, queue)
}

/// The file that names the distribution's own software driver.
#[cfg(target_os = "linux")]
pub fn systems_lavapipe() -> PathBuf {
    let drivers = std::fs::read_dir("/usr/share/vulkan/icd.d").expect("scripts/test installs mesa-vulkan-drivers");
    drivers.map(|entry| entry.unwrap().path()).find(|path| path.to_string_lossy().contains("lvp_icd")).unwrap()
}

pub fn scenario(text: &str) -> Scenario {
    Scenario::from_toml(text, "test").unwrap_or_else(|error| panic!("{error}"))
}

/// Each change is `key=value`.
pub fn changed(scenario: &Scenario, changes: &[&str]) -> Scenario {
    scenario
        .with(&changes.iter().map(|change| change.parse().unwrap()).collect::<Vec<_>>())
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Boids of the first species in a plane, as x, y, vx, vy.
pub fn flat_state(boids: &[[f32; 4]]) -> State {
    State::from_boids(
        boids
            .iter()
            .zip(0..)
            .map(|(&[x, y, vx, vy], id)| Boid::new(id, 0, Vec3::new(x, y, 0.0), Vec3::new(vx, vy, 0.0)))
            .collect(),
    )
}

pub fn state_of(simulation: &Simulation) -> State {
    simulation.read_state().wait().unwrap()
}

pub fn run_from(scenario: &Scenario, state: &State, steps: u64) -> Simulation {
    let mut simulation = Simulation::from_state(&gpu(), scenario, state).unwrap();
    simulation.run(steps).unwrap();
    simulation
}

pub fn run(scenario: &Scenario, steps: u64) -> Simulation {
    run_from(scenario, &State::start(scenario), steps)
}

pub fn with_events(scenario: &Scenario, state: &State, steps: u64) -> (Simulation, Vec<Event>) {
    let mut simulation = run_from(scenario, state, 0);
    simulation.record_events();
    simulation.run(steps).unwrap();
    let events = simulation.take_events().unwrap();
    (simulation, events)
}

/// A scenario's line for a rule whose `steer` has this body, and adds no force.
pub fn doing(statements: &str) -> String {
    format!(
        "custom.wgsl = '''fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {{
            {statements}
            return Vector();
        }}'''\n"
    )
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// An empty folder to run the program in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_murmur"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Runs the program, which must succeed, and gives its standard output.
    pub fn murmur(&self, arguments: &str) -> String {
        String::from_utf8(self.ending_with(0, arguments).stdout).unwrap()
    }

    /// Runs the program, which must end with `status`, and gives its messages.
    pub fn messages(&self, status: i32, arguments: &str) -> String {
        String::from_utf8(self.ending_with(status, arguments).stderr).unwrap()
    }

    fn ending_with(&self, status: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "murmur {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}

pub fn seeded(seed: u64, cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

/// Tries seeded cases, of which `attempt` must take some and refuse some, or it has shown nothing.
#[track_caller]
pub fn some_of_each<Cases: Strategy>(
    seed: u64,
    cases: u32,
    strategy: Cases,
    attempt: impl Fn(Cases::Value) -> Option<()>,
) {
    let mut runner = TestRunner::new(seeded(seed, cases));
    let taken = (0..cases).filter_map(|_| attempt(strategy.new_tree(&mut runner).unwrap().current())).count() as u32;
    assert!((cases / 20..=cases - cases / 20).contains(&taken), "{taken} of {cases} were taken");
}

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(180);

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "it never came to that");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// `process` is an id, or a group's with a minus.
pub fn signal(name: &str, process: &str) {
    assert!(Command::new("bash").args(["-c", r#"kill -s "$0" -- "$1""#, name, process]).status().unwrap().success());
}

pub fn provenance(folder: &Folder, output: &str) -> serde_json::Value {
    serde_json::from_str(&folder.read(&format!("{output}.provenance.json"))).unwrap()
}
