//! Exit statuses: 2 for a wrong call or bad input, and 1 for anything else.

use std::io::{self, Write};

use crate::session::SessionError;

/// If the output `may_be_cut`, a reader that has gone is no failure.
pub(super) fn report(error: SessionError, may_be_cut: bool) -> u8 {
    let status = match error {
        SessionError::Output(io::ErrorKind::BrokenPipe, _) if may_be_cut => return 0,
        SessionError::Scenario(_) | SessionError::Input(_) | SessionError::Unreadable(..) => 2,
        SessionError::Output(..) | SessionError::Stopped | SessionError::Failed(_) => 1,
    };
    // With standard error closed, the status is all that is left to say.
    let _ = writeln!(io::stderr(), "error: {error}");
    status
}
