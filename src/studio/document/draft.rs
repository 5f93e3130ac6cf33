//! A species' own rule as it is being typed. It may be wrong for a while, and meanwhile the last good one runs on.

use toml::{Table, Value};

use super::{
    edits::{self, Changes},
    starters::Starter,
};
use crate::{
    Scenario,
    scenario::{Key, Parameter, RuleText, ScenarioError, parse_table, suggestion},
};

/// What the declarations hold.
const TABLES: [&str; 3] = ["sums", "attributes", "parameters"];

#[derive(Debug)]
pub(crate) struct Draft {
    species: Key,
    pub typed: RuleText,
    /// What was in the boxes when they last agreed with the flock.
    agreed: RuleText,
    /// The running rule, as last seen.
    running: RuleText,
}

fn text_of(scenario: &Scenario, species: &Key) -> RuleText {
    let line = |(name, key): (&str, Key)| format!("{name} = {}", scenario.get(&key).unwrap_or(Table::new().into()));
    let code = scenario.get(&species.child("custom").child("wgsl")).and_then(|code| code.try_into().ok());
    let lines: Vec<_> = TABLES.into_iter().zip(table_keys(species)).map(line).collect();
    RuleText { declarations: lines.join("\n"), code: code.unwrap_or_default() }
}

fn table_keys(species: &Key) -> [Key; 3] {
    [species.child("custom").child("sums"), species.child("attributes"), Key::of("parameters")]
}

impl Draft {
    /// The boxes hold what is on the scenario's shelf, or else the running rule.
    pub fn new(scenario: &Scenario, species: usize) -> Self {
        let shelved = scenario.shelf.drafts.get(&scenario.species.keys()[species]);
        let species = scenario.species_key(species);
        let running = text_of(scenario, &species);
        Self { species, typed: shelved.unwrap_or(&running).clone(), agreed: running.clone(), running }
    }

    /// Whether it holds something that the flock doesn't run.
    pub fn is_ahead(&self) -> bool {
        self.typed != self.agreed
    }

    pub fn revert(&mut self) {
        (self.typed, self.agreed) = (self.running.clone(), self.running.clone());
    }

    /// Puts a starter in the boxes, in place of any other. The scenario's own attributes and parameters stay.
    pub fn start_from(&mut self, starter: &Starter, scenario: &Scenario) {
        let mut trial = scenario.clone();
        let species = edits::species_of(scenario, &self.species);
        trial.species[species].custom = None;
        for (name, _) in Starter::with_code(&self.typed.code).map_or(&[][..], |last| last.parameters) {
            if !trial.reads_parameter(name) {
                trial.parameters.shift_remove(*name);
            }
        }
        for (name, value) in starter.values(scenario, species) {
            trial.parameters.entry(name.to_owned()).or_insert(Parameter::Number(value));
        }
        trial.species[species].custom = Some(starter.rule());
        self.typed = text_of(&trial, &self.species);
    }

    /// Takes on what a slider or a reloaded file has changed, in each box that has nothing newer.
    pub fn follow(&mut self, scenario: &Scenario) {
        let running = text_of(scenario, &self.species);
        if running == self.running {
            return;
        }
        self.running = running;
        // Declarations that mean the same stay as they were typed.
        let means_the_same = |declarations: &str| {
            let changes = self
                .declared(declarations)
                .and_then(|changes| edits::apply(scenario, &changes[usize::from(self.running.code.is_empty())..]));
            changes.is_ok_and(|changed| changed == *scenario)
        };
        if means_the_same(&self.typed.declarations) {
            self.agreed.declarations.clone_from(&self.typed.declarations);
        } else if self.typed.declarations == self.agreed.declarations {
            self.agreed.declarations.clone_from(&self.running.declarations);
            self.typed.declarations.clone_from(&self.running.declarations);
        }
        if self.typed.code == self.agreed.code {
            self.typed.code.clone_from(&self.running.code);
        }
        self.agreed.code.clone_from(&self.running.code);
    }

    /// The changes that make `scenario` run it. With no code, the rule goes.
    pub fn changes(&mut self, scenario: &Scenario) -> Result<Changes, ScenarioError> {
        let (mut changes, rule) = (self.declared(&self.typed.declarations)?, self.species.child("custom"));
        if self.typed.code.trim().is_empty() {
            changes[0] = (rule, None);
        } else {
            changes.push((rule.child("wgsl"), Some(self.typed.code.as_str().into())));
        }
        if edits::apply(scenario, &changes)? == *scenario {
            self.agreed = self.typed.clone();
            changes.clear();
        }
        Ok(changes)
    }

    /// A change for each of [`TABLES`].
    fn declared(&self, declarations: &str) -> Result<Changes, ScenarioError> {
        let fault = |problem: &str| ScenarioError::new(Key::default(), format!("in the declarations: {problem}"));
        let mut tables = parse_table(declarations).map_err(|(_, error)| fault(&error.problem))?;
        let values = TABLES.map(|name| Some(tables.remove(name).unwrap_or(Value::Table(Table::new()))));
        match tables.keys().next() {
            Some(other) => Err(fault(&format!("unknown key `{other:.64}`; {}", suggestion(other, TABLES)))),
            None => Ok(table_keys(&self.species).into_iter().zip(values).collect()),
        }
    }
}
