//! The viewer in a native window.

mod clip;
mod dialog;
mod files;
mod habits;
mod recovery;
mod shaders;
mod watch;

pub(crate) use watch::Watch;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use glam::DVec2;
use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize},
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowAttributes, WindowId},
};

use super::{
    Command, Errand, Opening, Overlay, Screen, Studio, overlay::sharing::Sharing, player::Playback, studio::compiler,
};
use crate::digits::grouped;
use clip::ClipRecorder;
use dialog::Dialog;
use files::{FileTask, OpenFiles};
use habits::Habits;
use recovery::Recovery;
use shaders::ShaderWatch;

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1440, 810);
/// The most of a screen's width and height that it opens with, which leaves room for a title bar and a task bar.
const MOST_OF_SCREEN: DVec2 = DVec2::new(0.9, 0.84);
/// How often it looks whether a file is edited, changes have settled, or a clip is encoded.
const LOOK_INTERVAL: Duration = Duration::from_millis(300);

/// Opens a window and returns when it is closed.
pub(crate) fn run(opening: Opening, adapter: Option<String>, watch: Option<Watch>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|_| {
        anyhow::anyhow!("there is no display to open a window on; `murmur render` and `murmur run` need none")
    })?;
    let mut program = NativeApp { launch: Some((opening, adapter, watch)), viewer: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut program);
    compiler::threads::wait_for_all();
    ended?;
    program.outcome
}

/// What to open, the name of the adapter, and the file to watch.
type Launch = (Opening, Option<String>, Option<Watch>);

/// A window can only be made from inside the event loop.
struct NativeApp {
    launch: Option<Launch>,
    viewer: Option<NativeViewer>,
    outcome: Result<()>,
}

impl NativeApp {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for NativeApp {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            let outcome = NativeViewer::new(event_loop, launch).map(|viewer| self.viewer = Some(viewer));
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
        let wakings =
            self.viewer.iter().flat_map(|viewer| [viewer.next_frame, viewer.has_chores().then_some(viewer.next_look)]);
        event_loop.set_control_flow(wakings.flatten().min().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the display does.
        self.viewer.take().into_iter().for_each(NativeViewer::close);
    }
}

/// With its first size, or less on a small screen, and in the middle.
fn fitted(attributes: WindowAttributes, event_loop: &ActiveEventLoop) -> WindowAttributes {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let Some(monitor) = monitor.filter(|monitor| monitor.size().height > 0) else {
        return attributes.with_inner_size(FIRST_SIZE);
    };
    let (corner, screen, scale) = (monitor.position(), monitor.size(), monitor.scale_factor());
    let (wanted, screen): (PhysicalSize<f64>, _) =
        (FIRST_SIZE.to_physical(scale), DVec2::new(screen.width.into(), screen.height.into()));
    let size = DVec2::new(wanted.width, wanted.height).min(MOST_OF_SCREEN * screen);
    // The position is that of the title bar's top, so the margin above is the smaller.
    let margin = ((screen - size) * DVec2::new(0.5, 0.25)).as_ivec2();
    attributes
        .with_inner_size(LogicalSize::new(size.x / scale, size.y / scale))
        .with_position(PhysicalPosition::new(corner.x + margin.x, corner.y + margin.y))
}

struct NativeViewer {
    studio: Studio,
    overlay: Overlay,
    screen: Screen,
    files: OpenFiles,
    recovery: Recovery,
    shaders: Option<ShaderWatch>,
    /// Only the last may still be filming.
    clips: Vec<ClipRecorder>,
    dialog: Option<Dialog>,
    title: String,
    next_frame: Option<Instant>,
    next_look: Instant,
}

impl NativeViewer {
    fn new(event_loop: &ActiveEventLoop, (opening, adapter, watch): Launch) -> Result<Self> {
        let attributes = fitted(Window::default_attributes().with_title("Murmuration"), event_loop);
        let window = Arc::new(event_loop.create_window(attributes).context("can't open a window")?);
        let screen = pollster::block_on(Screen::new(window, adapter.as_deref()))?;
        let (recovery, mut overlay) = (Recovery::new(), Overlay::new());
        Habits { web_viewer: overlay.sharing.page, recent_files: overlay.recent_files } = Habits::read();
        // A link starts just as it is.
        overlay.offers = if opening.warms_up { recovery.keeper.offers() } else { Vec::new() };
        let studio = pollster::block_on(Studio::new(&screen.gpu, screen.display(None), opening))?;
        if let Some(notice) = studio.notice() {
            log::info!("{}", notice.text);
        }
        let (mut files, now) = (OpenFiles::default(), Instant::now());
        files.watch(&studio, watch);
        Ok(Self {
            studio,
            overlay,
            screen,
            files,
            recovery,
            shaders: ShaderWatch::new(),
            clips: Vec::new(),
            dialog: None,
            title: String::new(),
            next_frame: Some(now),
            next_look: now,
        })
    }

    fn has_chores(&self) -> bool {
        self.files.watch_of(self.studio.document()).is_some()
            || self.recovery.is_behind(&self.studio)
            || !self.clips.is_empty()
            || self.shaders.is_some()
    }

