//! A rule that the scenario brings as WGSL.

mod scope;

use std::sync::Arc;

use indexmap::IndexMap;

use crate::{
    scenario::{
        Scenario, ScenarioError, apply, choice,
        code::{self, CheckedCode, CodeFault},
        rule::{Force, Hook, Rule, Setup, StoredColumn, Subject},
        table,
    },
    wgsl::Flag,
};

/// The most parameters in one scenario.
pub const MAX_PARAMETERS: usize = 256;
/// The most sums of one rule.
pub const MAX_SUMS: usize = 16;

/// A rule of your own, in WGSL.
#[apply(table!)]
#[derive(Default)]
pub struct Custom {
    /// What `see` returns for each neighbour, by name: each is "number" or "vector".
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub sums: IndexMap<String, SumKind>,
    /// The code, with the functions `see` and `steer`.
    pub wgsl: Option<String>,
    /// A file to read the code from, in place of `wgsl`. Its path is relative to the scenario's.
    pub file: Option<String>,
}

/// The type of a sum over the neighbours.
#[apply(choice!)]
pub enum SumKind {
    /// An `f32`.
    Number,
    /// A `Vector`.
    Vector,
}

pub(super) const RULE: Rule =
    Rule { name: "custom", force: Some(Force::new("own rule", 0xc792ff)), hooks: &[Hook::Neighbours], setup };

fn setup(scenario: &Scenario, species: Subject<'_>) -> Option<Setup> {
    let code = scenario.code_of(species.index)?;
    let mut setup = Setup::default()
        .varied("custom_factor", 1.0, species.varying("custom"))
        .flag(Flag::HAS_OWN_RULE, true)
        .flag(Flag::SEES, code.see.is_some())
        .flag(Flag::COUNTS_FIRST, code.see.as_ref().is_some_and(|see| see.uses("Me", "neighbours")))
        .flag(Flag::READS_FED, code.uses("Me", "fed"));
    let attributes = (0..scenario.attribute_names().len()).map(StoredColumn::Attribute);
    setup = attributes
        .chain(code.uses("Me", "fed").then_some(StoredColumn::BuiltIn("fed")))
        .fold(setup, Setup::with_snapshot);
    for (name, &number) in scenario.parameters.iter().filter(|(name, _)| code.uses("Parameters", name)) {
        setup = setup.number(scope::uniform_name(name), number);
    }
    setup.modules = scope::modules(scenario, species.index, &code);
    setup.operations = [code.see.as_ref().map_or(0, |see| see.cost.run), code.steer.cost.run];
    Some(setup)
}

impl Scenario {
    /// The code of species `index`, in a valid scenario.
    pub(crate) fn code_of(&self, index: usize) -> Option<Arc<CheckedCode>> {
        self.species[index].custom.as_ref().and_then(|_| self.checked_code(index).ok())
    }

    /// An error quotes the line that it is about.
    pub(in crate::scenario) fn checked_code(&self, index: usize) -> Result<Arc<CheckedCode>, ScenarioError> {
        let text = self.species[index].custom.as_ref().and_then(|rule| rule.wgsl.as_deref()).unwrap_or_default();
        code::check(text, &scope::alone(self, index)).map_err(|CodeFault { offset, problem }| {
            let key = self.species_key(index).child("custom").child("wgsl");
            let Some(offset) = offset else { return ScenarioError::new(key, problem) };
            let before = text.trim_end().bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let quoted = text.lines().nth(before).unwrap_or_default().trim().replace(char::is_control, " ");
            ScenarioError {
                code_line: Some(before + 1),
                ..ScenarioError::new(key, format!("{problem} (in `{quoted:.100}`)"))
            }
        })
    }
}
