//! Joins two sets of changes to one scenario: those made in the viewer, and those made in its file meanwhile.

use toml::Value;

use crate::scenario::{Key, Scenario, ScenarioError, as_number};

impl Scenario {
    /// A copy with the changes that lead from `before` to `after`. Where both have changed a setting, `after` counts.
    pub(crate) fn with_changes_between(&self, before: &Self, after: &Self) -> Result<Self, ScenarioError> {
        let mut own = self.clone();
        own.files.extend(&after.files);
        let [before, after, own_value] = [before, after, self].map(Self::to_value);
        own.rebuilt_from(merged(Some(&before), Some(&after), Some(&own_value)).unwrap_or(after), &[])
    }
}

/// `None` stands for a setting that is left out. Lists of tables that are equally long are merged item by item.
fn merged(before: Option<&Value>, after: Option<&Value>, own: Option<&Value>) -> Option<Value> {
    match (before, after, own) {
        (Some(Value::Table(before)), Some(Value::Table(after)), Some(Value::Table(own))) => {
            let names = after.keys().chain(own.keys().filter(|name| !after.contains_key(*name)));
            let entry = |name: &String| Some((name.clone(), merged(before.get(name), after.get(name), own.get(name))?));
            Some(Value::Table(names.filter_map(entry).collect()))
        }
        _ if before == after => own.cloned(),
        (Some(Value::Array(before)), Some(Value::Array(after)), Some(Value::Array(own)))
            if before.len() == after.len() && after.len() == own.len() && after.iter().all(Value::is_table) =>
        {
            let item = |index| merged(before.get(index), after.get(index), own.get(index));
            (0..own.len()).map(item).collect::<Option<_>>().map(Value::Array)
        }
        _ => after.cloned(),
    }
}

/// A setting within `key` that differs between `before` and `own`, and that a file has written otherwise than both.
pub(super) fn first_clash(before: Option<&Value>, own: Option<&Value>, written: &Value, key: Key) -> Option<Key> {
    match (before, own, written) {
        _ if before == own => None,
        (Some(Value::Table(before)), Some(Value::Table(own)), Value::Table(written)) => {
            written.iter().find_map(|(name, part)| first_clash(before.get(name), own.get(name), part, key.child(name)))
        }
        (Some(Value::Array(before)), Some(Value::Array(own)), Value::Array(written))
            if before.len() == own.len() && own.len() == written.len() =>
        {
            (0..own.len())
                .find_map(|place| first_clash(before.get(place), own.get(place), &written[place], key.child(place)))
        }
        _ => (![before, own].into_iter().flatten().any(|whole| says(written, whole))).then_some(key),
    }
}

/// Whether `written` may stand for `whole`, which has its defaults filled in.
fn says(written: &Value, whole: &Value) -> bool {
    match (written, whole) {
        (Value::Table(written), Value::Table(whole)) => {
            written.iter().all(|(name, part)| whole.get(name).is_some_and(|own| says(part, own)))
        }
        (Value::Array(written), Value::Array(whole)) => {
            written.len() == whole.len() && written.iter().zip(whole).all(|(part, own)| says(part, own))
        }
        _ => written == whole || as_number(written).is_some_and(|number| Some(number) == as_number(whole)),
    }
}

#[test]
fn each_side_keeps_its_changes_and_the_file_wins_a_clash() {
    let changed = |changes: &[&str]| {
        let overrides: Vec<_> = changes.iter().map(|change| change.parse().unwrap()).collect();
        Scenario::preset("reef").unwrap().with(&overrides).unwrap()
    };
    let in_viewer = ["species.shark.count=4", "obstacles.0.centre=[5, 6]", "species.eel.count=2", "look.trails=9"];
    let in_file = ["species.shark.noise=7", "obstacles.1.centre=[7, 8]", "look.trails=3"];
    let (before, own) = (changed(&[]), changed(&in_viewer));
    assert_eq!(own.with_changes_between(&before, &before).as_ref(), Ok(&own));
    assert_eq!(
        own.with_changes_between(&before, &changed(&in_file)),
        Ok(changed(&[&in_viewer[..], &in_file].concat()))
    );
}
