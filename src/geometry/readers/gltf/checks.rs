//! The `gltf` crate trusts a file to be what the specification asks, so each part is checked before it is read.

use ::gltf::{
    Accessor,
    accessor::{DataType, Dimensions},
    buffer,
    json::{self, validation::Validate},
};

use crate::geometry::{MAX_ASSET_BYTES, Parsed, model::MAX_VERTICES};

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// Those that may hold numbers from 0 to 1.
pub(super) const FRACTIONS: &[DataType] = &[DataType::U8, DataType::U16, DataType::F32];

/// Those that may hold coordinates, if the file is quantised.
pub(super) const NUMBERS: &[DataType] = &[DataType::I8, DataType::U8, DataType::I16, DataType::U16, DataType::F32];

/// It lets pass those that don't concern shapes.
pub(super) fn check_extensions(root: &json::Root) -> Parsed<()> {
    let is_known = |name: &&String| {
        ["_materials_", "_texture_", "_lights_"].iter().any(|word| name.contains(word))
            || MESHOPT.iter().chain(&[DRACO, "KHR_mesh_quantization"]).any(|known| name == known)
    };
    match root.extensions_required.iter().find(|name| !is_known(name)) {
        Some(name) => Err(format!("it needs the glTF extension {name:.64}; export it again without that")),
        None => Ok(()),
    }
}

/// It lets positions pass without their bounds.
pub(super) fn validate(root: &json::Root) -> Parsed<()> {
    let mut accessors =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if accessors.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(invalid("a mesh names an accessor that is not there"));
    }
    let mut first = None;
    root.validate(root, json::Path::new, &mut |path, error| {
        let path = path().to_string();
        let is_harmless = [".min", ".max"].iter().any(|end| path.ends_with(end))
            || ["extensionsRequired", "textures"].iter().any(|start| path.starts_with(start));
        if !is_harmless {
            first.get_or_insert(format!("{path:.200}: {error}"));
        }
    });
    first.map_or(Ok(()), |fault| Err(invalid(fault)))
}

pub(super) fn check(accessor: Option<Accessor<'_>>, dimensions: Dimensions, types: &[DataType]) -> Parsed<()> {
    let Some(accessor) = accessor else { return Ok(()) };
    // These bounds keep the crate's sums of them within 32 bits, which is all that a browser has.
    let is_sound = |view: &buffer::View<'_>, offset: usize| {
        view.stride().is_none_or(|stride| (accessor.size()..=252).contains(&stride))
            && [view.offset(), view.length(), offset].iter().all(|&bytes| bytes <= MAX_ASSET_BYTES)
    };
    let holds = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && (1..=MAX_VERTICES).contains(&accessor.count())
        && accessor.view().is_none_or(|view| is_sound(&view, accessor.offset()))
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            (1..=accessor.count()).contains(&sparse.count())
                && [indices.view(), values.view()].iter().all(|view| view.stride().is_none())
                && is_sound(&indices.view(), indices.offset())
                && is_sound(&values.view(), values.offset())
        });
    if !holds {
        return Err(invalid(format!("accessor {} has the wrong type or size for its use", accessor.index())));
    }
    // The crate would read it as one that is not there, and so drop a skin or colours in silence.
    let fits = accessor.view().is_none_or(|view| {
        let before_last = view.stride().unwrap_or(accessor.size()) as u64 * (accessor.count() as u64 - 1);
        before_last + (accessor.offset() + accessor.size()) as u64 <= view.length() as u64
    });
    if fits { Ok(()) } else { Err(cut_short()) }
}

pub(super) fn invalid(sign: impl std::fmt::Display) -> String {
    format!("not a valid glTF file: {sign}")
}

pub(super) fn cut_short() -> String {
    invalid("an accessor reaches past the end of its data")
}
