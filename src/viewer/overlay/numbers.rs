//! Numbers as the viewer shows them, and as users type them.

/// To three digits, with the zeros kept so that a changing number holds its width.
pub(crate) fn brief(number: f32) -> String {
    let decimals = if number == 0.0 { 0.0 } else { (2.0 - number.abs().log10().floor()).clamp(0.0, 5.0) };
    format!("{number:.*}", decimals as usize)
}

/// Reads `0.2`, `0,2` or `−2e-1`. `1,500` is one and a half to some and fifteen hundred to others, so it is refused.
pub(super) fn parse_real(text: &str) -> Result<f64, String> {
    let plain = text.replace(char::is_whitespace, "").replace('−', "-");
    if let Some((whole, rest)) = plain.trim_start_matches('-').split_once(',')
        && rest.len() == 3
        && matches!(whole.parse(), Ok(1..1000_u32))
        && rest.parse::<u32>().is_ok()
    {
        return Err(format!("`{text}` could mean {whole}.{rest} or {whole}{rest}; type one of those"));
    }
    let number = plain.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("expected a number such as 0.25, found `{text:.40}`"))
}

#[test]
fn numbers_are_read_as_people_type_them() {
    for (text, number) in
        [("0,2", 0.2), (",5", 0.5), ("0,125", 0.125), ("−1,5 ", -1.5), ("1 500", 1500.0), ("1.500", 1.5)]
    {
        assert_eq!(parse_real(text), Ok(number));
    }
    assert!(parse_real("1,500").unwrap_err().contains("1.500 or 1500"));
    for text in ["", "fast", "nan", "1e999", "1,500.2", "1,2,3"] {
        assert!(parse_real(text).is_err(), "{text}");
    }
}
