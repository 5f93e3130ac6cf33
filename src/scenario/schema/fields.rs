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

/// A setting, or a table or list of them. `#[derive(Fields!)]` implements it.
pub(crate) trait Field: Convertible {
    /// False for an optional one that is left out.
    fn is_set(&self) -> bool {
        true
    }

    fn child(&self, _name: &str) -> Option<&dyn Field> {
        None
    }

    fn child_mut(&mut self, _name: &str) -> Option<&mut dyn Field> {
        None
    }

    /// Those of a list, or of a table with any keys.
    fn items(&self) -> Vec<&dyn Field> {
        Vec::new()
    }
}

macro_rules! Fields {
    ($(#[$_outer:meta])* pub struct $name:ident { $($(#[$_inner:meta])* pub $field:ident: $_type:ty,)+ }) => {
        impl $crate::scenario::Field for $name {
            fn child(&self, name: &str) -> Option<&dyn $crate::scenario::Field> {
                match name {
                    $(stringify!($field) => Some(&self.$field),)+
                    _ => None,
                }
            }

            fn child_mut(&mut self, name: &str) -> Option<&mut dyn $crate::scenario::Field> {
                match name {
                    $(stringify!($field) => Some(&mut self.$field),)+
                    _ => None,
                }
            }
        }
    };
    ($(#[$_outer:meta])* pub enum $name:ident $_variants:tt) => {
        impl $crate::scenario::Field for $name {}
    };
}
pub(crate) use Fields;

impl Field for bool {}
impl Field for u32 {}
impl Field for u64 {}
impl Field for f64 {}
impl Field for String {}
impl Field for Value {}
impl Field for super::Colour {}
impl Field for super::Seed {}

impl Field for super::Vector {
    fn child(&self, axis: &str) -> Option<&dyn Field> {
        self.0.child(axis)
    }

    fn child_mut(&mut self, axis: &str) -> Option<&mut dyn Field> {
        self.0.child_mut(axis)
    }
}

impl Field for super::Angles {
    fn child(&self, axis: &str) -> Option<&dyn Field> {
        self.0.child(axis)
    }

    fn child_mut(&mut self, axis: &str) -> Option<&mut dyn Field> {
        self.0.child_mut(axis)
    }
}

impl<T: Field, const N: usize> Field for [T; N]
where
    Self: Convertible,
{
    fn child(&self, index: &str) -> Option<&dyn Field> {
        Some(self.get(index.parse::<usize>().ok()?)?)
    }

    fn child_mut(&mut self, index: &str) -> Option<&mut dyn Field> {
        Some(self.get_mut(index.parse::<usize>().ok()?)?)
    }
}

impl<T: Field + Serialize + DeserializeOwned> Field for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }

    fn child(&self, name: &str) -> Option<&dyn Field> {
        self.as_ref()?.child(name)
    }

    fn child_mut(&mut self, name: &str) -> Option<&mut dyn Field> {
        self.as_mut()?.child_mut(name)
    }
}

impl<T: Field + Serialize + DeserializeOwned> Field for Vec<T> {
    fn child(&self, index: &str) -> Option<&dyn Field> {
        Some(self.get(index.parse::<usize>().ok()?)?)
    }

    fn child_mut(&mut self, index: &str) -> Option<&mut dyn Field> {
        Some(self.get_mut(index.parse::<usize>().ok()?)?)
    }

    fn items(&self) -> Vec<&dyn Field> {
        self.iter().map(|item| item as _).collect()
    }
}

impl<T: Field + Serialize + DeserializeOwned> Field for IndexMap<String, T> {
    fn child(&self, name: &str) -> Option<&dyn Field> {
        Some(self.get(name)?)
    }

    fn child_mut(&mut self, name: &str) -> Option<&mut dyn Field> {
        Some(self.get_mut(name)?)
    }

    fn items(&self) -> Vec<&dyn Field> {
        self.values().map(|item| item as _).collect()
    }
}

impl Scenario {
    /// The value at a dotted key, as a file would have it.
    pub(crate) fn get(&self, key: &Key) -> Option<Value> {
        self.field(key)?.value()
    }

    /// `None` if there is none, or it is switched off.
    pub(crate) fn field(&self, key: &Key) -> Option<&dyn Field> {
        key.parts().iter().try_fold(self as &dyn Field, |field, part| field.child(part)).filter(|field| field.is_set())
    }

    /// Unlike [`Scenario::field`], it gives one that is switched off, if its table is there.
    pub(crate) fn field_mut(&mut self, key: &Key) -> Option<&mut dyn Field> {
        key.parts().iter().try_fold(self as &mut dyn Field, |field, part| field.child_mut(part))
    }
}
