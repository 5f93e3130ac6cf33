//! A mesh as it is drawn: triangles over vertices that have normals, colours and textures.

use std::io::Cursor;

use glam::{U8Vec4, U64Vec4, Vec2, Vec3, Vec4};
use image::{ImageReader, Limits, Rgba, RgbaImage, imageops};
use serde::{Deserialize, Serialize};

use super::Parsed;

pub(super) const MAX_TRIANGLES: usize = 1 << 22;
pub(super) const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
const MAX_TEXTURES: usize = 16;
/// Larger textures are scaled down to this.
const TEXTURE_SIDE: u32 = 1024;
const LARGEST_TEXTURE_SIDE: u32 = 8192;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Zero where the file has none. Its triangles are then shaded flat.
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Paint {
    /// Linear. It multiplies the texture's.
    pub colour: Vec3,
    pub texture: Option<u8>,
    /// Its place in the texture, from the top left.
    pub uv: Vec2,
    /// It shines in that colour, as a lit window does, whatever light falls on it.
    pub glows: bool,
}

impl Paint {
    pub(super) const fn plain(colour: Vec3) -> Self {
        Self { colour, texture: None, uv: Vec2::ZERO, glows: false }
    }

    /// Whether a material is best drawn by its own light alone. `colour` is `None` where a texture gives that.
    pub(super) fn outshines(glow: Vec3, colour: Option<Vec3>) -> bool {
        colour.is_some_and(|colour| glow.max_element() > 0.5 * colour.max_element())
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Model {
    pub triangles: Vec<[u32; 3]>,
    pub vertices: Vec<Vertex>,
    /// For each vertex.
    pub paints: Vec<Paint>,
    /// sRGB, and square. Where alpha is under a half, the surface is cut away.
    #[serde(with = "squares")]
    pub textures: Vec<RgbaImage>,
    /// Whether its file gives it any colour.
    pub is_coloured: bool,
    /// Whether any texture cuts something away.
    pub has_cut_outs: bool,
}

impl Model {
    /// Adds a part, whose triangles count its own vertices. One that has no paint is white.
    pub(super) fn add(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        paints: impl IntoIterator<Item = Paint>,
        triangles: &[[u32; 3]],
    ) -> Parsed<()> {
        let first = self.vertices.len();
        self.vertices.extend(vertices);
        self.paints.extend(paints.into_iter().take(self.vertices.len() - first));
        self.paints.resize(self.vertices.len(), Paint::plain(Vec3::ONE));
        self.is_coloured |=
            self.paints[first..].iter().any(|paint| paint.colour != Vec3::ONE || paint.texture.is_some());
        if self.triangles.len() + triangles.len() > MAX_TRIANGLES || self.vertices.len() > MAX_VERTICES {
            return Err(format!("it has more than {MAX_TRIANGLES} triangles or {MAX_VERTICES} vertices"));
        }
        if triangles.as_flattened().iter().any(|&index| index as usize >= self.vertices.len() - first) {
            return Err("a triangle names a vertex that is not there".to_owned());
        }
        self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first as u32 + index)));
        Ok(())
    }

    /// With only the vertices at these places, and other triangles over those.
    pub(super) fn part(&self, kept: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        let (vertices, paints) = kept.iter().map(|&at| (self.vertices[at as usize], self.paints[at as usize])).unzip();
        Self { triangles, vertices, paints, textures: self.textures.clone(), ..*self }
    }

    /// Decodes a PNG or a JPEG, and gives its place. What has an alpha below `cutoff` is cut away.
    pub(super) fn add_texture(&mut self, bytes: &[u8], cutoff: f32) -> Parsed<u8> {
        if self.textures.len() == MAX_TEXTURES {
            return Err(format!("only {MAX_TEXTURES} are drawn"));
        }
        let mut reader =
            ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_TEXTURE_SIDE), Some(LARGEST_TEXTURE_SIDE));
        reader.limits(limits);
        let image = reader.decode().map_err(|error| {
            format!("expected a PNG or JPEG of up to {LARGEST_TEXTURE_SIDE} pixels a side ({error})")
        })?;
        let side = image.width().max(image.height()).next_power_of_two().min(TEXTURE_SIDE);
        let mut image = image.into_rgba8();
        self.has_cut_outs |= cut_out(&mut image, cutoff);
        self.textures.push(imageops::thumbnail(&image, side, side));
        Ok(self.textures.len() as u8 - 1)
    }

    /// A triangle's mean linear colour, premultiplied by the share of it that is not cut away.
    pub(crate) fn colour_of(&self, triangle: [u32; 3]) -> Vec4 {
        /// A triangle is cut into this many rows of smaller ones, and sampled in the middle of each that points up.
        const ROWS: u32 = 4;
        let [first, second, third] = triangle.map(|index| self.paints[index as usize]);
        let textured = first.texture.map_or(Vec4::ONE, |place| {
            let texture = &self.textures[usize::from(place)];
            let sample = |(along, across): (u32, u32)| {
                let shares = (Vec2::new(along as f32, across as f32) + 1.0 / 3.0) / ROWS as f32;
                let uv = first.uv + shares.x * (second.uv - first.uv) + shares.y * (third.uv - first.uv);
                let texel = (uv.fract_gl() * texture.width() as f32).as_uvec2() % texture.width();
                let colour = Vec4::from(texture[(texel.x, texel.y)].0.map(f32::from)) / 255.0;
                linear_of(colour.truncate()).extend(1.0) * colour.w
            };
            let all = (0..ROWS).flat_map(|along| (0..ROWS - along).map(move |across| (along, across)));
            all.map(sample).sum::<Vec4>() / (ROWS * (ROWS + 1) / 2) as f32
        });
        textured * ((first.colour + second.colour + third.colour) / 3.0).extend(1.0)
    }
}

