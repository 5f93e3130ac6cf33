//! What must hold of the controls that a scenario features, and of what a lesson sets.

use indexmap::IndexMap;
use toml::Value;

use super::{Validity, require};
use crate::scenario::{Control, Key, Setting, ValueKind};

fn kind(name: &str) -> Option<&'static ValueKind> {
    name.parse().ok().and_then(|key| Setting::find(&key)).map(|setting| &setting.kind)
}

pub(super) fn validate_control(control: &Control, key: &Key) -> Validity {
    let is_for_text =
        control.range.is_none() && control.keys.iter().all(|name| matches!(kind(name), Some(ValueKind::Text)));
    let has_keys = !control.keys.is_empty() && (control.range.is_some() || is_for_text);
    require(has_keys == control.choices.is_empty(), key.clone(), "needs either keys and a range, or choices")?;
    for name in control.keys.iter().filter(|_| !is_for_text) {
        let is_number =
            matches!(kind(name), Some(ValueKind::Number(_) | ValueKind::NumberOrTable(_) | ValueKind::Numbers));
        require(is_number, key.child("keys"), format!("`{name}` is not the key of a number"))?;
    }
    control.choices.iter().try_for_each(|choice| validate_set(&choice.set, &key.child("choices")))
}

pub(super) fn validate_set(set: &IndexMap<String, Value>, key: &Key) -> Validity {
    for (name, value) in set {
        require(kind(name).is_some(), key.clone(), format!("`{name}` is not a key"))?;
        // A value is checked in full when it is chosen, but with this one a scenario would not equal itself.
        require(!holds_nan(value), key.clone(), format!("`{name}` can't be nan"))?;
    }
    Ok(())
}

fn holds_nan(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_nan),
        Value::Table(table) => table.values().any(holds_nan),
        _ => value.as_float().is_some_and(f64::is_nan),
    }
}
