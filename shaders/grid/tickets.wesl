// A boid's ticket names its cell and its place there. Most fit in one word, which saves the later passes of the sort
// from reading the position. The rest hold only the place.

import package::grid::cells::cell_index;
import package::grid::segments::grid_of_slot;
import package::supplied::columns::positions;

const PLACE_BITS = 4u;
const PLACE_ONLY = 0x80000000u;

struct Ticket {
    cell: u32,
    place: u32,
}

var<storage, read_write> tickets: array<u32>;

fn cell_of_slot(slot: u32) -> u32 {
    return cell_index(grid_of_slot(slot), positions[slot]);
}

fn set_ticket(slot: u32, ticket: Ticket) {
    let fits = (ticket.place < (1u << PLACE_BITS)) & (ticket.cell < (PLACE_ONLY >> PLACE_BITS));
    tickets[slot] = select(PLACE_ONLY, ticket.cell << PLACE_BITS, fits) | ticket.place;
}

fn ticket_of(slot: u32) -> Ticket {
    let word = tickets[slot];
    if word >= PLACE_ONLY {
        return Ticket(cell_of_slot(slot), word - PLACE_ONLY);
    }
    return Ticket(word >> PLACE_BITS, word & ((1u << PLACE_BITS) - 1u));
}
