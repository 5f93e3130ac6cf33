//! Reads what SCENARIO and `--resume` name. Either may be a pipe, so it is done once.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::Flock;
use crate::{
    Scenario,
    cli::failure::{bad_input, unreadable},
    output::{extension, resolved},
    scenario::{Preset, parse_table},
    state::{Checkpoint, Signature},
};

#[derive(Clone)]
pub(in crate::cli) enum Source {
    /// Of a scenario.
    Text(String),
    /// With the text of the scenario that was named beside it, if one was.
    Checkpoint(Box<Saved>, Option<String>),
}

#[derive(Clone)]
pub(in crate::cli) struct Saved {
    pub path: PathBuf,
    pub checkpoint: Checkpoint,
}

impl Source {
    pub fn read(flock: &Flock) -> Result<Self> {
        let Some(path) = &flock.resume else {
            let source = Self::named(flock)?;
            if matches!(source, Self::Checkpoint(..)) && flock.init.is_some() {
                return Err(bad_input(format!(
                    "{} is a checkpoint, which has its own boids; leave --init out",
                    flock.name()
                )));
            }
            return Ok(source);
        };
        let text = match flock.scenario.as_ref().map(|_| Self::named(flock)).transpose()? {
            Some(Self::Checkpoint(saved, _)) if resolved(&saved.path) != resolved(path) => {
                return Err(bad_input(format!("{} is a checkpoint too; give that or --resume", flock.name())));
            }
            Some(Self::Text(text)) => Some(text),
            _ => None,
        };
        let file = File::open(path).map_err(|error| unreadable(&path.display().to_string(), &error))?;
        Ok(Self::Checkpoint(Saved::read(file, path)?, text))
    }

    fn named(flock: &Flock) -> Result<Self> {
        if let Some(text) = &flock.text {
            return Ok(Self::Text(text.clone()));
        }
        let name = flock.name();
        let Some(path) = flock.scenario_file() else {
            return Ok(Self::Text(match flock.scenario.as_deref().filter(|text| Scenario::is_link(text)) {
                Some(link) => Scenario::from_link(link)?.to_toml(),
                None => Preset::find(name)?.text.to_owned(),
            }));
        };
        let cannot_read = |error: io::Error| match Preset::find(name) {
            Err(unknown) if error.kind() == io::ErrorKind::NotFound && !name.contains(['.', '/', '\\']) => {
                unknown.into()
            }
            _ => unreadable(name, &error),
        };
        let text = match File::open(path).and_then(Signature::of).map_err(cannot_read)? {
            (Some(Signature::Checkpoint), file) => return Ok(Self::Checkpoint(Saved::read(file, path)?, None)),
            (Some(other), _) => return Err(bad_input(format!("{name}: {}", other.mistaken_for("a scenario")))),
            (None, file) => Scenario::read_text(file).map_err(cannot_read)?,
        };
        if ["csv", "tsv", "xyz"].contains(&extension(path).as_str()) && parse_table(&text).is_err() {
            return Err(bad_input(format!("{name} is not a scenario; to start from its boids, give --init {name}")));
        }
        Ok(Self::Text(text))
    }
}

impl Saved {
    fn read(file: impl Read, path: &Path) -> Result<Box<Self>> {
        let checkpoint = Checkpoint::read(file, &path.display().to_string())?;
        Ok(Box::new(Self { path: path.to_owned(), checkpoint }))
    }
}
