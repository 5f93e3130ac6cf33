//! As much of a value's type as its cost depends on.

use std::rc::Rc;

/// The most scalars and vectors in one value. The struct of parameters may have as many.
pub(super) const MOST_PARTS: u64 = 256;

#[derive(Clone, Debug, Default)]
pub(super) enum ValueShape {
    /// A scalar or a vector.
    #[default]
    Small,
    Matrix,
    Array(u64, Rc<ValueShape>),
    /// With its name, and its members'.
    Struct(Rc<str>, Rc<[(String, ValueShape)]>),
}

impl ValueShape {
    /// How many scalars and vectors it holds.
    pub fn parts(&self) -> u64 {
        match self {
            Self::Small => 1,
            Self::Matrix => 4,
            Self::Array(length, item) => length * item.parts(),
            Self::Struct(_, members) => members.iter().map(|(_, member)| member.parts()).sum(),
        }
    }

    /// The operations that it takes to copy, or to index. Compilers split a struct into its members and drop those that
    /// are not read, but an array may have to be moved whole.
    pub fn bulk(&self) -> u64 {
        match self {
            Self::Small => 0,
            Self::Matrix | Self::Array(..) => self.parts(),
            Self::Struct(_, members) => members.iter().map(|(_, member)| member.bulk()).sum(),
        }
    }

    pub fn item(&self) -> Self {
        if let Self::Array(_, item) = self { Self::clone(item) } else { Self::Small }
    }
}
