//! Going through a lesson's steps, and keeping a teacher's changes in one.

use super::{Edit, edits::Changes, featured::has};
use crate::{
    Scenario,
    scenario::{Difference, Key, LessonStep},
};

/// The edits for coming to step `to`. Going on keeps what the pupil has changed. Starting, or going back, also puts
/// whatever a later step sets as it was.
pub(crate) fn edits_for(scenario: &Scenario, defaults: &Scenario, to: usize, goes_on: bool) -> Vec<Edit> {
    let (steps, mut wanted) = (&scenario.lesson, indexmap::IndexMap::<Key, Option<toml::Value>>::new());
    let set_by = |steps: &'_ [LessonStep]| {
        let entries = steps.iter().flat_map(|step| step.set.clone());
        entries.filter_map(|(key, value)| Some((key.parse::<Key>().ok()?, Some(value)))).collect::<Vec<_>>()
    };
    if !goes_on {
        let keys = set_by(steps).into_iter().map(|(key, _)| key).filter(|key| defaults.find(&key.parent()).is_some());
        wanted.extend(keys.map(|key| (key.clone(), defaults.get(&key))));
    }
    wanted.extend(set_by(steps.get(if goes_on { to } else { 0 }..=to).unwrap_or_default()));
    wanted.retain(|key, value| value.as_ref().map_or(scenario.find(key).is_some(), |value| !has(scenario, key, value)));
    // A rule that the pupil has switched off comes back before one of its numbers is set.
    let shelved = scenario.shelf.settings.keys().filter_map(|key| key.parse::<Key>().ok());
    let is_needed = |rule: &Key| scenario.find(rule).is_none() && wanted.keys().any(|key| key.overlaps(rule));
    let switches: Vec<_> = shelved.filter(is_needed).collect();
    let changes: Changes = wanted.into_iter().collect();
    let edits = [(!switches.is_empty(), Edit::Switch(switches)), (!changes.is_empty(), Edit::Adjust(changes))];
    edits.into_iter().filter_map(|(is_due, edit)| is_due.then_some(edit)).collect()
}

/// Those that a step can set. A rule that has been switched off counts as a weight of 0.
pub(crate) fn settable_differences(before: &Scenario, after: &Scenario) -> Vec<Difference> {
    let settable = |difference: Difference| match difference.after {
        Some(_) => Some(difference),
        None => {
            let key = difference.key.child("weight");
            Some(Difference { before: Some(before.get(&key)?), after: Some(0.0.into()), key })
        }
    };
    after.differences_since(before).into_iter().filter_map(settable).collect()
}

/// The first step gets the values that the lesson began with, so that it starts alike whatever state it is shared in.
/// A rule that was off counts as a weight of 0.
pub(crate) fn keep_in(steps: &mut [LessonStep], index: usize, differences: Vec<Difference>, defaults: &Scenario) {
    for Difference { key, before, after } in differences {
        let (name, Some(after)) = (key.to_string(), after) else { continue };
        let is_the_lessons_own = steps[..=index].iter().any(|step| step.set.contains_key(&name));
        let weightless = after.get("weight").map(|_| {
            let mut rule = after.clone();
            rule["weight"] = 0.0.into();
            rule
        });
        if let Some(first) = if is_the_lessons_own { defaults.get(&key) } else { before }.or(weightless) {
            steps[0].set.entry(name.clone()).or_insert(first);
        }
        steps[index].set.insert(name, after);
    }
}
