// A dispatch's share of a pass that takes several.

struct Part {
    first: u32,
    end: u32,
    // Which round or species, as the pass says.
    level: u32,
    // Where each thread takes many items: how many threads there are.
    stride: u32,
}

var<uniform> part: Part;
