//! The base colours and textures of a glTF file's materials.

use std::{collections::HashMap, sync::Arc};

use ::gltf::{Primitive, Semantic, accessor::Dimensions};
use glam::{Vec2, Vec3, Vec4};

use super::{FRACTIONS, File, check, cut_short, read_uri};
use crate::geometry::{Model, Outcome, Paint, asset::ReadPart};

pub(super) struct Painter<'a> {
    file: &'a File,
    part: ReadPart<'a>,
    /// The model's texture for each of the file's images that has been tried.
    textures: HashMap<usize, Option<u8>>,
    pub remarks: Vec<String>,
}

impl<'a> Painter<'a> {
    pub fn new(file: &'a File, part: ReadPart<'a>) -> Self {
        Self { file, part, textures: HashMap::new(), remarks: Vec::new() }
    }

    /// One for each of `vertices`. It adds the texture to `model`.
    pub fn paints(&mut self, primitive: &Primitive<'_>, vertices: usize, model: &mut Model) -> Outcome<Vec<Paint>> {
        let (file, material) = (self.file, primitive.material());
        let written = material.index().map(|index| &file.document.as_json().materials[index].pbr_metallic_roughness);
        let textured = written.and_then(|written| written.base_color_texture.as_ref());
        let texture = textured.and_then(|info| self.texture(info.index.value(), model));
        let (set, colours) = (textured.map_or(0, |info| info.tex_coord), primitive.get(&Semantic::Colors(0)));
        let has_alpha = colours.as_ref().is_some_and(|colours| colours.dimensions() == Dimensions::Vec4);
        check(colours, if has_alpha { Dimensions::Vec4 } else { Dimensions::Vec3 }, FRACTIONS)?;
        check(primitive.get(&Semantic::TexCoords(set)), Dimensions::Vec2, FRACTIONS)?;

        let reader = primitive.reader(|buffer| file.contents(&buffer));
        let mut colours = reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgb_f32());
        let mut places = reader.read_tex_coords(set).into_iter().flat_map(|places| places.into_f32());
        let factor = Vec4::from(material.pbr_metallic_roughness().base_color_factor()).truncate();
        let paint = || Paint {
            colour: factor * colours.next().map_or(Vec3::ONE, Vec3::from),
            texture,
            uv: places.next().map_or(Vec2::ZERO, Vec2::from),
        };
        Ok(std::iter::repeat_with(paint).take(vertices).collect())
    }

    /// A shape serves without its texture, so one that can't be read is only remarked on.
    fn texture(&mut self, index: usize, model: &mut Model) -> Option<u8> {
        let image = self.file.document.as_json().textures.get(index)?.source.value();
        if !self.textures.contains_key(&image) {
            let added = self.image(image).and_then(|bytes| model.add_texture(&bytes));
            let remark = |problem| self.remarks.push(format!("a texture is left out: {problem}"));
            self.textures.insert(image, added.map_err(remark).ok());
        }
        self.textures[&image]
    }

    fn image(&self, index: usize) -> Outcome<Arc<[u8]>> {
        let document = &self.file.document;
        let image = document.as_json().images.get(index).ok_or("expected a PNG or JPEG")?;
        let Some(view) = image.buffer_view.and_then(|view| document.views().nth(view.value())) else {
            return read_uri(image.uri.as_deref().unwrap_or_default(), self.part);
        };
        let bytes = self.file.contents(&view.buffer()).and_then(|all| all.get(view.offset()..)?.get(..view.length()));
        bytes.map(Arc::from).ok_or_else(cut_short)
    }
}
