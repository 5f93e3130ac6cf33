//! Holds each TOML value against its [`Setting`]: known keys, right types, allowed ranges.

use toml::Value;

use super::species::validate_species_count;
use crate::{
    scenario::{
        Colour, Key, Number, Scenario, ScenarioError, Settable, Setting, VERSION, ValueKind, as_number, excerpt,
        parse_amount, suggestion,
    },
    text::quoted,
};

/// Checks a whole scenario, turns `1e6` and `"250k"` into integers where those are wanted, and `"Wrap"` into `"wrap"`.
pub(crate) fn check(root: &mut Value) -> Result<(), ScenarioError> {
    // A newer file may have keys that are unknown here, so its version is the fault to name.
    let written = |value: &Value| as_number(value).or_else(|| Some(parse_amount(value.as_str()?)? as f64));
    if let Some(version) = root.get("version").and_then(written).filter(|&version| version > f64::from(VERSION)) {
        let problem = format!("{version} is newer than this program, which reads up to version {VERSION}");
        return Err(ScenarioError::new(Key::of("version"), problem));
    }
    let names: Option<Vec<_>> =
        root.get("species").and_then(Value::as_table).map(|species| species.keys().cloned().collect());
    // Each name that is used is sought among them all, so their number comes first.
    names.iter().filter(|names| !names.is_empty()).try_for_each(|names| validate_species_count(names.len()))?;
    let dimensions = Key::of("world.size").get(root).and_then(Value::as_array).map(Vec::len);
    let context =
        Context { species: names.unwrap_or_default(), dimensions: dimensions.filter(|count| matches!(count, 2 | 3)) };
    context.check(&Setting::root().kind, root, &Key::default())
}

/// Whether [`check`] would pass this scenario. It is quick, and doesn't say what is wrong.
pub(crate) fn is_in_range(scenario: &Scenario) -> bool {
    let context = Context::of(scenario);
    scenario.version <= VERSION && context.dimensions.is_some() && context.admits(Setting::root(), scenario)
}

/// As [`check`], for one value that is to go into `scenario`.
pub(crate) fn checked(scenario: &Scenario, key: &Key, mut value: Value) -> Option<Value> {
    Context::of(scenario).check(&Setting::find(key)?.kind, &mut value, key).ok().map(|()| value)
}

/// Says what is wrong with one value of a track. Without a scenario, a vector may have either length.
pub(super) fn check_value(scenario: Option<&Scenario>, kind: &ValueKind, value: &Value) -> Result<(), String> {
    let context = scenario.map_or(Context { species: Vec::new(), dimensions: None }, Context::of);
    context.check(kind, &mut value.clone(), &Key::default()).map_err(|error| error.problem)
}

/// What some values must agree with.
struct Context {
    species: Vec<String>,
    dimensions: Option<usize>,
}

impl Context {
    fn of(scenario: &Scenario) -> Self {
        let dimensions = Some(scenario.dimensions()).filter(|count| matches!(count, 2 | 3));
        Self { species: scenario.species.keys().cloned().collect(), dimensions }
    }

    fn admits(&self, setting: &Setting, held: &dyn Settable) -> bool {
        match &setting.kind {
            _ if !held.is_set() => true,
            ValueKind::Table(children) => {
                children.iter().all(|child| held.child(&child.name).is_some_and(|held| self.admits(child, held)))
            }
            ValueKind::Named(item) | ValueKind::List(item) => {
                held.items().into_iter().all(|held| self.admits(item, held))
            }
            // Their types hold nothing wrong.
            ValueKind::Switch
            | ValueKind::Choice(_)
            | ValueKind::Text
            | ValueKind::Seed
            | ValueKind::Colour
            | ValueKind::Any => true,
            kind => held.value().is_some_and(|mut value| self.check(kind, &mut value, &Key::default()).is_ok()),
        }
    }

