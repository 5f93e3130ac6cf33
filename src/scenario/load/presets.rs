//! The scenarios that are built in. A preset is a file and nothing else.

use crate::scenario::{Key, Scenario, ScenarioError, suggestion};

/// A built-in scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preset {
    /// Its name.
    pub name: &'static str,
    /// Its commented file.
    pub text: &'static str,
    /// The heading that the gallery has it under.
    pub group: &'static str,
}

macro_rules! presets {
    ($($group:literal: $($name:literal),+;)+) => {
        &[$($(Preset {
            name: $name,
            text: include_str!(concat!("../../../assets/presets/", $name, ".toml")),
            group: $group,
        }),+),+]
    };
}

impl Preset {
    /// Every preset, with the default first.
    pub const ALL: &[Self] = presets! {
        "Flocks and schools": "meadow", "starlings", "roost", "baitball", "reef", "panic", "letters", "show";
        "Models to study": "vicsek", "bands", "mill", "couzin", "leaders", "shade";
        "Living worlds": "wolves", "evolve", "ants", "slime", "life";
        "After other boids programs": "worms", "wander", "nearest", "shy", "predators-2d", "predators-3d";
    };

    /// The preset that opens when none is named.
    pub const DEFAULT: Self = Self::ALL[0];

    /// The preset of this name, in any letter case.
    ///
    /// # Errors
    /// Suggests a name, if there is no such preset.
    pub fn find(name: &str) -> Result<Self, ScenarioError> {
        Self::ALL.iter().copied().find(|preset| preset.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let hint = suggestion(name, Self::ALL.iter().map(|preset| preset.name));
            ScenarioError::new(Key::default(), format!("no preset is called `{name}`; {hint}"))
        })
    }
}

impl Scenario {
    /// The preset of this name, in any letter case.
    ///
    /// # Errors
    /// Suggests a name, if there is no such preset.
    pub fn preset(name: &str) -> Result<Self, ScenarioError> {
        let preset = Preset::find(name)?;
        Self::from_toml(preset.text, preset.name)
    }
}
