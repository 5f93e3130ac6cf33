//! How bright a picture is, from place to place.

use glam::{UVec2, Vec3};

use super::{Parsed, linear_of, picture::decode_png, srgb_of};

/// How much red, green and blue light add to the luminance, by Rec. 709.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

pub(super) fn in_cells(png: &[u8], cells: UVec2) -> Parsed<Vec<f32>> {
    // The ninth byte of the header's data is the depth of a channel.
    let width = if png.get(24) == Some(&16) { 2 } else { 1 };
    let (pixels, size) = decode_png(png, png::Transformations::EXPAND)?;
    let level = |bytes: &[u8]| f32::from(u16::from_be_bytes([bytes[0], bytes[width - 1]])) / f32::from(u16::MAX);
    let of_pixel = |pixel: &[u8]| {
        let channel = |index: usize| level(&pixel[index * width..]);
        let colour =
            if pixel.len() == 2 * width { Vec3::splat(channel(0)) } else { Vec3::from([0, 1, 2].map(channel)) };
        let is_grey = colour == Vec3::splat(colour.x);
        let grey = if is_grey { colour.x } else { srgb_of(Vec3::splat(linear_of(colour).dot(LUMINANCE))).x };
        grey * level(&pixel[pixel.len() - width..])
    };
    let row_bytes = pixels.len() / size.y as usize;
    let of_row = |row: &[u8]| {
        let levels: Vec<f32> = row.chunks(row_bytes / size.x as usize).map(of_pixel).collect();
        Vec::from_iter((0..cells.x).map(|cell| mean_over(cell, cells.x, size.x, |pixel| levels[pixel])))
    };
    let rows: Vec<_> = pixels.chunks(row_bytes).map(of_row).collect();
    let in_row = |y| (0..cells.x as usize).map(move |x| (x, y));
    Ok((0..cells.y).flat_map(in_row).map(|(x, y)| mean_over(y, cells.y, size.y, |row| rows[row][x])).collect())
}

/// Over one of `cells` equal parts of a line of `pixels`. A pixel counts for as much of it as it covers.
fn mean_over(cell: u32, cells: u32, pixels: u32, level: impl Fn(usize) -> f32) -> f32 {
    // In these units a pixel is `cells` long.
    let ([cells, pixels], cell) = ([cells, pixels].map(u64::from), u64::from(cell));
    let (low, high) = (cell * pixels, (cell + 1) * pixels);
    let covered = |pixel: u64| (high.min((pixel + 1) * cells) - low.max(pixel * cells)) as f64;
    let sum: f64 =
        (low / cells..high.div_ceil(cells)).map(|pixel| covered(pixel) * f64::from(level(pixel as usize))).sum();
    (sum / pixels as f64) as f32
}
