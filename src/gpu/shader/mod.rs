//! What a shader is made of: a main module, the modules that it imports, and constants.
//!
//! Modules are written in [WESL](https://wesl-lang.dev), which is WGSL with imports. They import each other from
//! `package::`, which is the folder `shaders/`, what a pass supplies from `package::supplied::`, and its constants from
//! `constants::`. A buffer is declared without a group or a binding, and gets them when it is linked.

mod link;
mod origin;

pub(crate) use link::Linked;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use super::ShaderError;

static FILES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The text of a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    /// A file in `shaders/`, without its extension.
    File(Cow<'static, str>),
    /// Text from elsewhere.
    Text {
        /// What errors call it.
        name: Arc<str>,
        /// WESL.
        text: Arc<str>,
    },
}

impl From<&'static str> for Module {
    fn from(path: &'static str) -> Self {
        Self::File(path.into())
    }
}

impl Module {
    /// One that Rust writes. Errors call it `<ROLE>`.
    pub(crate) fn generated(role: &str, text: String) -> Self {
        Self::Text { name: format!("<{role}>").into(), text: text.into() }
    }

    fn file_name(&self) -> String {
        match self {
            Self::File(path) => file_name(path),
            Self::Text { name, .. } => name.to_string(),
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::File(path) => file_text(path),
            Self::Text { text, .. } => Some(text),
        }
    }
}

fn file_name(path: &str) -> String {
    format!("shaders/{path}.wesl")
}

pub(super) fn file_text(path: &str) -> Option<&'static str> {
    FILES.get_file(format!("{path}.wesl"))?.contents_utf8()
}

/// Values and supplied modules, which are fixed when a shader compiles. A flag can also be tested by `@if`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constants {
    flags: BTreeMap<&'static str, bool>,
    numbers: BTreeMap<&'static str, u32>,
    supplied: BTreeMap<&'static str, Module>,
}

impl Constants {
    /// Adds a `bool`.
    #[must_use]
    pub fn flag(mut self, name: &'static str, is_on: bool) -> Self {
        self.flags.insert(name, is_on);
        self
    }

    /// Adds a `u32`.
    #[must_use]
    pub fn number(mut self, name: &'static str, number: u32) -> Self {
        self.numbers.insert(name, number);
        self
    }

    /// Has `package::supplied::ROLE` be this module.
    #[must_use]
    pub fn supplying(mut self, role: &'static str, module: impl Into<Module>) -> Self {
        self.supplied.insert(role, module.into());
        self
    }

    fn module_text(&self) -> String {
        let flags = self.flags.iter().map(|(name, is_on)| format!("const {name} = {is_on};\n"));
        flags.chain(self.numbers.iter().map(|(name, number)| format!("const {name} = {number}u;\n"))).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// With this entry point.
    Compute(&'static str),
    /// With a vertex and a fragment entry point, which make their own vertices and blend over a target of this format.
    Draw(wgpu::TextureFormat),
}

/// All that decides a pipeline. Making one needs no device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    name: &'static str,
    pub(crate) stage: Stage,
    main: Module,
    constants: Constants,
}

impl Shader {
    /// One entry point of `main`.
    pub fn compute(main: impl Into<Module>, entry_point: &'static str, constants: Constants) -> Self {
        let stage = Stage::Compute(entry_point);
        Self { name: entry_point, stage, main: main.into(), constants }
    }

    pub(crate) fn draw(main: &'static str, format: wgpu::TextureFormat, constants: Constants) -> Self {
        let name = main.rsplit('/').next().unwrap_or(main);
        Self { name, stage: Stage::Draw(format), main: main.into(), constants }
    }

    /// For one whose entry point says too little.
    pub(crate) fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    /// An error that belongs to no one line.
    pub(super) fn error(&self, problem: impl ToString) -> ShaderError {
        ShaderError { file: self.main.file_name(), line: None, problem: problem.to_string() }
    }
}
