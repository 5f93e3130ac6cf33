//! Names for a series of files.

use std::path::{Path, PathBuf};

/// A file name with a place for a number: `%d`, or `%05d` for five digits.
pub(crate) struct Numbering {
    pattern: PathBuf,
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
}
