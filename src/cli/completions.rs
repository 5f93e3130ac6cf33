//! `murmur completions`

use std::io::{self, Write};

use anyhow::Result;

const EXAMPLES: &str = "Examples:
  source <(murmur completions bash)
  murmur completions fish > ~/.config/fish/completions/murmur.fish";

/// Prints a script that completes murmur's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Completions {
    /// The shell to write for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "murmur", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
