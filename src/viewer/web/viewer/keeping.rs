//! Keeps the scenario for a reload of the page, and unsaved ones for later visits. An embedded flock does neither.

use super::{WebPage, WebViewer, given::Wanted};
use crate::viewer::{
    Command, Errand,
    document::Document,
    keeper::{Drawer, Keeper, kept},
};

pub(crate) struct Keeping {
    pub keeper: Keeper<WebPage>,
    /// The studio's revision that was last kept.
    written: u64,
    /// The revision at which the address or a script opened the scenario. They would do so again.
    pub given_at: Option<u64>,
    has_been_refused: bool,
}

impl Drawer for WebPage {
    type Error = ();

    fn numbers(&self) -> Vec<u32> {
        if self.is_embedded() { Vec::new() } else { self.numbers_kept() }
    }

    fn read(&self, number: u32) -> Option<String> {
        self.kept_for_later(number)
    }

    fn reserve(&self) -> Result<u32, ()> {
        Ok(self.numbers().first().map_or(1, |latest| latest.saturating_add(1)))
    }

    fn write(&self, number: u32, text: Option<&str>) -> Result<(), ()> {
        self.keep_for_later(number, text.map(str::to_owned)).then_some(()).ok_or(())
    }
}

impl Keeping {
    pub fn new(page: &WebPage, is_reloaded: bool) -> Self {
        let keeper = Keeper::new(page.clone());
        Self { keeper, written: 0, given_at: (!is_reloaded).then_some(0), has_been_refused: false }
    }

    /// For a new studio that goes on with this scenario. It counts from the start, and has yet to be kept.
    pub fn start_over(&mut self, page: &WebPage, document: &Document) {
        (self.written, self.given_at) = (u64::MAX, self.given_at.filter(|&given| given == self.written).map(|_| 0));
        self.keeper = Keeper::new(page.clone());
        if document.is_unsaved {
            self.keeper.adopt(document.opening, &kept::text_of(&document.name, &document.scenario));
        }
    }
}

impl WebViewer {
    /// The view may have moved without any change to the document, so a page that is leaving keeps it anew.
    pub fn keep(&mut self, is_leaving: bool) {
        let (revision, studio, keeping) = (self.studio.revision(), &mut self.studio, &mut self.keeping);
        let has_changed = std::mem::replace(&mut keeping.written, revision) != revision;
        if self.page.is_embedded() || !(has_changed || is_leaving) {
            return;
        }
        let own =
            (keeping.given_at != Some(revision)).then(|| kept::text_of(&studio.document().name, &studio.scenario()));
        let text = |unsaved: Document| (unsaved.opening, kept::text_of(&unsaved.name, &unsaved.scenario));
        let is_kept = self.page.keep_for_reload(own)
            & keeping.keeper.keep(studio.unsaved().into_iter().map(text).collect()).is_ok();
        if !is_kept && studio.has_unsaved() && !std::mem::replace(&mut keeping.has_been_refused, true) {
            studio.perform(Command::complain("The browser won't keep this scenario, so save it before you reload."));
            self.screen.window.request_redraw();
        }
    }

    pub fn answer_offer(&mut self, answer: Errand) {
        let keeper = &mut self.keeping.keeper;
        match answer {
            // What a browser won't remove is only offered again.
            Errand::DeclineOffers(count) => _ = keeper.decline(count),
            Errand::AcceptOffer(index) => {
                keeper.take_offer(index).into_iter().for_each(|text| self.want(Wanted::Kept(text)))
            }
            _ => {}
        }
        self.overlay.offers = self.keeping.keeper.offers();
    }
}
