//! The timeline under the flock: the present step, and a row of keys for each track.

use egui::{Color32, Rangef, Rect, Response, RichText, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::{focus, theme::ACCENT, widgets};
use crate::{
    Scenario,
    scenario::{Convertible, Ease, Key, keyable},
    viewer::{
        Command, Studio,
        document::{Edit, keying},
        studio::CameraMove,
    },
};

const ROW_HEIGHT: f32 = 15.0;
const MOST_HEIGHT: f32 = 6.5 * ROW_HEIGHT;
/// The strip grows by this many seconds at a time.
const STRETCH: f64 = 5.0;
/// More keys than this in a row are only marks, and can't be picked.
const MOST_PICKABLE: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Strip {
    pub is_open: bool,
    /// The settings that the user last changed.
    last_changed: Vec<Key>,
    /// The step at its right end. It never shrinks, so that it holds still under a drag.
    end: u64,
    /// A track's place, and a key's in that.
    picked: Option<(usize, usize)>,
}

impl Strip {
    /// Call it with each edit that the user makes.
    pub fn take_note(&mut self, edit: &Edit) {
        match edit {
            Edit::Adjust(changes) => self.last_changed = changes.iter().map(|(key, _)| key.clone()).collect(),
            Edit::Key(_) | Edit::KeyCamera(_) => self.is_open = true,
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &Studio) -> Vec<Command> {
        let (scenario, mut commands) = (&studio.document().scenario, Vec::new());
        let last_key = scenario.timeline.iter().filter_map(|track| track.steps.last().copied()).max().unwrap_or(0);
        if !ui.input(|input| input.pointer.any_down()) {
            let stretch = (STRETCH * scenario.steps_per_second).ceil() as u64;
            self.end = self.end.max((last_key.max(studio.step()) + 1).next_multiple_of(stretch)).max(2 * stretch);
        }
        self.picked
            .take_if(|&mut (track, place)| scenario.timeline.get(track).is_none_or(|track| place >= track.steps.len()));
        ui.horizontal_wrapped(|ui| self.buttons(ui, studio, &mut commands));

        let label_width = (0.25 * ui.available_width()).min(190.0);
        let (mut step, top) = (studio.step(), ui.cursor().top());
        let ruler = ui.horizontal(|ui| {
            let text = format!("Step {step}  ·  {:.2} s", step as f64 / scenario.steps_per_second);
            widgets::label_in(ui, RichText::new(text), label_width);
            ui.spacing_mut().slider_width = ui.available_width() - ui.spacing().scroll.allocated_width();
            let slider = egui::Slider::new(&mut step, 0..=self.end).show_value(false).smart_aim(false);
            ui.add(slider.clamping(egui::SliderClamping::Never))
        });
        ruler.inner.widget_info(|| WidgetInfo::slider(true, step as f64, "Timeline"));
        commands.extend(ruler.inner.changed().then_some(Command::Seek(step)));
        // As egui keeps its handle within the slider.
        let span = ruler.inner.rect.x_range().shrink(0.75 * ruler.inner.rect.height() / 2.5);

        // On a low screen the flock needs the room.
        let height = MOST_HEIGHT.min(0.12 * ui.ctx().content_rect().height() + ROW_HEIGHT);
        let rows =
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
        focus::scrolled(ui, rows, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = ROW_HEIGHT;
            (0..scenario.timeline.len())
                .for_each(|track| commands.extend(self.row(ui, scenario, track, label_width, span)));
        });
        let x = self.x_of(studio.simulation().step_count(), span);
        let reach = Rangef::new(top + ruler.inner.rect.height(), ui.min_rect().bottom());
        ui.painter().vline(x, reach, Stroke::new(1.0, Color32::from_gray(200)));
        commands
    }

    fn buttons(&mut self, ui: &mut Ui, studio: &Studio, commands: &mut Vec<Command>) {
        let scenario = &studio.document().scenario;
        self.is_open = !widgets::named(ui.button("Close"), "Close the timeline").clicked();
        if ui.button("Key camera").on_hover_text("Keys the view as it is now (K).").clicked() {
            commands.push(key_camera(studio));
        }
        self.last_changed.retain(|key| keyable(key).is_ok() && scenario.find(key).is_some());
        if let Some(key) = self.last_changed.first() {
            let button = ui.button(format!("Key {}", short_name(&key.to_string())));
            if button.on_hover_text("Keys what you last changed, as it is now.").clicked() {
                commands.push(Command::Edit(Edit::Key(self.last_changed.clone())));
            }
        }
        if studio.camera().is_free() && ui.button("Back to the keyed camera").clicked() {
            commands.push(Command::Camera(CameraMove::Direct));
        }
        if scenario.timeline.is_empty() {
            ui.weak("Change a setting and key it, here or in All settings.");
        }
        let Some((track, place)) = self.picked else { return };
        ui.separator();
        for ease in [Ease::Linear, Ease::Smooth, Ease::Hold] {
            if ui.add(egui::Button::new(format!("{ease:?}")).selected(scenario.timeline[track].ease == ease)).clicked()
            {
                let key = Key::of("timeline").child(track).child("ease");
                commands.push(Command::Edit(Edit::Set(vec![(key, ease.value())])));
            }
        }
        if ui.button("Remove key").clicked() {
            commands.push(Command::Edit(Edit::Set(keying::removal(scenario, track, place))));
            self.picked = None;
        }
    }

    /// A click on a key goes to its step, and a drag or the arrow keys move it.
    fn row(&mut self, ui: &mut Ui, scenario: &Scenario, index: usize, label_width: f32, span: Rangef) -> Vec<Command> {
        let (track, mut commands) = (&scenario.timeline[index], Vec::new());
        let name = RichText::new(short_name(&track.key)).size(11.0).weak();
        let y = ui.horizontal(|ui| widgets::label_in(ui, name, label_width)).response.rect.center().y;
        let keyed = [track.steps[0], track.steps[track.steps.len() - 1]].map(|step| self.x_of(step, span));
        ui.painter().hline(span, y, Stroke::new(1.0, Color32::from_gray(48)));
        ui.painter().hline(keyed[0]..=keyed[1], y, Stroke::new(2.0, ACCENT.gamma_multiply(0.6)));
        for (place, &step) in track.steps.iter().enumerate() {
            let middle = pos2(self.x_of(step, span), y);
            if track.steps.len() > MOST_PICKABLE {
                ui.painter().vline(middle.x, y - 3.0..=y + 3.0, Stroke::new(1.0, Color32::from_gray(200)));
                continue;
            }
            let area = Rect::from_center_size(middle, vec2(ROW_HEIGHT, ROW_HEIGHT));
            let response = ui.interact(area, egui::Id::unique(("key", index, place)), Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} at step {step}", track.key)));
            let is_picked = self.picked == Some((index, place)) || response.has_focus();
            let fill = if is_picked { widgets::KEYED } else { Color32::from_gray(215) };
            widgets::diamond(ui.painter(), middle, Some(fill));
            if response.clicked() || response.dragged() {
                self.picked = Some((index, place));
            }
            commands.extend(response.clicked().then_some(Command::Seek(step)));
            let dragged_to = response.interact_pointer_pos().filter(|_| response.dragged()).map(|pointer| {
                (f64::from((pointer.x - span.min) / span.span()).clamp(0.0, 1.0) * self.end as f64).round() as u64
            });
            if let Some(wanted) = dragged_to.or_else(|| step.checked_add_signed(nudge(ui, &response)?)) {
                let changes = keying::retiming(scenario, index, place, wanted);
                commands.extend((!changes.is_empty()).then_some(Command::Edit(Edit::Set(changes))));
            }
            response.on_hover_ui(|ui| drop(ui.label(format!("Step {step}: {:.80}", track.values[place].to_string()))));
        }
        commands
    }

    fn x_of(&self, step: u64, span: Rangef) -> f32 {
        span.min + span.span() * (step as f64 / self.end.max(1) as f64).min(1.0) as f32
    }
}

/// By how many steps the arrows move a key that has the focus.
fn nudge(ui: &Ui, response: &Response) -> Option<i64> {
    let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let presses = |key| ui.input(|input| input.num_presses(key)) as i64;
    response.has_focus().then(|| presses(egui::Key::ArrowRight) - presses(egui::Key::ArrowLeft))
}

pub(super) fn key_camera(studio: &Studio) -> Command {
    Command::Edit(Edit::KeyCamera(studio.present_camera()))
}

/// Goes to the nearest key before the present step, or after it.
pub(super) fn to_key(studio: &Studio, is_forward: bool) -> Command {
    let (now, steps) =
        (studio.step(), studio.document().scenario.timeline.iter().flat_map(|track| track.steps.iter().copied()));
    Command::Seek(if is_forward {
        steps.filter(|&step| step > now).min().unwrap_or(now)
    } else {
        steps.filter(|&step| step < now).max().unwrap_or(0)
    })
}

fn short_name(key: &str) -> &str {
    key.strip_prefix("species.").or(key.strip_prefix("parameters.")).unwrap_or(key)
}
