//! Settings that were switched off, to be switched on again as they were.

use std::collections::HashMap;

use toml::Value;

use crate::{Scenario, scenario::Key, viewer::edits};

#[derive(Debug, Default)]
pub(super) struct Shelf(HashMap<Key, Value>);

impl Shelf {
    /// Whether the setting has been on since the scenario was opened.
    pub fn remembers(&self, key: &Key, defaults: &Scenario) -> bool {
        self.0.contains_key(key) || defaults.field(key).is_some()
    }

    /// The change that switches the setting at `key` off, or else on.
    pub fn toggle(&mut self, key: &Key, scenario: &Scenario, defaults: &Scenario) -> (Key, Option<Value>) {
        let new = match scenario.get(key) {
            Some(value) => self.0.insert(key.clone(), value).and(None),
            None => self.0.get(key).cloned().or_else(|| defaults.get(key)).or_else(|| edits::suggestion(scenario, key)),
        };
        (key.clone(), new)
    }
}
