//! A rule that the scenario brings as WGSL. `growth` is the like for a field.

mod growth;
mod scope;

use std::sync::Arc;

use indexmap::IndexMap;

use crate::{
    scenario::{
        Key, Scenario, ScenarioError, apply, choice,
        code::{self, CheckedCode, CodeFault},
        rule::{Force, Hook, Rule, Setup, StoredColumn, Subject},
        table,
    },
    wgsl::Flag,
};

/// The most numbers in the parameters of one scenario.
pub const MAX_PARAMETERS: usize = 256;
/// The most sums of one rule.
pub const MAX_SUMS: usize = 16;

/// A rule of your own, in WGSL.
#[apply(table!)]
#[derive(Default)]
pub struct Custom {
    /// What `see` returns for each neighbour, by name: each is "number", "vector", "min" or "max".
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub sums: IndexMap<String, SumKind>,
    /// The code, with the functions `see` and `steer`.
    pub wgsl: Option<String>,
    /// A file to read the code from, in place of `wgsl`. Its path is relative to the scenario's.
    pub file: Option<String>,
    /// Another species whose code and sums this one shares, in place of all those.
    #[schemars(extend("format" = "one species"))]
    pub same_as: Option<String>,
}

/// The type of a sum over the neighbours.
#[apply(choice!)]
pub enum SumKind {
    /// An `f32`.
    Number,
    /// A `Vector`.
    Vector,
    /// The least of some `f32`.
    Min,
    /// The greatest.
    Max,
}

pub(super) const RULE: Rule =
    Rule { name: "custom", force: Some(Force::new("own rule", 0xc792ff)), hooks: &[Hook::Neighbours], setup };

fn setup(scenario: &Scenario, species: Subject<'_>) -> Option<Setup> {
    let code = scenario.code_of(species.index)?;
    let mut setup = Setup::default()
        .varied("custom_factor", 1.0, species.varying("custom"))
        .variant("OWN_SPECIES", species.index as u32)
        .flag(Flag::HAS_OWN_RULE, true)
        .flag(Flag::SEES, code.see.is_some())
        .flag(Flag::GETS_SUMS, code.main.arguments > 1)
        .flag(Flag::GETS_NEXT, code.main.arguments > 2)
        .flag(Flag::COUNTS_FIRST, code.see.as_ref().is_some_and(|see| see.uses("Me", "neighbours")))
        .flag(Flag::READS_FED, code.uses("Me", "fed"))
        .flag(Flag::READS_AGE, code.uses("Me", "age"))
        .flag(Flag::READS_MEALS, code.uses("Me", "meals"))
        .flag(Flag::READS_PEERS, code.uses("Me", "peers"))
        .flag(Flag::READS_TAKEN, code.uses("Me", "taken"))
        .flag(Flag::DIES, code.main.calls("die"))
        .flag(Flag::BREEDS, code.main.calls("breed"));
    let [deposits, takes] = ["deposit", "take"].map(|deed| scenario.fields_for(species.index, deed));
    if deposits | takes != 0 {
        setup = setup.flag(Flag::CHANGES_FIELDS, true).variant("OWN_DEPOSITS", deposits).variant("OWN_TAKES", takes);
    }
    setup.uses_store = deposits | takes != 0 || code.uses("Me", "taken");
    let attributes = (0..scenario.attribute_names().len()).map(StoredColumn::Attribute);
    setup = attributes
        .chain(code.uses("Me", "fed").then_some(StoredColumn::BuiltIn("fed")))
        .chain(code.uses("Me", "meals").then_some(StoredColumn::Meals))
        .fold(scope::with_parameters(setup, scenario, &code), Setup::with_snapshot);
    setup.modules = scope::rule_modules(scenario, species.index, &code);
    setup.operations = [code.see.as_ref().map_or(0, |see| see.cost.run), code.main.cost.run];
    Some(setup)
}

impl Scenario {
    /// The code of species `index`, in a valid scenario.
    pub(crate) fn code_of(&self, index: usize) -> Option<Arc<CheckedCode>> {
        self.species[index].custom.as_ref().and_then(|_| self.checked_code(index).ok())
    }

    /// Whether the rule of species `index` calls the given function of this name.
    pub(crate) fn calls(&self, index: usize, function: &str) -> bool {
        // Every shader asks, and most rules don't have the word.
        self.rule_text(index).contains(function) && self.code_of(index).is_some_and(|code| code.main.calls(function))
    }

    /// The fields that it may call that with, a bit each.
    pub(crate) fn fields_for(&self, index: usize, function: &str) -> u32 {
        let Some(code) = (!self.fields.is_empty()).then(|| self.code_of(index)).flatten() else { return 0 };
        let fields = self.fields.keys().enumerate().filter(|(_, name)| code.main.calls_with(function, name));
        fields.map(|(place, _)| 1 << place).sum()
    }

    /// An error quotes the line that it is about.
    pub(in crate::scenario) fn checked_code(&self, index: usize) -> Result<Arc<CheckedCode>, ScenarioError> {
        let (text, key) = (self.rule_text(index), || self.rule_key(index).child("wgsl"));
        let check = |has_extras| code::check(text, &scope::of_rule(self, index, has_extras));
        // A rule may build a `Me` from the seven members that every rule has.
        check(true).or_else(|fault| check(false).map_err(|_| located(fault, text, key())))
    }

    /// The species that has the code and the sums of species `index`.
    pub(crate) fn rule_owner(&self, index: usize) -> usize {
        let shared = self.species[index].custom.as_ref().and_then(|rule| rule.same_as.as_ref());
        shared.and_then(|name| self.species.get_index_of(name)).unwrap_or(index)
    }

    /// The table that has those.
    pub(crate) fn rule_of(&self, index: usize) -> Option<&Custom> {
        self.species[self.rule_owner(index)].custom.as_ref()
    }

    pub(crate) fn rule_key(&self, index: usize) -> Key {
        self.species_key(self.rule_owner(index)).child("custom")
    }

    fn rule_text(&self, index: usize) -> &str {
        self.rule_of(index).and_then(|rule| rule.wgsl.as_deref()).unwrap_or_default()
    }
}

/// With the line of `text` that it is about.
fn located(CodeFault { offset, problem }: CodeFault, text: &str, key: Key) -> ScenarioError {
    let Some(offset) = offset else { return ScenarioError::new(key, problem) };
    let before = text.trim_end().bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let quoted = text.lines().nth(before).unwrap_or_default().trim().replace(char::is_control, " ");
    ScenarioError { code_line: Some(before + 1), ..ScenarioError::new(key, format!("{problem} (in `{quoted:.100}`)")) }
}