/// Makes each pixel opaque or clear, and returns whether any is clear. An image that would be wholly cut away, as that of
/// a pane of glass would, stays whole.
fn cut_out(image: &mut RgbaImage, cutoff: f32) -> bool {
    let is_kept = |pixel: &Rgba<u8>| f32::from(pixel[3]) >= 255.0 * cutoff;
    let sum: U64Vec4 =
        (image.pixels().filter(|pixel| is_kept(pixel))).map(|pixel| U8Vec4::from(pixel.0).with_w(1).as_u64vec4()).sum();
    for pixel in image.pixels_mut() {
        // The colour of what is clear is often black, and would darken the edges as the texture is scaled down.
        *pixel = match is_kept(pixel) || sum.w == 0 {
            true => Rgba([pixel[0], pixel[1], pixel[2], u8::MAX]),
            false => Rgba((sum / sum.w).with_w(0).as_u8vec4().into()),
        };
    }
    (1..image.pixels().len() as u64).contains(&sum.w)
}

/// Square images, as their bytes alone.
mod squares {
    use image::RgbaImage;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(images: &[RgbaImage], output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(images.iter().map(RgbaImage::as_raw))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Vec<RgbaImage>, D::Error> {
        let image = |bytes: Vec<u8>| {
            let side = (bytes.len() as u32 / 4).isqrt();
            RgbaImage::from_raw(side, side, bytes)
        };
        Ok(Vec::deserialize(input)?.into_iter().filter_map(image).collect())
    }
}

/// Decodes sRGB.
pub(crate) fn linear_of(srgb: Vec3) -> Vec3 {
    srgb.map(|part| if part < 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) })
}

/// Encodes sRGB.
pub(crate) fn srgb_of(linear: Vec3) -> Vec3 {
    linear.map(|part| if part < 0.003_130_8 { part * 12.92 } else { 1.055 * part.powf(2.4_f32.recip()) - 0.055 })
}

/// The centre and the size of the box that holds these points.
pub(crate) fn bounds_of(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    (low.midpoint(high), high - low)
}
