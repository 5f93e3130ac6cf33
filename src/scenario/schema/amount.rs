//! Whole numbers as people type them.

use crate::scenario::{Key, MAX_BOIDS, ScenarioError};

/// Reads `250000`, `250,000`, `2.5e5`, `250k` or `0.25M`.
pub(crate) fn parse_amount(text: &str) -> Option<u64> {
    let lower = text.trim().to_lowercase().replace('_', "");
    if let Ok(exact) = lower.parse() {
        return Some(exact);
    }
    let with_unit = |(suffix, unit): (char, f64)| Some((lower.strip_suffix(suffix)?, unit));
    let (digits, unit) = [('k', 1e3), ('m', 1e6)].into_iter().find_map(with_unit).unwrap_or((&lower, 1.0));
    // "1,5M" and "0,250M" have a decimal comma, and "5.000" is five thousand in much of the world.
    let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
    let is_clear = is_grouped && !digits.starts_with(',') && !digits.starts_with("0,") && !lower.ends_with(".000");
    let amount = digits.replace(',', "").parse::<f64>().ok()? * unit;
    (is_clear && amount >= 0.0 && (amount - amount.round()).abs() < 1e-6).then_some(amount.round() as u64)
}

/// Reads a number of boids.
pub(crate) fn parse_count(text: &str) -> Result<u32, ScenarioError> {
    let problem = match parse_amount(text) {
        Some(count) if count <= MAX_BOIDS.into() => return Ok(count as u32),
        Some(_) => format!("{text} boids are more than any adapter holds; the maximum is {MAX_BOIDS}"),
        None => format!("expected a whole number of boids such as 5000, 250k or 1.5M, found `{text}`"),
    };
    Err(ScenarioError::new(Key::default(), problem))
}

#[test]
fn counts_are_read_as_people_type_them() {
    for (text, count) in
        [("250k", 250_000), ("1M", 1_000_000), ("1.1m", 1_100_000), ("250,000", 250_000), ("1e5", 100_000), ("0", 0)]
    {
        assert_eq!(parse_count(text), Ok(count));
    }
    for text in ["1,5M", "0,250M", "0,500", ",500", "5.000", "2.5", "-1", "nan", "inf", "many", "", "1e12"] {
        assert!(parse_count(text).is_err(), "{text}");
    }
    assert_eq!(parse_amount("9007199254740993"), Some((1 << 53) + 1));
}
