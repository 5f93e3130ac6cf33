//! What a file's first bytes say that it is, so that a message can name one that was given in the wrong place.

use std::io::{self, Read};

use super::checkpoint;
use crate::options::OptionNames;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signature {
    Checkpoint,
    Parquet,
    Ply,
    /// One that no part of the program reads: what it is, and how to make it readable.
    Foreign(&'static str, &'static str),
}

const UNPACK: &str = "unpack it first";
const EXPORT: &str = "save its table as CSV or Parquet";
pub(super) const THROUGH_PYTHON: &str = "load it in Python, with the movement package if it is DeepLabCut's or SLEAP's, and give that to \
     murmuration.measure or as init=, or save a table as CSV";

const KNOWN: [(&[u8], Signature); 12] = [
    (&checkpoint::MAGIC, Signature::Checkpoint),
    (b"PAR1\x15", Signature::Parquet),
    (b"ply\n", Signature::Ply),
    (b"\x1f\x8b", Signature::Foreign("compressed with gzip", UNPACK)),
    (b"\x28\xb5\x2f\xfd", Signature::Foreign("compressed with zstd", UNPACK)),
    (b"\xfd7zXZ", Signature::Foreign("compressed with xz", UNPACK)),
    (b"PK\x03\x04", Signature::Foreign("a zip archive, as .xlsx and .npz files are", THROUGH_PYTHON)),
    (b"\x93NUMPY", Signature::Foreign("a NumPy .npy array", THROUGH_PYTHON)),
    (b"\x89HDF", Signature::Foreign("an HDF5 file", THROUGH_PYTHON)),
    (b"MATLAB 5", Signature::Foreign("a MATLAB file", THROUGH_PYTHON)),
    (b"ARROW1", Signature::Foreign("an Arrow or Feather file", EXPORT)),
    (b"\x89PNG", Signature::Foreign("a PNG picture", "it holds no boids or settings")),
];

impl Signature {
    /// Identifies `input` by its first bytes. Also returns a reader of all of it, since a pipe can't be rewound.
    pub fn of(mut input: impl Read) -> io::Result<(Option<Self>, impl Read)> {
        let mut start = Vec::new();
        (&mut input).take(8).read_to_end(&mut start)?;
        let signature = KNOWN.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, signature)| signature);
        Ok((signature, io::Cursor::new(start).chain(input)))
    }

    /// Likewise, in a caller's own words.
    pub fn misplaced(self, wanted: &str, names: &OptionNames) -> String {
        let by_name = format!("{} reads one by its name", names.init);
        let (what, advice) = match self {
            Self::Checkpoint => ("a checkpoint", "open it in place of a scenario"),
            Self::Parquet => ("a Parquet file", by_name.as_str()),
            Self::Ply => ("a PLY file", by_name.as_str()),
            Self::Foreign(what, advice) => (what, advice),
        };
        format!("this is {what}, not {wanted}; {advice}")
    }
}
