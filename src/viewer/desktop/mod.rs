//! The viewer in a native window.

mod dialog;
mod files;
pub(super) mod poller;

pub(crate) use files::Watch;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};

use super::{Command, Opening, Overlay, Request, Screen, Session, clock::Playback, numbers::grouped};
use dialog::Dialog;
use files::{Action, Files};

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1440, 810);
/// How often an open file is checked for edits.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);

/// Opens a window and returns when it is closed.
pub(crate) fn run(opening: Opening, adapter: Option<String>, watch: Option<Watch>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|_| {
        anyhow::anyhow!("there is no display to open a window on; `murmur render` and `murmur run` need none")
    })?;
    let mut program = Program { launch: Some((opening, adapter, watch)), viewer: None, outcome: Ok(()) };
    event_loop.run_app(&mut program)?;
    program.outcome
}

/// A window can only be made from inside the event loop.
struct Program {
    launch: Option<(Opening, Option<String>, Option<Watch>)>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl Program {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((opening, adapter, watch)) = self.launch.take() {
            let outcome =
                Viewer::new(event_loop, opening, adapter.as_deref(), watch).map(|viewer| self.viewer = Some(viewer));
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (Some(viewer), StartCause::ResumeTimeReached { .. }) = (&mut self.viewer, cause) {
            viewer.wake();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.viewer.as_mut().map_or(Ok(()), |viewer| viewer.take_event(event_loop, event));
        self.stop_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let wakings = self
            .viewer
            .iter()
            .flat_map(|viewer| [viewer.next_frame, viewer.files.is_watching().then_some(viewer.next_look)]);
        event_loop.set_control_flow(wakings.flatten().min().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the display does.
        self.viewer = None;
    }
}

struct Viewer {
    session: Session,
    overlay: Overlay,
    screen: Screen,
    files: Files,
    dialog: Option<Dialog>,
    title: String,
    next_frame: Option<Instant>,
    next_look: Instant,
}

impl Viewer {
    fn new(
        event_loop: &ActiveEventLoop,
        opening: Opening,
        adapter: Option<&str>,
        watch: Option<Watch>,
    ) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("Murmuration").with_inner_size(FIRST_SIZE);
        let window = Arc::new(event_loop.create_window(attributes).context("can't open a window")?);
        let screen = pollster::block_on(Screen::new(window, adapter))?;
        let session = pollster::block_on(Session::new(&screen.gpu, screen.format(), opening, None))?;
        if let Some(notice) = session.notice() {
            log::info!("{}", notice.text);
        }
        let (files, overlay, now) = (Files::new(&session, watch), Overlay::new(), Instant::now());
        Ok(Self {
            session,
            overlay,
            screen,
            files,
            dialog: None,
            title: String::new(),
            next_frame: Some(now),
            next_look: now,
        })
    }

    fn wake(&mut self) {
        let now = Instant::now();
        let mut is_due = self.next_frame.take_if(|due| *due <= now).is_some();
        if self.next_look <= now {
            self.next_look = now + WATCH_INTERVAL;
            is_due |= self.files.reload_if_edited(&mut self.session);
        }
        if is_due {
            self.screen.window.request_redraw();
        }
    }

    fn take_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        self.screen.take_event(&event);
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::DroppedFile(path) => self.files.act(Action::Open, &path, &mut self.session),
            WindowEvent::RedrawRequested => return self.frame(event_loop),
            _ => {}
        }
        Ok(())
    }

    fn ask_for_file(&mut self, action: Action) {
        self.dialog.get_or_insert_with(|| Dialog::show(action, &self.session.document().name, &self.screen.window));
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if let Some((action, answer)) = self.dialog.as_ref().and_then(|dialog| Some((dialog.action, dialog.answer()?)))
        {
            self.dialog = None;
            match answer {
                Some(path) => self.files.act(action, &path, &mut self.session),
                None => self.session.perform(Command::say(dialog::NOTHING_CHOSEN)),
            }
        }
        let delay = self.screen.frame(&mut self.session, &mut self.overlay, |_| {})?;
        self.next_frame = delay.map(|delay| Instant::now() + delay);
        for request in std::mem::take(&mut self.overlay.requests) {
            match request {
                Request::Open => self.ask_for_file(Action::Open),
                Request::SaveScenario => self.ask_for_file(Action::SaveScenario),
                Request::SaveCheckpoint => self.ask_for_file(Action::SaveCheckpoint),
                Request::Screenshot => {
                    let saved = files::save_screenshot(&mut self.session);
                    self.session.perform(Command::report(saved));
                }
                Request::FullScreen => self.screen.toggle_full_screen(),
                Request::Quit => event_loop.exit(),
            }
            self.next_frame = Some(Instant::now());
        }
        let boids = grouped(self.session.simulation().scenario().total_count());
        let paused = if self.session.player().playback() == Playback::Running { "" } else { ", paused" };
        let title = format!("{}, {boids} boids{paused} - Murmuration", self.session.document().name);
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}
