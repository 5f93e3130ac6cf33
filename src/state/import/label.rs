//! What a tracker calls an individual.

use super::row::is_missing;
use crate::text::quoted;

/// They sort as people count: `fish2` comes before `fish10`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Label {
    Number(i64),
    Word { stem: String, number: Option<u64>, text: String },
}

impl Label {
    /// `7` and `7.0` are the same. `None` is for one that is on no track.
    pub fn of(cell: &str) -> Option<Self> {
        let is_zeros = |(_, fraction): &(&str, &str)| fraction.bytes().all(|digit| digit == b'0');
        let whole = cell.split_once(['.', ',']).filter(is_zeros).map_or(cell, |(whole, _)| whole);
        // NumPy writes 7.000000000000000000e+00.
        let scientific = || cell.parse::<f64>().ok().filter(|number| cell.contains("e+") && number.fract() == 0.0);
        if let Some(number) = whole.parse().ok().or_else(|| Some(scientific()? as i64)) {
            return Some(Self::Number(number));
        }
        let stem = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let word =
            || Self::Word { stem: stem.to_owned(), number: cell[stem.len()..].parse().ok(), text: cell.to_owned() };
        (!is_missing(cell)).then(word)
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word { text, .. } => quoted(text).fmt(formatter),
        }
    }
}
