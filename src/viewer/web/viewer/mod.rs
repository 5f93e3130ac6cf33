//! The studio on a canvas: its start, its frames, and a new device for a lost one.

mod files;
pub(super) mod given;
mod keeping;

use std::{sync::Arc, time::Duration};

use wasm_bindgen_futures::spawn_local;
use web_time::Instant;
use winit::{event::WindowEvent, window::Window};

use super::{AnyError, SharedViewer, WebPage, address, page::reason};
use crate::{
    Error,
    page::{Venue, act},
    scenario::{Folder, Preset},
    session::SessionError,
    viewer::{
        Command, Errand, Opening, Overlay, Screen, Studio,
        keeper::{Drawer, kept},
        player::Playback,
    },
};
use given::{Given, Wanted};
use keeping::Keeping;

/// A device that fails this soon after the last one did would fail again.
const PROBATION: Duration = Duration::from_secs(60);

pub(super) struct WebViewer {
    pub studio: Studio,
    pub screen: Screen,
    pub page: WebPage,
    pub given: Given,
    pub keeping: Keeping,
    pub overlay: Overlay,
    health: Health,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Sound,
    Rebuilt(Instant),
    /// Being rebuilt, or given up.
    Down,
}

impl WebViewer {
    /// After a reload it goes on with the scenario that was open. One that can't be opened gives the default flock and a message.
    pub async fn start(window: Arc<Window>, page: WebPage) -> Result<Self, Error> {
        let screen = open_screen(window, &page).await?;
        let open =
            async |opening| Studio::new(&screen.gpu, screen.display(page.fluid_flock()), calmed(opening, &page)).await;
        let given = Given::default();
        let reloaded = page.kept_for_reload().filter(|_| !page.is_embedded());
        let is_unsaved =
            |text: &String| page.numbers().into_iter().any(|number| page.read(number).as_ref() == Some(text));
        let opening = match &reloaded {
            Some(text) => kept::opening(text, &mut given.folder())
                .map(|opening| Opening { is_unsaved: is_unsaved(text), ..opening })
                .map_err(SessionError::from),
            None => address::opening(&page, &mut given.folder()),
        };
        // A link starts just as it is.
        let offers = opening.as_ref().is_ok_and(|opening| opening.warms_up);
        let (studio, refusal) = match async { Ok::<_, SessionError>(open(opening?).await?) }.await {
            Ok(studio) => (studio, None),
            Err(error) => {
                (open(Opening { warms_up: false, ..Opening::preset(Preset::DEFAULT.name)? }).await?, Some(error))
            }
        };
        let mut keeping = Keeping::new(&page, reloaded.is_some() && refusal.is_none());
        if let Some(text) = reloaded.as_ref().filter(|_| studio.document().is_unsaved) {
            keeping.keeper.adopt(studio.document().opening, text);
        }
        let mut overlay = new_overlay(&page, page.is_embedded());
        overlay.offers = if offers { keeping.keeper.offers() } else { Vec::new() };
        let mut viewer = Self { studio, screen, page, given, keeping, overlay, health: Health::Sound };
        if let Some(error) = refusal {
            viewer.refuse(reloaded.map_or(Wanted::Address, Wanted::Kept), &error.into());
        }
        Ok(viewer)
    }

    pub fn open(&mut self, opening: Opening) -> Result<(), Error> {
        self.studio.try_perform(Command::Open(Box::new(calmed(opening, &self.page))))
    }

    pub fn link(&self) -> Result<String, Error> {
        Ok(self.overlay.sharing.link(&self.studio)?)
    }
}

impl Venue for WebViewer {
    fn studio(&mut self) -> &mut Studio {
        &mut self.studio
    }

    fn folder(&self) -> Folder {
        self.given.folder()
    }

    fn request_frame(&self) {
        self.screen.window.request_redraw();
    }

    /// The address opens its flock in this way too. A reload doesn't keep it.
    fn open_as_given(&mut self, opening: Opening) -> Result<(), Error> {
        self.open(Opening { warms_up: false, ..opening })?;
        self.keeping.given_at = Some(self.studio.revision());
        Ok(())
    }

    fn allows_undo(&self) -> bool {
        !self.page.is_embedded()
    }
}

fn new_overlay(page: &WebPage, is_hidden: bool) -> Overlay {
    let mut overlay = Overlay::new();
    (overlay.is_hidden, overlay.is_handheld) = (is_hidden, page.is_handheld());
    overlay.sharing.page = page.address();
    overlay
}

/// Unlike a pause, waiting shows a Start button, with or without the overlay.
fn calmed(opening: Opening, page: &WebPage) -> Opening {
    Opening { playback: opening.playback.or(page.prefers_stillness().then_some(Playback::Waiting)), ..opening }
}

/// The boids went with the old device, so the scenario starts over.
async fn rebuild(shared: &SharedViewer, cause: &Error) -> Result<(), Error> {
    let (window, page) = (shared.borrow().screen.window.clone(), shared.borrow().page.clone());
    let screen = open_screen(window, &page).await?;
    let opening = {
        let old = &shared.borrow().studio;
        let document = old.document();
        let opening = Opening::new(&document.name, old.scenario());
        Opening { defaults: Some(document.defaults.clone()), is_unsaved: document.is_unsaved, ..opening }
    };
    let mut studio = Studio::new(&screen.gpu, screen.display(page.fluid_flock()), opening).await?;
    act(shared, |viewer| {
        studio.perform(Command::Play(viewer.studio.player().playback()));
        studio.perform(Command::Speed(viewer.studio.player().speed()));
        studio.perform(Command::complain(format!("The flock has restarted with the same settings, because {cause}")));
        let mut overlay = new_overlay(&viewer.page, viewer.overlay.is_hidden);
        overlay.clip_began = viewer.overlay.clip_began;
        viewer.keep(true);
        viewer.keeping.start_over(&viewer.page, studio.document());
        (viewer.studio, viewer.screen, viewer.overlay) = (studio, screen, overlay);
        viewer.health = Health::Rebuilt(Instant::now());
    });
    Ok(())
}

