// What a user's rule may read of its own boid, besides what every rule does. It is loaded once, ahead of the search.
//
// READS_FED: the rule reads `me.fed`. COUNTS_FIRST: `see` reads `me.neighbours`, so they are counted before it runs.

import package::base::types::NEIGHBOUR_BITS;
import package::supplied::columns::old_fed;
import package::supplied::columns_mut::senses;
import package::supplied::custom_members::attributes_at;
import package::supplied::custom_scope::Attributes;

struct Own {
    attributes: Attributes,
    fed: u32,
    neighbours: u32,
}

fn own_at(slot: u32) -> Own {
    var own = Own(attributes_at(slot), 0u, 0u);
    @if(READS_FED) {
        own.fed = old_fed(slot);
    }
    @if(COUNTS_FIRST) {
        own.neighbours = senses[slot] & NEIGHBOUR_BITS;
    }
    return own;
}
