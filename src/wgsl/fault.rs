//! Asks naga what is wrong with some WGSL. It needs no device.

use wgpu::naga::{Scalar, Span, TypeInner, VectorSize, front::wgsl, valid};

/// The first fault's byte offset, if naga gives one before `end`, and its plain words.
pub(crate) fn first_fault(text: &str, end: usize) -> Option<(Option<usize>, String)> {
    let start = |span: Span| span.to_range().map(|range| range.start).filter(|&start| start < end);
    let module = match wgsl::parse_str(text) {
        Ok(module) => module,
        Err(error) => return Some((error.labels().find_map(|(span, _)| start(span)), plain(error.message()))),
    };
    let mut validator = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default());
    let error = validator.validate(&module).err()?;
    let first: &dyn std::error::Error = error.as_inner();
    let cause = std::iter::successors(Some(first), |cause| cause.source()).last().unwrap_or(first);
    // The first span is the whole declaration. Take the last within it: a use follows its definition.
    let whole = error.spans().find_map(|(span, _)| span.to_range()).unwrap_or_default();
    let misuse = error.spans().filter_map(|&(span, _)| start(span)).filter(|start| whole.contains(start)).max();
    Some((misuse, plain(&cause.to_string())))
}

/// naga's message with WGSL's names for types, and without its internal handles, such as `[3]`.
fn plain(message: &str) -> String {
    let is_handle = |word: &&str| {
        word.trim_start_matches("Some(")
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_end_matches([']', ')']).parse::<u32>().is_ok())
    };
    let mut message = message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    for (scalar, name) in [(Scalar::F32, "f32"), (Scalar::I32, "i32"), (Scalar::U32, "u32"), (Scalar::BOOL, "bool")] {
        let vectors = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad]
            .map(|size| (TypeInner::Vector { size, scalar }, format!("`vec{}<{name}>`", size as u8)));
        for (inner, name) in vectors.into_iter().chain([(TypeInner::Scalar(scalar), format!("`{name}`"))]) {
            message = message.replace(&format!("(of type {inner:?})"), &name).replace(&format!("{inner:?}"), &name);
        }
    }
    REWORDED.iter().fold(message, |message, (theirs, ours)| message.replace(theirs, ours))
}

/// For common mistakes whose message says little once the handles are gone.
const REWORDED: [(&str, &str); 5] = [
    ("The `return` expression None does not match the declared return type", "the function can end without a `return`"),
    ("The type of doesn't match the type stored in", "the two sides of this assignment differ in type"),
    (
        "Abstract types may only appear in constant expressions",
        "a whole number meets a fraction; convert it with `f32()`",
    ),
    ("`{AbstractFloat}`", "a fraction"),
    ("`{AbstractInt}`", "a whole number"),
];
