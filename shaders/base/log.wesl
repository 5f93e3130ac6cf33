// Events, in no order. The CPU sorts them.

import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::space::world;
import package::base::types::LogEntry;

// The kinds of event.
const WORM_HID = 0u;
const WORM_EATEN = 1u;
const BOID_CAUGHT = 2u;
const BOID_BORN = 3u;
const BOID_DIED = 4u;

var<storage, read_write> event_log: array<LogEntry>;

fn log_event(what: u32, boid: vec2u, other: vec2u) {
    if world.step.log_capacity > 0u {
        let index = atomicAdd(&counters[seat.world].logged, 1u);
        if index < world.step.log_capacity {
            event_log[index] = LogEntry(world.step.number.x, what, boid, other);
        }
    }
}
