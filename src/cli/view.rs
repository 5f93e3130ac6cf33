//! `murmur`, with no command.

use std::path::Path;

use anyhow::Result;

use super::start::StartArgs;
use crate::{studio::Opening, viewer::desktop};

pub(super) fn run(arguments: &StartArgs) -> Result<()> {
    let options = arguments.options();
    let start = options.open()?;
    let is_checkpoint = |path: &&Path| start.resumed.as_ref().is_some_and(|resumed| resumed.path == **path);
    let file = options.scenario_file().filter(|path| path.is_file() && !is_checkpoint(path));
    // The flags hold for each later version of the file too.
    let watch = file.map(|path| {
        let options = options.clone();
        desktop::Watch::new(path, start.files.clone(), start.scenario.clone(), move |folder| {
            Ok(options.reread_in(folder)?)
        })
    });
    desktop::run(Opening::of(&options, start), arguments.adapter.clone(), watch)
}
