//! The flags that put pairs into bins of distance.

use std::path::PathBuf;

use crate::session::{Binning, parse};

#[derive(clap::Args)]
pub(super) struct PairArgs {
    /// Also writes a row for each species and bin of distance, with its pairs, g(r) and the correlation of velocities
    #[arg(long, value_name = "FILE.csv")]
    pub pairs: Option<PathBuf>,
    /// The width of those bins [default: a fiftieth of the reach]
    #[arg(long, value_name = "D", requires = "pairs", value_parser = parse::distance, allow_negative_numbers = true)]
    bin: Option<f64>,
    /// How far they go [default: 50 bins, or half of a box that wraps, or else all the way]
    #[arg(long, value_name = "D", requires = "pairs", value_parser = parse::distance, allow_negative_numbers = true)]
    reach: Option<f64>,
}

impl PairArgs {
    pub fn binning(&self) -> Binning {
        Binning { width: self.bin, reach: self.reach }
    }
}
