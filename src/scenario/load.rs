//! From TOML to a valid [`Scenario`] and back. Files, overrides and the overlay all pass through here.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    str::FromStr,
};

use toml::Value;

use super::{
    Files, Key, MAX_SCENARIO_BYTES, Scenario, ScenarioError,
    check::{check, checked, excerpt, is_in_range},
    fields::Convertible,
    folder::Folder,
    look::spell_out_attribute,
    parse::parse_table,
    validate::validate,
    validate_timeline::add_keyed_settings,
};

#[cfg(test)]
thread_local! {
    /// How often this thread has turned a whole scenario into TOML.
    pub(crate) static SERIALISED: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// One setting to change, written `dotted.key=TOML-value`. A bare word is a string.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub(crate) key: Key,
    pub(crate) value: Value,
}

impl FromStr for Override {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let (key, value) = text
            .split_once('=')
            .ok_or_else(|| ScenarioError::new(Key::default(), "expected key=value, such as species.boid.count=500"))?;
        let value = value.trim();
        Ok(Self { key: key.parse()?, value: value.parse().unwrap_or_else(|_| value.into()) })
    }
}

impl Scenario {
    /// Reads a scenario's file, and the files that it names.
    ///
    /// # Errors
    /// Names the file, line and key of the first fault.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Self::from_file_in(path.as_ref(), &mut Folder::of(path.as_ref()))
    }

    pub(crate) fn from_file_in(path: &Path, folder: &mut Folder) -> Result<Self, ScenarioError> {
        let unreadable = |error| ScenarioError::new(Key::default(), format!("can't read {}: {error}", path.display()));
        let text = File::open(path).and_then(Self::read_text).map_err(unreadable)?;
        Self::from_toml_in(&text, &path.display().to_string(), &[], Some(folder))
    }

    /// Reads a scenario that names no file. `origin` names the text in errors.
    ///
    /// # Errors
    /// Names the line and key of the first fault.
    pub fn from_toml(text: &str, origin: &str) -> Result<Self, ScenarioError> {
        Self::from_toml_in(text, origin, &[], None)
    }

    /// The text of a scenario file, which may be in UTF-16.
    ///
    /// # Errors
    /// If it can't be read.
    pub fn read_text(file: impl Read) -> io::Result<String> {
        let mut bytes = Vec::new();
        // One byte more than is allowed, once decoded, so that a longer text is refused rather than cut.
        crate::text::decoded(file).take(MAX_SCENARIO_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// With some settings changed. Only the result has to be valid, and an error names the override that brought it.
    pub(crate) fn from_toml_in(
        text: &str,
        origin: &str,
        overrides: &[Override],
        folder: Option<&mut Folder>,
    ) -> Result<Self, ScenarioError> {
        let place = |offset: Option<usize>, error| ScenarioError {
            origin: Some(origin.to_owned()),
            line: offset.map(|offset| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1),
            ..error
        };
        if text.len() > MAX_SCENARIO_BYTES {
            let problem = format!("a scenario is at most {} MiB long", MAX_SCENARIO_BYTES >> 20);
            return Err(place(None, ScenarioError::new(Key::default(), problem)));
        }
        let table = parse_table(text).map_err(|(offset, error)| place(offset, error))?;
        Self::from_value_in(table.into(), overrides, &Files::default(), folder).map_err(|error| {
            match overrides.iter().rfind(|change| change.key.overlaps(&error.key)) {
                _ if error.origin.is_some() => error,
                Some(change) => ScenarioError {
                    origin: Some(format!("{origin} with {}={}", change.key, excerpt(&change.value))),
                    ..error
                },
                None => place(offset_of(&error, text), error),
            }
        })
    }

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
            changed.field_mut(key)?.assign(value)?;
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

    /// Checks a scenario whose fields were changed directly.
    ///
    /// # Errors
    /// Names the key of the first fault.
    pub fn validate(&self) -> Result<(), ScenarioError> {
        if is_in_range(self) { validate(self) } else { self.rebuilt_from(self.to_value(), &[]).map(drop) }
    }

    /// The text of a file that reads back as this scenario.
    pub fn to_toml(&self) -> String {
        #[cfg(test)]
        SERIALISED.set(SERIALISED.get() + 1);
        let mut document = toml_edit::ser::to_document(self).expect("a scenario is a table of TOML values");
        // Everything comes inline. Give the outer tables headers, as people write them.
        for (name, item) in document.iter_mut() {
            give_header(item);
            if let Some(species) = item.as_table_mut().filter(|_| name == "species") {
                species.set_implicit(true);
                for (_, item) in species.iter_mut() {
                    give_header(item);
                    let tables = item.as_table_mut().into_iter().flat_map(toml_edit::Table::iter_mut);
                    tables
                        .filter(|(name, _)| ["attributes", "custom"].contains(&name.get()))
                        .for_each(|(_, item)| give_header(item));
                }
            }
        }
        document.fmt();
        document.to_string()
    }

    pub(crate) fn to_value(&self) -> Value {
        #[cfg(test)]
        SERIALISED.set(SERIALISED.get() + 1);
        Value::try_from(self).expect("a scenario is a table of TOML values")
    }

    /// Another version of this scenario, which may name the same files.
    pub(super) fn rebuilt_from(&self, mut root: Value, overrides: &[Override]) -> Result<Self, ScenarioError> {
        settle(&mut root, overrides)?;
        Self::from_settled(root, &self.files, None)
    }

    /// For what a user has written or typed as flags.
    fn from_value_in(
        mut root: Value,
        overrides: &[Override],
        known: &Files,
        mut folder: Option<&mut Folder>,
    ) -> Result<Self, ScenarioError> {
        let declared: Vec<_> =
            root.get("parameters").and_then(Value::as_table).iter().flat_map(|table| table.keys().cloned()).collect();
        settle(&mut root, overrides)?;
        folder.as_mut().map(|folder| folder.read_rules(&mut root)).transpose()?;
        let scenario = Self::from_settled(root, known, folder.as_deref_mut())
            .map_err(|error| folder.iter().fold(error, |error, folder| folder.locate(error)))?;
        scenario.check_new_parameters(&declared, overrides)?;
        Ok(scenario)
    }

    fn from_settled(root: Value, known: &Files, folder: Option<&mut Folder>) -> Result<Self, ScenarioError> {
        let mut scenario: Self =
            root.try_into().map_err(|error| ScenarioError::new(Key::default(), error.message()))?;
        scenario.gather_files(known, folder)?;
        validate(&scenario)?;
        Ok(scenario)
    }
}

/// Applies the overrides, and checks each value by itself.
fn settle(root: &mut Value, overrides: &[Override]) -> Result<(), ScenarioError> {
    for Override { key, value } in overrides {
        // A rule's code or a form's shape that is given in one way replaces what was given in the other.
        let rival = match key.parts().iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [_, _, "custom", "file"] => Some("wgsl"),
            [_, _, "custom", "wgsl"] | ["goals", _, "text"] => Some("file"),
            ["goals", _, "file"] => Some("text"),
            _ => None,
        };
        rival.inspect(|rival| key.parent().child(rival).remove(root));
        key.set(root, value.clone())?;
    }
    spell_out_attribute(root);
    check(root)?;
    add_keyed_settings(root)
}

