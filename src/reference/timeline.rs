//! The timeline, written apart from the engine's: one number at a time, and applied as `--set` would.

use std::borrow::Cow;

use toml::Value;

use crate::{Scenario, scenario::Ease};

/// The scenario of the step from `step`, with no timeline left. Colours stay at their first.
pub fn keyed(scenario: &Scenario, step: u64) -> Cow<'_, Scenario> {
    if scenario.timeline.is_empty() {
        return Cow::Borrowed(scenario);
    }
    let change = |track: &crate::scenario::Track| {
        let value = blend(&track.values.iter().collect::<Vec<_>>(), &|numbers| {
            number_at(&track.steps, numbers, track.ease, step)
        });
        format!("{}={value}", track.key).parse().expect("a track's key is one that can be set")
    };
    let plain = Scenario { timeline: Vec::new(), ..scenario.clone() };
    Cow::Owned(plain.with(&scenario.timeline.iter().map(change).collect::<Vec<_>>()).expect("its values are valid"))
}

fn blend(values: &[&Value], of_numbers: &dyn Fn(&[f64]) -> f64) -> Value {
    let number = |value: &&Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (values[0], values.iter().map(number).collect::<Option<Vec<_>>>()) {
        (_, Some(numbers)) => of_numbers(&numbers).into(),
        (Value::Array(items), _) => {
            let part = |index| blend(&values.iter().map(|value| &value[index]).collect::<Vec<_>>(), of_numbers);
            Value::Array((0..items.len()).map(part).collect())
        }
        (other, _) => other.clone(),
    }
}

fn number_at(steps: &[u64], numbers: &[f64], ease: Ease, step: u64) -> f64 {
    let Some(key) = steps.iter().rposition(|&start| start <= step) else { return numbers[0] };
    if key + 1 == steps.len() || ease == Ease::Hold {
        return numbers[key];
    }
    let width = |key: usize| (steps[key + 1] - steps[key]) as f64;
    let secant = |key: usize| (numbers[key + 1] - numbers[key]) / width(key);
    let slope = |at: usize| match ease {
        Ease::Linear => secant(key),
        _ if at == 0 || at + 1 == steps.len() || secant(at - 1) * secant(at) <= 0.0 => 0.0,
        _ => {
            let lean = (1.0 + width(at) / (width(at - 1) + width(at))) / 3.0;
            secant(at - 1) * secant(at) / (lean * secant(at) + (1.0 - lean) * secant(at - 1))
        }
    };
    let t = (step - steps[key]) as f64 / width(key);
    let hermite = [
        2.0 * t.powi(3) - 3.0 * t * t + 1.0,
        t.powi(3) - 2.0 * t * t + t,
        3.0 * t * t - 2.0 * t.powi(3),
        t.powi(3) - t * t,
    ];
    let terms = [numbers[key], width(key) * slope(key), numbers[key + 1], width(key) * slope(key + 1)];
    hermite.iter().zip(terms).map(|(basis, term)| basis * term).sum()
}