    /// Returns whether there is news.
    fn do_chores(&mut self) -> bool {
        let mut news = Vec::from_iter(self.recovery.look(&self.studio, &self.files).err().map(Command::complain));
        news.extend(self.shaders.as_mut().and_then(|watch| watch.reload(&mut self.studio)).map(Command::report));
        for clip in self.clips.extract_if(.., |clip| clip.is_done()) {
            self.overlay.clip_began.take_if(|_| clip.is_filming());
            news.push(Command::report(clip.outcome()));
        }
        let has_news = !news.is_empty();
        news.into_iter().for_each(|command| self.studio.perform(command));
        self.files.reload_if_edited(&mut self.studio) || has_news
    }

    /// Nothing is lost: not the changes, and not a clip.
    fn close(mut self) {
        let kept = self.recovery.write(&self.studio, &self.files);
        let clips = self.clips.drain(..).map(|clip| clip.outcome().map(|news| log::info!("{news}")));
        let habits = Habits { web_viewer: self.overlay.sharing.page, recent_files: self.overlay.recent_files };
        clips.chain([kept, habits.write()]).filter_map(Result::err).for_each(|error| log::warn!("{error:#}"));
    }

    fn wake(&mut self) {
        let now = Instant::now();
        let mut is_due = self.next_frame.take_if(|due| *due <= now).is_some();
        if self.next_look <= now {
            self.next_look = now + LOOK_INTERVAL;
            is_due |= self.do_chores();
        }
        if is_due {
            self.screen.window.request_redraw();
        }
    }

    fn take_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        self.screen.take_event(&event);
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::DroppedFile(path) => self.files.act(FileTask::Open, &path, &mut self.studio),
            WindowEvent::RedrawRequested => return self.frame(event_loop),
            _ => {}
        }
        Ok(())
    }

    fn ask_for_file(&mut self, action: FileTask) {
        self.dialog.get_or_insert_with(|| Dialog::show(action, &self.studio.document().name, &self.screen.window));
    }

    fn grant(&mut self, errand: Errand, event_loop: &ActiveEventLoop) -> Result<()> {
        match errand {
            Errand::Open => self.ask_for_file(FileTask::Open),
            Errand::SaveScenario if self.files.save_in_place(&mut self.studio) => {}
            Errand::SaveScenario | Errand::SaveScenarioAs => self.ask_for_file(FileTask::SaveScenario),
            Errand::SaveCheckpoint => self.ask_for_file(FileTask::SaveCheckpoint),
            Errand::SavePlots => self.ask_for_file(FileTask::SavePlots),
            Errand::SaveExperiment => self.ask_for_file(FileTask::SaveExperiment),
            Errand::OpenRecent(index) => {
                let path = self.overlay.recent_files.remove(index);
                self.files.act(FileTask::Open, path.as_ref(), &mut self.studio);
            }
            Errand::CopyLink => {
                self.screen.context().copy_text(self.overlay.sharing.link(&self.studio)?);
                self.studio.perform(Command::say(Sharing::news(&self.studio, true)));
            }
            Errand::Screenshot => {
                let news = files::save_screenshot(&mut self.studio)?;
                self.studio.perform(Command::say(news));
            }
            Errand::StartClip => self.clips.push(ClipRecorder::start(&self.studio)),
            Errand::FinishClip => self.clips.last_mut().into_iter().for_each(ClipRecorder::finish),
            Errand::FullScreen => self.screen.toggle_full_screen(),
            Errand::AcceptOffer(index) => {
                let accepted = self.recovery.accept(index, &mut self.studio, &mut self.files);
                self.overlay.offers = self.recovery.keeper.offers();
                accepted?;
            }
            Errand::DeclineOffers(count) => {
                let declined = self.recovery.keeper.decline(count);
                self.overlay.offers = self.recovery.keeper.offers();
                declined?;
            }
            Errand::Quit => event_loop.exit(),
        }
        Ok(())
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if let Some((action, answer)) = self.dialog.as_ref().and_then(|dialog| Some((dialog.action, dialog.answer()?)))
        {
            self.dialog = None;
            match answer {
                Some(path) => self.files.act(action, &path, &mut self.studio),
                None => self.studio.perform(Command::say(dialog::NOTHING_CHOSEN)),
            }
        }
        let delay = self.screen.frame(&mut self.studio, &mut self.overlay, |_| {}, |_| {})?;
        self.next_frame = delay.map(|delay| Instant::now() + delay);
        for errand in std::mem::take(&mut self.overlay.errands) {
            if let Err(error) = self.grant(errand, event_loop) {
                self.studio.perform(Command::complain(error));
            }
            self.next_frame = Some(Instant::now());
        }
        self.clips.last_mut().map_or(Ok(()), |clip| clip.follow(&mut self.studio))?;
        if let Some(watch) = self.files.watch_of(self.studio.document()) {
            habits::note_file(&mut self.overlay.recent_files, &watch.path);
        }
        let boids = grouped(self.studio.simulation().recent_count());
        let paused = if self.studio.player().playback() == Playback::Running { "" } else { ", paused" };
        let unsaved = if self.studio.has_unsaved() || !self.overlay.offers.is_empty() { " (unsaved work)" } else { "" };
        let title = format!("{}, {boids} boids{paused} - Murmuration{unsaved}", self.studio.document().name);
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}
