//! Shaders assembled from files and constants.

use std::fmt::{Display, Write};

/// The text of files in `shaders/`.
macro_rules! wgsl {
    ($($name:literal),+ $(,)?) => {
        &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+]
    };
}
pub(crate) use wgsl;

/// A shader: some files, and the constants that specialise them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    constants: String,
    files: Vec<&'static str>,
}

impl Source {
    pub fn with(mut self, files: &[&'static str]) -> Self {
        self.files.extend(files);
        self
    }

    /// `value` is any WGSL constant expression.
    pub fn constant(mut self, name: &str, value: impl Display) -> Self {
        let _ = writeln!(self.constants, "const {name} = {value};");
        self
    }

    pub fn compile(&self, device: &wgpu::Device, label: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl((self.constants.clone() + &self.files.concat()).into());
        // wgpu would add a 64-bit counter to every loop, which slows the searches and stops unrolling.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: only this crate's shaders come here, and all their loops end. Bounds checks stay on.
        #[expect(unsafe_code)]
        unsafe {
            device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: Some(label), source }, checks)
        }
    }

    /// The resources that the files declare, a line each. wgpu's own reflection would leave out
    /// the names, and naga is not there in a browser.
    pub(super) fn declarations(&self) -> impl Iterator<Item = Declaration> {
        self.files.iter().flat_map(|file| file.lines()).filter_map(|line| {
            let (binding, rest) = line.strip_prefix("@group(0) @binding(")?.split_once(") var")?;
            let (space, name) = rest.split_once(':')?.0.rsplit_once(' ')?;
            let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            let ty = match space {
                "<uniform>" => buffer(wgpu::BufferBindingType::Uniform),
                "<storage>" => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
                "<storage, read_write>" => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
                _ => return None,
            };
            Some(Declaration { binding: binding.parse().ok()?, name, ty })
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Declaration {
    pub binding: u32,
    pub name: &'static str,
    pub ty: wgpu::BindingType,
}
