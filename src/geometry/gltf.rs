//! The triangles of a glTF or GLB file's scene, where its nodes and skins put them.
//!
//! The `gltf` crate trusts an accessor to be what the specification asks, so each is checked before it is read.

use std::sync::Arc;

use ::gltf::{
    Accessor, Document, Gltf, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    buffer,
    json::{self, validation::Validate},
    mesh::Mode,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{Mat4, Vec3};

use super::{
    Outcome,
    asset::ReadPart,
    mesh::{MAX_TRIANGLES, Mesh},
};

const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;

pub(super) fn read(bytes: &[u8], part: ReadPart<'_>, remarks: &mut Vec<String>) -> Outcome<Mesh> {
    let file = File::open(bytes, part)?;
    let (placements, mut mesh, mut vertices) = (file.placements()?, Mesh::default(), 0);
    for (node, &placement) in file.shown_nodes(&placements) {
        let joints = file.joints(&node, &placements)?;
        for primitive in node.mesh().iter().flat_map(::gltf::Mesh::primitives) {
            let positions = file.positions(&primitive, placement.matrix, &joints)?;
            vertices += positions.len() + 1;
            if vertices > MAX_VERTICES {
                return Err(format!("it has more than {MAX_VERTICES} vertices"));
            }
            match file.triangles(&primitive, positions.len())? {
                Some(triangles) => mesh.add(&positions, &triangles)?,
                None if remarks.is_empty() => remarks.push("its points and lines are left out".to_owned()),
                None => {}
            }
        }
    }
    Ok(mesh)
}

struct File {
    document: Document,
    buffers: Vec<Arc<[u8]>>,
}

#[derive(Clone, Copy)]
struct Placement {
    matrix: Mat4,
    /// The node at the top of its tree.
    root: usize,
}

impl File {
    fn open(bytes: &[u8], part: ReadPart<'_>) -> Outcome<Self> {
        if bytes.starts_with(b"glTF")
            && bytes.get(8..12).is_none_or(|length| bytemuck::pod_read_unaligned::<u32>(length) < 12)
        {
            return Err(invalid("its header is damaged"));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(invalid)?;
        validate(document.as_json())?;
        let blob = blob.map(Arc::<[u8]>::from);
        let contents = |buffer: buffer::Buffer<'_>| match buffer.source() {
            buffer::Source::Bin => blob.clone().ok_or_else(|| invalid("its binary chunk is missing")),
            buffer::Source::Uri(uri) => read_uri(uri, part),
        };
        Ok(Self { buffers: document.buffers().map(contents).collect::<Outcome<_>>()?, document })
    }

    /// Of each node, in the world.
    fn placements(&self) -> Outcome<Vec<Placement>> {
        let mut parents = vec![0_usize; self.document.nodes().len()];
        self.document.nodes().flat_map(|node| node.children()).for_each(|child| parents[child.index()] += 1);
        if parents.iter().any(|&count| count > 1) {
            return Err(invalid("a node has two parents"));
        }
        let tops = self.document.nodes().filter(|node| parents[node.index()] == 0);
        let mut due: Vec<_> =
            tops.map(|node| (Placement { matrix: Mat4::IDENTITY, root: node.index() }, node)).collect();
        let mut placements = vec![None; parents.len()];
        while let Some((parent, node)) = due.pop() {
            let own =
                Placement { matrix: parent.matrix * Mat4::from_cols_array_2d(&node.transform().matrix()), ..parent };
            placements[node.index()] = Some(own);
            due.extend(node.children().map(|child| (own, child)));
        }
        placements.into_iter().collect::<Option<_>>().ok_or_else(|| invalid("a node is its own ancestor"))
    }

    /// Those of its scene that have a mesh. With no scene, all that have one.
    fn shown_nodes<'a>(&'a self, placements: &'a [Placement]) -> impl Iterator<Item = (Node<'a>, &'a Placement)> {
        let scene = self.document.default_scene().or(self.document.scenes().next());
        let mut is_shown = vec![scene.is_none(); placements.len()];
        scene.iter().flat_map(|scene| scene.nodes()).for_each(|node| is_shown[placements[node.index()].root] = true);
        self.document
            .nodes()
            .zip(placements)
            .filter(move |(node, placement)| node.mesh().is_some() && is_shown[placement.root])
    }

    /// The matrix of each joint of the node's skin, if it has one.
    fn joints(&self, node: &Node<'_>, placements: &[Placement]) -> Outcome<Vec<Mat4>> {
        let Some(skin) = node.skin() else { return Ok(Vec::new()) };
        check(skin.inverse_bind_matrices(), Dimensions::Mat4, &[DataType::F32])?;
        let mut inverses =
            skin.reader(|buffer| self.contents(&buffer)).read_inverse_bind_matrices().into_iter().flatten();
        let matrix = |joint: Node<'_>| {
            placements[joint.index()].matrix
                * inverses.next().map_or(Mat4::IDENTITY, |inverse| Mat4::from_cols_array_2d(&inverse))
        };
        Ok(skin.joints().map(matrix).collect())
    }

    /// A skinned vertex goes with its joints, and not with its node.
    fn positions(&self, primitive: &Primitive<'_>, of_node: Mat4, joints: &[Mat4]) -> Outcome<Vec<Vec3>> {
        check(primitive.get(&Semantic::Positions), Dimensions::Vec3, &[DataType::F32])?;
        check(primitive.get(&Semantic::Joints(0)), Dimensions::Vec4, &[DataType::U8, DataType::U16])?;
        check(primitive.get(&Semantic::Weights(0)), Dimensions::Vec4, &[DataType::U8, DataType::U16, DataType::F32])?;
        let reader = primitive.reader(|buffer| self.contents(&buffer));
        let skinning = reader.read_joints(0).zip(reader.read_weights(0)).filter(|_| !joints.is_empty());
        let mut skinning = skinning.into_iter().flat_map(|(joints, weights)| joints.into_u16().zip(weights.into_f32()));
        let placed = |position: [f32; 3]| {
            let Some((own, weights)) = skinning.next() else { return of_node.transform_point3(position.into()) };
            let part = |(joint, weight): (u16, f32)| {
                Some(weight * joints.get(usize::from(joint))?.transform_point3(position.into()))
            };
            own.into_iter().zip(weights).filter_map(part).sum()
        };
        Ok(reader.read_positions().ok_or_else(cut_short)?.map(placed).collect())
    }

    /// `None` for points and lines.
    fn triangles(&self, primitive: &Primitive<'_>, vertices: usize) -> Outcome<Option<Vec<[u32; 3]>>> {
        check(primitive.indices(), Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
        let indices: Vec<u32> = match primitive.indices() {
            Some(_) => primitive
                .reader(|buffer| self.contents(&buffer))
                .read_indices()
                .ok_or_else(cut_short)?
                .into_u32()
                .collect(),
            None => (0..vertices as u32).collect(),
        };
        Ok(match primitive.mode() {
            Mode::Triangles => Some(indices.as_chunks().0.to_vec()),
            Mode::TriangleStrip => Some(indices.array_windows().copied().collect()),
            Mode::TriangleFan => {
                Some(indices.array_windows().map(|&[_, second, third]| [indices[0], second, third]).collect())
            }
            _ => None,
        })
    }

    fn contents(&self, buffer: &buffer::Buffer<'_>) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|bytes| &**bytes)
    }
}

