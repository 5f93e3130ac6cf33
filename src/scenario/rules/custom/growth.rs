//! A field's `grow`, which the scenario brings as WGSL.

use std::sync::Arc;

use super::{located, scope};
use crate::scenario::{
    Scenario, ScenarioError,
    code::{self, CheckedCode},
    rule::Setup,
};

impl Scenario {
    /// The code of field `index`, in a valid scenario.
    pub(crate) fn growth_of(&self, index: usize) -> Option<Arc<CheckedCode>> {
        self.checked_growth(index).ok().flatten()
    }

    pub(in crate::scenario) fn checked_growth(&self, index: usize) -> Result<Option<Arc<CheckedCode>>, ScenarioError> {
        let check = |text: &str| {
            let checked = code::check(text, &scope::of_growth(self));
            checked.map_err(|fault| located(fault, text, self.field_key(index).child("wgsl")))
        };
        self.fields[index].wgsl.as_deref().map(check).transpose()
    }

    /// What `shaders/fields/spread.wesl` needs to call it.
    pub(crate) fn growth_setup(&self, index: usize) -> Option<Setup> {
        let code = self.growth_of(index)?;
        let setup = scope::with_parameters(Setup::default(), self, &code);
        let modules = scope::growth_modules(self, index, &code);
        Some(Setup { modules, operations: [0, code.main.cost.run], ..setup })
    }
}
