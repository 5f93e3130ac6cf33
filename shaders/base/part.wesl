// What a pass works on, and how much of that one dispatch may do.

// Its slots, or other items.
struct Part {
    first: u32,
    end: u32,
    // The species, if it is about one.
    level: u32,
    // Where each thread takes many items: how many threads there are.
    stride: u32,
}

// ration.wesl reads it.
struct Ration {
    // A long pass is split into portions, each in a submit of its own.
    portion: u32,
    portions: u32,
    // The candidates that a thread may look at without drawing on the pool, and what each further one takes from it.
    free: u32,
    price: f32,
    // The pass's place in the step.
    place: u32,
    is_retry: u32,
    // Its place among the tallies. Only the threads that have none of these bits count their candidates there.
    tally: u32,
    tally_mask: u32,
}
