//! Users' text as a cell of CSV.

use crate::scenario::{Colour, stays_text};

/// A spreadsheet takes `=A1` for a formula and `1e5` for a number, but not after an apostrophe.
pub(crate) fn as_text(text: &str) -> String {
    if stays_text(text) || Colour::try_from(text.to_owned()).is_ok() { text.to_owned() } else { format!("'{text}") }
}

/// In quotes, if it needs them.
pub(crate) fn quoted(text: &str) -> String {
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}
