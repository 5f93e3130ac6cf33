//! What all settings have in common: a key, a value, and a description that is derived from the scenario's types.

mod amount;
mod fields;
mod key;
#[cfg(test)]
mod reference;
mod setting;
mod suggestion;
pub(super) mod value;

pub(crate) use self::{amount::*, fields::*, setting::*, suggestion::*};
pub use self::{key::*, value::*};
