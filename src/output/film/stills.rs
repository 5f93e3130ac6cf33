//! A PNG file for each frame.

use anyhow::{Context, Result};

use super::Sink;
use crate::{
    output::{Numbering, OutputFile},
    render::Picture,
};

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