pub(super) fn give_header(item: &mut toml_edit::Item) {
    *item = match std::mem::take(item).into_table() {
        Ok(table) => toml_edit::Item::Table(table),
        Err(other) => other.into_array_of_tables().map_or_else(|other| other, toml_edit::Item::ArrayOfTables),
    };
}

/// Where an error's key or line of code is in `text`, or else the innermost table on the way to it.
fn offset_of(error: &ScenarioError, text: &str) -> Option<usize> {
    let document = toml_edit::Document::parse(text).ok()?;
    let (mut item, mut offset) = (document.as_item(), None);
    for part in error.key.parts() {
        let Some(child) = item.get(part).or_else(|| item.get(part.parse::<usize>().ok()?)) else { break };
        let key_span = item.as_table_like().and_then(|table| table.key(part)?.span());
        offset = key_span.or(child.span()).map(|span| span.start).or(offset);
        item = child;
    }
    let in_code = || {
        let (span, code) = (item.span()?, item.as_str()?);
        let breaks: Vec<_> = text[span.clone()].match_indices('\n').map(|(at, _)| span.start + at + 1).collect();
        // TOML drops a line break straight after the quotes. With escaped ones, the lines are not the file's.
        let dropped = breaks.len().checked_sub(code.matches('\n').count()).filter(|&dropped| dropped <= 1)?;
        breaks.get((error.code_line? + dropped).checked_sub(2)?).copied()
    };
    in_code().or(offset)
}

#[test]
fn an_error_names_the_override_that_brought_it() {
    let (text, change) = ("world.size = [9, 9]\nspecies.boid.count = 1", "species.boid.nosie=3".parse().unwrap());
    let error = Scenario::from_toml_in(text, "mine.toml", &[change], None).unwrap_err().to_string();
    assert!(error.contains("mine.toml with species.boid.nosie=3") && error.contains("did you mean `noise`"), "{error}");
}

#[test]
fn a_change_in_place_gives_what_one_through_toml_does() {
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
                let may_decline = super::Setting::find(key).is_none()
                    || ["world.size", "world.edges"].iter().any(|own| Key::of(own).parts().starts_with(key.parts()));
                assert!(quick == slow || (quick.is_none() && may_decline), "{key}={value}");
                (in_place, refused) = (in_place + u32::from(quick.is_some()), refused + u32::from(slow.is_none()));
            }
        }
    }
    assert!(in_place > 500 && refused > 500, "{in_place} changes were made and {refused} refused");
}
