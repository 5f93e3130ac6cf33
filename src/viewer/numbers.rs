//! Numbers as the viewer shows them.

pub(super) use crate::digits::significant;

/// With commas between thousands.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// To three digits, with the zeros kept so that a changing number holds its width.
pub(super) fn brief(number: f32) -> String {
    format!(
        "{number:.*}",
        if number == 0.0 { 0.0 } else { (2.0 - number.abs().log10().floor()).clamp(0.0, 5.0) } as usize
    )
}
