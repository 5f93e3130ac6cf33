//! Opens a command's outputs before the work starts, so that a wrong path costs no time.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::failure::bad_input;
use crate::output::OutputFile;

#[derive(Default)]
pub(super) struct Outputs {
    claimed: Vec<PathBuf>,
}

impl Outputs {
    pub fn create(&mut self, path: &Path) -> Result<OutputFile> {
        let absolute = std::path::absolute(path).map_err(bad_input)?;
        if self.claimed.contains(&absolute) && path != Path::new("/dev/null") {
            return Err(bad_input(format!("two outputs would go to {}; give each its own", path.display())));
        }
        self.claimed.push(absolute);
        OutputFile::create(path).map_err(bad_input)
    }

    pub fn create_if(&mut self, path: Option<&Path>) -> Result<Option<OutputFile>> {
        path.map(|path| self.create(path)).transpose()
    }
}
