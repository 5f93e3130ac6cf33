//! The kinds of file that a film can be.

use std::path::Path;

use crate::{
    output::{
        Numbering, extension,
        film::{Animation, Codec, Video},
    },
    session::{Result, bad_input},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Picture,
    Sequence,
    Gif,
    Video(Codec),
    Replay,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match extension(path).as_str() {
            "png" if Numbering::find(path).is_some() => Self::Sequence,
            "png" => Self::Picture,
            "gif" => Self::Gif,
            "mp4" => Self::Video(Codec::H264),
            "webm" => Self::Video(Codec::Vp9),
            "mov" => Self::Video(Codec::ProRes),
            "html" => Self::Replay,
            _ => {
                let path = path.display();
                return Err(bad_input(format!(
                    "{path}: expected a name that ends in .png, .gif, .mp4, .webm, .mov or .html"
                )));
            }
        })
    }

    pub fn top_frame_rate(self) -> f64 {
        match self {
            Self::Gif => Animation::TOP_FRAME_RATE,
            Self::Video(_) => Video::TOP_FRAME_RATE,
            Self::Picture | Self::Sequence | Self::Replay => f64::MAX,
        }
    }
}
