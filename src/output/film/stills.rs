//! Pictures as PNG.

use anyhow::Result;

use super::Sink;
use crate::{
    output::{Closed, NumberedFiles, OutputFile},
    render::Picture,
};

pub(crate) enum Stills {
    One(OutputFile),
    Numbered(NumberedFiles),
}

impl Sink for Stills {
    fn add(&mut self, picture: &Picture) -> Result<()> {
        match self {
            Self::One(file) => Ok(picture.write_png(file)?),
            Self::Numbered(frames) => Ok(frames.add(|file| picture.write_png(file))?),
        }
    }

    fn close(self: Box<Self>) -> Result<Closed> {
        Ok(match *self {
            Self::One(file) => Closed::File(file),
            Self::Numbered(frames) => Closed::Frames(frames),
        })
    }
}
