// A bit for each boid that gets a shape, in one of a few layers that are drawn in order.

import package::draw::batching::LAYERS;
import package::draw::flock::magnification;
import package::draw::scene::{Style, nearest_depth};

// In pixels.
const SMALLEST_SHAPE = 3.5;

var<storage, read_write> shown: array<atomic<u32>>;

fn pixel_size(style: Style, depth: f32) -> f32 {
    return max(style.length, style.width) * magnification(style, max(depth, nearest_depth()));
}

fn has_shape(style: Style, depth: f32) -> bool {
    return pixel_size(style, depth) >= SMALLEST_SHAPE;
}

fn show(slot: u32, layer: u32) {
    atomicOr(&shown[layer * (arrayLength(&shown) / LAYERS) + slot / 32u], 1u << (slot % 32u));
}
