//! The viewer on a web page's canvas. `assets/web/app` holds the page, and `scripts/web` builds both.

mod address;
mod check;
mod interface;
mod page;
mod viewer;

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use futures_channel::oneshot;
use wasm_bindgen::prelude::*;
use winit::{
    application::ApplicationHandler,
    error::OsError,
    event::{DeviceId, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::{Window, WindowAttributes, WindowId},
};

use interface::ViewerHandle;
use page::WebPage;
use viewer::WebViewer;

/// The event loop, the page's calls and finished read-backs take turns at the viewer. None holds it over an `await`.
type SharedViewer = Rc<RefCell<WebViewer>>;
type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// Opens the flock that the page's address asks for. A page can call it once.
#[wasm_bindgen]
pub async fn start(page: WebPage) -> Result<ViewerHandle, JsError> {
    // Taking the focus would scroll a page that embeds this one.
    let attributes = Window::default_attributes().with_canvas(Some(page.canvas().unchecked_into())).with_active(false);
    let (sender, window) = oneshot::channel();
    let slot = Rc::new(OnceCell::new());
    EventLoop::new()?.spawn_app(WebApp { launch: Some((attributes, sender)), viewer: slot.clone(), is_seen: true });
    let viewer = WebViewer::start(Arc::new(window.await??), page).await?;
    // The canvas may have asked for frames while the shaders were compiled.
    viewer.screen.window.request_redraw();
    Ok(ViewerHandle::new(slot.get_or_init(|| Rc::new(RefCell::new(viewer))).clone()))
}

/// A window can only be made from inside the event loop, and a device only outside it.
struct WebApp {
    launch: Option<(WindowAttributes, oneshot::Sender<Result<Window, OsError>>)>,
    viewer: Rc<OnceCell<SharedViewer>>,
    /// False in a hidden tab, and in a frame that is scrolled out of sight.
    is_seen: bool,
}

impl ApplicationHandler for WebApp {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((attributes, sender)) = self.launch.take() {
            drop(sender.send(event_loop.create_window(attributes)));
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (Some(viewer), StartCause::ResumeTimeReached { .. }) = (self.viewer.get(), cause) {
            event_loop.set_control_flow(ControlFlow::Wait);
            viewer.borrow().screen.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, mut event: WindowEvent) {
        match &mut event {
            WindowEvent::Occluded(is_occluded) => self.is_seen = !*is_occluded,
            // winit makes each finger a device of its own, and egui looks for a pinch within one device.
            WindowEvent::Touch(touch) => touch.device_id = DeviceId::dummy(),
            _ => {}
        }
        let Some(viewer) = self.viewer.get() else { return };
        viewer.borrow_mut().screen.take_event(&event);
        if event == WindowEvent::RedrawRequested && self.is_seen {
            let delay = viewer::frame(viewer);
            event_loop.set_control_flow(delay.map_or(ControlFlow::Wait, ControlFlow::wait_duration));
        }
    }
}
