//! A file that is read, wherever it is.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Scenario, State, Warning,
    session::{Result, SessionError},
    state::ReadOptions,
};

#[derive(Clone)]
pub enum InputFile {
    Disk(PathBuf),
    StandardInput,
    /// With what messages call it.
    Memory(String, Arc<[u8]>),
}

impl InputFile {
    /// `-` is standard input.
    pub fn at(path: PathBuf) -> Self {
        if path == Path::new("-") { Self::StandardInput } else { Self::Disk(path) }
    }

    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::StandardInput => Path::new("-"),
            Self::Memory(name, _) => Path::new(name),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Disk(path) => Box::new(File::open(path).map_err(|error| self.unreadable(error))?),
            Self::StandardInput => Box::new(io::stdin()),
            Self::Memory(_, bytes) => Box::new(&**bytes),
        })
    }

    pub(super) fn unreadable(&self, error: io::Error) -> SessionError {
        SessionError::Unreadable(self.path().display().to_string(), error)
    }

    /// Also says whether a run wrote the file.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn boids(&self, scenario: &Scenario, options: &ReadOptions) -> Result<((State, Vec<Warning>), bool)> {
        let read = State::read_file(scenario, self.open()?, self.path(), options)?;
        Ok((read, crate::output::Provenance::read_beside(self.path()).is_some()))
    }

    /// A browser reads only CSV.
    #[cfg(target_arch = "wasm32")]
    pub(super) fn boids(&self, scenario: &Scenario, options: &ReadOptions) -> Result<((State, Vec<Warning>), bool)> {
        Ok((State::read_csv_with(scenario, self.open()?, &self.path().to_string_lossy(), options)?, false))
    }
}
