//! How fully each slot shows, where a population can change. See `shaders/draw/presence.wesl`.

use crate::gpu::{Bindings, Gpu, WordTexture};

#[derive(Debug)]
pub(super) struct Presences {
    pub slots: u32,
    written: wgpu::Buffer,
    read: WordTexture,
}

impl Presences {
    pub fn new(gpu: &Gpu, slots: u32) -> Self {
        let words = slots.max(1).next_multiple_of(WordTexture::WORDS_A_ROW);
        let written = gpu.storage("Presences::written", 4 * u64::from(words));
        Self { slots, read: WordTexture::new(gpu, "Presences::read", &written), written }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::of_words("presences", &self.read).with("new_presences", &self.written)
    }

    /// Call it after the pass that writes them.
    pub fn publish(&self, encoder: &mut wgpu::CommandEncoder) {
        self.read.copy_from(encoder, &self.written);
    }
}
