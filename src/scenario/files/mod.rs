//! The meshes and pictures that a scenario names, as they were when it was loaded. Only loading reads a path, and only
//! from a [`Folder`] that the user has chosen. So a link or a checkpoint can name what it likes, and reach nothing.

mod folder;

pub(crate) use folder::{Folder, last_part};

use std::{
    collections::HashMap,
    io,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use indexmap::IndexMap;

use super::{Convertible, Key, Scenario, ScenarioError, Species};
use crate::geometry::{Asset, SourceFile};

/// The most different files that a scenario may name.
pub const MAX_FILES: usize = 12;

/// Starts the name of a file that is a part of the program.
const BUILT_IN: &str = "builtin:";
static BUILT_IN_FILES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/models");

/// The contents of the files that a scenario names.
#[derive(Clone, Debug, Default)]
pub struct Files {
    assets: IndexMap<String, Arc<Asset>>,
    /// Where those that were read from a disk are.
    paths: HashMap<String, PathBuf>,
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.assets == other.assets
    }
}

/// They are no setting.
impl Convertible for Files {
    fn value(&self) -> Option<toml::Value> {
        None
    }

    fn assign(&mut self, _: toml::Value) -> Option<()> {
        None
    }
}

impl super::Settable for Files {}

impl Files {
    pub(crate) fn get(&self, name: &str) -> Option<&Arc<Asset>> {
        self.assets.get(name)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Arc<Asset>)> {
        self.assets.iter()
    }

    /// The names of those that are not built in.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.assets.keys().map(String::as_str).filter(|name| !name.starts_with(BUILT_IN))
    }

    /// All that it would take to read those again, each once.
    pub(crate) fn sources(&self) -> Vec<SourceFile> {
        let all = self.names().flat_map(|name| self.assets[name].sources.iter().cloned());
        all.collect::<IndexMap<_, _>>().into_iter().collect()
    }

    /// Takes on all of `newer`, in place of any of the same names.
    pub(super) fn extend(&mut self, newer: &Self) {
        self.assets.extend(newer.assets.clone());
        self.paths.extend(newer.paths.clone());
    }

    /// Reads one, in place of any of that name.
    pub(crate) fn read(&mut self, name: &str, folder: Option<&mut Folder>) -> Result<(), String> {
        let asset = match (name.starts_with(BUILT_IN), folder) {
            (true, _) => built_in(name)?,
            (false, Some(folder)) => {
                let path = folder.path_of(name);
                let shown = path.as_ref().map_or(name.to_owned(), |path| path.display().to_string());
                let asset = Asset::read(name, |name| folder.read(name));
                self.paths.extend(path.and_then(|path| Some((name.to_owned(), std::path::absolute(path).ok()?))));
                asset.map_err(|problem| format!("can't read {shown:.300}: {problem}"))?
            }
            (false, None) => return Err(not_at_hand(name)),
        };
        self.assets.insert(name.to_owned(), asset);
        Ok(())
    }
}

pub(super) fn not_at_hand(name: &str) -> String {
    format!("{name:.300} is not at hand: a link can't carry files, and only a scenario's file can name those beside it")
}

fn built_in(name: &str) -> Result<Arc<Asset>, String> {
    static READ: Mutex<Vec<Arc<Asset>>> = Mutex::new(Vec::new());
    let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(asset) = read.iter().find(|asset| asset.sources[0].0 == name) {
        return Ok(asset.clone());
    }
    let contents = |name: &str| {
        let file = BUILT_IN_FILES.get_file(name.trim_start_matches(BUILT_IN)).ok_or(io::ErrorKind::NotFound)?;
        Ok(file.contents().into())
    };
    let asset = Asset::read(name, contents).map_err(|_| {
        let known: Vec<_> = BUILT_IN_FILES.files().map(|file| format!("{BUILT_IN}{}", file.path().display())).collect();
        format!("no file is built in as `{name:.64}`; {}", super::suggestion(name, known.iter().map(String::as_str)))
    })?;
    read.push(asset.clone());
    Ok(asset)
}

impl Scenario {
    /// Each key that names a file, with that name.
    pub(crate) fn named_files(&self) -> Vec<(Key, &str)> {
        let mut all = Vec::new();
        for (index, goal) in self.goals.iter().enumerate() {
            all.extend(goal.file.as_deref().map(|name| (Key::of("goals").child(index).child("file"), name)));
        }
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            all.extend(obstacle.file.as_deref().map(|name| (Key::of("obstacles").child(index).child("file"), name)));
        }
        for (index, Species { look, .. }) in self.species.values().enumerate() {
            all.extend(look.model.as_deref().map(|name| (self.species_key(index).child("look").child("model"), name)));
        }
        for (index, field) in self.fields.values().enumerate() {
            all.extend(field.picture().map(|name| (self.field_key(index).child("start").child("file"), name)));
        }
        all.extend(self.look.sky.as_ref().and_then(|sky| Some((Key::of("look.sky.file"), sky.file.as_deref()?))));
        all.extend(self.camera.file.as_deref().map(|name| (Key::of("camera.file"), name)));
        all
    }

    /// Gives it the files that it names, and no others: from those that are `known`, or else from `folder`.
    pub(crate) fn gather_files(&mut self, known: &Files, mut folder: Option<&mut Folder>) -> Result<(), ScenarioError> {
        let mut files = Files::default();
        for (key, name) in self.named_files() {
            if let Some(asset) = known.get(name) {
                files.assets.insert(name.to_owned(), asset.clone());
                files.paths.extend(known.paths.get(name).map(|path| (name.to_owned(), path.clone())));
            } else if files.get(name).is_none() {
                files.read(name, folder.as_deref_mut()).map_err(|problem| ScenarioError::new(key.clone(), problem))?;
            }
            if files.assets.len() > MAX_FILES {
                return Err(ScenarioError::new(key, format!("a scenario names at most {MAX_FILES} different files")));
            }
        }
        self.files = files;
        Ok(())
    }

    /// As it must be for a file in `folder`, with each path leading from there. Also the names of the files that are on
    /// no disk.
    pub(crate) fn moved_to(&self, folder: &std::path::Path) -> (Self, Vec<&str>) {
        let (mut moved, folder) = (self.clone(), std::path::absolute(folder.join(".")).unwrap_or_default());
        for (key, name) in self.named_files() {
            let Some(path) = self.files.paths.get(name).filter(|&path| *path != folder.join(name)) else { continue };
            let from_there = path.strip_prefix(&folder).unwrap_or(path).display().to_string();
            moved.find_mut(&key).and_then(|held| held.assign(from_there.into()));
        }
        let is_lost = |name: &&str| !self.files.paths.contains_key(*name) && !folder.join(name).exists();
        (moved, self.files.names().filter(is_lost).collect())
    }
}
