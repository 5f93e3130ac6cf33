//! Numbers for people to read.

/// Rounds to this many significant digits.
pub(crate) fn significant(digits: usize, number: f64) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// To three digits, for a message.
pub(crate) fn roughly(number: impl Into<f64>) -> String {
    let rounded = significant(3, number.into());
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// With commas between thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
