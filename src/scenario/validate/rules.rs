//! What must hold of rules of one's own, and of their parameters.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Validity, name::check_identifier, require};
use crate::scenario::{
    Custom, Key, MAX_PARAMETERS, MAX_SUMS, Override, Parameter, Scenario, ScenarioError, code::CheckedCode, members,
    suggestion,
};

/// The most operations that `see` may come to for one boid. They run one after another on one thread, however the
/// step is split, and a GPU's thread does some 10⁸ a second.
const MOST_OPERATIONS_A_BOID: u64 = 1 << 27;

/// The most operations that compilers are given for all species together.
const MOST_WRITTEN: u64 = 8000;

pub(super) fn validate_rules(scenario: &Scenario) -> Validity {
    validate_parameters(&scenario.parameters)?;
    for (index, species) in scenario.species.values().enumerate() {
        species.custom.iter().try_for_each(|rule| validate_rule(scenario, index, rule))?;
    }
    (0..scenario.fields.len()).try_for_each(|index| scenario.checked_growth(index).map(drop))?;
    let of_code = |code: Arc<CheckedCode>| code.functions().map(|effects| effects.cost.written).sum::<u64>();
    let written: u64 = scenario.all_code().map(of_code).sum();
    let problem =
        format!("written out, their own rules have {written} operations in all, and the limit is {MOST_WRITTEN}");
    require(written <= MOST_WRITTEN, Key::of("species"), problem)
}

fn validate_parameters(parameters: &IndexMap<String, Parameter>) -> Validity {
    let key = Key::of("parameters");
    validate_names(parameters.keys(), MAX_PARAMETERS, &key)?;
    for (name, parameter) in parameters {
        let (shape, key) = (parameter.shape(), || key.child(name));
        require(!shape.contains(&0), key(), "a list needs at least one number")?;
        require(shape.len() <= 2, key(), "a list holds numbers or lists of numbers, and goes no deeper")?;
        require(has_shape(parameter, &shape), key(), "its items must all be numbers, or all be lists of one length")?;
    }
    let count: usize = parameters.values().map(|parameter| parameter.numbers().len()).sum();
    require(count <= MAX_PARAMETERS, key, format!("expected at most {MAX_PARAMETERS} numbers in all, found {count}"))
}

fn has_shape(parameter: &Parameter, shape: &[usize]) -> bool {
    match (parameter, shape) {
        (Parameter::List(items), [length, rest @ ..]) => {
            items.len() == *length && items.iter().all(|item| has_shape(item, rest))
        }
        _ => shape.is_empty() && parameter.shape().is_empty(),
    }
}

fn validate_names<'a>(mut names: impl ExactSizeIterator<Item = &'a String>, most: usize, key: &Key) -> Validity {
    require(names.len() <= most, key.clone(), format!("expected at most {most}, found {}", names.len()))?;
    names.try_for_each(|name| check_identifier(name).map_err(|problem| ScenarioError::new(key.child(name), problem)))
}

fn validate_rule(scenario: &Scenario, index: usize, rule: &Custom) -> Validity {
    if let Some(owner) = &rule.same_as {
        let key = || scenario.species_key(index).child("custom").child("same_as");
        let is_alone = rule.wgsl.is_none() && rule.file.is_none() && rule.sums.is_empty();
        require(is_alone, key(), "it stands in place of `wgsl`, `file` and `sums`; leave those out")?;
        let has_code = scenario.rule_of(index).is_some_and(|rule| rule.same_as.is_none());
        require(has_code, key(), format!("`{owner}` has no code of its own to share"))?;
    }
    let (key, rule) = (scenario.rule_key(index), scenario.rule_of(index).unwrap_or(rule));
    require(rule.wgsl.is_some() != rule.file.is_some(), key.clone(), "needs either `wgsl` or `file`, or `same_as`")?;
    let no_files = "only a scenario that is opened from a folder can read a file; give the code as `wgsl`";
    require(rule.file.is_none(), key.child("file"), no_files)?;
    validate_names(rule.sums.keys(), MAX_SUMS, &key.child("sums"))?;
    // The likeliest cause of an error in `see` would be hidden behind it.
    let lacks_sums = r#"`see` needs them, as in sums = { pull = "vector" }"#;
    let code = scenario.checked_code(index).map_err(|mut error| {
        if rule.sums.is_empty() && error.problem.contains("Sums") {
            error.problem += &format!("; there are no `sums`, and {lacks_sums}");
        }
        error
    })?;
    let Some(see) = &code.see else {
        return require(rule.sums.is_empty(), key.child("sums"), "they need `fn see(me: Me, other: Other) -> Sums`");
    };
    require(!rule.sums.is_empty(), key.child("sums"), format!("missing; {lacks_sums}"))?;

    // With no budget, the limit applies to the candidates that a boid really has. So it does with a budget of 0, where
    // nobody knows how many there will be.
    let budget = scenario.neighbour_budget.filter(|&budget| budget > 0 || !scenario.has_turnover());
    let (Some(budget), Some(most)) = (budget, scenario.crowd_limit(index)) else { return Ok(()) };
    let problem = format!(
        "in a crowd, one boid might run the {} operations of {key}'s `see` for over {most} others, which could hang a \
         GPU; set it from 1 to {}, or leave it out",
        see.cost.run,
        most / 2
    );
    // A search that overruns its budget starts again with a sample.
    require((1..=most / 2).contains(&budget), Key::of("neighbour_budget"), problem)
}

/// The most candidates that one boid may have, with a rule that takes this many operations for each.
pub(crate) fn most_candidates(operations: u64) -> Option<u32> {
    MOST_OPERATIONS_A_BOID.checked_div(operations).map(|most| most as u32)
}

impl Scenario {
    /// The [`most_candidates`] for the rule of species `index`, if there may ever be enough boids to pass that.
    pub(crate) fn crowd_limit(&self, index: usize) -> Option<u32> {
        self.crowd_limit_among(index, |species| self.most_members(species))
    }

    /// Likewise while each species has at most so many `members`.
    pub(crate) fn crowd_limit_among(&self, index: usize, most_members: impl Fn(usize) -> u32) -> Option<u32> {
        self.species[index].vision.as_ref().filter(|vision| vision.nearest == 0)?;
        let most = most_candidates(self.code_of(index)?.see.as_ref()?.cost.run)?;
        let sought: u64 = members(self.flock_mask(index)).map(|other| u64::from(most_members(other))).sum();
        (sought > most.into()).then_some(most)
    }

    pub(crate) fn reads_parameter(&self, name: &str) -> bool {
        self.all_code().any(|code| code.uses("Parameters", name))
    }

    /// That of the species, and that of the fields.
    fn all_code(&self) -> impl Iterator<Item = Arc<CheckedCode>> {
        let of_fields = (0..self.fields.len()).filter_map(|index| self.growth_of(index));
        (0..self.species.len()).filter_map(|index| self.code_of(index)).chain(of_fields)
    }

    /// Refuses an override that adds a parameter to the `declared` ones which no rule reads, since that is a slip.
    pub(crate) fn check_new_parameters(&self, declared: &[String], overrides: &[Override]) -> Validity {
        for Override { key, .. } in overrides {
            if let [table, name] = key.parts()
                && table == "parameters"
                && !declared.contains(name)
                && !self.reads_parameter(name)
            {
                let hint = if declared.is_empty() {
                    "the scenario has none".to_owned()
                } else {
                    suggestion(name, declared.iter().map(String::as_str))
                };
                return Err(ScenarioError::new(key.clone(), format!("unknown parameter; {hint}")));
            }
        }
        Ok(())
    }
}
