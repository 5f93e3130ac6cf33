//! The names that users choose. Most go into tables as they are, so they must be words that readers of tables keep as
//! text. Some also go into shaders.

const LONGEST_NAME: usize = 64;
/// In any letter case, spreadsheets, pandas or R read these as numbers or truth values.
const VALUES: [&str; 5] = ["true", "false", "nan", "inf", "infinity"];
/// pandas reads these as missing.
const BLANKS: [&str; 4] = ["NA", "NULL", "null", "None"];
const MONTHS: &str = "january february march april may june july august september october november december";

/// The columns of state files and trajectories, and `speed` for the metrics' `mean_speed`.
pub(crate) const COLUMN_NAMES: [&str; 22] = [
    "id",
    "species",
    "x",
    "y",
    "z",
    "vx",
    "vy",
    "vz",
    "neighbours",
    "fed",
    "step",
    "time",
    "frame",
    "position",
    "velocity",
    "target",
    "laps",
    "bank",
    "boid_id",
    "pos",
    "velo",
    "speed",
];

/// The columns that they gain where a population can change.
pub(crate) const LIFE_COLUMNS: [&str; 2] = ["parent", "born"];

/// For a name that is a field of a WGSL struct.
pub(super) fn check_identifier(name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.len() <= LONGEST_NAME
        && !name.contains("__")
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_plain {
        return Err(format!(
            "this name starts with a letter and has up to {LONGEST_NAME} of a to z, A to Z, digits and single _"
        ));
    }
    match wgsl_parse::parse_str(&format!("const {name} = 0;")) {
        Ok(_) => Ok(()),
        Err(_) => Err(format!("`{name}` is a reserved word of WGSL; choose another name")),
    }
}

/// `earlier` are the names of the attributes before it.
pub(super) fn check_attribute_name<'a>(name: &str, earlier: impl Iterator<Item = &'a &'a str>) -> Result<(), String> {
    // Readers of tables don't tell letter cases apart.
    match COLUMN_NAMES.iter().chain(earlier).find(|taken| taken.eq_ignore_ascii_case(name)) {
        Some(&"speed") => Err("the metrics have a column `mean_speed` already; choose another name".to_owned()),
        Some(taken) => Err(format!("it clashes with the column `{taken}`; choose another name")),
        None => check_identifier(name).and_then(|()| check_name(name)),
    }
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && !name.ends_with(' ')
        && name.chars().count() <= LONGEST_NAME
        && name.chars().all(|letter| letter.is_alphanumeric() || " _-".contains(letter));
    if !is_plain {
        return Err(format!(
            "a species' name starts with a letter and has up to {LONGEST_NAME} letters, digits, spaces, _ and -"
        ));
    }
    if !stays_text(name) {
        return Err(format!("a spreadsheet or pandas would read `{name}` as a value or a date; choose another name"));
    }
    Ok(())
}

/// Whether a cell that holds `text` is read as that text, and not as a formula, a number, a date or a blank.
pub(crate) fn stays_text(text: &str) -> bool {
    let lower = text.to_lowercase();
    let word = lower.trim_end_matches(|letter: char| letter.is_ascii_digit() || " -/".contains(letter));
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let is_date = is_month && lower.ends_with(|last: char| last.is_ascii_digit());
    text.starts_with(char::is_alphabetic) && !is_date && !VALUES.contains(&lower.as_str()) && !BLANKS.contains(&text)
}
