//! Where a scenario comes from. That may be a pipe, so it is read once.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::InputFile;
use crate::{
    Scenario,
    options::OptionNames,
    scenario::{Folder, Preset, parse_table},
    session::{Result, SessionError, bad_input},
    state::{Checkpoint, Signature},
};

#[derive(Clone)]
pub enum ScenarioSource {
    Preset(Preset),
    /// A scenario or a checkpoint.
    File(InputFile),
    Link {
        text: String,
        title: String,
    },
    Toml(String),
    /// The settings as data.
    Settings(toml::Table),
}

#[derive(Clone)]
pub(crate) enum Loaded {
    /// Of a scenario.
    Text(String),
    /// With its path, and the text of any scenario that was named beside it.
    Checkpoint(Box<Checkpoint>, PathBuf, Option<String>),
}

impl ScenarioSource {
    /// A link, a preset or a path. A preset's name wins over a file of that name, which `./name` still reaches.
    pub fn named(name: &str) -> Self {
        match Preset::find(name) {
            _ if Scenario::is_link(name) => Self::link(name),
            Ok(preset) => Self::Preset(preset),
            Err(_) => Self::File(InputFile::Disk(name.into())),
        }
    }

    pub fn link(text: &str) -> Self {
        Self::Link { text: text.to_owned(), title: Scenario::title_of_link(text) }
    }

    /// As `named`, or a scenario's text.
    pub fn named_or_toml(text: &str) -> Self {
        let is_a_file = || Path::new(text).exists() || text.ends_with(".toml") || text.ends_with(".ckpt");
        let is_toml = text.contains('\n') || (text.contains('=') && !Scenario::is_link(text) && !is_a_file());
        if is_toml { Self::Toml(text.to_owned()) } else { Self::named(text) }
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Preset(preset) => preset.name,
            Self::File(file) => file.path().to_str().unwrap_or("scenario"),
            Self::Link { title, .. } => title,
            Self::Toml(_) | Self::Settings(_) => "scenario",
        }
    }

    /// A link may name only the files that are `given`.
    pub(super) fn load(&self, given: Option<&mut Folder>, names: &OptionNames) -> Result<Loaded> {
        Ok(Loaded::Text(match self {
            Self::Preset(preset) => preset.text.to_owned(),
            Self::File(file) => return load_file(file, self.name(), names),
            Self::Link { text, .. } => Scenario::from_link_with(text, given)?.to_toml(),
            Self::Toml(text) => text.clone(),
            Self::Settings(table) => table.to_string(),
        }))
    }
}

fn load_file(file: &InputFile, name: &str, names: &OptionNames) -> Result<Loaded> {
    let input = file.open().map_err(|error| match (&error, Preset::find(name)) {
        (SessionError::Unreadable(_, cause), Err(unknown))
            if cause.kind() == ErrorKind::NotFound && !name.contains(['.', '/', '\\']) =>
        {
            unknown.into()
        }
        _ => error,
    })?;
    let text = match Signature::of(input).map_err(|error| file.unreadable(error))? {
        (Some(Signature::Checkpoint), input) => {
            return Ok(Loaded::Checkpoint(Checkpoint::read(input, name)?.into(), file.path().to_owned(), None));
        }
        (Some(other), _) => return Err(bad_input(format!("{name}: {}", other.misplaced("a scenario", names)))),
        (None, input) => Scenario::read_text(input).map_err(|error| file.unreadable(error))?,
    };
    let ends_in = |ending: &str| file.path().extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    if ["csv", "tsv", "xyz"].into_iter().any(ends_in) && parse_table(&text).is_err() {
        let init = names.init;
        return Err(bad_input(format!("{name} is not a scenario; to start from its boids, give {init} {name}")));
    }
    Ok(Loaded::Text(text))
}
