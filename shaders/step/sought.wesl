// SOUGHT: a bit for each species that a search looks for.

import constants::SOUGHT;
import package::grid::segments::grid_of_species;

// That of a boid which the search has found.
fn species_at(slot: u32) -> u32 {
    var species = firstTrailingBit(max(SOUGHT, 1u));
    for (var later = SOUGHT & (max(SOUGHT, 1u) - 1u); later != 0u; later &= later - 1u) {
        species = select(species, firstTrailingBit(later), slot >= grid_of_species(firstTrailingBit(later)).first_slot);
    }
    return species;
}
