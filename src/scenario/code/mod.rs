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
const REMEMBERED: usize = 32;

/// Code that has passed.
#[derive(Debug)]
pub(crate) struct CheckedCode {
    /// Without its comments, and with every line where it was.
    pub text: String,
    pub see: Option<Effects>,
    pub steer: Effects,
}

/// What a function does, with all that it calls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub cost: OperationCount,
    /// Each is a struct's name and a member's.
    members: BTreeSet<(String, String)>,
    pub assigned_attributes: BTreeSet<String>,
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
        self.see.iter().chain([&self.steer]).any(|effects| effects.uses(structure, member))
    }
}

impl Effects {
    pub fn uses(&self, structure: &str, member: &str) -> bool {
        self.members.contains(&(structure.to_owned(), member.to_owned()))
    }
}

/// `scope` is WGSL that declares all that the code is given.
pub(super) fn check(code: &str, scope: &str) -> Proved<Arc<CheckedCode>> {
    type Known = VecDeque<([String; 2], Proved<Arc<CheckedCode>>)>;
    static KNOWN: Mutex<Known> = Mutex::new(VecDeque::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if code.len() > MAX_CODE_BYTES {
        return Err(CodeFault::of_whole(format!("a rule is at most {} KiB long", MAX_CODE_BYTES >> 10)));
    }
    if let Some((_, outcome)) = known().iter().find(|(texts, _)| *texts == [code, scope]) {
        return outcome.clone();
    }
    let outcome = check_afresh(code, scope).map(Arc::new);
    let mut known = known();
    known.truncate(REMEMBERED - 1);
    known.push_front(([code, scope].map(str::to_owned), outcome.clone()));
    outcome
}

fn check_afresh(code: &str, scope: &str) -> Proved<CheckedCode> {
    let text = text::plain(code)?;
    let syntax = wgsl_parse::parse_str(&text).or_else(|error| fault(error.span.start, describe(&error, &text)))?;
    let given = wgsl_parse::parse_str(scope).map_err(CodeFault::of_whole)?;
    let (see, steer) = walk::entry_points(&syntax, &given)?;
    #[cfg(not(target_arch = "wasm32"))]
    if let Some((offset, problem)) = crate::wgsl::first_fault(&format!("{text}\n{scope}"), text.len()) {
        return Err(CodeFault { offset, problem });
    }
    Ok(CheckedCode { text, see, steer })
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
