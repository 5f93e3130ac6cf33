//! What all settings have in common: a key, a value, and a description that is derived from the scenario's types.

mod amount;
mod key;
#[cfg(test)]
mod reference;
mod settable;
mod setting;
mod suggestion;
pub(super) mod value;

pub(crate) use self::{amount::*, settable::*, setting::*, suggestion::*};
pub use self::{key::*, value::*};
