//! The tool in the user's hand. In 3D, what it puts down has to wait until the GPU has said how far ahead that is.

use super::{Brush, Gesture, Tool, Touch};
use crate::viewer::{Command, Studio};

#[derive(Debug, Default)]
pub(crate) struct Hand {
    pub tool: Tool,
    pub brush: Brush,
    pub gesture: Gesture,
    was_down: bool,
    /// What the pointer has done in each frame since it went down, while the aim is not known.
    waiting: Vec<Option<Touch>>,
}

impl Hand {
    pub fn holding(tool: Tool) -> Self {
        Self { tool, ..Self::default() }
    }

    pub fn needs_aim(&self, studio: &Studio) -> bool {
        self.tool.puts_things() && studio.simulation().scenario().dimensions() == 3
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Drops a stroke that is not finished.
    pub fn let_go(&mut self) {
        *self = Self { brush: self.brush.clone(), ..Self::holding(self.tool) };
    }

    /// Call it in each frame.
    pub fn commands(&mut self, studio: &Studio, touch: Option<Touch>) -> Vec<Command> {
        let was_down = std::mem::replace(&mut self.was_down, touch.is_some_and(|touch| touch.is_down));
        let is_first = self.waiting.is_empty();
        self.waiting.push(touch);
        let mut aim = None;
        if self.needs_aim(studio) {
            let is_aiming = studio.player().aim.is_waiting() || studio.is_compiling();
            match touch {
                Some(touch) if is_first && !was_down && touch.acts() => return vec![Command::Aim(touch.pixel)],
                _ if !is_first && is_aiming => return Vec::new(),
                // A hover aims too, for the guide.
                Some(Touch { pixel, .. }) if !self.was_down && !is_aiming => {
                    aim = (studio.player().aim.pixel != Some(pixel)).then_some(Command::Aim(pixel));
                }
                _ => {}
            }
        }
        let touches = self.waiting.drain(..);
        touches.flat_map(|touch| self.tool.commands(studio, touch, &self.brush, &mut self.gesture)).chain(aim).collect()
    }
}
