//! How far a partial file had got at each checkpoint. After a kill, that lets the resumed run go on with it.
//!
//! A journal lies beside its partial file. Its first line is the provenance, and each other is an [`Entry`], all as
//! JSON. It is only ever added to, and ahead of the checkpoint, so a kill at any moment leaves the entry that is needed.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use super::{Provenance, Secured, disk, file::partials_of, table::append_index};

#[derive(Serialize, Deserialize)]
struct Entry {
    step: u64,
    bytes: u64,
    /// In base64.
    index: String,
    /// The file that has the output's name holds what this run doesn't write.
    spares_earlier: bool,
}

pub(crate) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    pub fn new(partial: &Path, provenance: &Provenance) -> io::Result<Self> {
        let path = journal_of(partial);
        let mut file = File::create(&path)?;
        file.write_all(format!("{}\n", serde_json::to_string(provenance)?).as_bytes())?;
        Ok(Self { file, path })
    }

    pub fn add(&mut self, step: u64, secured: &Secured, spares_earlier: bool) -> io::Result<()> {
        let entry = Entry { step, bytes: secured.bytes, index: BASE64_STANDARD.encode(&secured.index), spares_earlier };
        self.file.write_all(format!("{}\n", serde_json::to_string(&entry)?).as_bytes())?;
        disk::sync(&self.file)
    }

    /// Once its output has taken its name.
    pub fn remove(self) -> io::Result<()> {
        drop(self.file);
        fs::remove_file(self.path)
    }
}

/// A partial file that a killed run has left, up to the step of a checkpoint.
pub(crate) struct Salvage {
    pub partial: PathBuf,
    pub provenance: Provenance,
    pub spares_earlier: bool,
    entries: Vec<Entry>,
}

impl Salvage {
    /// Those that were left for `output`, and had got to `step`.
    pub fn all(output: &Path, step: u64) -> impl Iterator<Item = Self> {
        partials_of(output).into_iter().filter_map(move |partial| {
            let text = fs::read_to_string(journal_of(&partial)).ok()?;
            let (first, rest) = text.split_once('\n')?;
            let mut entries: Vec<Entry> = rest.lines().map_while(|line| serde_json::from_str(line).ok()).collect();
            entries.retain(|entry| entry.step <= step);
            let length = fs::metadata(&partial).ok()?.len();
            let spares_earlier =
                entries.last().filter(|last| last.step == step && last.bytes <= length)?.spares_earlier;
            let provenance = Provenance::parse(first.as_bytes())?.with("last_step", step);
            Some(Self { partial, provenance, spares_earlier, entries })
        })
    }

    /// Cuts off what came after the checkpoint, and ends the file as its format needs.
    pub fn make_whole(&self) -> io::Result<()> {
        File::options().write(true).open(&self.partial)?.set_len(self.entries.last().map_or(0, |last| last.bytes))?;
        let indexed = self.entries.iter().filter(|entry| !entry.index.is_empty());
        let parts: Result<Vec<_>, _> = indexed.map(|entry| BASE64_STANDARD.decode(&entry.index)).collect();
        append_index(&File::options().append(true).open(&self.partial)?, &parts.map_err(io::Error::other)?)
    }

    /// Once another file holds all that it does.
    pub fn remove(&self) -> io::Result<()> {
        let files = [journal_of(&self.partial), self.partial.clone()];
        files.iter().filter(|path| path.exists()).try_for_each(fs::remove_file)
    }
}

fn journal_of(partial: &Path) -> PathBuf {
    partial.with_extension("journal")
}
