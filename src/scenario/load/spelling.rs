//! How to write a value that TOML refused.

use crate::scenario::parse_amount;

/// Advice on what `text` has at the byte `offset`, if it is clear what was meant.
pub(super) fn advice(text: &str, offset: usize) -> Option<String> {
    let (before, _) = text.split_at_checked(offset)?;
    let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next()?;
    on_typography(line).or_else(|| on_value(text, before))
}

/// Web pages and word processors put in characters that look like TOML's own.
fn on_typography(line: &str) -> Option<String> {
    let plain = |letter: char| match letter {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '−' | '–' => '-',
        _ if !letter.is_ascii() && letter.is_whitespace() => ' ',
        _ => letter,
    };
    let (odd, mended) =
        (line.chars().find(|&letter| plain(letter) != letter)?, String::from_iter(line.chars().map(plain)));
    let is_the_cause = line.parse::<toml::Table>().is_err() && mended.parse::<toml::Table>().is_ok();
    is_the_cause
        .then(|| format!("`{odd}` (U+{:04X}) only looks like `{}`; type that instead", u32::from(odd), plain(odd)))
}

fn on_value(text: &str, before: &str) -> Option<String> {
    let equals = before.rfind(['=', '\n']).filter(|&at| text[at..].starts_with('='))?;
    let key = text[..equals].trim_end().rsplit(['\n', '{', ',']).next()?.trim();
    let rest = text[equals + 1..].lines().next()?.trim_start();
    let end = [", ", " #", "}"].into_iter().filter_map(|mark| rest.find(mark)).min().unwrap_or(rest.len());
    let value = rest[..end].trim_end();
    if value.parse::<toml::Value>().is_ok() || key.len() + value.len() > 100 {
        return None;
    }
    Some(format!("`{value}` is not how TOML writes it; write `{key} = {}`", respelled(value)?))
}

fn respelled(value: &str) -> Option<String> {
    let (as_decimal, lower) = (value.replacen(',', ".", 1).parse::<f64>().ok(), value.to_lowercase());
    let is_word = value.starts_with(|first: char| first.is_alphabetic() || first == '#')
        && value.chars().all(|letter| letter.is_alphanumeric() || "#_-".contains(letter));
    match (parse_amount(value), as_decimal) {
        (Some(amount), _) => Some(amount.to_string()),
        (None, Some(number)) if number.is_finite() => Some(number.to_string()),
        _ if lower == "true" || lower == "false" => Some(lower),
        _ => is_word.then(|| format!("\"{value}\"")),
    }
}
