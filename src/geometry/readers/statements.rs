//! OBJ, MTL and text STL files are lines that each start with a keyword.

use glam::Vec3;

/// Each line with its number, from 1. A lone CR ends one too.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// The first word and the rest, both without padding.
pub(super) fn keyword_and_rest(line: &str) -> (&str, &str) {
    let (keyword, rest) = line.trim_start().split_once(char::is_whitespace).unwrap_or((line.trim_start(), ""));
    (keyword, rest.trim())
}

/// Only for numbers, since a name may have a `#`, as 3ds Max's `Material #25` does.
pub(super) fn without_comment(numbers: &str) -> &str {
    numbers.split('#').next().unwrap_or_default().trim()
}

/// `None` unless `text` is just three numbers.
pub(super) fn triple(text: &str) -> Option<Vec3> {
    let mut words = text.split_whitespace();
    let mut next = || words.next()?.parse::<f32>().ok();
    let triple = Vec3::new(next()?, next()?, next()?);
    words.next().is_none().then_some(triple)
}
