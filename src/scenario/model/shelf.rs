//! What the viewer has set aside. It goes wherever the scenario does, and has no effect on a run.

use indexmap::IndexMap;
use toml::Value;

use crate::scenario::{Key, Track, apply, table};

/// What the viewer has set aside.
#[apply(table!)]
#[derive(Default)]
pub struct Shelf {
    /// Settings that are switched off, by their dotted keys, with the values that they come back with.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    pub settings: IndexMap<String, Value>,
    /// The tracks of those settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tracks: Vec<Track>,
    /// Rules that were typed and don't run yet, by species.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub drafts: IndexMap<String, RuleText>,
}

/// A rule as the viewer's two boxes hold it.
#[apply(table!)]
#[derive(Default)]
#[serde(default)]
pub struct RuleText {
    /// Its `sums`, `attributes` and `parameters`, as TOML.
    pub declarations: String,
    /// Its WGSL.
    pub code: String,
}

impl Shelf {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn get(&self, key: &Key) -> Option<&Value> {
        self.settings.get(&key.to_string())
    }

    /// Takes out a setting, and gives its tracks.
    pub(crate) fn take(&mut self, key: &Key) -> Vec<Track> {
        self.settings.shift_remove(&key.to_string());
        self.tracks.extract_if(.., |track| track.target().parts().starts_with(key.parts())).collect()
    }

    /// Gives each setting and track the key that `moved` makes of its own, or drops it.
    pub(crate) fn rekey(&mut self, moved: impl Fn(Key) -> Option<Key>) {
        let moved = |dotted: &str| Some(moved(dotted.parse().ok()?)?.to_string());
        self.settings = self.settings.drain(..).filter_map(|(key, value)| Some((moved(&key)?, value))).collect();
        self.tracks.retain_mut(|track| moved(&track.key).map(|key| track.key = key).is_some());
    }
}
