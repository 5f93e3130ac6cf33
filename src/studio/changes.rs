//! Changes to a studio's document, and the way back from each: openings, edits, undo and redo.

use glam::Vec3;

use super::{
    Studio,
    command::Notice,
    history::{Direction, Effect, Grip},
    jobs::Job,
};
use crate::{
    Error, Gpu, Scenario,
    digits::grouped,
    scenario::RuleText,
    studio::{
        Opening,
        document::{Document, Edit},
        player::Playback,
    },
};

impl Studio {
    /// Each scenario that has changes which are in no file, though it may since have been left for another.
    pub fn unsaved(&self) -> Vec<Document> {
        self.left_unsaved.values().cloned().chain(self.document().is_unsaved.then(|| self.present_document())).collect()
    }

    pub fn has_unsaved(&self) -> bool {
        self.document().is_unsaved || !self.left_unsaved.is_empty()
    }

    /// Those that have been left for another, the latest first.
    pub fn left_unsaved(&self) -> impl Iterator<Item = &Document> {
        self.left_unsaved.values().rev()
    }

    pub(super) fn resume(&mut self, opening: u32) -> Result<(), Error> {
        self.left_unsaved.get(&opening).cloned().map_or(Ok(()), |document| self.restart_as(document))
    }

    /// A run is a document of its own, so that it takes the place of no unsaved work and is saved over no file.
    pub(super) fn open_run(&mut self, run: usize) -> Result<(), Error> {
        let Some(experiment) = &self.experiment else { return Ok(()) };
        let mut document = experiment.document_of(run)?;
        let stem = document.short_name().trim_end_matches(".toml").trim_end_matches(" run");
        (document.name, document.opening, document.is_unsaved) = (format!("{stem} run"), self.openings + 1, false);
        document.scenario.lesson.clone_from(&self.document().scenario.lesson);
        self.restart_as(document)?;
        self.openings += 1;
        self.player.play(Playback::Running);
        Ok(())
    }

    fn restart_as(&mut self, document: Document) -> Result<(), Error> {
        let before = self.present_document();
        self.change_to(document, Effect::Restarts, None)?;
        self.history.record(before, Effect::Restarts, None);
        Ok(())
    }

    pub(super) fn shelve(&mut self, species: String, text: Option<RuleText>) {
        let document = self.jobs.document_mut().unwrap_or(&mut self.document);
        match text {
            Some(text) => document.scenario.shelf.drafts.insert(species, text),
            None => document.scenario.shelf.drafts.shift_remove(&species),
        };
        (document.is_unsaved, self.untouched, self.revision) = (true, None, self.revision + 1);
    }

    pub(super) fn open(&mut self, opening: Opening) -> Result<(), Error> {
        let before = self.present_document();
        self.open_at_most(opening, self.fluid_flock, self.openings + 1)?;
        if before.is_unsaved {
            let news = format!("Undo brings back {}, with your changes.", before.short_name());
            self.notice =
                Some(Notice::plain(self.notice.iter().fold(news, |news, size| format!("{news} {}", size.text))));
        }
        self.history.record(before, Effect::Restarts, None);
        (self.openings, self.revision) = (self.openings + 1, self.revision + 1);
        Ok(())
    }

    fn open_at_most(&mut self, opening: Opening, most: Option<u32>, number: u32) -> Result<(), Error> {
        let (untouched, mut opening) = (opening.may_shrink.then(|| opening.clone()), opening.counted());
        let full = opening.shrink_to(most);
        let notice = full.is_some().then(|| shrinking_notice(self.gpu(), &opening.scenario));
        self.ask(Job::Open(Document::new(&opening, full, number), Box::new(opening)))?;
        (self.notice, self.untouched) = (notice, untouched);
        Ok(())
    }

    pub(super) fn shrink_if_slow(&mut self) -> Result<(), Error> {
        let scenario = &self.document.scenario;
        let can_shrink = !self.is_compiling() && scenario.flock_size() > scenario.least_flock.unwrap_or(0);
        let Some(most) = self.player.fitting_size().filter(|_| can_shrink) else { return Ok(()) };
        self.untouched.take().map_or(Ok(()), |opening| self.open_at_most(opening, Some(most), self.document.opening))
    }

    pub(super) fn edit(&mut self, edit: Edit, grip: Option<Grip>) -> Result<(), Error> {
        let newcomers_at = if let Edit::ReleasePredator(place) = edit { Some(place) } else { None };
        let (before, is_adjusting) = (self.present_document(), matches!(edit, Edit::Adjust(_)));
        let comes_from_the_file = matches!(edit, Edit::Reload(_));
        let least = match edit {
            Edit::Seed(_) => Effect::Restarts,
            Edit::KeyCamera(_) => Effect::MovesView,
            _ => Effect::KeepsView,
        };
        let mut document = before.clone().edited(edit, self.step())?;
        let (effect, has_changed) =
            (least.max(effect_between(&before, &document)), document.scenario != before.scenario);
        document.is_unsaved |= has_changed && !comes_from_the_file;
        // A slider that is dragged while the flock runs would leave a key at every step.
        if is_adjusting
            && document.scenario.timeline != before.scenario.timeline
            && self.player.playback() == Playback::Running
        {
            self.player.play(Playback::Paused);
        }
        self.change_to(document, effect, newcomers_at)?;
        if has_changed {
            self.history.record(before, effect, grip);
        }
        Ok(())
    }

    pub(super) fn go(&mut self, direction: Direction) -> Result<(), Error> {
        let Some((mut document, effect)) = self.history.go(direction, self.present_document()) else { return Ok(()) };
        // A file may have been saved in between.
        if document.opening == self.document().opening {
            (document.name, document.is_unsaved) = (self.document().name.clone(), true);
        }
        self.notice = None;
        self.return_to(document, effect)
    }

    /// The view stays where the user has since taken it, if it still makes sense there.
    pub(super) fn return_to(&mut self, document: Document, effect: Effect) -> Result<(), Error> {
        let keeps_view = effect == Effect::KeepsView
            && document.scenario.world.size == self.document().scenario.world.size
            && document.scenario.camera.track == self.view().track;
        match keeps_view {
            true => self.change_to(document.with_view(self.view()), effect, None),
            false => self.change_to(document, effect.max(Effect::MovesView), None),
        }
    }

    fn change_to(&mut self, document: Document, effect: Effect, newcomers_at: Option<Vec3>) -> Result<(), Error> {
        self.ask(match effect {
            Effect::Restarts => Job::Restart(document),
            _ => Job::Change { document, moves_camera: effect == Effect::MovesView, newcomers_at },
        })?;
        (self.untouched, self.revision) = (None, self.revision + 1);
        Ok(())
    }
}

pub(super) fn shrinking_notice(gpu: &Gpu, scenario: &Scenario) -> Notice {
    let reason =
        if gpu.is_software() { "This is a software adapter, not a GPU" } else { "More might be slow on this device" };
    let count = grouped(scenario.flock_size().into());
    Notice::plain(format!("{reason}, so the flock starts with {count} boids. Flock size gives more."))
}

fn effect_between(before: &Document, after: &Document) -> Effect {
    match (&before.scenario, &after.scenario) {
        (before, after) if before.dimensions() != after.dimensions() => Effect::Restarts,
        (before, after) if before.camera != after.camera => Effect::MovesView,
        _ => Effect::KeepsView,
    }
}
