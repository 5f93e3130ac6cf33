//! Keeps the scenario for a reload of the page, and the last unsaved one for a later visit.
//! An embedded flock does neither.

use super::{Page, Viewer, given::Wanted};
use crate::{
    scenario::last_part,
    viewer::{Command, kept},
};

pub(super) struct Keeping {
    /// An unsaved scenario of an earlier visit, until the user has answered the offer.
    earlier: Option<String>,
    /// The session's revision that was last kept.
    written: u64,
    /// The revision at which the address or a script opened the scenario. They would do so again.
    pub given_at: Option<u64>,
    has_been_refused: bool,
}

impl Keeping {
    /// `offers` is false for a page that opens a link, or goes on after a reload.
    pub fn new(page: &Page, offers: bool, is_reloaded: bool) -> Self {
        let earlier = page.kept_for_later().filter(|_| offers && !page.is_embedded());
        Self { earlier, written: 0, given_at: (!is_reloaded).then_some(0), has_been_refused: false }
    }

    /// The name of what there is to offer.
    pub fn offer(&self) -> Option<String> {
        self.earlier.as_deref().map(|text| last_part(kept::name_in(text)).to_owned())
    }

    /// A new session counts its revisions from 0, and has yet to be kept.
    pub fn start_over(&mut self) {
        (self.written, self.given_at) = (u64::MAX, self.given_at.filter(|&given| given == self.written).map(|_| 0));
    }
}

impl Viewer {
    /// The view may have moved without any change to the document, so a page that is leaving keeps it anew.
    pub fn keep(&mut self, is_leaving: bool) {
        let (revision, session, keeping) = (self.session.revision(), &mut self.session, &mut self.keeping);
        let has_changed = std::mem::replace(&mut keeping.written, revision) != revision;
        if self.page.is_embedded() || !(has_changed || is_leaving) {
            return;
        }
        let own =
            (keeping.given_at != Some(revision)).then(|| kept::text_of(&session.document().name, &session.scenario()));
        let mut is_kept = self.page.keep_for_reload(own);
        if let Some(unsaved) = session.last_unsaved() {
            is_kept &= self.page.keep_for_later(Some(kept::text_of(&unsaved.name, &unsaved.scenario)));
        }
        if !is_kept && session.document().is_unsaved && !std::mem::replace(&mut keeping.has_been_refused, true) {
            session.perform(Command::complain("The browser won't keep this scenario, so save it before you reload."));
            self.screen.window.request_redraw();
        }
    }

    /// What is left to offer later, once the user has saved a scenario or answered the offer.
    pub fn renew_offer(&self) {
        let own = self.session.last_unsaved().map(|unsaved| kept::text_of(&unsaved.name, &unsaved.scenario));
        if !self.page.is_embedded() {
            self.page.keep_for_later(own.or(self.keeping.earlier.clone()));
        }
    }

    pub fn answer_offer(&mut self, is_accepted: bool) {
        self.overlay.offer = None;
        match self.keeping.earlier.take() {
            Some(text) if is_accepted => self.want(Wanted::Kept(text)),
            _ => self.renew_offer(),
        }
    }
}
