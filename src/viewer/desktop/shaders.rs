//! In a debug build, a shader that is saved takes effect in the running window.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{
    gpu::{Edits, file_text},
    viewer::Studio,
};

pub(super) struct ShaderWatch {
    folder: PathBuf,
    /// The files that differed from the built-in ones at the last look.
    known: Edits,
}

impl ShaderWatch {
    /// Of `MURMUR_SHADERS`, or else of the folder that the program was built from.
    pub fn new() -> Option<Self> {
        let own = || concat!(env!("CARGO_MANIFEST_DIR"), "/shaders").into();
        let folder = cfg!(debug_assertions).then(|| std::env::var_os("MURMUR_SHADERS").unwrap_or_else(own))?;
        Some(Self { folder: folder.into(), known: Edits::new() })
    }

    /// `None` if nothing has changed. After an error the flock goes on with the shaders that it had.
    pub fn reload(&mut self, studio: &mut Studio) -> Option<Result<String>> {
        let mut edits = Edits::new();
        add_edits(&self.folder, "", &mut edits);
        (edits != self.known).then(|| {
            self.known.clone_from(&edits);
            studio.reload_shaders(edits)?;
            Ok("Reloaded the shaders".to_owned())
        })
    }
}

fn add_edits(folder: &Path, prefix: &str, edits: &mut Edits) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = format!("{prefix}{}", entry.file_name().display());
        match path.strip_suffix(".wesl").and_then(|module| Some((module, fs::read_to_string(entry.path()).ok()?))) {
            Some((module, text)) if file_text(module) != Some(&text) => _ = edits.insert(module.into(), text.into()),
            Some(_) => {}
            None => add_edits(&entry.path(), &format!("{path}/"), edits),
        }
    }
}