    fn check(&self, kind: &ValueKind, value: &mut Value, key: &Key) -> Result<(), ScenarioError> {
        let fail = |problem: String| Err(ScenarioError::new(key.clone(), problem));
        match (kind, &mut *value) {
            (ValueKind::Table(children) | ValueKind::NumberOrTable(children), Value::Table(table)) => {
                self.check_table(children, table, key)
            }
            (ValueKind::NumberOrTable(_) | ValueKind::Numbers, Value::Integer(_) | Value::Float(_)) => {
                check_number(Number::ANY, value, key)
            }
            (ValueKind::Numbers, Value::Array(items)) => {
                items.iter_mut().enumerate().try_for_each(|(index, item)| self.check(kind, item, &key.child(index)))
            }
            (ValueKind::Named(item), Value::Table(table)) => {
                table.iter_mut().try_for_each(|(name, value)| self.check(&item.kind, value, &key.child(name)))
            }
            (ValueKind::List(item), Value::Array(items)) => items
                .iter_mut()
                .enumerate()
                .try_for_each(|(index, value)| self.check(&item.kind, value, &key.child(index))),
            (ValueKind::Number(allowed), Value::Integer(_) | Value::Float(_)) => check_number(*allowed, value, key),
            (ValueKind::Number(allowed), Value::String(text)) if allowed.whole && parse_amount(text).is_some() => {
                *value = Value::Float(parse_amount(text).unwrap_or_default() as f64);
                check_number(*allowed, value, key)
            }
            (ValueKind::Vector, Value::Array(items))
                if self.dimensions.map_or(matches!(items.len(), 2 | 3), |count| count == items.len()) =>
            {
                items.iter_mut().try_for_each(|item| check_number(Number::ANY, item, key))
            }
            (ValueKind::Angles, Value::Array(items)) if items.len() == 3 => {
                items.iter_mut().try_for_each(|item| check_number(Number::ANY, item, key))
            }
            (ValueKind::Range(allowed), Value::Array(items)) if items.len() == 2 => {
                items.iter_mut().try_for_each(|item| check_number(*allowed, item, key))?;
                match as_number(&items[0]) <= as_number(&items[1]) {
                    true => Ok(()),
                    false => fail(format!("the lower number must come first, as in [{}, {}]", items[1], items[0])),
                }
            }
            (ValueKind::ChoiceByAxis(_), Value::Array(items))
                if self.dimensions.is_none_or(|count| count == items.len()) && items.iter().all(Value::is_str) =>
            {
                items.iter_mut().try_for_each(|item| self.check(kind, item, key))
            }
            (ValueKind::Choice(words) | ValueKind::ChoiceByAxis(words), Value::String(word)) => {
                let Some(known) = words.iter().find(|known| known.eq_ignore_ascii_case(word.trim())) else {
                    return fail(format!("unknown value {}; expected one of {}", quoted(word), words.join(", ")));
                };
                word.clone_from(known);
                Ok(())
            }
            (ValueKind::SpeciesNames, Value::Array(names)) if names.iter().all(Value::is_str) => {
                names.iter().filter_map(Value::as_str).try_for_each(|name| self.check_species(name, key))
            }
            (ValueKind::SpeciesName, Value::String(name)) => self.check_species(name, key),
            (ValueKind::Colour, Value::String(text)) if Colour::try_from(text.clone()).is_ok() => Ok(()),
            (ValueKind::Text | ValueKind::Seed, Value::String(_))
            | (ValueKind::Seed, Value::Integer(_))
            | (ValueKind::Switch, Value::Boolean(_))
            | (ValueKind::Any, _) => Ok(()),
            (kind, _) => fail(format!("expected {}, found {}", self.describe(kind), excerpt(value))),
        }
    }

    fn check_table(&self, children: &[Setting], table: &mut toml::Table, key: &Key) -> Result<(), ScenarioError> {
        for (name, value) in table.iter_mut() {
            let Some(child) = children.iter().find(|child| child.name == *name) else {
                let of_species = Key::of("species").child("NAME").child(name);
                let hint = match key.parts().is_empty() && Setting::find(&of_species).is_some() {
                    true => format!("it belongs to a species, as `{of_species}`"),
                    false => suggestion(name, children.iter().map(|child| child.name.as_str())),
                };
                return Err(ScenarioError::new(key.child(name), format!("unknown key; {hint}")));
            };
            self.check(&child.kind, value, &key.child(name))?;
        }
        let missing = children.iter().find(|child| child.required && !table.contains_key(&child.name));
        let Some(Setting { name, kind, .. }) = missing else { return Ok(()) };
        Err(ScenarioError::new(key.child(name), format!("missing; expected {}", self.describe(kind))))
    }

    fn check_species(&self, name: &str, key: &Key) -> Result<(), ScenarioError> {
        if self.species.iter().any(|known| known == name) {
            return Ok(());
        }
        let hint = suggestion(name, self.species.iter().map(String::as_str));
        Err(ScenarioError::new(key.clone(), format!("unknown species {}; {hint}", quoted(name))))
    }

    fn describe(&self, kind: &ValueKind) -> String {
        match (kind, self.dimensions) {
            (ValueKind::Vector, Some(count)) => format!("a list of {count} numbers, as in world.size"),
            (ValueKind::ChoiceByAxis(words), Some(count)) => {
                format!("one of {}, or a list of {count} of them, as in world.size", words.join(", "))
            }
            _ => kind.to_string(),
        }
    }
}

fn check_number(allowed: Number, value: &mut Value, key: &Key) -> Result<(), ScenarioError> {
    let fits = |number: &f64| (allowed.min..=allowed.max).contains(number) && (!allowed.whole || number.fract() == 0.0);
    let Some(number) = as_number(value).filter(fits) else {
        return Err(ScenarioError::new(key.clone(), format!("expected {allowed}, found {}", excerpt(value))));
    };
    if allowed.whole {
        *value = Value::Integer(number as i64);
    }
    Ok(())
}
