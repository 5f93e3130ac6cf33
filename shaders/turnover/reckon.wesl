// One thread works out each species' births and deaths, and its new headcount.

import constants::SPECIES;
import package::base::types::{MOST_SPECIES, Headcounts};
import package::grid::segments::rung_for;
import package::turnover::agenda::{Reckoning, agenda, plus};
import package::turnover::marks::{DYING, PARENTS, rank_of};

var<storage, read_write> headcounts: Headcounts;
var<storage, read_write> reckonings: array<Reckoning, MOST_SPECIES>;

@compute @workgroup_size(1)
fn reckon() {
    var before = 0u;
    var all_births = 0u;
    for (var species = 0u; species < SPECIES; species++) {
        var count = headcounts.species[species];
        let terms = agenda.species[species];
        var own = Reckoning();
        own.first_slot = count.first_slot;
        own.room = count.room;
        own.living = count.living;
        own.first_dying = rank_of(DYING, count.first_slot);
        own.deaths = rank_of(DYING, count.first_slot + count.living) - own.first_dying;
        own.first_parent = rank_of(PARENTS, count.first_slot);
        own.parents = rank_of(PARENTS, count.first_slot + count.living) - own.first_parent;
        own.candidates = own.parents + terms.arrivals;
        own.first_free = all_births;
        own.first_id = plus(headcounts.next_id, all_births);
        own.earlier_deaths = count.deaths.x;
        own.first_arrival = terms.first_arrival;
        own.time_after = agenda.time_after;

        let survivors = count.living - own.deaths;
        count.wanted = min(survivors + own.candidates, max(terms.capacity, survivors));
        // If they differ, the host takes the step back.
        count.living = min(count.wanted, count.room);
        own.births = count.living - survivors;
        count.births = plus(count.births, own.births);
        count.deaths = plus(count.deaths, own.deaths);
        count.before = before;
        count.rung = rung_for(species, count.living);
        headcounts.species[species] = count;
        reckonings[species] = own;
        before += count.living;
        all_births += own.births;
    }
    headcounts.next_id = plus(headcounts.next_id, all_births);
}
