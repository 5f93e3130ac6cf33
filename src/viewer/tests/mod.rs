//! The overlay, driven through its accessibility tree, on a real simulation.

mod camera;
mod controls;
mod experiments;
mod fingers;
mod keyboard;
mod lessons;
mod living;
mod opening;
mod rules;
mod sharing;
mod species;
mod timeline;
mod tools;
mod undo;

use std::{task::Poll, time::Duration};

use egui::{Event, Key, Modifiers, Pos2, Role, pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use glam::{Vec2, Vec3};

use super::{Command, Errand, Opening, Overlay, Studio, document::Edit, player::Playback, studio::CameraMove};
use crate::{Gpu, Scenario, State, scenario};

/// So that little needs scrolling to.
const TALL: [f32; 2] = [1270.0, 2000.0];
const PHONE: [f32; 2] = [390.0, 844.0];
const MIDDLE: Pos2 = pos2(800.0, 1000.0);

static GPU: std::sync::LazyLock<Gpu> =
    std::sync::LazyLock::new(|| Gpu::new().expect("the tests need an adapter: use scripts/test"));

struct Viewer(Harness<'static, (Overlay, Studio)>);

fn set(key: &str, value: impl Into<toml::Value>) -> Command {
    Command::Edit(Edit::Set(vec![(key.parse().unwrap(), Some(value.into()))]))
}

/// At its first step.
fn cold(preset: &str) -> Opening {
    Opening { warms_up: false, ..Opening::preset(preset).unwrap() }
}

impl Viewer {
    fn open(preset: &str) -> Self {
        Self::new(&GPU, cold(preset), TALL)
    }

    fn new(gpu: &Gpu, opening: Opening, size: [f32; 2]) -> Self {
        let mut studio = pollster::block_on(Studio::new(
            gpu,
            Some(super::studio::Display::of_viewer(wgpu::TextureFormat::Rgba8Unorm, Some(5000))),
            opening,
        ))
        .unwrap();
        studio.perform(Command::Camera(CameraMove::Resize(Vec2::from(size).as_uvec2())));
        let show = |ui: &mut egui::Ui, (overlay, studio): &mut (Overlay, Studio)| {
            ui.ctx().all_styles_mut(|style| {
                (style.animation_time, style.scroll_animation) = (0.0, egui::style::ScrollAnimation::none());
            });
            overlay.show(ui, studio).into_iter().for_each(|command| studio.perform(command));
        };
        // Screen readers are not connected, and the deeper settings are named by the text beside them.
        let builder = Harness::builder().with_accessibility_check(false).with_size(size);
        Self(builder.build_ui_state(show, (Overlay::new(), studio)))
    }

    /// For a test that takes many steps, since each fades the trails of a whole picture. The overlay keeps its size.
    fn shrink_picture(&mut self) {
        self.studio().perform(Command::Camera(CameraMove::Resize([64, 64].into())));
    }

    fn studio(&mut self) -> &mut Studio {
        &mut self.0.state_mut().1
    }

    fn scenario(&mut self) -> Scenario {
        self.studio().scenario()
    }

    fn state(&mut self) -> State {
        self.studio().simulation().read_state().wait().unwrap()
    }

    /// Lets input take effect and answers arrive, with no time passing for the flock.
    fn settle(&mut self) {
        for _ in 0..6 {
            self.0.step();
            self.await_shaders();
            self.studio().advance(Duration::ZERO);
            self.studio().gpu().wait().unwrap();
        }
    }

    fn await_shaders(&mut self) {
        let studio = self.studio();
        pollster::block_on(std::future::poll_fn(|waker| {
            while let Err(error) = studio.do_jobs(Some(waker)) {
                studio.perform(Command::report_failure(&error));
            }
            studio.gpu().wait().unwrap();
            if studio.is_compiling() { Poll::Pending } else { Poll::Ready(()) }
        }));
    }

    fn click(&mut self, label: &str) {
        let control = self.0.get_all_by_label(label).next().unwrap();
        // The panel's foot may lie over the end of a long tab.
        let is_in_sight = control.rect().bottom() < self.0.ctx.content_rect().bottom() - 60.0;
        if is_in_sight {
            control.click()
        } else {
            control.click_accesskit()
        }
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn slide(&mut self, label: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.settle();
    }

    fn stroke(&mut self, points: &[Pos2]) {
        self.0.hover_at(points[0]);
        self.0.drag_at(points[0]);
        points.iter().for_each(|&point| self.0.hover_at(point));
        self.0.drop_at(points[points.len() - 1]);
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn place_at(&mut self, point: Pos2) -> Vec3 {
        self.studio().projection().position_at(Vec2::new(point.x, point.y))
    }

    fn point_of(&mut self, place: Vec3) -> Pos2 {
        self.studio().projection().pixel_of(place).unwrap().to_array().into()
    }

    fn click_all(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces what is in an input, and waits until that has been tried.
    fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.0.get_by_role_and_label(role, label).focus();
        self.0.step();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        if text.is_empty() {
            self.0.key_press(Key::Backspace)
        } else {
            self.0.event(Event::Text(text.to_owned()))
        }
        if role != Role::MultilineTextInput {
            self.0.key_press(Key::Enter);
        }
        self.settle();
    }
}
