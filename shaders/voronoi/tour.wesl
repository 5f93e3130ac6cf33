// Gives the places round a boid whose cells touch its own, each once, beginning with its own.

import package::base::space::{world_size, wrapping_axes};
import package::base::types::NONE;
import package::base::vector::Vector;
import package::step::boid::Boid;
import package::voronoi::in_tree::{find_site, has_run_out};
import package::voronoi::site::{Site, coincide, no_site};

// The legs of a wrap. It goes to the left until it is round. If the cell is open it also goes right from where it began.
// If it can't turn either way, all are on one line.
const TO_NEAREST = 0u;
const LEFTWARDS = 1u;
const RIGHTWARDS = 2u;
const TO_OPPOSITE = 3u;
const ROUND = 4u;

struct Wrap {
    leg: u32,
    first: Site,
    last: Site,
    has_turned: bool,
}

// In a world that wraps, several images of one place may touch the cell. The first wrap gives the places whose nearest
// image does. Each other place is *far*, and has a wrap of its own, to see that it was not among those.
struct Tour {
    wrap: Wrap,
    has_begun: bool,
    // The place that this wrap is for, unless it is the first.
    far: Site,
    was_given: bool,
    // The far one with the next slot above that.
    next_far: Site,
}

fn begin_wrap() -> Wrap {
    return Wrap(TO_NEAREST, no_site(), no_site(), false);
}

fn begin_tour() -> Tour {
    return Tour(begin_wrap(), false, no_site(), false, no_site());
}

// `found` is what its search has found. Its `last` is then a new neighbour, if that is `found` too.
fn advanced(wrap: Wrap, found: Site) -> Wrap {
    if found.slot == NONE {
        let goes_on = wrap.leg == LEFTWARDS || (wrap.leg == RIGHTWARDS && !wrap.has_turned);
        return Wrap(select(ROUND, wrap.leg + 1u, goes_on), wrap.first, wrap.first, wrap.has_turned);
    }
    if wrap.leg == TO_NEAREST {
        return Wrap(LEFTWARDS, found, found, false);
    }
    if coincide(found, wrap.first) {
        return Wrap(ROUND, wrap.first, no_site(), true);
    }
    return Wrap(select(wrap.leg, ROUND, wrap.leg == TO_OPPOSITE), wrap.first, found, true);
}

fn is_nearest_image(here: Vector, site: Site) -> bool {
    let direct = site.position - here;
    let laps = select(Vector(), -sign(direct), wrapping_axes() & (abs(direct) > 0.5 * world_size()));
    return all(site.laps == laps);
}

// It gives no site after the last.
fn next_place(boid: Boid, tour: ptr<function, Tour>) -> Site {
    var now = *tour;
    var place = Site(select(boid.slot, NONE, now.has_begun), boid.position, Vector());
    now.has_begun = true;
    while place.slot == NONE && now.wrap.leg != ROUND && !has_run_out() {
        let side = f32(now.wrap.leg == LEFTWARDS) - f32(now.wrap.leg == RIGHTWARDS);
        let found = find_site(boid, now.wrap.last, side);
        now.wrap = advanced(now.wrap, found);
        let is_first_wrap = now.far.slot == NONE;
        if found.slot != NONE && now.wrap.last.slot != NONE && any(found.position != boid.position) {
            if !is_nearest_image(boid.position, found) {
                if found.slot < now.next_far.slot && (is_first_wrap || found.slot > now.far.slot) {
                    now.next_far = found;
                }
            } else if is_first_wrap {
                place = found;
            } else {
                now.was_given |= found.slot == now.far.slot;
            }
        }
        if now.wrap.leg == ROUND {
            if !is_first_wrap && !now.was_given && !has_run_out() {
                place = now.far;
            }
            if now.next_far.slot != NONE {
                now = Tour(begin_wrap(), true, now.next_far, false, no_site());
            }
        }
    }
    *tour = now;
    return place;
}
