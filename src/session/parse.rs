//! Options as users write them. A whole number may be `1e3` or `1k` too.

use std::ops::RangeInclusive;

use crate::scenario::{Override, ScenarioError, parse_amount, parse_count};

pub fn amount<T: TryFrom<u64>>(allowed: RangeInclusive<u64>) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let amount = parse_amount(text).filter(|amount| allowed.contains(amount));
        amount.and_then(|amount| T::try_from(amount).ok()).ok_or_else(|| match (allowed.start(), allowed.end()) {
            (least, &u64::MAX) => format!("expected a whole number from {least} up, such as 1000, 1e3 or 1k"),
            (least, most) => format!("expected a whole number from {least} to {most}"),
        })
    }
}

pub const ANY: RangeInclusive<u64> = 0..=u64::MAX;
pub const POSITIVE: RangeInclusive<u64> = 1..=u64::MAX;

pub fn count(text: &str) -> Result<u32, ScenarioError> {
    parse_count(text)
}

/// Of a recording.
pub fn distance(text: &str) -> Result<f64, &'static str> {
    text.parse::<crate::measures::LinkDistance>().map(f64::from)
}

pub fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (1e-9..=1e9).contains(rate)).ok_or("expected a number from 1e-9 to 1e9")
}

pub fn change(dotted_key: &str, value: toml::Value) -> Result<Override, ScenarioError> {
    Ok(Override { key: dotted_key.parse()?, value })
}
