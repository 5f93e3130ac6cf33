//! The files that a scenario names. Loading puts their contents into it, so that links and checkpoints carry those and
//! never a path.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use toml::Value;

use super::{Key, Scenario, ScenarioError};

/// Where a scenario's paths start from. Without one, it can't name a file.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// The files that loading has tried to read, each with the key of the table that names it.
    opened: Vec<(Key, PathBuf)>,
}

impl Folder {
    /// That of a scenario's file.
    pub fn of(file: &Path) -> Self {
        Self { path: file.parent().unwrap_or(Path::new("")).to_owned(), opened: Vec::new() }
    }

    #[cfg(feature = "cli")]
    pub fn opened(&self) -> Vec<PathBuf> {
        self.opened.iter().map(|(_, path)| path.clone()).collect()
    }

    /// Replaces each rule's `file` with `wgsl`.
    pub(super) fn read_rules(&mut self, root: &mut Value) -> Result<(), ScenarioError> {
        for (name, species) in root.get_mut("species").and_then(Value::as_table_mut).into_iter().flatten() {
            let rule =
                species.get_mut("custom").and_then(Value::as_table_mut).filter(|rule| !rule.contains_key("wgsl"));
            let Some((Value::String(file), rule)) = rule.and_then(|rule| Some((rule.remove("file")?, rule))) else {
                continue;
            };
            // A scenario from Windows must open elsewhere too.
            let (key, path) = (Key::of("species").child(name).child("custom"), self.path.join(file.replace('\\', "/")));
            self.opened.push((key.clone(), path.clone()));
            let unreadable =
                |error| ScenarioError::new(key.child("file"), format!("can't read {}: {error}", path.display()));
            let code = File::open(&path).and_then(Scenario::read_text).map_err(unreadable)?;
            rule.insert("wgsl".to_owned(), code.into());
        }
        Ok(())
    }

    /// Points an error at the file that the code came from, if it is about such code.
    pub(super) fn locate(&self, error: ScenarioError) -> ScenarioError {
        match self.opened.iter().rfind(|(key, _)| key.child("wgsl") == error.key) {
            Some((key, path)) => ScenarioError {
                origin: Some(path.display().to_string()),
                line: error.code_line,
                ..ScenarioError::new(key.clone(), error.problem)
            },
            None => error,
        }
    }
}
