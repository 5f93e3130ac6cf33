//! The base colours and textures of a glTF file's materials.

use std::{collections::HashMap, sync::Arc};

use ::gltf::{Primitive, Semantic, accessor::Dimensions, json, json::validation::Checked, material::AlphaMode};
use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{FRACTIONS, File, check, cut_short, read_uri};
use crate::geometry::{Model, Paint, Parsed, ReadPart};

pub(super) struct Painter<'a> {
    file: &'a File,
    part: ReadPart<'a>,
    /// The model's texture for each of the file's images that has been tried, with the bits of its cutoff.
    textures: HashMap<(usize, u32), Option<u8>>,
    pub remarks: Vec<String>,
}

impl<'a> Painter<'a> {
    pub fn new(file: &'a File, part: ReadPart<'a>) -> Self {
        Self { file, part, textures: HashMap::new(), remarks: Vec::new() }
    }

    /// One for each of `vertices`. It adds the texture to `model`.
    pub fn paints(&mut self, primitive: &Primitive<'_>, vertices: usize, model: &mut Model) -> Parsed<Vec<Paint>> {
        let file = self.file;
        let written = primitive.material().index().map(|index| &file.document.as_json().materials[index]);
        let (factor, textured) = written.map_or((Vec4::ONE, None), base_of);
        let cutoff = written.map_or(0.0, |material| cutoff_of(material, factor.w));
        let texture = textured.and_then(|info| self.texture(info.index.value(), cutoff, model));
        let glow = written.filter(|own| own.emissive_texture.is_none()).map(|own| Vec3::from(own.emissive_factor.0));
        let glow = glow.filter(|&glow| Paint::outshines(glow, texture.is_none().then_some(factor.truncate())));
        let moved = textured.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref());
        let set = moved.and_then(|moved| moved.tex_coord).or(textured.map(|info| info.tex_coord)).unwrap_or(0);
        let to_texture = moved.map_or(Affine2::IDENTITY, |moved| {
            // Its v points down, so its angles go the other way.
            Affine2::from_scale_angle_translation(moved.scale.0.into(), -moved.rotation.0, moved.offset.0.into())
        });
        let colours = primitive.get(&Semantic::Colors(0));
        let has_alpha = colours.as_ref().is_some_and(|colours| colours.dimensions() == Dimensions::Vec4);
        check(colours, if has_alpha { Dimensions::Vec4 } else { Dimensions::Vec3 }, FRACTIONS)?;

        let reader = primitive.reader(|buffer| file.contents(&buffer));
        let mut colours = reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgb_f32());
        let mut places = file.numbers::<2>(primitive.get(&Semantic::TexCoords(set)))?.into_iter();
        let paint = || Paint {
            colour: glow.unwrap_or_else(|| factor.truncate() * colours.next().map_or(Vec3::ONE, Vec3::from)),
            glows: glow.is_some(),
            texture,
            uv: to_texture.transform_point2(places.next().map_or(Vec2::ZERO, Vec2::from)),
        };
        Ok(std::iter::repeat_with(paint).take(vertices).collect())
    }

    /// A shape serves without its texture, so one that can't be read is only remarked on.
    fn texture(&mut self, index: usize, cutoff: f32, model: &mut Model) -> Option<u8> {
        let image = self.file.document.as_json().textures.get(index)?.source.value();
        let key = (image, cutoff.to_bits());
        if !self.textures.contains_key(&key) {
            let added = self.image(image).and_then(|bytes| model.add_texture(&bytes, cutoff));
            let remark = |problem| self.remarks.push(format!("a texture is left out: {problem}"));
            self.textures.insert(key, added.map_err(remark).ok());
        }
        self.textures[&key]
    }

    fn image(&self, index: usize) -> Parsed<Arc<[u8]>> {
        let document = &self.file.document;
        let image = document.as_json().images.get(index).ok_or("expected a PNG or JPEG")?;
        let Some(view) = image.buffer_view.and_then(|view| document.views().nth(view.value())) else {
            return read_uri(image.uri.as_deref().unwrap_or_default(), self.part);
        };
        let bytes = self.file.contents(&view.buffer()).and_then(|all| all.get(view.offset()..)?.get(..view.length()));
        bytes.map(Arc::from).ok_or_else(cut_short)
    }
}

/// The least alpha of its texture that shows. Blending is drawn as a mask, and an opaque material ignores alpha.
fn cutoff_of(material: &json::Material, alpha: f32) -> f32 {
    match material.alpha_mode {
        Checked::Valid(AlphaMode::Mask) => material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) / alpha,
        Checked::Valid(AlphaMode::Blend) => 0.5,
        _ => 0.0,
    }
}

/// Its colour and its texture. Older exporters give those under specular and glossiness.
fn base_of(material: &json::Material) -> (Vec4, Option<&json::texture::Info>) {
    let usual = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(older) => (older.diffuse_factor.0.into(), older.diffuse_texture.as_ref()),
        None => (usual.base_color_factor.0.into(), usual.base_color_texture.as_ref()),
    }
}
