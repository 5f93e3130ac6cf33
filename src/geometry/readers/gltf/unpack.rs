//! Meshes that are compressed with meshopt or Draco. Each is given plain buffers, so that the rest reads as usual.

use std::{collections::HashMap, sync::Arc};

use ::gltf::json::{
    self, Index,
    accessor::{ComponentType, GenericComponentType, Type},
    validation::{Checked, USize64},
};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::checks::{DRACO, MESHOPT, cut_short, invalid};
use crate::geometry::{
    MAX_ASSET_BYTES, Parsed,
    model::{MAX_TRIANGLES, MAX_VERTICES},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meshopt {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u8,
    count: u32,
    mode: String,
    #[serde(default)]
    filter: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Draco {
    buffer_view: usize,
    attributes: HashMap<String, u32>,
}

pub(super) fn unpack(root: &mut json::Root, buffers: &mut Vec<Arc<[u8]>>) -> Parsed<()> {
    let mut unpacker = Unpacker { room: MAX_ASSET_BYTES as u64, root, buffers };
    (0..unpacker.root.buffer_views.len()).try_for_each(|view| unpacker.unpack_view(view))?;
    let mut meshes = std::mem::take(&mut unpacker.root.meshes);
    meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives).try_for_each(|own| unpacker.unpack_primitive(own))?;
    root.meshes = meshes;
    Ok(())
}

struct Unpacker<'a> {
    root: &'a mut json::Root,
    buffers: &'a mut Vec<Arc<[u8]>>,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl Unpacker<'_> {
    fn unpack_view(&mut self, place: usize) -> Parsed<()> {
        let extensions = self.root.buffer_views[place].extensions.as_ref();
        let Some(given) = extensions.and_then(|all| MESHOPT.iter().find_map(|name| all.others.get(*name))) else {
            return Ok(());
        };
        let given = Meshopt::deserialize(given).map_err(invalid)?;
        self.reserve(u64::from(given.count) * u64::from(given.byte_stride))?;
        let bytes = given.decode(self.bytes(given.buffer, given.byte_offset, given.byte_length)?);
        let plain = self.add(bytes.ok_or_else(|| invalid("its meshopt data is damaged"))?);
        let view = &mut self.root.buffer_views[place];
        *view = json::buffer::View { byte_stride: view.byte_stride, ..plain };
        Ok(())
    }

    fn unpack_primitive(&mut self, primitive: &mut json::mesh::Primitive) -> Parsed<()> {
        let Some(given) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO)) else { return Ok(()) };
        let given = Draco::deserialize(given).map_err(invalid)?;
        let view = self.root.buffer_views.get(given.buffer_view).ok_or_else(cut_short)?;
        let bytes = self.bytes(view.buffer.value(), view.byte_offset.unwrap_or_default().0, view.byte_length.0)?;
        let limits = DecodeLimits::default().with_max_points(MAX_VERTICES as u64).with_max_faces(MAX_TRIANGLES as u64);
        let (mut input, mut mesh) =
            (DecoderBuffer::new(bytes).with_limits(limits.with_max_decoded_bytes(self.room)), Mesh::new());
        let damaged = || invalid("its Draco data is damaged");
        MeshDecoder::new().decode(&mut input, &mut mesh).map_err(|error| format!("{} ({error})", damaged()))?;

        let indices: Vec<_> = mesh.faces().as_flattened().iter().flat_map(|index| index.0.to_le_bytes()).collect();
        primitive.mode = Checked::Valid(json::mesh::Mode::Triangles);
        let own = primitive.indices.ok_or_else(|| invalid("a Draco mesh has no accessor for its indices"))?;
        self.fill(own, indices, ComponentType::U32, 3 * mesh.num_faces())?;
        for (name, &own) in &primitive.attributes {
            let Some(&id) = given.attributes.get(&name.to_string()) else { continue };
            let attribute = mesh.attribute_by_unique_id(id).ok_or_else(damaged)?;
            let (bytes, kind) = plain_values(attribute, mesh.num_points()).ok_or_else(damaged)?;
            self.fill(own, bytes, kind, mesh.num_points())?;
        }
        Ok(())
    }

    fn fill(&mut self, place: Index<json::Accessor>, bytes: Vec<u8>, kind: ComponentType, count: usize) -> Parsed<()> {
        self.reserve(bytes.len() as u64)?;
        let (length, view) = (bytes.len(), self.add(bytes));
        let view = self.root.push(view);
        let fits = |own: &&mut json::Accessor| matches!(own.type_, Checked::Valid(shape) if Type::multiplicity(&shape) * kind.size() * count == length);
        let own = self.root.accessors.get_mut(place.value()).filter(fits);
        let own = own.ok_or_else(|| invalid("its Draco data doesn't match its accessors"))?;
        (own.buffer_view, own.byte_offset, own.count) = (Some(view), None, count.into());
        own.component_type = Checked::Valid(GenericComponentType(kind));
        Ok(())
    }

    /// Adds a buffer, and gives a view of it.
    fn add(&mut self, bytes: Vec<u8>) -> json::buffer::View {
        let (byte_length, (name, extensions, extras)) = (USize64::from(bytes.len()), Default::default());
        self.buffers.push(bytes.into());
        let buffer = self.root.push(json::Buffer { byte_length, uri: None, name, extensions, extras });
        let (byte_offset, byte_stride, name, target, extensions, extras) = Default::default();
        json::buffer::View { buffer, byte_length, byte_offset, byte_stride, name, target, extensions, extras }
    }

    fn reserve(&mut self, bytes: u64) -> Parsed<()> {
        let too_much = || format!("unpacked, it has more than the {} MiB allowed", MAX_ASSET_BYTES >> 20);
        self.room = self.room.checked_sub(bytes).ok_or_else(too_much)?;
        Ok(())
    }

    fn bytes(&self, buffer: usize, offset: u64, length: u64) -> Parsed<&[u8]> {
        let part = || self.buffers.get(buffer)?.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?);
        part().ok_or_else(cut_short)
    }
}

