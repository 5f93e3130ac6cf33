// What a user's rule may read of its own boid, besides what every rule does. It is loaded once, ahead of the search.
//
// READS_FED, READS_MEALS: the rule reads that of `me`. COUNTS_FIRST: `see` reads `me.neighbours`, so they are counted
// before it runs.

@if(READS_MEALS) import constants::MEALS;
import package::base::identity::id_of;
import package::base::store::old_word;
import package::base::types::NEIGHBOUR_BITS;
import package::supplied::columns::{old_fed, rows};
import package::supplied::columns_mut::senses;
import package::supplied::custom_members::{attributes_at, copy_parameters};
import package::supplied::custom_scope::Attributes;

struct Own {
    attributes: Attributes,
    id: vec2u,
    fed: u32,
    meals: u32,
    neighbours: u32,
}

fn own_at(slot: u32) -> Own {
    // A list that the rule indexes must really be copied, so that is not left to each call of `see`.
    copy_parameters();
    var own = Own(attributes_at(slot), id_of(rows[slot]), 0u, 0u, 0u);
    @if(READS_FED) {
        own.fed = old_fed(slot);
    }
    @if(READS_MEALS) {
        own.meals = old_word(MEALS, slot);
    }
    @if(COUNTS_FIRST) {
        own.neighbours = senses[slot] & NEIGHBOUR_BITS;
    }
    return own;
}
