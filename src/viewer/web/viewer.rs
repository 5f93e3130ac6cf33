//! The session on a canvas: its start, its frames, and a new device for a lost one.

use std::{sync::Arc, time::Duration};

use wasm_bindgen_futures::spawn_local;
use web_time::Instant;
use winit::{event::WindowEvent, window::Window};

use super::{Failure, Page, Shared, address, files};
use crate::{
    Error,
    scenario::Preset,
    viewer::{Opening, Overlay, Request, Screen, Session, session::Playback},
};

/// A device that fails this soon after the last one did would fail again.
const PROBATION: Duration = Duration::from_secs(60);

pub(super) struct Viewer {
    pub session: Session,
    pub screen: Screen,
    pub page: Page,
    overlay: Overlay,
    health: Health,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Sound,
    Rebuilt(Instant),
    /// Being rebuilt, or given up.
    Down,
}

impl Viewer {
    /// An address that can't be opened gives the default flock and a message.
    pub async fn start(window: Arc<Window>, page: Page) -> Result<Self, Error> {
        let screen = open_screen(window).await?;
        let open = |opening| Session::new(&screen.gpu, screen.format(), opening, page.fluid_flock());
        let session = address::opening(&page).and_then(open).or_else(|error| {
            let mut session = open(Opening::preset(Preset::DEFAULT.name)?)?;
            session.complain(error);
            Ok::<_, Error>(session)
        })?;
        let mut overlay = Overlay::new();
        overlay.is_hidden = page.parameter("embed").is_some();
        let mut viewer = Self { session, screen, page, overlay, health: Health::Sound };
        viewer.respect_stillness();
        Ok(viewer)
    }

    pub fn open(&mut self, opening: Opening) -> Result<(), Error> {
        self.session.open(opening)?;
        self.respect_stillness();
        Ok(())
    }

    pub fn link(&self) -> Result<String, Error> {
        Ok(self.session.scenario().to_link(&self.page.address())?)
    }

    /// Acts on the viewer from outside a frame, and has the result drawn.
    pub fn act<T>(shared: &Shared, action: impl FnOnce(&mut Self) -> T) -> T {
        let mut viewer = shared.borrow_mut();
        viewer.screen.window.request_redraw();
        action(&mut viewer)
    }

    /// Unlike a pause, waiting shows a Start button, with or without the overlay.
    fn respect_stillness(&mut self) {
        if self.page.prefers_stillness() {
            self.session.playback = Playback::Waiting;
        }
    }

    /// The boids went with the old device, so the scenario starts over.
    fn move_to(&mut self, screen: Screen, cause: &Error) -> Result<(), Error> {
        let old = &self.session;
        let opening = Opening::new(&old.name, old.scenario());
        let mut session = Session::new(&screen.gpu, screen.format(), opening, old.fluid_flock)?;
        (session.defaults, session.playback, session.speed) = (old.defaults.clone(), old.playback, old.speed);
        session.complain(format!("The flock has restarted with the same settings, because {cause}"));
        let mut overlay = Overlay::new();
        overlay.is_hidden = self.overlay.is_hidden;
        (self.session, self.screen, self.overlay) = (session, screen, overlay);
        self.health = Health::Rebuilt(Instant::now());
        Ok(())
    }
}

async fn open_screen(window: Arc<Window>) -> Result<Screen, Error> {
    let mut screen = Screen::new(window.clone(), None).await?;
    screen.take_event(&WindowEvent::Focused(window.has_focus()));
    window.request_redraw();
    // A paused viewer draws no frame that would notice. On the web this adds to the callback that records the loss.
    screen.gpu.device().set_device_lost_callback(move |_, _| window.request_redraw());
    Ok(screen)
}

/// Runs a frame. Returns when to ask for the next, unless it is asked for already or waits for input.
pub(super) fn frame(shared: &Shared) -> Option<Duration> {
    let Viewer { session, screen, page, overlay, health } = &mut *shared.borrow_mut();
    if *health == Health::Down {
        return None;
    }
    let outcome = screen.frame(session, overlay, |context, _| announce_focus(context, page));
    for request in overlay.requests.drain(..) {
        match request {
            Request::Open => page.pick_file(),
            Request::SaveScenario => run(shared, files::save_scenario),
            Request::SaveCheckpoint => run(shared, files::save_checkpoint),
            Request::Screenshot => run(shared, files::save_screenshot),
            Request::CopyLink => run(shared, files::copy_link),
            Request::FullScreen => screen.toggle_full_screen(),
        }
    }
    match outcome {
        Ok(Some(Duration::ZERO)) => screen.window.request_redraw(),
        Ok(delay) => return delay,
        Err(cause) => spawn_local(recover(shared.clone(), std::mem::replace(health, Health::Down), cause)),
    }
    None
}

/// Starts `job` after this frame, and shows how it went.
fn run(shared: &Shared, job: impl AsyncFnOnce(Shared) -> Result<String, Failure> + 'static) {
    let shared = shared.clone();
    spawn_local(async move {
        let outcome = job(shared.clone()).await;
        Viewer::act(&shared, |viewer| viewer.session.attempt(|session| outcome.map(|news| session.say(news))));
    });
}

async fn recover(shared: Shared, health: Health, cause: Error) {
    let window = shared.borrow().screen.window.clone();
    // A browser would otherwise hold its memory until the next garbage collection.
    shared.borrow().screen.gpu.device().destroy();
    let is_hopeless = matches!(health, Health::Rebuilt(when) if when.elapsed() < PROBATION);
    if is_hopeless || open_screen(window).await.and_then(|screen| shared.borrow_mut().move_to(screen, &cause)).is_err()
    {
        // Hiding the canvas sends it an event at once, which needs the viewer.
        let (page, link) = (shared.borrow().page.clone(), shared.borrow().link().ok());
        page.give_up(&cause.to_string(), link);
    }
}

fn announce_focus(context: &egui::Context, page: &Page) {
    let description = context.output(|output| output.events.last().map(|event| event.widget_info().description()));
    let focused = context.memory(egui::Memory::focused).and_then(|id| context.read_response(id));
    if let Some((description, egui::Response { rect, .. })) = description.zip(focused) {
        page.announce(&description, rect.left(), rect.top(), rect.width(), rect.height());
    }
}