/// It lets pass what doesn't concern shapes: extensions for materials, and positions without their bounds.
fn validate(root: &json::Root) -> Outcome<()> {
    let is_about_looks =
        |name: &&String| ["_materials_", "_texture_", "_lights_"].iter().any(|word| name.contains(word));
    if let Some(name) = root.extensions_required.iter().find(|name| !is_about_looks(name)) {
        return Err(format!(
            "it needs the glTF extension {name:.64}; export it again without compression or instancing"
        ));
    }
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

fn check(accessor: Option<Accessor<'_>>, dimensions: Dimensions, types: &[DataType]) -> Outcome<()> {
    let Some(accessor) = accessor else { return Ok(()) };
    // These bounds keep the crate's sums of them within 32 bits, which is all that a browser has.
    let is_sound = |view: &buffer::View<'_>, offset: usize| {
        view.stride().is_none_or(|stride| (accessor.size()..=252).contains(&stride))
            && [view.offset(), view.length(), offset].iter().all(|&bytes| bytes <= super::MAX_ASSET_BYTES)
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
    if holds {
        Ok(())
    } else {
        Err(invalid(format!("accessor {} has the wrong type or size for its use", accessor.index())))
    }
}

/// Only data that is in the URI, or a file beside this one. Nothing is fetched.
fn read_uri(uri: &str, part: ReadPart<'_>) -> Outcome<Arc<[u8]>> {
    match uri.split_once(':') {
        Some(("data", rest)) => {
            let decoded = rest.split_once(";base64,").and_then(|(_, digits)| BASE64_STANDARD.decode(digits).ok());
            decoded.map(Arc::from).ok_or_else(|| invalid("its embedded data is not base64"))
        }
        Some(_) => Err(format!("it names the address {uri:.100}; only files beside it are read")),
        None => part(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

fn invalid(sign: impl std::fmt::Display) -> String {
    format!("not a valid glTF file: {sign}")
}

fn cut_short() -> String {
    invalid("a mesh reaches past the end of its data")
}
