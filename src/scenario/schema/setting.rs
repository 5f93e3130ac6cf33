//! The tree of all settings, derived from the scenario types through their JSON schema.

use std::{fmt, sync::LazyLock};

use schemars::{Schema, generate::SchemaSettings};
use serde_json::{Value as Json, json};

use crate::scenario::{Key, Scenario};

/// No setting is larger than this, so that products of a few stay finite in float32.
const LARGEST: f64 = 1e9;
/// Nor is one that must be positive smaller than this.
pub(crate) const SMALLEST: f64 = 1.0 / LARGEST;

/// The name, help and allowed values of one key.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// The last part of its key.
    pub name: String,
    /// A line of explanation.
    pub help: String,
    /// What it holds.
    pub kind: ValueKind,
    /// Its table must have it.
    pub required: bool,
    /// Its value when left out. With neither this nor `required`, leaving it out switches it off.
    pub default: Option<toml::Value>,
    /// A usual size, as a multiple of a unit.
    typical: Option<(f64, Unit)>,
}

/// What a [`Setting`] holds.
#[derive(Clone, Debug)]
pub(crate) enum ValueKind {
    /// A number.
    Number(Number),
    /// `true` or `false`.
    Switch,
    /// One of these words.
    Choice(Vec<String>),
    /// One of these words, or a list with one for each axis.
    ChoiceByAxis(Vec<String>),
    /// Any text.
    Text,
    /// An integer or a word.
    Seed,
    /// `"#rrggbb"`.
    Colour,
    /// A number for each axis.
    Vector,
    /// Three, in any world.
    Angles,
    /// A number, or a list of these.
    Numbers,
    /// A species' name.
    SpeciesName,
    /// A list of species' names.
    SpeciesNames,
    /// Two numbers, low then high.
    Range(Number),
    /// A table with these keys.
    Table(Vec<Setting>),
    /// A number, or a table with these keys.
    NumberOrTable(Vec<Setting>),
    /// A table with any keys, all of one kind.
    Named(Box<Setting>),
    /// A list of one kind.
    List(Box<Setting>),
    /// Any TOML value.
    Any,
}

/// The numbers that a setting allows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    /// The lowest.
    pub min: f64,
    /// The highest.
    pub max: f64,
    /// Whole numbers only.
    pub whole: bool,
}

impl Number {
    pub const ANY: Self = Self { min: -LARGEST, max: LARGEST, whole: false };
}

impl Setting {
    /// The scenario itself, as a table.
    pub fn root() -> &'static Self {
        static ROOT: LazyLock<Setting> = LazyLock::new(|| {
            let generator =
                SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
            Setting::from_schema("", generator.into_root_schema_for::<Scenario>().as_value(), true)
        });
        &ROOT
    }

    /// The setting that a dotted key names.
    pub fn find(key: &Key) -> Option<&'static Self> {
        key.parts().iter().try_fold(Self::root(), |setting, part| match &setting.kind {
            ValueKind::Table(children) | ValueKind::NumberOrTable(children) => {
                children.iter().find(|child| child.name == *part)
            }
            ValueKind::Named(item) | ValueKind::List(item) => Some(&**item),
            ValueKind::Numbers => part.parse::<usize>().ok().map(|_| setting),
            _ => None,
        })
    }

    /// A usual size for this setting in `scenario`, for the species at `species`.
    pub fn typical(&self, scenario: &Scenario, species: usize) -> Option<f64> {
        let (factor, Unit { length, time }) = self.typical?;
        let scale = scenario.scale(species.min(scenario.species.len().checked_sub(1)?));
        Some(factor * scale.length.powi(length) * scale.time.powi(time))
    }

    fn from_schema(name: &str, schema: &Json, required: bool) -> Self {
        Self {
            name: name.to_owned(),
            help: schema["description"].as_str().unwrap_or_default().replace('\n', " "),
            kind: ValueKind::from_schema(schema),
            required,
            default: toml_from_json(&schema["default"]),
            typical: serde_json::from_value(schema["typical"].clone()).ok(),
        }
    }
}

