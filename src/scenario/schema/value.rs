//! Small values with a spelling of their own in scenario files.

use std::{borrow::Cow, fmt, ops::Deref, str::FromStr};

use glam::{DVec3, EulerRot, Quat, Vec3};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use toml::Value;

// serde takes defaults from functions only.
pub(crate) fn whole<const N: u32>() -> u32 {
    N
}

pub(crate) fn real<const N: u32>() -> f64 {
    f64::from(N)
}

/// Gives a type the schema `{"format": …}`, which names its [`ValueKind`](super::ValueKind).
macro_rules! schema_format {
    ($type:ty, $format:literal) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $format.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": ["string", "array", "integer"], "format": $format })
            }
        }
    };
}

/// One number for each of the world's two or three axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vector(pub Vec<f64>);
schema_format!(Vector, "vector");

impl Vector {
    /// The first `dimensions` components of `vector`.
    pub(crate) fn truncated(vector: Vec3, dimensions: usize) -> Self {
        Self(vector.to_array().into_iter().take(dimensions).map(Self::brief).collect())
    }

    /// The shortest decimal that is this float32, so that a saved file stays readable.
    pub(crate) fn brief(number: f32) -> f64 {
        number.to_string().parse().unwrap_or(number.into())
    }

    /// In three dimensions; a 2D vector gets z = 0.
    pub fn to_vec3(&self) -> Vec3 {
        self.to_dvec3().as_vec3()
    }

    pub(crate) fn to_dvec3(&self) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| self.get(axis).copied().unwrap_or(0.0)))
    }
}

impl Deref for Vector {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

/// A turn: degrees about x, then about y, then about z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Angles(pub [f64; 3]);
schema_format!(Angles, "angles");

impl Angles {
    pub(crate) fn to_quat(self) -> Quat {
        let [x, y, z] = self.0.map(|degrees| (degrees % 360.0).to_radians() as f32);
        Quat::from_euler(EulerRot::XYZEx, x, y, z)
    }
}

/// An sRGB colour, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);
schema_format!(Colour, "colour");

impl Colour {
    pub(crate) const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }
}

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let number = text.strip_prefix('#').filter(is_hex).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        number.map(Self::hex).ok_or("not of the form #rrggbb")
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// What fixes every random number of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Seed {
    /// An integer.
    Number(i64),
    /// Any text. One that spells an integer is that integer.
    Word(String),
}
schema_format!(Seed, "seed");

impl Seed {
    /// That of a repeat of a run. Repeats count up from a number, or add a number to a word.
    pub(crate) fn replicate(&self, replicate: u64) -> Self {
        let Ok(first) = self.to_string().parse();
        match (first, replicate) {
            (first, 0) => first,
            (Self::Number(first), _) => Self::Number(first.wrapping_add_unsigned(replicate)),
            (Self::Word(word), _) => Self::Word(format!("{word}_{replicate}")),
        }
    }

    pub(crate) fn bits(&self) -> u64 {
        match self {
            Self::Number(number) => number.cast_unsigned(),
            Self::Word(word) => word.parse().map_or_else(|_| fnv1a(word), i64::cast_unsigned),
        }
    }
}

/// Stored scenarios depend on this hash, so it can't be one that a library may change.
pub(crate) fn fnv1a(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl Default for Seed {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl FromStr for Seed {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(text.parse().map_or_else(|_| Self::Word(text.to_owned()), Self::Number))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
        }
    }
}

pub(crate) fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|integer| integer as f64))
}

/// The start of a value, for a message.
pub(crate) fn excerpt(value: &Value) -> String {
    match value {
        Value::Float(number) => format!("{number:?}").to_lowercase(),
        _ => value.to_string().chars().take(60).collect(),
    }
}
