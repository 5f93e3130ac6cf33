// A scenario's attributes, by their places among its own. They are columns of the store.

import package::base::store::{old_word, set_word, word_of};
import package::supplied::columns::FIRST_ATTRIBUTE;

fn attribute_of(index: u32, row: u32) -> f32 {
    return bitcast<f32>(word_of(FIRST_ATTRIBUTE + index, row));
}

fn set_attribute(index: u32, row: u32, value: f32) {
    set_word(FIRST_ATTRIBUTE + index, row, bitcast<u32>(value));
}

fn old_attribute(index: u32, slot: u32) -> f32 {
    return bitcast<f32>(old_word(FIRST_ATTRIBUTE + index, slot));
}
