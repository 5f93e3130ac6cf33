//! SVG files, drawn into a mask.

use glam::Vec2;
use resvg::{
    tiny_skia::Transform,
    usvg::{self, Group, Node, Paint},
};

use super::{
    Parsed,
    mask::{Mask, SIDE},
    picture::{Bitmap, LARGEST_PICTURE},
};

/// As many as the largest PNG has.
const MOST_PIXELS_HELD: f32 = (LARGEST_PICTURE * LARGEST_PICTURE) as f32;

pub(super) fn read(bytes: &[u8], remarks: &mut Vec<String>) -> Parsed<Bitmap> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = usvg::roxmltree::Document::parse_with_options(&text, options).map_err(invalid)?;
    for (tag, remark) in [
        ("text", "its text is left out; convert that to outlines"),
        ("image", "the pictures in it are left out; save it as a PNG"),
    ] {
        remarks.extend(document.descendants().any(|node| node.has_tag_name(tag)).then(|| remark.to_owned()));
    }
    // By default it would read any path that the file names.
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &usvg::Resolvers { image_href });
    let tree = tree.map_err(invalid)?;

    let sides = Vec2::new(tree.size().width(), tree.size().height());
    let mask = Mask::blank(sides);
    // A background must reach the last cell's far edge, or that would count as transparency.
    let scale = mask.size.as_vec2() / sides;
    let to_cells = Transform::from_scale(scale.x, scale.y);
    if pixels_held(tree.root(), to_cells) > MOST_PIXELS_HELD {
        return Err("its patterns or nested layers would take too much memory to draw; save it as a PNG".to_owned());
    }
    let mut pixmap = mask.pixmap();
    resvg::render(&tree, to_cells, &mut pixmap.as_mut());
    let picture = Bitmap::drawn(&mask, pixmap);
    picture.check_shape().map(|()| picture).map_err(|problem| [&[problem], &remarks[..]].concat().join("; "))
}

/// About the most that drawing `group` holds at once, in the tiles of patterns and the layers of nested groups.
fn pixels_held(group: &Group, outer: Transform) -> f32 {
    let transform = outer.pre_concat(group.transform());
    let mut most = 0.0_f32;
    for node in group.children() {
        let Node::Path(path) = node else {
            let mut count = |inner: &Group| most = most.max(pixels_held(inner, transform));
            if let Node::Group(inner) = node {
                count(inner);
            }
            node.subroots(count);
            continue;
        };
        for paint in path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint)) {
            if let Paint::Pattern(pattern) = paint {
                let (x, y) = transform.pre_concat(pattern.transform()).get_scale();
                let tile = (pattern.rect().width() * x).max(1.0) * (pattern.rect().height() * y).max(1.0);
                most = most.max(tile + pixels_held(pattern.root(), Transform::from_scale(x, y)));
            }
        }
    }
    most + if group.should_isolate() { SIDE * SIDE } else { 0.0 }
}

fn invalid(error: impl std::fmt::Display) -> String {
    format!("not a valid SVG file: {error}")
}
