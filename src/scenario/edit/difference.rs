//! The settings in which two scenarios differ.

use toml::Value;

use crate::scenario::{Convertible, Key, Scenario};

/// A longer list of tables counts as one setting.
const MOST_ITEMS: usize = 16;

/// One setting in two scenarios. A value of `None` is one that is left out.
pub(crate) struct Difference {
    pub key: Key,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl Scenario {
    /// Those of the flock's behaviour and its look. The camera, the timeline and the texts don't count, nor do
    /// obstacles once they are many.
    pub(crate) fn differences_since(&self, earlier: &Self) -> Vec<Difference> {
        let mut all = Vec::new();
        // Only the tables that differ are converted, since a slider's tick comes here.
        macro_rules! compare {
            ($($table:ident),+) => {$(
                if self.$table != earlier.$table {
                    let [before, after] = [earlier, self].map(|own| own.$table.value());
                    gather(Key::of(stringify!($table)), before.as_ref(), after.as_ref(), &mut all);
                }
            )+};
        }
        compare!(species, parameters, world, fields, worms, pointer, goals, dt, neighbour_budget, look);
        if self.obstacles.len().max(earlier.obstacles.len()) <= MOST_ITEMS {
            compare!(obstacles);
        }
        all
    }
}

fn gather(key: Key, before: Option<&Value>, after: Option<&Value>, all: &mut Vec<Difference>) {
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Table(before)), Some(Value::Table(after))) => {
            for name in after.keys().chain(before.keys().filter(|name| !after.contains_key(*name))) {
                gather(key.child(name), before.get(name), after.get(name), all);
            }
        }
        (Some(Value::Array(before)), Some(Value::Array(after)))
            if before.len() == after.len() && after.len() <= MOST_ITEMS && after.iter().all(Value::is_table) =>
        {
            (0..after.len()).for_each(|index| gather(key.child(index), before.get(index), after.get(index), all));
        }
        _ => all.push(Difference { key, before: before.cloned(), after: after.cloned() }),
    }
}
