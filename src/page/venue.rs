//! Where a page keeps a studio, and how a script waits for that.

use std::{cell::RefCell, task::Poll};

use crate::{
    Error,
    scenario::Folder,
    studio::{Command, Opening, Studio},
};

/// Frames, a script's calls and finished read-backs take turns at it. None holds it over an `await`.
pub(crate) trait Venue {
    fn studio(&mut self) -> &mut Studio;

    /// The files that its scenarios can name.
    fn folder(&self) -> Folder;

    fn request_frame(&self);

    /// Opens what a script asks for, from its first step on.
    fn open_as_given(&mut self, opening: Opening) -> Result<(), Error>;

    /// Whether whoever sees the page may undo what its script has done.
    fn allows_undo(&self) -> bool;
}

/// Acts on it from outside a frame, and has the result drawn.
pub(crate) fn act<V: Venue + ?Sized, T>(venue: &RefCell<V>, action: impl FnOnce(&mut V) -> T) -> T {
    let mut venue = venue.borrow_mut();
    venue.request_frame();
    action(&mut venue)
}

/// Resolves once all that was asked of the studio has its shaders and is done.
pub(super) async fn settled(venue: &RefCell<dyn Venue>) -> Result<(), Error> {
    std::future::poll_fn(|waker| {
        act(venue, |venue| match venue.studio().do_jobs(Some(waker)) {
            Ok(()) if venue.studio().is_compiling() => Poll::Pending,
            outcome => Poll::Ready(outcome),
        })
    })
    .await
}

/// As [`settled`], for a caller who has asked for no change. One that fails is the user's, who is told.
pub(super) async fn idle(venue: &RefCell<dyn Venue>) {
    if let Err(error) = settled(venue).await {
        act(venue, |venue| venue.studio().perform(Command::report_failure(&error)));
    }
}

/// Resolves once the flock has taken all its steps. Where boids breed, some may have had to wait for room.
pub(super) async fn caught_up(venue: &RefCell<dyn Venue>) -> Result<(), Error> {
    std::future::poll_fn(|waker| match act(venue, |venue| venue.studio().catch_up(waker)) {
        Ok(false) => Poll::Pending,
        outcome => Poll::Ready(outcome.map(drop)),
    })
    .await
}
