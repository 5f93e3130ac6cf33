// Brings the orders of one species to the ledger of one field, and hands out what was asked for.
//
// FIELD: its place. TAKES: the orders are takes, and not deposits.

import constants::{FIELD, TAKES};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::slots::end_slot;
import package::base::store::{scratch, set_word};
import package::base::types::NONE;
import package::fields::lattice::{cell_at, lattice_of};
import package::fields::ledger::{add_to_entry, exponent_of, total_of, weigh_for_entry};
import package::fields::orders::{deposit_plane, take_plane, taken_plane};
import package::supplied::columns::{positions, rows};
import package::supplied::parameters::parameters;

var<storage> field_values: array<f32>;

struct Order {
    // NONE if there is nothing to do.
    cell: u32,
    amount: u32,
}

fn order_at(slot: u32) -> Order {
    if slot >= end_slot() {
        return Order(NONE, 0u);
    }
    let amount = scratch(select(deposit_plane(FIELD), take_plane(FIELD), TAKES), slot);
    return Order(select(cell_at(lattice_of(FIELD), positions[slot]), NONE, exponent_of(amount) == 0u), amount);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn weigh_orders(thread: Thread) {
    let order = order_at(parameters.part.first + thread_index(thread));
    if order.cell != NONE {
        weigh_for_entry(parameters.first_entry + order.cell, order.amount);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn add_orders(thread: Thread) {
    let order = order_at(parameters.part.first + thread_index(thread));
    if order.cell != NONE {
        add_to_entry(parameters.first_entry + order.cell, order.amount);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn hand_out(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let order = order_at(slot);
    var got = 0.0;
    if order.cell != NONE {
        let held = max(field_values[lattice_of(FIELD).first + order.cell], 0.0);
        let asked = total_of(parameters.first_entry + order.cell);
        let amount = bitcast<f32>(order.amount);
        // A GPU's division may be off by a bit, and one who asks alone must get all.
        got = select(held * select(amount / asked, 1.0, amount == asked), amount, asked <= held);
    }
    set_word(taken_plane(FIELD), rows[slot], bitcast<u32>(got));
}
