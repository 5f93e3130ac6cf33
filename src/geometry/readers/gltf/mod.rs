//! A glTF or GLB file's scene, where its nodes, skins and morph targets put it.

mod camera;
mod checks;
mod clip;
mod paint;
mod unpack;

use std::sync::Arc;

use ::gltf::{
    Accessor, Document, Gltf, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions, Item, Iter},
    buffer, json,
    mesh::Mode,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{Mat3, Mat4, Vec3};

use super::{Model, Parsed, ReadPart, Vertex, model::MAX_VERTICES};
use checks::{FRACTIONS, MESHOPT, NUMBERS, check, check_extensions, cut_short, invalid, validate};
use clip::Pose;
use paint::Painter;

/// The most joints, indices and moves by morph targets in one pose. A small file may use the same ones again and again.
const MOST_WORK: u64 = 3 * MAX_VERTICES as u64;
const MOST_JOINT_SETS: u32 = 8;

pub(super) struct File {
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
    /// As it stands before any clip plays.
    pub fn model(&self, part: ReadPart<'_>, remarks: &mut Vec<String>) -> Parsed<Model> {
        let (mut model, mut painter, mut has_lines) = (Model::default(), Painter::new(self, part), false);
        self.for_each_primitive(&Pose::default(), |primitive, vertices| {
            let triangles = self.triangles(primitive, vertices.len())?;
            has_lines |= triangles.is_none();
            let paints = painter.paints(primitive, vertices.len(), &mut model)?;
            model.add(vertices, paints, &triangles.unwrap_or_default())
        })?;
        remarks.extend(has_lines.then(|| "its points and lines are left out".to_owned()));
        remarks.extend(painter.remarks);
        Ok(model)
    }

    pub fn open(bytes: &[u8], part: ReadPart<'_>) -> Parsed<Self> {
        if bytes.starts_with(b"glTF")
            && bytes.get(8..12).is_none_or(|length| bytemuck::pod_read_unaligned::<u32>(length) < 12)
        {
            return Err(invalid("its header is damaged"));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(invalid)?;
        let (mut root, blob) = (document.into_json(), blob.map(Arc::<[u8]>::from));
        check_extensions(&root)?;
        let is_packed =
            |all: &json::extensions::buffer::Buffer| MESHOPT.iter().any(|name| all.others.contains_key(*name));
        let contents = |buffer: &json::Buffer| match &buffer.uri {
            // It only stands in for compressed data.
            _ if buffer.extensions.as_ref().is_some_and(is_packed) => Ok(Arc::default()),
            Some(uri) => read_uri(uri, part),
            None => blob.clone().ok_or_else(|| invalid("its binary chunk is missing")),
        };
        let mut buffers: Vec<_> = root.buffers.iter().map(contents).collect::<Parsed<_>>()?;
        unpack::unpack(&mut root, &mut buffers)?;
        validate(&root)?;
        let document = Document::from_json_without_validation(root);
        let fits = |view: buffer::View<'_>| {
            view.offset().saturating_add(view.length()) <= buffers[view.buffer().index()].len()
        };
        if document.views().all(fits) { Ok(Self { document, buffers }) } else { Err(cut_short()) }
    }

