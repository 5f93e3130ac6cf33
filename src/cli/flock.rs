//! The arguments of every command that simulates.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::failure::unreadable;
use crate::{
    Gpu, Scenario, Simulation, State,
    scenario::{Override, Preset, Seed, parse_count},
};

#[derive(clap::Args, Clone, Debug)]
pub(super) struct Flock {
    /// A preset's name, the path of a TOML file, or a link copied in the browser [default: meadow]
    pub scenario: Option<String>,
    /// Boids in the largest species, such as 5000, 250k or 1M. The world grows to keep the density
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true, conflicts_with = "init")]
    pub count: Option<u32>,
    /// An integer or a word that fixes every random number
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<Seed>,
    /// Changes one setting, such as species.boid.vision.radius=40. It can be repeated, and comes before --count
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Override>,
    /// Starts from the boids in a CSV file (- is standard input)
    #[arg(long, value_name = "STATE.csv")]
    pub init: Option<PathBuf>,
    /// Uses the adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

/// A scenario, and the state to start from if that is not the seeded one.
pub(super) struct Start {
    pub scenario: Scenario,
    pub state: Option<State>,
}

impl Start {
    /// With the counts that the state has.
    pub fn counted_scenario(mut self) -> Scenario {
        if let Some(state) = &self.state {
            state.count_into(&mut self.scenario);
        }
        self.scenario
    }

    pub fn simulation(&self, gpu: &Gpu) -> Result<Simulation> {
        Ok(Simulation::starting(gpu, &self.scenario, self.state.as_ref())?)
    }
}

impl Flock {
    pub fn name(&self) -> &str {
        match self.scenario.as_deref() {
            Some(link) if Scenario::is_link(link) => "link",
            name => name.unwrap_or(Preset::DEFAULT.name),
        }
    }

    /// Reads and checks all input, without touching a GPU.
    pub fn load(&self) -> Result<Start> {
        let mut scenario = Scenario::from_toml_with(&self.text()?, self.name(), &self.set)?;
        if let Some(seed) = &self.seed {
            scenario.seed = seed.clone();
        }
        if let Some(count) = self.count {
            scenario = scenario.scaled_to(count);
        }
        let state = self.init.as_deref().map(|path| read_state(&scenario, path)).transpose()?;
        Ok(Start { scenario, state })
    }

    pub fn gpu(&self) -> Result<Gpu> {
        Ok(Gpu::named(self.adapter.as_deref())?)
    }

    pub fn simulation(&self) -> Result<Simulation> {
        self.load()?.simulation(&self.gpu()?)
    }

    /// A preset's name wins over a file of that name, which `./name` still reaches.
    fn text(&self) -> Result<String> {
        if let Some(link) = self.scenario.as_deref().filter(|text| Scenario::is_link(text)) {
            return Ok(Scenario::from_link(link)?.to_toml());
        }
        let name = self.name();
        match Preset::find(name) {
            Ok(preset) => Ok(preset.text.to_owned()),
            Err(unknown) => File::open(name).and_then(Scenario::read_text).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound if !name.contains(['.', '/', '\\']) => unknown.into(),
                _ => unreadable(name, &error),
            }),
        }
    }
}

pub(super) fn read_state(scenario: &Scenario, path: &Path) -> Result<State> {
    let name = path.display().to_string();
    let input: Box<dyn Read> = match name.as_str() {
        "-" => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| unreadable(&name, &error))?),
    };
    Ok(State::read_csv(scenario, input, &name)?)
}
