// Adds up the amounts that many boids bring to one cell, with the same bits in whatever order they come.
//
// Floats have no such sum, so it is one of 64-bit integers. Each entry counts in its own unit, which is 2⁻²⁹ of the power
// of two under its largest amount. So a cell loses no more than a float would, however small or large its amounts are.
//
// The fields use the ledger in turn. A cell's deposits are in the entry at its index, and its takes follow all those.

// The largest exponent among an entry's amounts. It is 0 if there were none.
var<storage, read_write> exponents: array<atomic<u32>>;
var<storage, read_write> low_sums: array<atomic<u32>>;
var<storage, read_write> high_sums: array<atomic<u32>>;

fn exponent_of(amount: u32) -> u32 {
    return (amount >> 23u) & 0xffu;
}

// For each amount, as a float's bits. Then `add_to_entry` for each, in a later pass.
fn weigh_for_entry(entry: u32, amount: u32) {
    if exponent_of(amount) > atomicLoad(&exponents[entry]) {
        atomicMax(&exponents[entry], exponent_of(amount));
    }
}

fn add_to_entry(entry: u32, amount: u32) {
    let digits = ((amount & 0x7fffffu) | 0x800000u) << 7u;
    let size = ((digits >> min(atomicLoad(&exponents[entry]) - exponent_of(amount), 31u)) + 1u) >> 1u;
    let is_negative = (amount >= 0x80000000u) & (size > 0u);
    let term = select(size, 0u - size, is_negative);
    let carry = u32(atomicAdd(&low_sums[entry], term) > ~term) - u32(is_negative);
    if carry != 0u {
        atomicAdd(&high_sums[entry], carry);
    }
}

fn total_of(entry: u32) -> f32 {
    let low = atomicLoad(&low_sums[entry]);
    // The words of a small negative sum would cancel, so the low one is read as signed.
    let high = bitcast<i32>(atomicLoad(&high_sums[entry]) + (low >> 31u));
    return (f32(high) * 8.0 + f32(bitcast<i32>(low)) / 536870912.0) * bitcast<f32>(atomicLoad(&exponents[entry]) << 23u);
}

// Gives the total, and clears the entry.
fn close_entry(entry: u32) -> f32 {
    if atomicLoad(&exponents[entry]) == 0u {
        return 0.0;
    }
    let total = total_of(entry);
    atomicStore(&exponents[entry], 0u);
    atomicStore(&low_sums[entry], 0u);
    atomicStore(&high_sums[entry], 0u);
    return total;
}
