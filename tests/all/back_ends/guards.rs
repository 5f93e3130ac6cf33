//! What goes wrong under DirectX 12, Safari or an old driver, although the WGSL is valid.

use std::collections::HashSet;

use naga::{
    AddressSpace, Binding, Block, BuiltIn, Expression, Function, Handle, Statement, TypeInner, valid::FunctionInfo,
};

use super::translate::Parsed;

/// naga writes a helper for each type that needs it, and takes an alias for another type.
pub fn repeated_definitions(hlsl: &str) -> Vec<String> {
    let (mut seen, lines) = (HashSet::new(), hlsl.lines().filter(|line| line.starts_with(char::is_alphabetic)));
    let signatures = lines.map(|line| line.trim_end_matches([' ', '{'])).filter(|line| line.ends_with(')'));
    signatures.filter(|line| !seen.insert(*line)).map(|line| format!("{line} is defined twice")).collect()
}

/// In a struct that is passed on, naga's HLSL has the workgroup's id in its place.
pub fn passed_on_workgroup_counts(shader: &Parsed) -> Vec<String> {
    let members = shader.module.types.iter().flat_map(|(_, ty)| match &ty.inner {
        TypeInner::Struct { members, .. } => members.as_slice(),
        _ => &[],
    });
    let counts = members.filter(|member| member.binding == Some(Binding::BuiltIn(BuiltIn::NumWorkGroups)));
    counts.map(|member| format!("num_workgroups is the member {:?} of a struct", member.name)).collect()
}

/// Debian 12's lavapipe crashes on most branches that depend on a shader's fourth uniform buffer.
pub fn surplus_uniforms(shader: &Parsed) -> Option<String> {
    let count =
        shader.module.global_variables.iter().filter(|(_, variable)| variable.space == AddressSpace::Uniform).count();
    (count > 3).then(|| format!("{count} uniform buffers"))
}

/// WebGPU's default limits allow a stage eight.
pub fn surplus_storage(shader: &Parsed) -> Vec<String> {
    let variables = || shader.module.global_variables.iter();
    let of_entry_point = |(index, entry_point): (usize, &naga::EntryPoint)| {
        let used = variables().filter(|&(handle, _)| !shader.info.get_entry_point(index)[handle].is_empty());
        let count = used.filter(|(_, variable)| matches!(variable.space, AddressSpace::Storage { .. })).count();
        (count > 8).then(|| format!("{count} storage buffers in {}", entry_point.name))
    };
    shader.module.entry_points.iter().enumerate().filter_map(of_entry_point).collect()
}

/// WebKit packs a `vec3` in a buffer, and has no way to unpack one that is the whole binding.
pub fn bare_vectors_of_three(shader: &Parsed) -> Vec<String> {
    let bound = shader.module.global_variables.iter().filter(|(_, variable)| variable.binding.is_some());
    bound
        .filter(|(_, variable)| {
            matches!(shader.module.types[variable.ty].inner, TypeInner::Vector { size: naga::VectorSize::Tri, .. })
        })
        .map(|(_, variable)| format!("the binding {:?} is a bare vec3", variable.name))
        .collect()
}

/// Outside a buffer, FXC writes at a variable index only into a variable that is itself an array. Otherwise it unrolls
/// every loop round the write, which takes minutes or fails.
pub fn unaddressable_writes(shader: &Parsed) -> Vec<String> {
    let functions = shader.module.functions.iter().map(|(handle, function)| (function, &shader.info[handle]));
    let entry_points = shader.module.entry_points.iter().enumerate();
    let all = functions.chain(entry_points.map(|(index, entry)| (&entry.function, shader.info.get_entry_point(index))));
    all.filter(|(function, info)| {
        stores(&function.body).into_iter().any(|pointer| !is_addressable(shader, function, info, pointer))
    })
    .map(|(function, _)| format!("{:?} writes at a variable index into a vector or a struct", function.name))
    .collect()
}

fn stores(block: &Block) -> Vec<Handle<Expression>> {
    let within = |statement: &Statement| match statement {
        Statement::Store { pointer, .. } => vec![*pointer],
        Statement::Block(block) => stores(block),
        Statement::If { accept: one, reject: other, .. } | Statement::Loop { body: one, continuing: other, .. } => {
            [stores(one), stores(other)].concat()
        }
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| stores(&case.body)).collect(),
        _ => Vec::new(),
    };
    block.iter().flat_map(within).collect()
}

fn is_addressable(shader: &Parsed, function: &Function, info: &FunctionInfo, pointer: Handle<Expression>) -> bool {
    let types = &shader.module.types;
    match function.expressions[pointer] {
        Expression::AccessIndex { base, .. } => is_addressable(shader, function, info, base),
        Expression::Access { base, .. } => {
            let ty = info[base].ty.inner_with(types);
            let is_array =
                matches!(*ty, TypeInner::Pointer { base, .. } if matches!(types[base].inner, TypeInner::Array { .. }));
            let is_variable =
                !matches!(function.expressions[base], Expression::Access { .. } | Expression::AccessIndex { .. });
            matches!(ty.pointer_space(), Some(AddressSpace::Storage { .. })) || (is_array && is_variable)
        }
        _ => true,
    }
}
