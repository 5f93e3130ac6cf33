//! `--shard`: the runs that one of several machines takes.

use std::str::FromStr;

use super::Plan;

/// Every `of`th run, so that each shard has its share of the large flocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shard {
    pub number: u64,
    pub of: u64,
}

impl Shard {
    pub fn runs(self, plan: &Plan) -> Vec<u64> {
        (self.number - 1..plan.runs).step_by(self.of as usize).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let shard =
            numbers.map(|(number, of)| Self { number, of }).filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or("expected K/N with K from 1 to N, such as 3/8")
    }
}
