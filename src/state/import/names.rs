//! The names that trackers give their columns, with or without units.

use crate::text::quoted;

/// A message names no more columns than this.
const MOST_LISTED: usize = 24;
/// Units that may follow a name without brackets, as in `x_cm`.
const BARE_UNITS: [&str; 14] =
    ["px", "pixel", "pixels", "km", "m", "cm", "mm", "um", "µm", "s", "sec", "ms", "us", "ns"];

/// Names of a column that names tracks. Beside one, `id` usually numbers the detections.
pub(super) const TRACK: [&str; 6] = ["track_id", "track", "trajectory", "particle", "individual", "identity"];

/// What else a column with this role may be called, the likeliest first.
pub(super) fn synonyms(role: &str) -> &'static [&'static str] {
    match role {
        "x" => &["position_x", "pos_x"],
        "y" => &["position_y", "pos_y"],
        "z" => &["position_z", "pos_z"],
        "frame" => &["step", "frame_id", "frame_idx", "frame_index", "frame_number"],
        "time" => &["seconds", "t", "timestamp", "datetime", "position_t"],
        _ => &[],
    }
}

/// The places of the names that fit `wanted` best: by their letters, or else without a unit or TRex's `#part`.
pub(super) fn places_of(wanted: &str, names: &[String]) -> Vec<usize> {
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| is_called(name, wanted), &|name| is_spelt_like(without_unit(name).0, wanted), &|name| {
            name.split_once('#').is_some_and(|(stem, _)| is_called(stem, wanted))
        }];
    let places = |fits: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&place| fits(&names[place])).collect();
    tests.into_iter().map(places).find(|found: &Vec<_>| !wanted.is_empty() && !found.is_empty()).unwrap_or_default()
}

/// `X (cm)`, `x [cm]` and `x_cm` are all `x` in `cm`. The unit is empty if there is none.
pub(super) fn without_unit(name: &str) -> (&str, &str) {
    let bracketed = name.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '[']));
    let bare = || name.rsplit_once(['_', ' ']).filter(|(_, unit)| BARE_UNITS.iter().any(|own| is_called(unit, own)));
    bracketed.or_else(bare).map_or((name, ""), |(stem, unit)| (stem.trim_end(), unit.trim()))
}

/// The seconds in the unit that a column of times names. With none that is known, its numbers stay as they are.
pub(super) fn seconds_in_unit_of(name: &str) -> f64 {
    match without_unit(name).1.to_lowercase().as_str() {
        "ns" => 1e-9,
        "us" | "µs" | "μs" => 1e-6,
        "ms" | "msec" => 1e-3,
        "min" => 60.0,
        "h" => 3600.0,
        _ => 1.0,
    }
}

/// The first of `names` that hold a longitude and a latitude, if there are both.
pub(super) fn geographic<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<[&'a str; 2]> {
    let with = |whole: &str, short: &[&str]| {
        names.clone().find(|name| {
            let name = name.to_lowercase();
            name.contains(whole) || name.split(|letter: char| !letter.is_alphabetic()).any(|word| short.contains(&word))
        })
    };
    Some([with("longitude", &["lon", "long", "lng"])?, with("latitude", &["lat"])?])
}

/// Whether a name's unit is that of an angle.
pub(super) fn is_in_degrees(name: &str) -> bool {
    ["°", "deg", "degree", "degrees"].iter().any(|unit| is_called(without_unit(name).1, unit))
}

pub(super) fn is_called(name: &str, wanted: &str) -> bool {
    name.chars().flat_map(char::to_lowercase).eq(wanted.chars().flat_map(char::to_lowercase))
}

/// `Track ID` and `trackId` are spelt like `track_id`.
fn is_spelt_like(name: &str, wanted: &str) -> bool {
    let [name, wanted] = [name, wanted].map(|text| text.chars().filter(|letter| !" _".contains(*letter)));
    name.flat_map(char::to_lowercase).eq(wanted.flat_map(char::to_lowercase))
}

/// Names from a file, kept short and free of control characters.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter().filter(|name| !name.is_empty());
    let first: Vec<String> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// What a table with a row for each frame may hold of each individual.
pub(super) const ROLES: [&str; 6] = ["x", "y", "z", "vx", "vy", "vz"];

/// The role and the individual that a name such as `x1`, `X_1` or `vy 12` stands for.
pub(super) fn numbered(name: &str) -> Option<(&'static str, u32)> {
    let name = without_unit(name).0;
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let role = ROLES.into_iter().find(|role| stem.trim_end_matches(['_', ' ', '.']).eq_ignore_ascii_case(role))?;
    Some((role, name[stem.len()..].parse().ok()?))
}
