//! Warnings that come from measuring the flock: runaway speeds, rounding error, sampling and unsound rules.

use super::baseline::{Baseline, Envelope, spacing_at, stride};
use crate::{
    Scenario, Warning, WarningKind,
    digits::roughly,
    scenario::Key,
    simulation::{passes::live_budget, shared::Counters},
    wgsl::from_shader,
};

/// The typical error of a step, as a share of its length, from which it is worth a warning.
const NOTABLE_ROUNDING: f64 = 0.01;
/// Steps that are shorter than this share of the usual ones are those of a boid at rest.
const AT_REST: f64 = 0.1;
/// Speeds have run away once they have grown by the first factor, or by the second if a step then spans the world.
const RUNAWAY_GROWTH: [f64; 2] = [1e4, 1e2];

const IN_SEE: u32 = from_shader!("rules/custom_guards", IN_SEE);
const IN_STEER: u32 = from_shader!("rules/custom_guards", IN_STEER);
const IN_CHILD: u32 = from_shader!("rules/custom_guards", IN_CHILD);
const IN_AMOUNT: u32 = from_shader!("rules/custom_guards", IN_AMOUNT);
const IN_ATTRIBUTE: u32 = from_shader!("rules/custom_guards", IN_ATTRIBUTE);

/// The GPU measurements that warnings are based on. They stay valid under new settings while the boids are the same.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub(in crate::simulation) step: u64,
    /// Of each species.
    pub(in crate::simulation) envelopes: Vec<Envelope>,
    pub(in crate::simulation) counters: Counters,
}

impl Evidence {
    pub(in crate::simulation) fn warnings(&self, scenario: &Scenario, baseline: &Baseline) -> Vec<Warning> {
        let of_species = self.envelopes.iter().take(scenario.species.len()).enumerate().filter_map(|(index, now)| {
            runaway(scenario, baseline, index, now)
                .or_else(|| rounding(scenario, baseline, index, now, self.step > baseline.step))
        });
        let unsound = (0..scenario.species.len())
            .filter_map(|index| not_finite(scenario, index, self.counters.not_finite[index]));
        let ungrown = (0..scenario.fields.len()).filter(|&index| self.counters.grew_not_finite[index] != 0);
        let place = "in what `grow` returned, so the cell stayed as it was";
        let unsound = unsound.chain(ungrown.map(|index| not_finite_in(scenario.field_key(index).child("wgsl"), place)));
        let mut warnings: Vec<_> = of_species.chain(unsound).chain(sampling(scenario, &self.counters)).collect();
        let mut foreseen = scenario.warnings();
        foreseen.retain(|foreseen| !warnings.iter().any(|seen| seen.repeats(foreseen)));
        warnings.splice(..0, foreseen.into_iter().chain(baseline.warnings.iter().cloned()));
        warnings
    }
}

fn at_first(scenario: &Scenario, baseline: &Baseline, index: usize) -> Envelope {
    baseline.species.get(&scenario.species.keys()[index]).map(|&(envelope, _)| envelope).unwrap_or_default()
}

fn runaway(scenario: &Scenario, baseline: &Baseline, index: usize, now: &Envelope) -> Option<Warning> {
    // A run that was resumed may have run away before.
    let given = if baseline.step == 0 { at_first(scenario, baseline, index).top_speed } else { 0.0 };
    let growth = now.top_speed / given.max(scenario.starting_speed(index));
    let spans_the_world = now.top_speed * scenario.dt > scenario.world.shortest_side();
    (scenario.species[index].speed.max.is_none()
        && growth.is_finite()
        && growth > RUNAWAY_GROWTH[usize::from(spans_the_world)])
    .then(|| scenario.runaway(index, &format!("speeds have run away, to {}", roughly(now.top_speed))))
}

fn rounding(
    scenario: &Scenario,
    baseline: &Baseline,
    index: usize,
    now: &Envelope,
    has_stepped: bool,
) -> Option<Warning> {
    // A few fast boids can hide many slow ones in the mean, so use the starting median unless the mean has grown. A
    // flock that has slowed down covered most of its distance while its steps were long enough.
    let median = baseline.species.get(&scenario.species.keys()[index]).map(|&(_, median)| median);
    let has_sped_up = now.mean_speed > 1.1 * at_first(scenario, baseline, index).mean_speed;
    let stride = stride(scenario, index, median.filter(|_| !has_sped_up).unwrap_or(now.mean_speed));
    let spacing = spacing_at(now.farthest);
    // The median length of a vector whose parts are each off by up to half a spacing, at a middling coordinate.
    let error = (0.4 * spacing_at(now.farthest / 2.0) / stride).min(1.0);
    // Those that a rule has brought almost to rest lose nothing that matters, if their usual steps are long enough.
    let usual = self::stride(scenario, index, scenario.starting_speed(index));
    let has_settled =
        scenario.may_settle(index) && stride < AT_REST * usual && error * stride < NOTABLE_ROUNDING * usual;
    let may_be_at_rest = !has_stepped && stride < spacing;
    if stride == 0.0 || error < NOTABLE_ROUNDING || may_be_at_rest || has_settled {
        return None;
    }
    let message = format!(
        "rounding puts each step about {:.0}% off: a step is {} long, and float32 numbers are {} apart at \
         coordinate {}. Raise dt or the speed, or use a smaller world.size",
        100.0 * error,
        roughly(stride),
        roughly(spacing),
        roughly(now.farthest),
    );
    Some(Warning::new(WarningKind::Rounding, scenario.species_key(index), message))
}

fn not_finite(scenario: &Scenario, index: usize, bits: u32) -> Option<Warning> {
    let returned = [(IN_SEE, "see"), (IN_STEER, "steer")]
        .map(|(bit, name)| (bit, format!("in what `{name}` returned, which counted as 0")));
    let given = [
        (IN_CHILD, "in what `breed` was given, so the child has its parent's"),
        (IN_AMOUNT, "in an amount for a field, which counted as 0"),
    ];
    let assigned = (IN_ATTRIBUTE..)
        .zip(scenario.attribute_names())
        .map(|(bit, name)| (bit, format!("in `{name}`, which stayed as it was")));
    let places: Vec<_> = returned
        .into_iter()
        .chain(given.map(|(bit, place)| (bit, place.to_owned())))
        .chain(assigned)
        .filter(|(bit, _)| bits >> bit & 1 == 1)
        .map(|(_, place)| place)
        .collect();
    (!places.is_empty()).then(|| not_finite_in(scenario.species_key(index).child("custom"), &places.join(", and ")))
}

fn not_finite_in(code: Key, places: &str) -> Warning {
    let advice = "Look for a division by 0, or `normalize` where `unit` is safe";
    Warning::new(WarningKind::NotFinite, code, format!("a result was not finite (NaN or infinity) {places}. {advice}"))
}

fn sampling(scenario: &Scenario, counters: &Counters) -> Option<Warning> {
    let budget = scenario.neighbour_budget.unwrap_or_else(|| live_budget(scenario));
    let message = format!(
        "crowds were sampled: {} boids in the last step, and at most {} in one, had more than {} candidates; \
         neighbour_budget=0 is always exact",
        counters.sampled, counters.most_sampled, budget
    );
    (counters.most_sampled > 0).then(|| Warning::new(WarningKind::Sampled, "neighbour_budget", message))
}
