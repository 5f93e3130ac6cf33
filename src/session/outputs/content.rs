//! What a file holds, and which names suit it.

use std::path::Path;

use crate::{
    Warning, WarningKind,
    output::{extension, is_stream},
    session::{Result, bad_input},
};

/// Programs that open a file by one of these names would fail on text, or on another of them.
const OTHER_FORMATS: &str = "png jpg jpeg gif webp tif tiff bmp exr svg pdf mp4 webm mov avi mkv html gz zip zst bz2 \
                             xz npy npz pkl rds xlsx xls ods h5 hdf5 nc mat feather arrow parquet pq usd usda obj \
                             glb vtk ply xyz extxyz toml ckpt";
const TEXT_FORMATS: &str = "csv tsv json jsonl";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Scenario,
    State,
    Checkpoint,
    Events,
    Metrics,
    Trajectory,
    Sweep,
    Plot,
    Picture,
    Film,
    Shader,
}

impl Content {
    /// Whether it holds a run's history, which a later part of the run doesn't supersede.
    pub(super) fn is_series(self) -> bool {
        matches!(self, Self::Events | Self::Metrics | Self::Trajectory | Self::Film)
    }

    /// Refuses a name that promises another format, or only warns where the file is of use all the same.
    pub(super) fn check_name(self, option: &str, path: &Path) -> Result<Option<Warning>> {
        let (what, endings): (_, &[_]) = match self {
            Self::State | Self::Trajectory => ("CSV", &["csv", "parquet", "xyz", "extxyz", "ply", "usda"]),
            Self::Metrics => ("CSV", &["csv", "parquet"]),
            Self::Sweep => ("CSV", &["csv"]),
            Self::Plot => ("SVG", &["svg"]),
            Self::Events => ("lines of JSON", &["jsonl", "json"]),
            Self::Checkpoint => ("a checkpoint", &["ckpt"]),
            Self::Scenario | Self::Picture | Self::Film | Self::Shader => return Ok(None),
        };
        let (ending, name) = (extension(path), path.display());
        let is_among = |formats: &str| formats.split(' ').any(|format| format == ending);
        if endings.contains(&ending.as_str()) {
            return Ok(None);
        }
        let is_picture = is_among("png jpg jpeg gif mp4 webm html");
        let is_wrong = match self {
            Self::Checkpoint => is_picture,
            Self::Trajectory => is_among(OTHER_FORMATS) || !is_stream(path),
            _ => is_among(OTHER_FORMATS),
        };
        if is_wrong {
            let advice = if is_picture && self != Self::Plot { "; `murmur render` draws pictures" } else { "" };
            let endings = endings.join(", .");
            return Err(bad_input(format!("{option} {name}: expected a name that ends in .{endings}{advice}")));
        }
        let message = format!("it holds {what}, whatever its name says");
        Ok((is_among(OTHER_FORMATS) || is_among(TEXT_FORMATS))
            .then(|| Warning::new(WarningKind::Output, name, message)))
    }
}
