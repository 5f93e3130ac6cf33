// Credits a boid with a worm or a catch.
//
// COUNTS_MEALS: some rule reads `me.meals`, which the plane MEALS holds.

@if(COUNTS_MEALS) import constants::MEALS;
import package::base::store::add_to_word;
import package::supplied::columns::add_to_fed;

fn feed(row: u32) {
    add_to_fed(row, 1u);
    @if(COUNTS_MEALS) add_to_word(MEALS, row, 1u);
}
