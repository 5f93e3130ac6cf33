//! `murmur presets`

use std::io::{self, Write};

use anyhow::Result;

use crate::{Scenario, scenario::Preset};

const EXAMPLES: &str = "Examples:
  murmur presets
  murmur presets reef > mine.toml";

/// Lists the presets, or prints one as a commented file to start from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Presets {
    /// The preset to print
    name: Option<String>,
}

impl Presets {
    pub fn run(self) -> Result<()> {
        let mut output = io::stdout();
        if let Some(name) = self.name {
            return Ok(output.write_all(Preset::find(&name)?.text.as_bytes())?);
        }
        for Preset { name, .. } in Preset::ALL {
            writeln!(output, "{name:<13} {}", Scenario::preset(name)?.description)?;
        }
        Ok(())
    }
}
