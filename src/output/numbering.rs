//! A series of files, one for each frame.

use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use super::{OutputFile, resolved};

/// A file name with a place for a number: `%d`, or `%05d` for five digits.
#[derive(Clone)]
pub(crate) struct Numbering {
    pub pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    pub fn find(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(start, _)| {
            let (width, after) = name[start + 1..].split_once('d')?;
            let digits = if width.is_empty() { 0 } else { width.parse::<u8>().ok()? };
            let (before, after) = (name[..start].to_owned(), after.to_owned());
            Some(Self { pattern: path.to_owned(), before, digits: digits.into(), after })
        })
    }

    pub fn path(&self, number: u64) -> PathBuf {
        self.pattern.with_file_name(format!("{}{number:02$}{}", self.before, self.after, self.digits))
    }

    /// The same names in another folder.
    pub fn in_folder(&self, folder: &Path) -> Self {
        Self { pattern: folder.join(self.pattern.file_name().unwrap_or_default()), ..self.clone() }
    }

    /// The number that would name this file.
    pub fn number_of(&self, file: &Path) -> Option<u64> {
        let number = file.file_name()?.to_str()?.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (resolved(&self.path(number)) == resolved(file)).then_some(number)
    }

    /// The numbers of the files that are there now, rising.
    pub fn existing(&self) -> Vec<u64> {
        let entries = resolved(&self.pattern).parent().and_then(|folder| folder.read_dir().ok());
        let mut numbers: Vec<_> =
            entries.into_iter().flatten().filter_map(|entry| self.number_of(&entry.ok()?.path())).collect();
        numbers.sort_unstable();
        numbers
    }
}

/// The files of a series that one run writes. Each takes its name as soon as it is whole.
pub(crate) struct NumberedFiles {
    pub names: Numbering,
    pub written: Range<u64>,
}

impl NumberedFiles {
    pub fn new(names: Numbering, first: u64) -> Self {
        Self { names, written: first..first }
    }

    pub fn add(&mut self, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> io::Result<()> {
        OutputFile::whole(&self.names.path(self.written.end), write)?;
        self.written.end += 1;
        Ok(())
    }
}
