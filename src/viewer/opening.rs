//! What a session can open.

use std::io::BufRead;

use crate::{Error, Scenario, State, state::Checkpoint};

/// A scenario, with the name to show for it.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub name: String,
    pub scenario: Scenario,
    /// Left out, the seeded start.
    pub state: Option<State>,
    /// Nobody asked for this count, so a slow device may have fewer.
    pub may_shrink: bool,
}

impl Opening {
    pub fn new(name: &str, scenario: Scenario) -> Self {
        Self { name: name.to_owned(), scenario, state: None, may_shrink: false }
    }

    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(Self { may_shrink: true, ..Self::new(name, Scenario::preset(name)?) })
    }

    /// A scenario file or a checkpoint.
    pub fn from_file(name: &str, mut file: impl BufRead) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        if Checkpoint::is_checkpoint(file.fill_buf()?) {
            let checkpoint = Checkpoint::read(file, name)?;
            return Ok(Self { state: Some(checkpoint.state), ..Self::new(name, checkpoint.scenario) });
        }
        Ok(Self::new(name, Scenario::from_toml(&Scenario::read_text(file)?, name)?))
    }
}
