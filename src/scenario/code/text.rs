//! What is checked before the parser runs. A syntax tree is walked and dropped by recursion, so its depth has to be
//! bounded before there is one.

use super::{Proved, fault};

/// The most brackets and operators that may be open at one place. It is above what `walk` allows.
const MOST_OPEN: usize = 400;
/// At each `<` the parser reads ahead for a template's end, so each that is open doubles its time.
const MOST_ANGLES: usize = 5;
/// What ends a line, and so a comment, in WGSL.
const LINE_ENDS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// `code` with spaces for its comments, so that every later reader sees the same tokens at the same offsets.
pub(super) fn plain(code: &str) -> Proved<String> {
    let text = without_comments(code)?;
    // The first three are how WESL switches code off and reaches other modules, and how the bundler joins names.
    for (mark, problem) in [
        ("@", "a rule has no `@` attributes"),
        ("::", "a rule can't reach other modules with `::`"),
        ("__", "a name can't have `__` in it"),
        ("?", "WGSL has no `?`; write `select(if_false, if_true, condition)`"),
    ] {
        if let Some(offset) = text.find(mark) {
            return fault(offset, problem);
        }
    }
    // The parser would skip these in silence.
    let is_odd = |letter: char| !letter.is_alphanumeric() && !" \n_.,:;()[]{}<>=!+-*/%&|^~".contains(letter);
    if let Some((offset, odd)) = text.char_indices().find(|&(_, letter)| is_odd(letter)) {
        return fault(offset, format!("`{}` (U+{:04X}) is not WGSL", odd.escape_debug(), u32::from(odd)));
    }
    check_nesting(&text)?;
    Ok(text)
}

fn without_comments(code: &str) -> Proved<String> {
    let mut text = String::with_capacity(code.len());
    // Block comments nest. These are where the open ones start.
    let mut open = Vec::new();
    while let Some(next) = code[text.len()..].chars().next() {
        let rest = &code[text.len()..];
        let blanks = match next {
            '/' if rest.starts_with("/*") => {
                open.push(text.len());
                2
            }
            '*' if rest.starts_with("*/") && open.pop().is_some() => 2,
            '/' if rest.starts_with("//") && open.is_empty() => rest.find(LINE_ENDS).unwrap_or(rest.len()),
            // Code that is copied from a web page has no-break spaces.
            _ if next != '\n' && (next.is_whitespace() || !open.is_empty()) => next.len_utf8(),
            _ => {
                text.push(next);
                0
            }
        };
        text.extend(std::iter::repeat_n(' ', blanks));
    }
    open.first().map_or(Ok(text), |&start| fault(start, "this `/*` has no `*/`"))
}

/// What is open at one place in the text.
#[derive(Clone, Copy, Default)]
struct Open {
    /// Brackets and operators.
    depth: usize,
    /// Each `<` that may start a template.
    angles: usize,
}

fn check_nesting(text: &str) -> Proved<()> {
    // `inside` is what was open just within the innermost bracket, and `outer` has both figures for the others.
    let (mut outer, mut inside, mut open) = (Vec::new(), Open::default(), Open::default());
    for (offset, letter) in text.char_indices() {
        let (before, rest) = text.split_at(offset);
        match letter {
            '(' | '[' | '{' => {
                outer.push((inside, open));
                inside = Open { depth: open.depth + 1, angles: if letter == '{' { 0 } else { open.angles } };
                open = inside;
            }
            '}' => (inside, open) = outer.pop().map_or_else(Default::default, |(inside, _)| (inside, inside)),
            ')' | ']' => {
                (inside, open) = outer.pop().unwrap_or_default();
                open.depth += 1;
            }
            ';' => open = inside,
            ',' => open.depth = inside.depth,
            _ => open.depth += usize::from(letter.is_ascii_punctuation() && letter != '_'),
        }
        match letter {
            '<' if !before.ends_with('<') && !rest.starts_with("<<") && !rest.starts_with("<=") => open.angles += 1,
            '>' => open.angles = open.angles.saturating_sub(1).max(inside.angles),
            _ if rest.starts_with("&&") || rest.starts_with("||") => open.angles = inside.angles,
            _ => {}
        }
        if open.depth > MOST_OPEN {
            return fault(offset, "this is too long or too deeply nested; split it with `let`");
        }
        if open.angles > MOST_ANGLES {
            let problem = format!("more than {MOST_ANGLES} `<` are nested here; put brackets round comparisons");
            return fault(offset, problem);
        }
    }
    Ok(())
}
