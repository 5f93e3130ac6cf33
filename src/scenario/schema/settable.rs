//! Reaches one setting of a typed [`Scenario`] by its key, so that a slider's tick needn't go through TOML.

use indexmap::IndexMap;
use serde::{Serialize, de::DeserializeOwned};
use toml::Value;

use crate::scenario::{Key, Scenario};

/// A value that converts to TOML and back by itself.
pub(crate) trait Convertible {
    fn value(&self) -> Option<Value>;

    /// `None` if `value` is of another type.
    fn assign(&mut self, value: Value) -> Option<()>;
}

impl<T: Serialize + DeserializeOwned> Convertible for T {
    fn value(&self) -> Option<Value> {
        Value::try_from(self).ok()
    }

    fn assign(&mut self, value: Value) -> Option<()> {
        value.try_into().ok().map(|value| *self = value)
    }
}

/// A setting, or a table or list of them. `table!`, `choice!` and `#[derive(Settable!)]` implement it.
pub(crate) trait Settable: Convertible {
    /// False for an optional one that is left out.
    fn is_set(&self) -> bool {
        true
    }

    fn child(&self, _name: &str) -> Option<&dyn Settable> {
        None
    }

    fn child_mut(&mut self, _name: &str) -> Option<&mut dyn Settable> {
        None
    }

    /// Those of a list, or of a table with any keys.
    fn items(&self) -> Vec<&dyn Settable> {
        Vec::new()
    }
}

macro_rules! derive_settable {
    ($(#[$_outer:meta])* pub struct $name:ident { $($(#[$_inner:meta])* pub $field:ident: $_type:ty,)+ }) => {
        impl $crate::scenario::Settable for $name {
            fn child(&self, name: &str) -> Option<&dyn $crate::scenario::Settable> {
                match name {
                    $(stringify!($field) => Some(&self.$field),)+
                    _ => None,
                }
            }

            fn child_mut(&mut self, name: &str) -> Option<&mut dyn $crate::scenario::Settable> {
                match name {
                    $(stringify!($field) => Some(&mut self.$field),)+
                    _ => None,
                }
            }
        }
    };
    ($(#[$_outer:meta])* pub enum $name:ident $_variants:tt) => {
        impl $crate::scenario::Settable for $name {}
    };
}

/// `#[apply(table!)]` makes a struct a table of a scenario, with a setting for each field.
macro_rules! table {
    ($($item:tt)*) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        $($item)*
        $crate::scenario::Settable! { $($item)* }
    };
}

/// `#[apply(choice!)]` makes an enum a setting that is one of some words: its variants, in lower case.
macro_rules! choice {
    ($($item:tt)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        $($item)*
        $crate::scenario::Settable! { $($item)* }
    };
}
pub(crate) use {choice, derive_settable as Settable, table};

impl Settable for bool {}
impl Settable for u32 {}
impl Settable for u64 {}
impl Settable for f64 {}
impl Settable for String {}
impl Settable for Value {}
impl Settable for super::Colour {}
impl Settable for super::Seed {}

/// For a list, or with `.0` for a type that wraps one.
macro_rules! children_by_index {
    ($($list:tt)*) => {
        fn child(&self, index: &str) -> Option<&dyn Settable> {
            Some(self$($list)*.get(index.parse::<usize>().ok()?)?)
        }

        fn child_mut(&mut self, index: &str) -> Option<&mut dyn Settable> {
            Some(self$($list)*.get_mut(index.parse::<usize>().ok()?)?)
        }
    };
}

impl Settable for super::Vector {
    children_by_index!(.0);
}

impl Settable for super::Angles {
    children_by_index!(.0);
}

impl<T: Settable + Serialize + DeserializeOwned> Settable for [T; 2] {
    children_by_index!();
}

impl<T: Settable + Serialize + DeserializeOwned> Settable for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }

    fn child(&self, name: &str) -> Option<&dyn Settable> {
        self.as_ref()?.child(name)
    }

    fn child_mut(&mut self, name: &str) -> Option<&mut dyn Settable> {
        self.as_mut()?.child_mut(name)
    }
}

impl<T: Settable + Serialize + DeserializeOwned> Settable for Vec<T> {
    children_by_index!();

    fn items(&self) -> Vec<&dyn Settable> {
        self.iter().map(|item| item as _).collect()
    }
}

impl<T: Settable + Serialize + DeserializeOwned> Settable for IndexMap<String, T> {
    fn child(&self, name: &str) -> Option<&dyn Settable> {
        Some(self.get(name)?)
    }

    fn child_mut(&mut self, name: &str) -> Option<&mut dyn Settable> {
        Some(self.get_mut(name)?)
    }

    fn items(&self) -> Vec<&dyn Settable> {
        self.values().map(|item| item as _).collect()
    }
}

impl Scenario {
    /// The value at a dotted key, as a file would have it.
    pub(crate) fn get(&self, key: &Key) -> Option<Value> {
        self.find(key)?.value()
    }

    /// `None` if there is none, or it is switched off.
    pub(crate) fn find(&self, key: &Key) -> Option<&dyn Settable> {
        key.parts().iter().try_fold(self as &dyn Settable, |held, part| held.child(part)).filter(|held| held.is_set())
    }

    /// Unlike [`Scenario::find`], it gives one that is switched off, if its table is there.
    pub(crate) fn find_mut(&mut self, key: &Key) -> Option<&mut dyn Settable> {
        key.parts().iter().try_fold(self as &mut dyn Settable, |held, part| held.child_mut(part))
    }
}
