// An ensemble is many small worlds that share their buffers and dispatches. A workgroup serves one of them, and
// enter.wesl says which. For a lone world `seat` is never written, so compilers fold its zeros.

const MOST_WORLDS = 128u;

// Where a world is in the buffers that it shares.
struct Seat {
    world: u32,
    first_segment: u32,
    first_slot: u32,
    first_row: u32,
}

var<private> seat: Seat;
