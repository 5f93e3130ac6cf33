//! A model as the attributes of a `Mesh`. A text file can't hold its textures, so each triangle gets its mean colour.

use std::io::{self, Write};

use glam::Vec3;

use super::text::{list, triple};
use crate::geometry::{Model, Vertex};

/// All but its points. `tint` multiplies its colours.
pub(super) fn write_surface(file: &mut impl Write, model: &Model, tint: Vec3) -> io::Result<()> {
    let colour = |&triangle: &[u32; 3]| {
        let mean = model.colour_of(triangle);
        let Vec3 { x, y, z } = (tint * mean.truncate() / mean.w.max(1e-6)).min(Vec3::ONE);
        format!("({x:.4}, {y:.4}, {z:.4})")
    };
    writeln!(file, "        uniform token subdivisionScheme = \"none\"\n        uniform bool doubleSided = true")?;
    writeln!(file, "        int[] faceVertexCounts = {}", list(model.triangles.iter().map(|_| "3".to_owned())))?;
    let indices = model.triangles.as_flattened().iter().map(u32::to_string);
    writeln!(file, "        int[] faceVertexIndices = {}", list(indices))?;
    let colours = list(model.triangles.iter().map(colour));
    writeln!(file, "        color3f[] primvars:displayColor = {colours} (interpolation = \"uniform\")")?;
    if !model.textures.is_empty() {
        // USD counts from a texture's bottom.
        let places = list(model.paints.iter().map(|paint| format!("({:?}, {:?})", paint.uv.x, 1.0 - paint.uv.y)));
        writeln!(file, "        texCoord2f[] primvars:st = {places} (interpolation = \"vertex\")")?;
    }
    Ok(())
}

/// One shape of it, with a normal for each corner.
pub(super) fn write_points(file: &mut impl Write, model: &Model, vertices: &[Vertex]) -> io::Result<()> {
    writeln!(file, "        point3f[] points = {}", list(vertices.iter().map(|vertex| triple(vertex.position))))?;
    let normals = model.triangles.iter().flat_map(|triangle| {
        let corners @ [first, second, third] = triangle.map(|index| vertices[index as usize]);
        let flat = (second.position - first.position).cross(third.position - first.position).normalize_or(Vec3::Y);
        corners.map(|corner| corner.normal.normalize_or(flat))
    });
    let normals = list(normals.map(|Vec3 { x, y, z }| format!("({x:.3}, {y:.3}, {z:.3})")));
    writeln!(file, "        normal3f[] normals = {normals} (interpolation = \"faceVarying\")")
}

/// A matt material that shows the colours of whatever is bound to it. It lies at `path`, which ends in `Look`.
pub(super) fn write_material(file: &mut impl Write, path: &str) -> io::Result<()> {
    writeln!(
        file,
        r#"    def Material "Look"
    {{
        token outputs:surface.connect = <{path}/Surface.outputs:surface>
        def Shader "Surface"
        {{
            uniform token info:id = "UsdPreviewSurface"
            color3f inputs:diffuseColor.connect = <{path}/Colour.outputs:result>
            float inputs:roughness = 0.7
            token outputs:surface
        }}
        def Shader "Colour"
        {{
            uniform token info:id = "UsdPrimvarReader_float3"
            string inputs:varname = "displayColor"
            float3 outputs:result
        }}
    }}"#
    )
}

/// What a prim that has a material must say in its brackets.
pub(super) const BINDS: &str = "prepend apiSchemas = [\"MaterialBindingAPI\"]";