async fn open_screen(window: Arc<Window>, page: &WebPage) -> Result<Screen, Error> {
    let mut screen = Screen::new(window.clone(), None).await?;
    // On a Mac the shortcuts take Cmd.
    screen.context().set_os(egui::os::OperatingSystem::from_user_agent(&page.user_agent()));
    screen.take_event(&WindowEvent::Focused(window.has_focus()));
    window.request_redraw();
    // A paused viewer draws no frame that would notice. On the web this adds to the callback that records the loss.
    screen.gpu.device().set_device_lost_callback(move |_, _| window.request_redraw());
    Ok(screen)
}

/// Runs a frame. Returns when to ask for the next, unless it is asked for already or waits for input.
pub(super) fn frame(shared: &SharedViewer) -> Option<Duration> {
    let viewer = &mut *shared.borrow_mut();
    let WebViewer { studio, screen, page, overlay, health, .. } = viewer;
    if *health == Health::Down {
        return None;
    }
    overlay.is_amid_page = page.is_amid_page();
    page.mark_unsaved(!page.is_embedded() && (studio.has_unsaved() || !overlay.offers.is_empty()));
    let (is_filming, mut recorded) = (overlay.clip_began.is_some(), Ok(()));
    let after_overlay = |context: &egui::Context| {
        announce_focus(context, page);
        pass_on_copies(context, page);
    };
    let outcome = screen.frame(studio, overlay, after_overlay, |studio| {
        let [corner, size] = studio.camera().frame.unhidden();
        recorded = if is_filming { page.add_to_clip(corner.x, size.x, size.y) } else { Ok(()) };
    });
    if let Err(thrown) = recorded {
        overlay.clip_began = None;
        studio.perform(Command::complain(format!("this browser can't record: {}", reason(&thrown))));
    }
    std::mem::take(&mut overlay.errands).into_iter().for_each(|errand| grant(errand, viewer, shared));
    match outcome {
        Ok(Some(Duration::ZERO)) => viewer.screen.window.request_redraw(),
        Ok(delay) => return delay,
        Err(cause) => spawn_local(recover(shared.clone(), std::mem::replace(&mut viewer.health, Health::Down), cause)),
    }
    None
}

fn grant(errand: Errand, viewer: &mut WebViewer, shared: &SharedViewer) {
    match errand {
        Errand::Open => viewer.page.pick_file(),
        Errand::SaveScenario => run(shared, files::save_scenario),
        Errand::SaveCheckpoint => run(shared, files::save_checkpoint),
        Errand::SavePlots => run(shared, files::save_plots),
        Errand::SaveExperiment => run(shared, files::save_experiment),
        Errand::Screenshot => run(shared, files::save_screenshot),
        Errand::CopyLink => run(shared, files::copy_link),
        Errand::FinishClip => run(shared, files::save_clip),
        Errand::FullScreen => viewer.screen.toggle_full_screen(),
        Errand::AcceptOffer(_) | Errand::DeclineOffers(_) => viewer.answer_offer(errand),
        // A clip's first frame starts it, and a page can't open a file by its path.
        Errand::StartClip | Errand::OpenRecent(_) => {}
    }
    viewer.screen.window.request_redraw();
}

/// Starts `job` after this frame, and shows how it went.
fn run(shared: &SharedViewer, job: impl AsyncFnOnce(SharedViewer) -> Result<String, AnyError> + 'static) {
    let shared = shared.clone();
    spawn_local(async move {
        let outcome = job(shared.clone()).await;
        act(&shared, |viewer| viewer.studio.perform(Command::report(outcome)));
    });
}

async fn recover(shared: SharedViewer, health: Health, cause: Error) {
    // A browser would otherwise hold its memory until the next garbage collection.
    shared.borrow().screen.gpu.device().destroy();
    let is_hopeless = matches!(health, Health::Rebuilt(when) if when.elapsed() < PROBATION);
    if is_hopeless || rebuild(&shared, &cause).await.is_err() {
        // Hiding the canvas sends it an event at once, which needs the viewer.
        let (page, link) = (shared.borrow().page.clone(), shared.borrow().link().ok());
        page.give_up(&cause.to_string(), link);
    }
}

fn announce_focus(context: &egui::Context, page: &WebPage) {
    let description = context.output(|output| output.events.last().map(|event| event.widget_info().description()));
    let focused = context.memory(egui::Memory::focused).and_then(|id| context.read_response(id));
    if let Some(egui::Response { rect, .. }) = focused {
        let rect = rect * context.zoom_factor();
        page.announce(description, rect.left(), rect.top(), rect.width(), rect.height());
    }
}

fn pass_on_copies(context: &egui::Context, page: &WebPage) {
    for command in context.output(|output| output.commands.clone()) {
        if let egui::OutputCommand::CopyText(text) = command {
            page.copy_text(&text);
        }
    }
}
