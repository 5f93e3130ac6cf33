//! MTL files, of which only the diffuse colours, their textures and the emitted colours are drawn. `tobj`'s own reader panics on a grey `Kd`, and
//! refuses a file for statements that are not needed here.

use std::collections::HashMap;

use glam::Vec3;

use super::{
    Parsed,
    statements::{keyword_and_rest, numbered_lines, triple, without_comment},
};
use crate::text::quoted;

#[derive(Default)]
pub(super) struct Material {
    pub colour: Option<Vec3>,
    pub glow: Option<Vec3>,
    /// Its path.
    pub texture: Option<String>,
}

/// By name.
pub(super) fn read(bytes: &[u8]) -> Parsed<HashMap<String, Material>> {
    let (text, mut materials) = (encoding_rs::UTF_8.decode(bytes).0, Vec::<(String, Material)>::new());
    for (number, line) in numbered_lines(&text) {
        match (keyword_and_rest(line), materials.last_mut()) {
            (("newmtl", name), _) => materials.push((name.to_owned(), Material::default())),
            (("Kd", rest), Some((_, material))) => {
                let rest = without_comment(rest);
                let colour = triple(rest).or(rest.parse().ok().map(Vec3::splat)).filter(|colour| colour.is_finite());
                let fault = || format!("line {number}: expected one number or three, found {}", quoted(rest));
                material.colour = Some(colour.ok_or_else(fault)?);
            }
            (("Ke", rest), Some((_, material))) => material.glow = triple(rest).filter(|glow| glow.is_finite()),
            (("map_Kd", rest), Some((_, material))) => material.texture = Some(without_options(rest).to_owned()),
            _ => {}
        }
    }
    Ok(materials.into_iter().collect())
}

/// Options such as `-s 2 2 1` or `-clamp on` come before the path, which may have spaces.
fn without_options(mut rest: &str) -> &str {
    let has_options = rest.starts_with('-');
    loop {
        let (word, after) = keyword_and_rest(rest);
        let is_option = word.starts_with('-') || ["on", "off"].contains(&word) || word.parse::<f32>().is_ok();
        if !has_options || !is_option || after.is_empty() {
            return rest;
        }
        rest = after;
    }
}
