// A dispatch's share of the slots, or of other items.

struct Part {
    first: u32,
    end: u32,
    // Which round or species, as the pass says.
    level: u32,
    // Where each thread takes many items: how many threads there are.
    stride: u32,
}
