//! A species under another name.

use toml::Value;

use crate::scenario::{Key, Scenario};

impl Scenario {
    /// Changes a species' name wherever it stands. The new one must be free, and is not checked.
    pub(crate) fn rename_species(&mut self, old: &str, new: &str) {
        let rename = |name: &mut String| {
            if name == old {
                new.clone_into(name);
            }
        };
        let [old_key, new_key] = [old, new].map(|name| Key::of("species").child(name));
        let rekey = |dotted: &mut String| {
            if let Some(moved) = dotted.parse().ok().and_then(|key: Key| key.after_move(&old_key, &new_key)) {
                *dotted = moved.to_string();
            }
        };
        self.species = with_keys(std::mem::take(&mut self.species), rename);
        self.lists_of_species().flatten().for_each(rename);
        self.camera.track.iter_mut().for_each(rename);
        self.species.values_mut().filter_map(|species| species.custom.as_mut()?.same_as.as_mut()).for_each(rename);
        self.timeline.iter_mut().for_each(|track| rekey(&mut track.key));
        self.shelf.rekey(|key| key.after_move(&old_key, &new_key).or(Some(key)));
        self.shelf.drafts = with_keys(std::mem::take(&mut self.shelf.drafts), rename);
        self.shelf.settings.values_mut().for_each(|value| rename_in_lists(value, &rename));
        for control in &mut self.controls {
            control.keys.iter_mut().for_each(rekey);
            for choice in &mut control.choices {
                choice.set = with_keys(std::mem::take(&mut choice.set), rekey);
            }
        }
        self.lesson.iter_mut().for_each(|step| step.set = with_keys(std::mem::take(&mut step.set), rekey));
    }

    /// Each setting that lists some species by name.
    pub(crate) fn lists_of_species(&mut self) -> impl Iterator<Item = &mut Vec<String>> {
        let of_species = self.species.values_mut().flat_map(|species| {
            [
                species.flocks_with.as_mut(),
                species.flee.as_mut().map(|flee| &mut flee.from),
                species.catch.as_mut().map(|catch| &mut catch.prey),
            ]
        });
        of_species.chain(self.goals.iter_mut().map(|goal| goal.species.as_mut())).flatten()
    }

    /// The old and the new name of each species that has kept its place in `later`, under a name that is new.
    pub(crate) fn renamed_in<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = (&'a String, &'a String)> {
        let pairs = self.species.keys().zip(later.species.keys());
        pairs.filter(|(old, new)| !later.species.contains_key(*old) && !self.species.contains_key(*new))
    }
}

fn rename_in_lists(value: &mut Value, rename: &impl Fn(&mut String)) {
    match value {
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| rename_in_lists(value, rename)),
        Value::Array(items) => items
            .iter_mut()
            .filter_map(|item| if let Value::String(name) = item { Some(name) } else { None })
            .for_each(rename),
        _ => {}
    }
}

fn with_keys<T>(map: indexmap::IndexMap<String, T>, change: impl Fn(&mut String)) -> indexmap::IndexMap<String, T> {
    let entry = |(mut key, value)| {
        change(&mut key);
        (key, value)
    };
    map.into_iter().map(entry).collect()
}

#[test]
fn no_mention_of_the_old_name_is_left_in_any_preset() {
    for preset in crate::scenario::Preset::ALL {
        let original = Scenario::preset(preset.name).unwrap();
        for name in original.species.keys() {
            let mut renamed = original.clone();
            renamed.rename_species(name, "blue tit");
            let text = renamed.to_toml();
            assert!(!text.contains(&format!("species.{name}.")), "{}: {name}", preset.name);
            assert_eq!(Scenario::from_toml(&text, preset.name).as_ref(), Ok(&renamed));
            renamed.rename_species("blue tit", name);
            assert_eq!(renamed, original);
        }
    }
}