impl Meshopt {
    /// The decoders trust the sizes to be those that the specification allows.
    fn decode(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        if self.mode != "ATTRIBUTES" {
            let mut indices = vec![0_u32; count * usize::from([2, 4].contains(&stride))];
            match self.mode.as_str() {
                "TRIANGLES" if count.is_multiple_of(3) => indexcodec::decode_index_buffer(&mut indices, packed).ok()?,
                "INDICES" => indexcodec::decode_index_sequence(&mut indices, packed).ok()?,
                _ => return None,
            }
            return Some(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect());
        }
        (stride > 0 && stride.is_multiple_of(4)).then_some(())?;
        let mut words = vec![0_u32; count * stride / 4];
        vertexcodec::decode_vertex_buffer(bytemuck::cast_slice_mut(&mut words), count, stride, packed).ok()?;
        match (self.filter.as_str(), stride) {
            ("" | "NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(bytemuck::cast_slice_mut(&mut words)),
            ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(bytemuck::cast_slice_mut(&mut words)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(bytemuck::cast_slice_mut(&mut words)),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(bytemuck::cast_slice_mut(&mut words)),
            ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
            _ => return None,
        }
        Some(bytemuck::cast_slice(&words).to_vec())
    }
}

/// One for each point, where Draco keeps those that are alike only once.
fn plain_values(attribute: &PointAttribute, points: usize) -> Option<(Vec<u8>, ComponentType)> {
    let kind = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        _ => return None,
    };
    let (size, mut bytes) = (kind.size() * usize::from(attribute.num_components()), Vec::new());
    (attribute.num_components() <= 4).then_some(())?;
    for point in 0..points as u32 {
        let start =
            (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(attribute.byte_stride() as usize)?;
        bytes.extend(attribute.buffer().data().get(start..)?.get(..size)?);
    }
    Some((bytes, kind))
}
