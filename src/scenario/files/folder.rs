//! Where the files that a scenario names come from. A rule's code is put into the scenario itself, so that links carry it.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use toml::Value;

use crate::{
    geometry::{MAX_ASSET_BYTES, SourceFile},
    scenario::{Key, Scenario, ScenarioError},
};

/// Without one, a scenario can't name a file.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    place: Location,
    /// The files on a disk that loading has tried to read.
    opened: Vec<PathBuf>,
    /// The names that loading has asked for, and that no file in memory has in full.
    pub missed: Vec<String>,
    /// The key of each rule whose code came from a file, and what to call that file.
    rules: Vec<(Key, String)>,
}

#[derive(Clone, Debug)]
enum Location {
    /// Paths start from here.
    Disk(PathBuf),
    /// Those that a checkpoint carries, or that were given to a page. With what to say of one that is not among them.
    Memory(Vec<SourceFile>, &'static str),
}

impl Folder {
    /// That of a scenario's file.
    pub fn of(file: &Path) -> Self {
        Self::new(Location::Disk(file.parent().unwrap_or(Path::new("")).to_owned()))
    }

    /// One that holds these files, and reads nothing else. Of two with one name, the later counts.
    pub fn holding(files: Vec<SourceFile>, if_missing: &'static str) -> Self {
        Self::new(Location::Memory(files, if_missing))
    }

    fn new(place: Location) -> Self {
        Self { place, opened: Vec::new(), missed: Vec::new(), rules: Vec::new() }
    }

    pub fn opened(&self) -> Vec<PathBuf> {
        self.opened.clone()
    }

    /// `None` unless it is on a disk.
    pub(super) fn path_of(&self, name: &str) -> Option<PathBuf> {
        // A scenario from Windows must open elsewhere too.
        if let Location::Disk(folder) = &self.place { Some(folder.join(name.replace('\\', "/"))) } else { None }
    }

    /// It gives one byte more than any file may have, so that a longer one is refused rather than cut.
    pub(super) fn read(&mut self, name: &str) -> io::Result<Arc<[u8]>> {
        if let Location::Memory(files, if_missing) = &self.place {
            // A browser tells a file's name, but not its folder.
            let by_name = || files.iter().rfind(|(own, _)| last_part(own) == last_part(name));
            let found = files.iter().rfind(|(own, _)| own == name);
            self.missed.extend(found.is_none().then(|| name.to_owned()));
            return found
                .or_else(by_name)
                .map(|(_, bytes)| bytes.clone())
                .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, *if_missing));
        }
        let (path, mut bytes) = (self.path_of(name).unwrap_or_default(), Vec::new());
        self.opened.push(path.clone());
        File::open(path)?.take(MAX_ASSET_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }

    /// Replaces each rule's `file` with `wgsl`.
    pub(crate) fn read_rules(&mut self, root: &mut Value) -> Result<(), ScenarioError> {
        for (name, species) in root.get_mut("species").and_then(Value::as_table_mut).into_iter().flatten() {
            let rule =
                species.get_mut("custom").and_then(Value::as_table_mut).filter(|rule| !rule.contains_key("wgsl"));
            let Some((Value::String(file), rule)) = rule.and_then(|rule| Some((rule.remove("file")?, rule))) else {
                continue;
            };
            let key = Key::of("species").child(name).child("custom");
            let shown = self.path_of(&file).map_or(file.clone(), |path| path.display().to_string());
            let unreadable = |error| ScenarioError::new(key.child("file"), format!("can't read {shown}: {error}"));
            let code = self.read(&file).and_then(|bytes| Scenario::read_text(&*bytes)).map_err(unreadable)?;
            rule.insert("wgsl".to_owned(), code.into());
            self.rules.push((key, shown));
        }
        Ok(())
    }

    /// Points an error at the file that the code came from, if it is about such code.
    pub(crate) fn locate(&self, error: ScenarioError) -> ScenarioError {
        match self.rules.iter().rfind(|(key, _)| key.child("wgsl") == error.key) {
            Some((key, file)) => ScenarioError {
                origin: Some(file.clone()),
                line: error.code_line,
                ..ScenarioError::new(key.clone(), error.problem)
            },
            None => error,
        }
    }
}

/// A file's name without its folders.
pub(crate) fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
