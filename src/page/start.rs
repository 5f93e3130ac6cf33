//! What a script asks a flock to start from.

use indexmap::IndexMap;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{
    Scenario,
    scenario::{Preset, parse_count},
    session::{InputFile, OptionNames, Result, ScenarioSource, StartOptions, bad_input, parse},
};

static NAMES: OptionNames = OptionNames { trust_tracks: "trustTracks", ..OptionNames::KEYWORDS };

/// Each is as the command's flag of that name. A number comes as its text.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    count: Option<String>,
    seed: Option<String>,
    set: IndexMap<String, toml::Value>,
    frame: Option<String>,
    columns: Option<String>,
    trust_tracks: bool,
}

#[wasm_bindgen]
pub struct Start(pub(super) StartOptions);

#[wasm_bindgen]
impl Start {
    /// From a preset's name, a link or TOML.
    #[wasm_bindgen(js_name = fromText)]
    pub fn from_text(text: &str) -> Result<Self, JsError> {
        // A link is one word, and so is a name; TOML's comments may hold links.
        let is_word = !text.trim().contains(char::is_whitespace);
        Ok(Self::of(match is_word {
            true if Scenario::is_link(text) => ScenarioSource::link(text),
            true if !text.contains('=') => ScenarioSource::Preset(Preset::find(text)?),
            _ => ScenarioSource::Toml(text.to_owned()),
        }))
    }

    /// From all settings, as JSON.
    #[wasm_bindgen(js_name = fromSettings)]
    pub fn from_settings(json: &str) -> Result<Self, JsError> {
        let settings = serde_json::from_str(json).map_err(|error| bad_input(format!("scenario: {error}")))?;
        Ok(Self::of(ScenarioSource::Settings(settings)))
    }

    /// From a scenario's file or a checkpoint.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(name: String, bytes: &[u8]) -> Self {
        Self::of(ScenarioSource::File(InputFile::Memory(name, bytes.into())))
    }

    /// `json` holds the options, and `state` is CSV to start from.
    pub fn with(self, json: &str, state: Option<String>) -> Result<Self, JsError> {
        let written: Written = serde_json::from_str(json).map_err(|error| bad_input(format!("options: {error}")))?;
        let refusal = |name: &str, problem: &str| bad_input(format!("{name}: {problem}"));
        let frame = written.frame.map(|text| text.parse()).transpose().map_err(|problem| refusal("frame", problem))?;
        let columns = written.columns.map(|text| text.parse()).transpose();
        Ok(Self(StartOptions {
            count: written.count.map(|text| parse_count(&text)).transpose()?,
            seed: written.seed.and_then(|text| text.parse().ok()),
            set: written.set.into_iter().map(|(key, value)| parse::change(&key, value)).collect::<Result<_, _>>()?,
            init: state.map(|csv| InputFile::Memory("state".to_owned(), csv.into_bytes().into())),
            frame,
            columns: columns.map_err(|problem: String| refusal("columns", &problem))?,
            trusts_tracks: written.trust_tracks,
            ..self.0
        }))
    }
}

impl Start {
    fn of(source: ScenarioSource) -> Self {
        Self(StartOptions { names: &NAMES, ..StartOptions::of(source) })
    }
}
