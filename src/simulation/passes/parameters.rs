//! Lays out a pass's uniform parameters, and generates the module `package::supplied::parameters` that declares them.
//! Both come from one list, so there is no struct to keep in sync.

use std::fmt::Write;

use crate::{
    gpu::{Constants, Module},
    scenario::{
        Varying,
        rule::{Setup, SuppliedModule, Uniform},
    },
};

/// What follows a pass's `Part` and `Ration`, which end at a multiple of 16 bytes.
#[derive(Clone, Debug, Default)]
pub(in crate::simulation) struct Parameters {
    members: String,
    functions: String,
    words: Vec<u32>,
}

impl Parameters {
    /// Packs the setups' parameters. Also returns `constants` with the generated module, flags and variants added.
    pub fn new<'a>(setups: impl IntoIterator<Item = &'a Setup>, mut constants: Constants) -> (Self, Constants) {
        let mut parameters = Self::default();
        for setup in setups {
            parameters.add(setup);
            constants = setup.flags.iter().fold(constants, |all, &(flag, is_on)| all.flag(flag, is_on));
            constants = setup.variants.iter().fold(constants, |all, &(name, number)| all.number(name, number));
            for SuppliedModule { role, name, text } in &setup.modules {
                constants =
                    constants.supplying(role, Module::Text { name: name.as_str().into(), text: text.as_str().into() });
            }
        }
        let text = format!(
            "import package::base::part::{{Part, Ration}};
import package::base::variation::own_factor;
struct Parameters {{
    @align(16) part: Part,
    ration: Ration,
{}}}
@if(ENSEMBLE) var<private> parameters: Parameters;
@if(!ENSEMBLE) var<uniform> parameters: Parameters;
{}",
            parameters.members, parameters.functions
        );
        (parameters, constants.supplying("parameters", Module::generated("parameters", text)))
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    fn add(&mut self, setup: &Setup) {
        for (name, value) in &setup.parameters {
            match *value {
                Uniform::Number(number) => self.push(name, "f32", &[number.to_bits()]),
                Uniform::Varied(number, varying) => self.push_varied(name, number, varying),
                Uniform::Whole(number) => self.push(name, "u32", &[number]),
                Uniform::Vector(vector) => self.push(name, "vec3f", &vector.to_array().map(f32::to_bits)),
                Uniform::Rows(ref rows) => {
                    self.push(name, &format!("array<vec4f, {}>", rows.len()), bytemuck::cast_slice(rows))
                }
            }
        }
    }

    fn push_varied(&mut self, name: &str, number: f32, varying: Option<Varying>) {
        self.push(name, "f32", &[number.to_bits()]);
        let mut value = format!("parameters.{name}");
        if let Some(Varying { spread, draw }) = varying {
            self.push(&format!("{name}_spread"), "f32", &[(spread as f32).to_bits()]);
            let _ = write!(value, " * own_factor(id, {draw}u, parameters.{name}_spread)");
        }
        let _ = writeln!(self.functions, "fn {name}(id: u32) -> f32 {{ return {value}; }}");
    }

    /// WGSL aligns vectors of three or four, and arrays of them, to four words.
    fn push(&mut self, name: &str, wgsl_type: &str, words: &[u32]) {
        self.words.resize(self.words.len().next_multiple_of(if words.len() > 1 { 4 } else { 1 }), 0);
        self.words.extend(words);
        let _ = writeln!(self.members, "    {name}: {wgsl_type},");
    }
}
