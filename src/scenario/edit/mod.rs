//! Makes one scenario from another: with some settings changed, at another size, or merged with a file's edits.

mod difference;
mod merge;
mod renaming;
mod rewrite;
mod scaling;

pub(crate) use difference::Difference;

use super::{
    Convertible, Folder, Key, Override, Scenario, ScenarioError,
    validate::{checked, is_in_range, validate},
};

impl Scenario {
    /// A copy with some settings changed.
    ///
    /// # Errors
    /// If the result is not valid.
    pub fn with(&self, overrides: &[Override]) -> Result<Self, ScenarioError> {
        self.with_in_place(overrides).map_or_else(|| self.rebuilt_from(self.to_value(), overrides), Ok)
    }

    /// As [`Scenario::with`], for overrides that may name files.
    pub(crate) fn with_in(&self, overrides: &[Override], folder: &mut Folder) -> Result<Self, ScenarioError> {
        self.with_in_place(overrides)
            .map_or_else(|| Self::from_value_in(self.to_value(), overrides, &self.files, Some(folder)), Ok)
    }

    /// The quick way, for settings whose tables are there already. `None` leaves the rest to the way through TOML,
    /// which makes tables and names faults.
    fn with_in_place(&self, overrides: &[Override]) -> Option<Self> {
        let mut changed = self.clone();
        for Override { key, value } in overrides {
            let value = checked(&changed, key, value.clone())?;
            changed.find_mut(key)?.assign(value)?;
        }
        changed.gather_files(&self.files, None).ok()?;
        let mode = changed.look.colour_by.value()?;
        let names_an_attribute = changed.attribute_names().contains(&mode.as_str()?);
        (!names_an_attribute && is_in_range(&changed) && validate(&changed).is_ok()).then_some(changed)
    }

    /// A copy without the setting, table or item at `key`.
    pub(crate) fn without(&self, key: &Key) -> Result<Self, ScenarioError> {
        let mut untracked = self.clone();
        untracked.drop_tracks_of(key);
        let mut root = untracked.to_value();
        key.remove(&mut root);
        self.rebuilt_from(root, &[])
    }
}

#[test]
fn a_change_in_place_gives_what_one_through_toml_does() {
    use toml::Value;

    fn keys_in(value: &Value, key: Key, keys: &mut Vec<Key>) {
        match value {
            Value::Table(table) => table.iter().for_each(|(name, value)| keys_in(value, key.child(name), keys)),
            Value::Array(items) => items.iter().take(1).for_each(|item| keys_in(item, key.child(0), keys)),
            _ => {}
        }
        keys.push(key);
    }
    let values =
        ["0", "2", "0.5", "-1", "nan", "1e12", "2k", "Unit", "#102030", "true", "[3, 4]", "[4, 3, 2]", "[]", "{}"];
    let (mut in_place, mut refused) = (0, 0);
    for scenario in ["reef", "starlings", "wander"].map(|name| Scenario::preset(name).unwrap()) {
        let (root, mut keys) = (scenario.to_value(), vec![Key::of("world.wind"), Key::of("look.worm_radius")]);
        keys_in(&root, Key::default(), &mut keys);
        for key in keys.iter().filter(|key| !key.parts().is_empty() && key.parts()[0] != "controls") {
            let own = key.get(&root).map(Value::to_string);
            for value in values.into_iter().chain(own.as_deref()) {
                let change = [format!("{key}={value}").parse().unwrap()];
                let (quick, slow) =
                    (scenario.with_in_place(&change), scenario.rebuilt_from(root.clone(), &change).ok());
                // A part of a vector is no setting of its own, and other dimensions change what the others may be.
                let may_decline =
                    super::Setting::find(key).is_none() || Key::of("world.size").parts().starts_with(key.parts());
                assert!(quick == slow || (quick.is_none() && may_decline), "{key}={value}");
                (in_place, refused) = (in_place + u32::from(quick.is_some()), refused + u32::from(slow.is_none()));
            }
        }
    }
    assert!(in_place > 500 && refused > 500, "{in_place} changes were made and {refused} refused");
}
