//! Text from users' files: decoding it, and quoting it in a message.

use std::io::Read;

/// A message quotes no more letters than this.
const LONGEST_QUOTE: usize = 64;

/// As UTF-8, from that or from what a byte-order mark says.
pub(crate) fn decoded(input: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input)
}

/// Its start, in backticks. What a terminal would hide or act on is spelled out, as `\u{a0}` is.
pub(crate) fn quoted(text: &str) -> String {
    let shown = |letter: char| match letter.is_alphanumeric() || letter.is_ascii_graphic() {
        true => letter.to_string(),
        false => letter.escape_debug().to_string(),
    };
    format!("`{}`", text.chars().take(LONGEST_QUOTE).map(shown).collect::<String>())
}
