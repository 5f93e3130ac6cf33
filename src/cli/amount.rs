//! Whole numbers in flags, which may be written `1e3` or `1k` too.

use std::ops::RangeInclusive;

use crate::scenario::parse_amount;

pub(super) fn amount<T: TryFrom<u64>>(allowed: RangeInclusive<u64>) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let amount = parse_amount(text).filter(|amount| allowed.contains(amount));
        amount.and_then(|amount| T::try_from(amount).ok()).ok_or_else(|| match (allowed.start(), allowed.end()) {
            (least, &u64::MAX) => format!("expected a whole number from {least} up, such as 1000, 1e3 or 1k"),
            (least, most) => format!("expected a whole number from {least} to {most}"),
        })
    }
}

pub(super) const ANY: RangeInclusive<u64> = 0..=u64::MAX;
pub(super) const POSITIVE: RangeInclusive<u64> = 1..=u64::MAX;
