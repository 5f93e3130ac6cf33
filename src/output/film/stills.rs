//! A PNG file for each frame.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Sink;
use crate::{output::OutputFile, render::Picture};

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

pub(crate) struct Stills {
    /// Opened ahead of the run, so that a wrong path costs no time.
    first: Option<OutputFile>,
    numbering: Option<Numbering>,
    written: u64,
}

impl Stills {
    pub fn new(first: OutputFile, numbering: Option<Numbering>) -> Self {
        Self { first: Some(first), numbering, written: 0 }
    }
}

impl Sink for Stills {
    fn add(&mut self, picture: &Picture) -> Result<()> {
        let mut file = match self.first.take() {
            Some(file) => file,
            None => OutputFile::create(&self.numbering.as_ref().context("one picture only")?.path(self.written))?,
        };
        picture.write_png(&mut file)?;
        self.written += 1;
        Ok(file.finish()?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
