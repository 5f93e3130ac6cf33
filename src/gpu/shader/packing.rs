//! Keeps Metal's packed vectors out of the structs that no buffer holds.
//!
//! naga packs a `vec3` that a scalar follows closely, and then uses it in casts and in `?:` as if it were a plain one.
//! Such a struct's layout matters to nobody, so its vectors can have room to spare.

use std::collections::HashSet;

use wesl::syntax::{
    AddressSpace, Attribute, DeclarationKind, Expression, GlobalDeclaration, LiteralExpression, TranslationUnit,
    TypeExpression,
};

/// Call it once aliases are spelled out.
pub(super) fn pad_vectors(syntax: &mut TranslationUnit) {
    let in_buffers = types_in_buffers(syntax);
    for declaration in &mut syntax.global_declarations {
        let GlobalDeclaration::Struct(structure) = declaration.node_mut() else { continue };
        if in_buffers.contains(&structure.ident.to_string()) {
            continue;
        }
        // A member with an attribute is a stage's input or output.
        for member in structure.members.iter_mut().filter(|member| member.attributes.is_empty()) {
            if ["vec3f", "vec3i", "vec3u", "vec3<f32>", "vec3<i32>", "vec3<u32>"].contains(&&*member.ty.to_string()) {
                let size = Expression::Literal(LiteralExpression::AbstractInt(16));
                member.attributes.push(Attribute::Size(size.into()).into());
            }
        }
    }
}

fn types_in_buffers(syntax: &TranslationUnit) -> HashSet<String> {
    let words = |ty: &TypeExpression| ty.to_string().split(['<', '>', ',', ' ']).map(str::to_owned).collect::<Vec<_>>();
    let (mut found, mut due) = (HashSet::new(), Vec::new());
    for declaration in &syntax.global_declarations {
        if let GlobalDeclaration::Declaration(variable) = declaration.node()
            && matches!(variable.kind, DeclarationKind::Var(Some((AddressSpace::Uniform | AddressSpace::Storage, _))))
        {
            due.extend(variable.ty.iter().flat_map(words));
        }
    }
    while let Some(name) = due.pop() {
        for declaration in &syntax.global_declarations {
            if let GlobalDeclaration::Struct(structure) = declaration.node()
                && *structure.ident.name() == name
                && found.insert(name.clone())
            {
                due.extend(structure.members.iter().flat_map(|member| words(&member.ty)));
            }
        }
    }
    found
}
