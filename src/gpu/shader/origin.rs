//! Traces an error back to the module and the line that it comes from.

use std::{collections::HashSet, iter::once};

use wesl::{
    Diagnostic, ImportError, ModulePath, ResolveError, Resolver, SourceMap, ValidateError,
    syntax::{CompoundStatement, GlobalDeclaration, GlobalDeclarationNode, Span, Statement, TranslationUnit},
};

use super::{
    Bundle, Shader,
    bundle::{SEPARATOR, main_path},
};
use crate::gpu::ShaderError;

impl Shader {
    pub(super) fn bundling_error(&self, diagnostic: Diagnostic<wesl::Error>) -> ShaderError {
        let module = diagnostic.detail.module_path.clone().unwrap_or_else(main_path);
        // The bundler gives no place for a missing import or type.
        let place = match (&*diagnostic.error, diagnostic.detail.span) {
            (_, Some(span)) => Some((module, span.start)),
            (wesl::Error::ImportError(ImportError::MissingDecl(from, name)), _) => self.find_import(from, name),
            (wesl::Error::ResolveError(ResolveError::ModuleNotFound(from, _)), _) => self.find_import(from, ""),
            (wesl::Error::ValidateError(ValidateError::UndefinedSymbol(name) | ValidateError::Duplicate(name)), _) => {
                self.resolve_source(&module).ok().and_then(|text| find_word(&text, name)).map(|offset| (module, offset))
            }
            _ => None,
        };
        self.error_at(place, &diagnostic.error.to_string())
    }

    /// Where a module of this shader imports `name` from `from`, or anything if `name` is empty.
    fn find_import(&self, from: &ModulePath, name: &str) -> Option<(ModulePath, usize)> {
        let (mut due, mut seen) = (vec![main_path()], HashSet::new());
        while let Some(module) = due.pop() {
            let (Ok(text), Ok(syntax)) = (self.resolve_source(&module), self.resolve_module(&module)) else { continue };
            for import in &syntax.imports {
                let Some(path) = import.path.clone() else { continue };
                if path == *from && (name.is_empty() || find_word(&import.content.to_string(), name).is_some()) {
                    return text.find(&format!("import {path}::")).map(|offset| (module, offset));
                }
                due.extend(seen.insert(path.clone()).then_some(path));
            }
        }
        None
    }

    /// `place` is a module and a byte in its text.
    fn error_at(&self, place: Option<(ModulePath, usize)>, problem: &str) -> ShaderError {
        let located = place.and_then(|(module, offset)| {
            let line = self.resolve_source(&module).ok()?.get(..offset)?.matches('\n').count() + 1;
            Some(ShaderError { file: self.display_name(&module)?, line: Some(line), problem: problem.to_owned() })
        });
        located.unwrap_or_else(|| self.error(problem))
    }
}

impl Bundle {
    /// Maps a compiler's message about byte `offset` of the bundled text back to the source's line and names.
    pub fn error(&self, offset: Option<usize>, problem: &str) -> ShaderError {
        let own_name = |word: &str| {
            let name = word.trim_end_matches(|character| !is_in_word(character));
            self.sources.get_decl(name).and(word.split_once(SEPARATOR)).map_or(word, |(_, own)| own).to_owned()
        };
        let problem: String = problem.split_inclusive(|character| !is_in_word(character)).map(own_name).collect();
        self.shader.error_at(offset.and_then(|offset| self.origin(offset)), &problem)
    }

    /// wgpu's message quotes the bundled text, so naga is asked again, for its plain words and their place.
    #[cfg(not(target_arch = "wasm32"))]
    pub(in crate::gpu) fn diagnose(&self, error: &wgpu::Error) -> ShaderError {
        let (offset, problem) =
            crate::wgsl::first_fault(&self.wgsl, self.wgsl.len()).unwrap_or_else(|| (None, error.to_string()));
        self.error(offset, &problem)
    }

    /// The bundled text is printed from its syntax tree. Parsed again it has the same tree, with spans of its own.
    fn origin(&self, offset: usize) -> Option<(ModulePath, usize)> {
        let printed: TranslationUnit = self.wgsl.parse().ok()?;
        let written = self.syntax.global_declarations.iter().filter(|item| ***item != GlobalDeclaration::Void);
        let (printed, written) =
            printed.global_declarations.iter().zip(written).find(|(printed, _)| offset < printed.span().end)?;
        let pairs = spans(printed).into_iter().zip(spans(written));
        let (_, span) = pairs.rev().find(|(printed, _)| printed.range().contains(&offset))?;
        let name = match written.node() {
            GlobalDeclaration::Declaration(variable) => &variable.ident,
            GlobalDeclaration::Struct(structure) => &structure.ident,
            GlobalDeclaration::Function(function) => &function.ident,
            _ => return None,
        };
        let module = self.sources.get_decl(&name.name()).map_or_else(main_path, |(module, _)| module.clone());
        Some((module, span.start))
    }
}

/// The spans of a declaration and of all its members or statements, outer before inner.
fn spans(declaration: &GlobalDeclarationNode) -> Vec<Span> {
    let mut spans = vec![declaration.span()];
    match declaration.node() {
        GlobalDeclaration::Struct(structure) => spans.extend(structure.members.iter().map(|member| member.span())),
        GlobalDeclaration::Function(function) => add_spans(&function.body, &mut spans),
        _ => {}
    }
    spans
}

fn add_spans(block: &CompoundStatement, spans: &mut Vec<Span>) {
    for statement in block.statements.iter().filter(|statement| ***statement != Statement::Void) {
        spans.push(statement.span());
        let blocks: Vec<&CompoundStatement> = match statement.node() {
            Statement::Compound(block) => vec![block],
            Statement::For(repeat) => vec![&repeat.body],
            Statement::While(repeat) => vec![&repeat.body],
            Statement::Loop(repeat) => {
                once(&repeat.body).chain(repeat.continuing.iter().map(|end| &end.body)).collect()
            }
            Statement::Switch(switch) => switch.clauses.iter().map(|clause| &clause.body).collect(),
            Statement::If(choice) => once(&choice.if_clause.body)
                .chain(choice.else_if_clauses.iter().map(|clause| &clause.body))
                .chain(choice.else_clause.iter().map(|clause| &clause.body))
                .collect(),
            _ => Vec::new(),
        };
        blocks.into_iter().for_each(|block| add_spans(block, spans));
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The byte offset of the first occurrence of `word` outside a comment.
fn find_word(text: &str, word: &str) -> Option<usize> {
    text.match_indices(word).map(|(offset, _)| offset).find(|&offset| {
        let (before, after) = (&text[..offset], &text[offset + word.len()..]);
        let is_in_comment = before.rsplit('\n').next().is_some_and(|line| line.contains("//"));
        !is_in_comment && !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    })
}
