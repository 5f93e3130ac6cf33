//! Numbers whose decimal mark may be a comma.

/// Reads a comma in a number as the decimal mark, and keeps the evidence on whether that was right.
#[derive(Default)]
pub(super) struct Decimals {
    with_point: Option<String>,
    with_comma: Option<String>,
    /// Whether some comma was seen that can't be a thousands separator.
    comma_is_decimal: bool,
}

impl Decimals {
    pub fn parse<T: std::str::FromStr>(&mut self, cell: &str) -> Option<T> {
        let Some((whole, fraction)) = cell.split_once(',') else {
            if cell.contains('.') {
                self.with_point.get_or_insert_with(|| cell.to_owned());
            }
            return cell.parse().ok();
        };
        self.with_comma.get_or_insert_with(|| cell.to_owned());
        self.comma_is_decimal |= fraction.len() != 3 || whole.trim_start_matches('-') == "0";
        format!("{whole}.{fraction}").parse().ok()
    }

    pub fn check(&self, delimiter: u8) -> Result<(), String> {
        match (&self.with_comma, &self.with_point) {
            (Some(comma), Some(point)) => {
                Err(format!("`{comma}` and `{point}` use different decimal marks; use one, and don't group thousands"))
            }
            (Some(comma), None) if !self.comma_is_decimal && delimiter != b';' => Err(format!(
                "the comma in `{comma}` may mark decimals or thousands; use a decimal point, and don't group thousands"
            )),
            _ => Ok(()),
        }
    }
}
