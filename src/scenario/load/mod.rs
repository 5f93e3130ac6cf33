//! From TOML to a valid [`Scenario`] and back. Files, presets, links, overrides and the overlay all pass through here.

mod link;
mod parse;
mod presets;
mod spelling;

pub(crate) use parse::parse_table;
pub use presets::Preset;

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use toml::Value;

use super::{
    BANK, DODGE, Files, Folder, Key, MAX_SCENARIO_BYTES, Override, Scenario, ScenarioError, excerpt,
    validate::{add_keyed_settings, check, is_in_range, validate},
};

#[cfg(test)]
thread_local! {
    /// How often this thread has turned a whole scenario into TOML.
    pub(crate) static SERIALISED: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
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

    /// Checks a scenario whose fields were changed directly.
    ///
    /// # Errors
    /// Names the key of the first fault.
    pub fn validate(&self) -> Result<(), ScenarioError> {
        if is_in_range(self) { validate(self) } else { self.rebuilt_from(self.to_value(), &[]).map(drop) }
    }

    /// The text of a file that reads back as this scenario.
    pub fn to_toml(&self) -> String {
        let mut document = toml_edit::ser::to_document(&self.to_value()).expect("a scenario is a table of TOML values");
        // Everything comes inline. Give the outer tables headers, as people write them.
        for (name, item) in document.iter_mut() {
            give_header(item);
            if let Some(species) = item.as_table_mut().filter(|_| name == "species" || name == "fields") {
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
    pub(super) fn from_value_in(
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

/// Turns `colour_by = "NAME"` into the mode and the name that a `Look` holds. The range and colours of another
/// attribute go.
fn spell_out_attribute(root: &mut Value) -> Option<()> {
    let name = Key::of("look.colour_by").get(root)?.clone();
    root.get("species")?.as_table()?.values().find_map(|species| {
        let declared = species.get("attributes").and_then(|attributes| attributes.get(name.as_str()?));
        declared.or_else(|| match name.as_str()? {
            BANK => species.get("flight"),
            DODGE => species.get("flight")?.get("dodge"),
            _ => None,
        })
    })?;
    let look = root.get_mut("look")?.as_table_mut()?;
    look.insert("colour_by".to_owned(), "attribute".into());
    let shown = look.entry("attribute").or_insert(toml::Table::new().into()).as_table_mut()?;
    if shown.get("name").is_some_and(|earlier| *earlier != name) {
        shown.clear();
    }
    shown.insert("name".to_owned(), name);
    Some(())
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
