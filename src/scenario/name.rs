//! Species' names. They go into tables as they are, so they must be words that readers of tables keep as text.

const LONGEST_NAME: usize = 64;
/// In any letter case, spreadsheets, pandas or R read these as numbers or truth values.
const VALUES: [&str; 5] = ["true", "false", "nan", "inf", "infinity"];
/// pandas reads these as missing.
const BLANKS: [&str; 4] = ["NA", "NULL", "null", "None"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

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
    let is_month = word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_date = is_month && lower.ends_with(|last: char| last.is_ascii_digit());
    text.starts_with(char::is_alphabetic) && !is_date && !VALUES.contains(&lower.as_str()) && !BLANKS.contains(&text)
}