impl ValueKind {
    fn from_schema(schema: &Json) -> Self {
        let item = |keyword: &str| Box::new(Setting::from_schema("", &schema[keyword], true));
        // An optional choice is any of the choice and null.
        if let Some(variants) = schema["oneOf"].as_array().or(schema["anyOf"][0]["oneOf"].as_array()) {
            let words = variants.iter().filter_map(|variant| variant["const"].as_str());
            let kind = if schema["by_axis"] == true { Self::ChoiceByAxis } else { Self::Choice };
            return kind(words.map(str::to_owned).collect());
        }
        // An optional value has the types `[its own, "null"]`.
        let json_type = schema["type"].as_str().or(schema["type"][0].as_str());
        match (schema["format"].as_str(), json_type) {
            (Some("vector"), _) => Self::Vector,
            (Some("angles"), _) => Self::Angles,
            (Some("numbers"), _) => Self::Numbers,
            (Some("colour"), _) => Self::Colour,
            (Some("seed"), _) => Self::Seed,
            (Some("one species"), _) => Self::SpeciesName,
            (Some("species"), _) => Self::SpeciesNames,
            (_, Some("number" | "integer")) => Self::Number(number_from_schema(schema)),
            (_, Some("boolean")) => Self::Switch,
            (_, Some("string")) => Self::Text,
            (_, Some("array")) if schema["maxItems"] == 2 => Self::Range(number_from_schema(&schema["items"])),
            (_, Some("array")) => Self::List(item("items")),
            (_, Some("object")) => match schema["properties"].as_object() {
                Some(properties) => {
                    let required =
                        |name| schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
                    let kind = if schema["or_number"] == true { Self::NumberOrTable } else { Self::Table };
                    let children =
                        properties.iter().map(|(name, child)| Setting::from_schema(name, child, required(name)));
                    kind(children.collect())
                }
                None => Self::Named(item("additionalProperties")),
            },
            _ => Self::Any,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brief =
            |number: f64| [format!("{number}"), format!("{number:e}")].into_iter().min_by_key(|text| text.len().max(6));
        let [min, max] = [self.min, self.max].map(|number| brief(number).unwrap_or_default());
        write!(formatter, "a {}number from {min} to {max}", if self.whole { "whole " } else { "" })
    }
}

/// What a user should write, as in "expected …".
impl fmt::Display for ValueKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Number(allowed) => return allowed.fmt(formatter),
            Self::Range(allowed) => return write!(formatter, "[low, high], each {allowed}"),
            Self::Choice(words) => return write!(formatter, "one of {}", words.join(", ")),
            Self::ChoiceByAxis(words) => return write!(formatter, "one of {}, or a list of them", words.join(", ")),
            Self::Switch => "true or false",
            Self::Text => "text in quotes",
            Self::Seed => "an integer or a word",
            Self::Colour => "a colour such as \"#558cf4\"",
            Self::Vector => "a list of 2 or 3 numbers",
            Self::Angles => "a list of 3 angles",
            Self::Numbers => "a number, a list of numbers or a list of such lists",
            Self::SpeciesName => "a species' name",
            Self::SpeciesNames => "a list of species' names",
            Self::Table(_) | Self::Named(_) => "a table",
            Self::NumberOrTable(_) => "a number or a table",
            Self::List(_) => "a list",
            Self::Any => "any value",
        })
    }
}

fn number_from_schema(schema: &Json) -> Number {
    let widest = if schema["format"] == "uint64" { 1e15 } else { LARGEST };
    Number {
        min: schema["minimum"].as_f64().unwrap_or(-widest),
        max: schema["maximum"].as_f64().unwrap_or(widest),
        whole: schema["format"] != "double",
    }
}

/// TOML has no null: such keys are left out.
fn toml_from_json(json: &Json) -> Option<toml::Value> {
    match json {
        Json::Object(entries) => {
            let present = entries.iter().filter_map(|(key, value)| Some((key.clone(), toml_from_json(value)?)));
            Some(toml::Value::Table(present.collect()))
        }
        _ => toml::Value::try_from(json).ok(),
    }
}

/// The length and time that are natural to a species: how far it sees, and how long it takes to get there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    pub length: f64,
    pub time: f64,
}

/// Powers of a [`Scale`].
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Unit {
    length: i32,
    time: i32,
}

impl Unit {
    pub const NONE: Self = Self { length: 0, time: 0 };
    pub const LENGTH: Self = Self { length: 1, time: 0 };
    pub const TIME: Self = Self { length: 0, time: 1 };
    pub const SPEED: Self = Self { length: 1, time: -1 };
    pub const ACCELERATION: Self = Self { length: 1, time: -2 };
    pub const PER_TIME: Self = Self { length: 0, time: -1 };
    pub const PER_TIME_SQUARED: Self = Self { length: 0, time: -2 };
}

/// A schema attribute: the setting's usual size, so that sliders suit worlds of any scale.
pub(crate) fn typical(factor: f64, unit: Unit) -> impl FnMut(&mut Schema) {
    move |schema| {
        schema.insert("typical".to_owned(), json!([factor, unit]));
    }
}

/// A schema attribute: the setting is above zero.
pub(crate) fn positive(schema: &mut Schema) {
    schema.insert("minimum".to_owned(), json!(SMALLEST));
}
