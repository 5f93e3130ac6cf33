//! The arguments of every command that simulates.

use std::path::PathBuf;

use crate::{
    Gpu,
    options::OptionNames,
    scenario::{Override, Seed, parse_count},
    session::{InputFile, Result, ScenarioSource, StartOptions},
    state::{ColumnNames, FrameChoice},
};

#[derive(clap::Args)]
pub(super) struct StartArgs {
    /// A preset's name, the path of a TOML file or of a checkpoint, or a link copied in the browser [default: meadow]
    scenario: Option<String>,
    /// Boids in the largest species, such as 5000, 250k or 1M. The world grows to keep the density
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true, conflicts_with = "init")]
    count: Option<u32>,
    /// An integer or a word that fixes every random number
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// Changes one setting, such as species.boid.vision.radius=40. It can be repeated, and --count leaves it as it is given
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Starts from the boids in a CSV or Parquet table, or in any file of boids that murmur wrote (- is standard input)
    #[arg(long, value_name = "STATE.csv")]
    init: Option<PathBuf>,
    /// Which frame of --init's file to take: a value of its frame or step column, or `last`
    #[arg(long, value_name = "N", requires = "init", allow_negative_numbers = true)]
    frame: Option<FrameChoice>,
    /// What --init's file calls x, y, z, vx, vy, vz, id, species, frame and time, as in x=east,y=north,id=tag
    #[arg(long, value_name = "x=NAME,…", requires = "init")]
    columns: Option<ColumnNames>,
    /// Takes velocities from the tracks of --init even if those jump about
    #[arg(long, requires = "frame")]
    trust_tracks: bool,
    /// Goes on from a checkpoint, under its scenario as --set and --seed change it
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Uses the adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

impl StartArgs {
    pub fn options(&self) -> StartOptions {
        StartOptions {
            scenario: self.scenario.as_deref().map(ScenarioSource::named),
            count: self.count,
            seed: self.seed.clone(),
            set: self.set.clone(),
            init: self.init.clone().map(InputFile::at),
            frame: self.frame,
            columns: self.columns.clone(),
            trusts_tracks: self.trust_tracks,
            resume: self.resume.clone(),
            names: &OptionNames::FLAGS,
        }
    }

    pub fn gpu(&self) -> Result<Gpu> {
        Ok(Gpu::named(self.adapter.as_deref())?)
    }
}
