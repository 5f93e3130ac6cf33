// The boids' attributes, as planes of one buffer. The first are by id, and hold the values. The rest are by slot, and
// hold them as they were before the step: neighbours in space are neighbours there, and nobody writes while rules read.
// The last plane has `fed` likewise, since a search has no binding to spare for the records.
//
// ATTRIBUTES: how many the scenario has. WRITES_ATTRIBUTES: the pass does.

import constants::ATTRIBUTES;
import package::base::ensemble::share;
import package::base::space::world;

@if(WRITES_ATTRIBUTES) var<storage, read_write> attributes: array<u32>;
@if(!WRITES_ATTRIBUTES) var<storage> attributes: array<u32>;

const FED = ATTRIBUTES;

fn word_by_id(index: u32, id: u32) -> u32 {
    return index * world.all_ids + share.first_record + id;
}

fn word_by_slot(index: u32, slot: u32) -> u32 {
    return (ATTRIBUTES + index) * world.all_ids + slot;
}

fn attribute_of(index: u32, id: u32) -> f32 {
    return bitcast<f32>(attributes[word_by_id(index, id)]);
}

fn set_attribute(index: u32, id: u32, value: f32) {
    attributes[word_by_id(index, id)] = bitcast<u32>(value);
}

fn old_attribute(index: u32, slot: u32) -> f32 {
    return bitcast<f32>(attributes[word_by_slot(index, slot)]);
}

fn old_fed(slot: u32) -> u32 {
    return attributes[word_by_slot(FED, slot)];
}