    /// Visits each that its scene shows, in a fixed order, with its vertices in the world.
    fn for_each_primitive(
        &self,
        pose: &Pose,
        mut visit: impl FnMut(&Primitive<'_>, Vec<Vertex>) -> Parsed<()>,
    ) -> Parsed<()> {
        let (placements, mut count, mut work) = (self.placements(pose)?, 0, 0_u64);
        for (node, &placement) in self.shown_nodes(&placements) {
            let (joints, weights) = (self.joints(&node, &placements)?, pose.weights(&node));
            for primitive in node.mesh().iter().flat_map(::gltf::Mesh::primitives) {
                work = work.saturating_add(work_on(&primitive, &weights)).saturating_add(joints.len() as u64);
                if work > MOST_WORK {
                    return Err("its nodes use too many morph targets, joints or indices in all; simplify it".into());
                }
                let mut vertices = self.morphed(&primitive, &weights)?;
                count += vertices.len() + 1;
                if count > MAX_VERTICES {
                    return Err(format!("it has more than {MAX_VERTICES} vertices"));
                }
                self.place(&primitive, &mut vertices, placement.matrix, &joints)?;
                visit(&primitive, vertices)?;
            }
        }
        Ok(())
    }

    /// Of each node, in the world.
    fn placements(&self, pose: &Pose) -> Parsed<Vec<Placement>> {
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
            let own = Placement { matrix: parent.matrix * pose.matrix(&node), ..parent };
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
        let placed = self.document.nodes().zip(placements);
        placed.filter(move |(node, placement)| node.mesh().is_some() && is_shown[placement.root])
    }

    /// The matrix of each joint of the node's skin, if it has one.
    fn joints(&self, node: &Node<'_>, placements: &[Placement]) -> Parsed<Vec<Mat4>> {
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

    /// Its vertices, with these weights on its morph targets.
    fn morphed(&self, primitive: &Primitive<'_>, weights: &[f32]) -> Parsed<Vec<Vertex>> {
        let vectors = |accessor| self.numbers::<3>(accessor).map(|all| all.into_iter().map(Vec3::from));
        let mut normals = vectors(primitive.get(&Semantic::Normals))?;
        let vertex = |position| Vertex { position, normal: normals.next().unwrap_or_default() };
        let mut vertices: Vec<_> = vectors(primitive.get(&Semantic::Positions))?.map(vertex).collect();
        for (target, &weight) in primitive.morph_targets().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            vertices.iter_mut().zip(vectors(target.positions())?).for_each(|(own, by)| own.position += weight * by);
            vertices.iter_mut().zip(vectors(target.normals())?).for_each(|(own, by)| own.normal += weight * by);
        }
        Ok(vertices)
    }

    /// A skinned vertex goes with its joints, and not with its node.
    fn place(&self, primitive: &Primitive<'_>, vertices: &mut [Vertex], of_node: Mat4, joints: &[Mat4]) -> Parsed<()> {
        let (reader, mut skinned) = (primitive.reader(|buffer| self.contents(&buffer)), Vec::new());
        // Each set has four joints for a vertex.
        for set in (0..MOST_JOINT_SETS).filter(|_| !joints.is_empty()) {
            check(primitive.get(&Semantic::Joints(set)), Dimensions::Vec4, &[DataType::U8, DataType::U16])?;
            check(primitive.get(&Semantic::Weights(set)), Dimensions::Vec4, FRACTIONS)?;
            let Some((own, weights)) = reader.read_joints(set).zip(reader.read_weights(set)) else { break };
            skinned.resize(vertices.len(), Mat4::ZERO);
            for (sum, (own, weights)) in skinned.iter_mut().zip(own.into_u16().zip(weights.into_f32())) {
                let part = |(joint, weight): (u16, f32)| Some(*joints.get(usize::from(joint))? * weight);
                *sum += own.into_iter().zip(weights).filter_map(part).sum::<Mat4>();
            }
        }
        for (index, Vertex { position, normal }) in vertices.iter_mut().enumerate() {
            // Weights that were rounded or cut off don't sum to 1.
            let matrix = skinned.get(index).filter(|sum| sum.w_axis.w > 0.0).map_or(of_node, |sum| *sum / sum.w_axis.w);
            // The cofactors carry normals, and unlike an inverse always exist.
            let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(matrix);
            *normal = (Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal).normalize_or_zero();
            *position = (matrix * position.extend(1.0)).truncate();
        }
        Ok(())
    }

    /// `None` for points and lines.
    fn triangles(&self, primitive: &Primitive<'_>, vertices: usize) -> Parsed<Option<Vec<[u32; 3]>>> {
        check(primitive.indices(), Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
        let reader = primitive.reader(|buffer| self.contents(&buffer));
        let indices: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or_else(cut_short)?.into_u32().collect(),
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

    /// Vectors of any type that a quantised file may have. An accessor that is not there gives none.
    fn numbers<const N: usize>(&self, accessor: Option<Accessor<'_>>) -> Parsed<Vec<[f32; N]>>
    where
        [i8; N]: Item,
        [u8; N]: Item,
        [i16; N]: Item,
        [u16; N]: Item,
        [f32; N]: Item,
    {
        check(accessor.clone(), if N == 2 { Dimensions::Vec2 } else { Dimensions::Vec3 }, NUMBERS)?;
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        match accessor.data_type() {
            DataType::I8 => self.scaled(accessor, i8::MAX),
            DataType::U8 => self.scaled(accessor, u8::MAX),
            DataType::I16 => self.scaled(accessor, i16::MAX),
            DataType::U16 => self.scaled(accessor, u16::MAX),
            _ => self.scaled(accessor, 1.0_f32),
        }
    }

    fn scaled<T: Into<f32>, const N: usize>(&self, accessor: Accessor<'_>, full: T) -> Parsed<Vec<[f32; N]>>
    where
        [T; N]: Item,
    {
        let unit = if accessor.normalized() { full.into() } else { 1.0 };
        let all = Iter::<[T; N]>::new(accessor, |buffer| self.contents(&buffer)).ok_or_else(cut_short)?;
        Ok(all.map(|own| own.map(|part| part.into() / unit)).collect())
    }

    fn contents(&self, buffer: &buffer::Buffer<'_>) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|bytes| &**bytes)
    }
}

/// Towards [`MOST_WORK`]. A count that no accessor may have is left for [`check`] to name.
fn work_on(primitive: &Primitive<'_>, weights: &[f32]) -> u64 {
    let count = |accessor: Option<Accessor<'_>>| accessor.map_or(0, |own| own.count().min(MAX_VERTICES) as u64);
    let targets = primitive.morph_targets().len();
    let in_use = weights.iter().take(targets).filter(|&&weight| weight != 0.0).count() as u64;
    (targets + weights.len()) as u64 + count(primitive.indices()) + in_use * count(primitive.get(&Semantic::Positions))
}

/// Only data that is in the URI, or a file beside this one. Nothing is fetched.
fn read_uri(uri: &str, part: ReadPart<'_>) -> Parsed<Arc<[u8]>> {
    match uri.split_once(':') {
        Some(("data", rest)) => {
            let decoded = rest.split_once(";base64,").and_then(|(_, digits)| BASE64_STANDARD.decode(digits).ok());
            decoded.map(Arc::from).ok_or_else(|| invalid("its embedded data is not base64"))
        }
        Some(_) => Err(format!("it names the address {uri:.100}; only files beside it are read")),
        None => part(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}
