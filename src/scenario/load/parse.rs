//! TOML text as values, within a limit on their number. A table takes about a thousand times the two bytes of `a.`.

use toml_parser::lexer::TokenKind;

use super::spelling;
use crate::scenario::{Key, ScenarioError};

/// Both leave room for the most obstacles and keys that a scenario may have.
const MOST_TABLES: usize = 150_000;
const MOST_VALUES: usize = 1_200_000;

/// The error comes with the offset of the fault, if it has one.
pub(crate) fn parse_table(text: &str) -> Result<toml::Table, (Option<usize>, ScenarioError)> {
    let fault = |offset, problem: &str| (offset, ScenarioError::new(Key::default(), problem));
    let [tables, values] = count(text);
    if tables > MOST_TABLES || values > MOST_VALUES {
        return Err(fault(None, &format!("a scenario has at most {MOST_TABLES} tables and {MOST_VALUES} values")));
    }
    text.parse().map_err(|error: toml::de::Error| {
        let offset = error.span().map(|span| span.start);
        fault(offset, offset.and_then(|offset| spelling::advice(text, offset)).as_deref().unwrap_or(error.message()))
    })
}

/// Upper bounds on the tables and the values, found without making any.
fn count(text: &str) -> [usize; 2] {
    let (mut tables, mut values) = (0, 0);
    // Dots make tables if a key's end follows them. Others are in numbers.
    let (mut dots, mut depth, mut is_in_value) = (0, 0_usize, false);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => (tables, values, dots, is_in_value) = (tables + dots, values + 1, 0, true),
            TokenKind::LeftCurlyBracket => (tables, depth) = (tables + 1, depth + 1),
            TokenKind::LeftSquareBracket => (values, depth) = (values + 1, depth + 1),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
                tables += if is_in_value { 0 } else { dots + usize::from(depth == 0) };
                dots = 0;
            }
            TokenKind::Comma => (values, dots) = (values + 1, 0),
            TokenKind::Newline if depth == 0 => (dots, is_in_value) = (0, false),
            _ => {}
        }
    }
    [tables, values]
}

#[test]
fn only_the_dots_of_keys_count_as_tables() {
    assert_eq!(count("a = [1.5, 2.5]\nb = 'x.y = 1' # c.d = 2"), [0, 4]);
    assert_eq!(count("[a.b]\n[[c]]\nd.e.f = [{ 1.2 = 3.5 }]")[0], 7);
}
