//! Decides whether a user's WGSL may run. It may come from a stranger's link, so it must name nothing of the engine's,
//! end, and be small enough to compile quickly. All of that is proved from its syntax, before a driver sees it.
//!
//! `text` bounds what the parser is given. `walk` resolves every name and adds up the cost, with `loops` to count the
//! turns of each loop and `shape` to size each value. Types are the compiler's job: naga's here, or a browser's later.

mod builtins;
mod expressions;
mod loops;
mod shape;
mod text;
mod walk;

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{Arc, Mutex, PoisonError},
};

use wgsl_parse::error::ErrorKind;

/// The longest code.
pub(super) const MAX_CODE_BYTES: usize = 32 << 10;
const SEE_LIMIT: OperationCount = OperationCount { written: 2000, run: 10_000 };
const STEER_LIMIT: OperationCount = OperationCount { written: 4000, run: 100_000 };
/// A slider's tick validates the scenario, so this many outcomes are kept.
const REMEMBERED: usize = 64;

/// Code that has passed.
#[derive(Debug)]
pub(crate) struct CheckedCode {
    /// Without its comments, and with every line where it was.
    pub text: String,
    pub see: Option<Effects>,
    /// Of `steer`, or of a field's `grow`.
    pub main: Effects,
    /// Those of the scope's offers that it has not declared for itself.
    pub offers: Vec<&'static str>,
}

/// What some code is for, and all that it is given, as WGSL.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scope {
    pub kind: CodeKind,
    /// The code may not use these names for anything else.
    pub declarations: String,
    /// Each name with its declaration. If the code declares one of them itself, its own meaning holds.
    pub offers: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CodeKind {
    /// It has `steer`, and may have `see`.
    Rule,
    /// It has a field's `grow`.
    Growth,
}

/// What a function does, with all that it calls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub cost: OperationCount,
    /// How many it takes, if the engine calls it.
    pub arguments: usize,
    /// Each is a struct's name and a member's.
    members: BTreeSet<(String, String)>,
    pub assigned_attributes: BTreeSet<String>,
    /// Each is a function that the code is given, with the field that its first argument names outright, if it does.
    calls: BTreeSet<(String, Option<String>)>,
}

/// Operations, with each call counted in full.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OperationCount {
    /// How many a compiler may write out, which decides how long it takes.
    pub written: u64,
    /// How many a GPU may run.
    pub run: u64,
}

/// What is wrong, at which byte of the code.
#[derive(Clone, Debug)]
pub(super) struct CodeFault {
    pub offset: Option<usize>,
    pub problem: String,
}

impl CodeFault {
    /// One that is at no place in the code.
    fn of_whole(problem: impl ToString) -> Self {
        Self { offset: None, problem: problem.to_string() }
    }
}

type Proved<T> = Result<T, CodeFault>;

fn fault<T>(offset: usize, problem: impl Into<String>) -> Proved<T> {
    Err(CodeFault { offset: Some(offset), problem: problem.into() })
}

impl CheckedCode {
    pub fn uses(&self, structure: &str, member: &str) -> bool {
        self.functions().any(|effects| effects.uses(structure, member))
    }

    pub fn functions(&self) -> impl Iterator<Item = &Effects> {
        self.see.iter().chain([&self.main])
    }
}

impl Effects {
    pub fn uses(&self, structure: &str, member: &str) -> bool {
        self.members.contains(&(structure.to_owned(), member.to_owned()))
    }

    /// Whether it calls the given function of this name.
    pub fn calls(&self, function: &str) -> bool {
        self.calls.iter().any(|(called, _)| called == function)
    }

    /// Whether it may call that with this field.
    pub fn calls_with(&self, function: &str, field: &str) -> bool {
        self.calls.iter().any(|(called, named)| called == function && named.as_ref().is_none_or(|named| named == field))
    }
}

pub(super) fn check(code: &str, scope: &Scope) -> Proved<Arc<CheckedCode>> {
    type Known = VecDeque<(String, Scope, Proved<Arc<CheckedCode>>)>;
    static KNOWN: Mutex<Known> = Mutex::new(VecDeque::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if code.len() > MAX_CODE_BYTES {
        return Err(CodeFault::of_whole(format!("a rule is at most {} KiB long", MAX_CODE_BYTES >> 10)));
    }
    if let Some((.., outcome)) = known().iter().find(|(text, given, _)| text == code && given == scope) {
        return outcome.clone();
    }
    let outcome = check_afresh(code, scope).map(Arc::new);
    let mut known = known();
    known.truncate(REMEMBERED - 1);
    known.push_front((code.to_owned(), scope.clone(), outcome.clone()));
    outcome
}

fn check_afresh(code: &str, scope: &Scope) -> Proved<CheckedCode> {
    let text = text::plain(code)?;
    let syntax = wgsl_parse::parse_str(&text).or_else(|error| fault(error.span.start, describe(&error, &text)))?;
    let declared: Vec<_> = syntax.global_declarations.iter().filter_map(|item| walk::name_of(item)).collect();
    let offers = scope.offers.iter().filter(|(name, _)| !declared.iter().any(|own| own == name));
    let (offers, offered): (Vec<&str>, String) = offers.map(|(name, text)| (*name, text.as_str())).unzip();
    let given = scope.declarations.clone() + &offered;
    let (see, main) =
        walk::entry_points(&syntax, &wgsl_parse::parse_str(&given).map_err(CodeFault::of_whole)?, scope.kind)?;
    #[cfg(not(target_arch = "wasm32"))]
    if let Some((offset, problem)) = crate::wgsl::first_fault(&format!("{text}\n{given}"), text.len()) {
        return Err(CodeFault { offset, problem });
    }
    Ok(CheckedCode { text, see, main, offers })
}

/// The parser's own message lists dozens of tokens.
fn describe(error: &wgsl_parse::Error, text: &str) -> String {
    let word = text.get(error.span.range()).unwrap_or_default();
    match &error.error {
        ErrorKind::UnexpectedToken { expected, .. } => {
            let hint = match (word, &expected[..]) {
                (_, [only]) if !only.contains(char::is_alphabetic) => {
                    format!("; expected `{}`", only.trim_matches('"'))
                }
                ("&&" | "||" | "&" | "|" | "^" | "<<" | ">>", _) => {
                    "; WGSL needs brackets where such operators mix".to_owned()
                }
                _ if expected.iter().any(|token| token == "\";\"") => "; is a `;` missing before it?".to_owned(),
                _ if expected.iter().any(|token| token == "\"{\"") => "; is a `{` missing before it?".to_owned(),
                _ => String::new(),
            };
            format!("unexpected `{word:.64}`{hint}")
        }
        ErrorKind::UnexpectedEof { .. } => "the code ends too soon; is a `}` missing?".to_owned(),
        ErrorKind::ReservedWord(word) => format!("`{word}` is a reserved word of WGSL; choose another name"),
        ErrorKind::InvalidToken => format!("`{word:.64}` is not WGSL"),
        other => other.to_string(),
    }
}
