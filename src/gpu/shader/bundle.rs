//! Joins a shader's modules into plain WGSL that holds only what its entry points use.

use std::borrow::Cow;

use wesl::{
    BasicSourceMap, CompileOptions, Feature, Mangler, ModulePath, ResolveError, Resolver, SourceMap,
    syntax::{
        AccessMode, AddressSpace, Attribute, DeclarationKind, Expression, GlobalDeclaration, LiteralExpression,
        PathOrigin, TranslationUnit,
    },
};
use wgsl_parse::SyntaxNode;

use super::{EntryPoints, Module, Shader, booleans, file_name, file_text, packing};
use crate::{gpu::ShaderError, wgsl::Flag};

const MAIN: &str = "main";

/// A shader as one text.
pub(crate) struct Bundle {
    pub wgsl: String,
    /// The name and kind of each. Its index is its binding, in group 0.
    pub resources: Vec<(String, Resource)>,
    pub shader: Shader,
    /// Its spans point into the modules.
    pub(super) syntax: TranslationUnit,
    pub(super) sources: BasicSourceMap,
}

/// What a shader can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Buffer(wgpu::BufferBindingType),
    Texels,
    /// A texture that can be filtered.
    Image(wgpu::TextureViewDimension),
    /// A depth buffer to read.
    Depth {
        multisampled: bool,
    },
    Sampler,
}

impl Shader {
    pub(crate) fn bundle(&self) -> Result<Bundle, ShaderError> {
        let mut options = CompileOptions::default();
        if let EntryPoints::Compute(entry_point) = self.entry {
            options.keep = Some(vec![entry_point.to_owned()]);
        }
        let flags = Flag::ALL.iter().map(|flag| (flag, &false)).chain(&self.constants.flags);
        options.features.flags = flags.map(|(&Flag(name), &is_on)| (name.into(), is_on.into())).collect();
        options.features.default = Feature::Error;
        let bundle = wesl::compile_sourcemap(&main_path(), self, &ModuleThenItem, &options);
        let bundle = bundle.map_err(|error| self.bundling_error(error.into()))?;
        let (mut syntax, sources) = (bundle.syntax, bundle.sourcemap.unwrap_or_default());
        // The bundler follows two entry points in any order, and a driver's cache needs the same text each time.
        if matches!(self.entry, EntryPoints::Draw(_)) {
            syntax
                .global_declarations
                .sort_by_cached_key(|declaration| declaration.ident().map(|name| name.to_string()));
        }
        spell_out_aliases(&mut syntax);
        booleans::keep_from_narrowing(&mut syntax);
        packing::pad_vectors(&mut syntax);
        let resources = number_resources(&mut syntax, &sources);
        Ok(Bundle { wgsl: syntax.to_string(), resources, shader: self.clone(), syntax, sources })
    }

    fn file_text(&self, path: &str) -> Option<Cow<'_, str>> {
        self.edits.get(path).map(|text| &**text).or_else(|| file_text(path)).map(Cow::from)
    }

    /// The main or supplied module that `path` names, or `None` for any other path.
    fn own_module(&self, path: &ModulePath) -> Option<&Module> {
        match &path.components[..] {
            [name] if name == MAIN => Some(&self.main),
            [folder, role] if folder == "supplied" => self.constants.supplied.get(role.as_str()),
            _ => None,
        }
    }
}

pub(super) fn main_path() -> ModulePath {
    ModulePath::new(PathOrigin::Absolute, vec![MAIN.to_owned()])
}

impl Resolver for Shader {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let text = match (&path.origin, self.own_module(path)) {
            (PathOrigin::Package(name), _) => (name == "constants").then(|| self.constants.module_text().into()),
            (_, Some(Module::Text { text, .. })) => Some(Cow::from(&**text)),
            (_, Some(Module::File(path))) => self.file_text(path),
            (_, None) => self.file_text(&path.components.join("/")),
        };
        text.ok_or_else(|| {
            ResolveError::ModuleNotFound(path.clone(), "it is neither in shaders/ nor supplied".to_owned())
        })
    }

    fn display_name(&self, path: &ModulePath) -> Option<String> {
        let file = || (!path.origin.is_package()).then(|| file_name(&path.components.join("/")));
        self.own_module(path).map(Module::file_name).or_else(file)
    }
}

/// Mangles names as `module__item`, such as `space__unit`, so that the bundled text stays readable.
struct ModuleThenItem;

pub(super) const SEPARATOR: &str = "__";

impl Mangler for ModuleThenItem {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        format!("{}{SEPARATOR}{item}", path.components.last().map_or("constants", String::as_str))
    }
}

/// Inlines type aliases. naga treats an alias as a distinct type, and then defines some HLSL helpers twice.
fn spell_out_aliases(syntax: &mut TranslationUnit) {
    let is_alias = |declaration: &GlobalDeclaration| matches!(declaration, GlobalDeclaration::TypeAlias(_));
    let mut aliases: Vec<_> = syntax.global_declarations.extract_if(.., |declaration| is_alias(declaration)).collect();
    // One alias may be made of others.
    for _ in 0..aliases.len() {
        for declaration in &mut aliases {
            if let GlobalDeclaration::TypeAlias(alias) = declaration.node_mut() {
                alias.ident.rename(alias.ty.to_string());
            }
        }
    }
}

fn number_resources(syntax: &mut TranslationUnit, sources: &BasicSourceMap) -> Vec<(String, Resource)> {
    let literal = |number: usize| Expression::Literal(LiteralExpression::AbstractInt(number as i64)).into();
    let mut resources = Vec::new();
    for declaration in &mut syntax.global_declarations {
        let GlobalDeclaration::Declaration(variable) = declaration.node_mut() else { continue };
        let kind = match variable.kind {
            DeclarationKind::Var(Some((AddressSpace::Uniform, _))) => {
                Resource::Buffer(wgpu::BufferBindingType::Uniform)
            }
            DeclarationKind::Var(Some((AddressSpace::Storage, access))) => {
                Resource::Buffer(wgpu::BufferBindingType::Storage { read_only: access != Some(AccessMode::ReadWrite) })
            }
            DeclarationKind::Var(None) => match variable.ty.as_ref().map(ToString::to_string).as_deref() {
                Some("texture_2d<f32>") => Resource::Image(wgpu::TextureViewDimension::D2),
                Some("texture_2d_array<f32>") => Resource::Image(wgpu::TextureViewDimension::D2Array),
                Some("texture_depth_2d") => Resource::Depth { multisampled: false },
                Some("texture_depth_multisampled_2d") => Resource::Depth { multisampled: true },
                Some("sampler") => Resource::Sampler,
                _ => Resource::Texels,
            },
            _ => continue,
        };
        let name = variable.ident.to_string();
        resources.push((sources.get_decl(&name).map_or(name.as_str(), |(_, own)| own).to_owned(), kind, variable));
    }
    for (binding, (.., variable)) in resources.iter_mut().enumerate() {
        variable.attributes.extend([Attribute::Group(literal(0)).into(), Attribute::Binding(literal(binding)).into()]);
    }
    resources.into_iter().map(|(name, kind, _)| (name, kind)).collect()
}
