//! HDR, EXR, JPEG and PNG pictures, as light.

use std::io::Cursor;

use glam::{UVec2, Vec3};
use image::{ColorType, ImageReader, Limits};

use super::{Parsed, linear_of, picture::LARGEST_PICTURE};
use crate::geometry::Panorama;

pub(super) fn panorama(bytes: &[u8]) -> Parsed<Panorama> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_PICTURE), Some(LARGEST_PICTURE / 2));
    limits.max_alloc = Some(1 << 30);
    reader.limits(limits);
    let image = reader.decode().map_err(|error| {
        let half = LARGEST_PICTURE / 2;
        format!("expected an HDR, EXR, JPEG or PNG picture of up to {LARGEST_PICTURE} by {half} pixels ({error})")
    })?;
    let (size, is_hdr) =
        (UVec2::new(image.width(), image.height()), matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F));
    if size.min_element() == 0 {
        return Err("it has no pixels".to_owned());
    }
    let pixels = if is_hdr {
        image.into_rgb32f().pixels().map(|pixel| Vec3::from(pixel.0)).collect()
    } else {
        let decoded: Vec<_> =
            (0..=u16::MAX).map(|level| linear_of(Vec3::splat(f32::from(level) / 65_535.0)).x).collect();
        image.into_rgb16().pixels().map(|pixel| Vec3::from(pixel.0.map(|level| decoded[usize::from(level)]))).collect()
    };
    Ok(Panorama::new(pixels, size, is_hdr))
}
