//! Events as Hades sends them: each goes from one process to the kinds of process that act on it.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{packed::Followed, state::Event};

/// The simulation's events, and those that only the stream has.
#[derive(Clone, Serialize)]
#[serde(tag = "event_type", content = "event_contents")]
pub(super) enum StreamEvent {
    SimulationStarted {
        t: u64,
    },
    BoidMoved {
        t: u64,
        boid_id: u64,
        movement: Movement,
    },
    /// A client fell so far behind that `count` events are gone.
    EventsDropped {
        t: u64,
        count: u64,
    },
    #[serde(untagged)]
    Simulated(Event),
}

#[derive(Clone, Serialize)]
pub(super) struct Movement {
    position: Vec<f32>,
    velocity: Vec<f32>,
}

impl StreamEvent {
    /// `None` for a boid that is not followed.
    pub fn moved(followed: &Followed, boid_id: u64) -> Option<Self> {
        let [position, velocity] = followed.motion(boid_id)?;
        Some(Self::BoidMoved { t: followed.step, boid_id, movement: Movement { position, velocity } })
    }

    /// Its route, and the boids that stand for the source and the target where those are boids.
    fn addressed(&self) -> (Route, u64, u64) {
        match *self {
            Self::SimulationStarted { .. } => (Route::STARTED, 0, 0),
            Self::EventsDropped { .. } => (Route::DROPPED, 0, 0),
            Self::BoidMoved { t: 0, boid_id, .. } => (Route::ADDED, 0, boid_id),
            Self::BoidMoved { boid_id, .. } => (Route::MOVED, boid_id, boid_id),
            Self::Simulated(ref event) => match *event {
                Event::WormEaten { boid_id, .. } => (Route::of(event), boid_id, 0),
                Event::BoidCaught { boid_id, predator_id, .. } => (Route::of(event), predator_id, boid_id),
                Event::BoidBorn { boid_id, parent_id, .. } => {
                    (Route::of(event), parent_id.unwrap_or_default(), boid_id)
                }
                Event::BoidDied { boid_id, .. } => (Route::of(event), boid_id, boid_id),
                _ => (Route::of(event), 0, 0),
            },
        }
    }
}

/// An event, and the one behind it.
#[derive(Clone)]
pub(super) struct Happening {
    pub event: StreamEvent,
    pub cause: Option<StreamEvent>,
}

impl Happening {
    /// Hades gives an event that was planned as its own cause.
    pub fn planned(event: StreamEvent) -> Self {
        Self { cause: Some(event.clone()), event }
    }

    /// One for each target.
    pub fn messages(&self) -> impl Iterator<Item = serde_json::Result<String>> {
        #[derive(Serialize)]
        struct Message<'a> {
            source_process: Value,
            target_process: Value,
            event: &'a StreamEvent,
            target_process_response: u8,
            causing_event: Option<&'a StreamEvent>,
        }
        let (route, source_boid, target_boid) = self.event.addressed();
        route.targets.iter().map(move |target| {
            serde_json::to_string(&Message {
                source_process: route.source.instance(source_boid),
                target_process: target.instance(target_boid),
                event: &self.event,
                target_process_response: 1,
                causing_event: self.cause.as_ref(),
            })
        })
    }
}

/// It serialises as its `process_name`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
enum Process {
    #[serde(rename = "HadesInternalProcess")]
    Internal,
    #[serde(rename = "PredefinedEventAdder")]
    BoidAdder,
    #[serde(rename = "PredefinedEventAdder")]
    WormSpawner,
    WormHider,
    Boid,
}

impl Process {
    fn instance(self, boid: u64) -> Value {
        let identifier: Value = match self {
            Self::Internal => "murmur".into(),
            Self::BoidAdder => "add boids".into(),
            Self::WormSpawner => "worm spawner".into(),
            Self::WormHider => "worm hider".into(),
            Self::Boid => boid.into(),
        };
        json!({ "process_name": self, "instance_identifier": identifier })
    }
}

/// The way that one kind of event takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Route {
    source: Process,
    event: &'static str,
    targets: &'static [Process],
}

impl Route {
    pub const STARTED: Self = Self::new(Process::Internal, "SimulationStarted", &[Process::BoidAdder]);
    pub const ADDED: Self = Self::new(Process::BoidAdder, "BoidMoved", &[Process::Boid]);
    pub const MOVED: Self = Self::new(Process::Boid, "BoidMoved", &[Process::Boid]);
    const DROPPED: Self = Self::new(Process::Internal, "EventsDropped", &[Process::Boid]);

    const fn new(source: Process, event: &'static str, targets: &'static [Process]) -> Self {
        Self { source, event, targets }
    }

    pub fn of(event: &Event) -> Self {
        use Process::{Boid, BoidAdder, WormHider, WormSpawner};
        match event {
            Event::WormPopsHisHeadUp { .. } => Self::new(WormSpawner, "WormPopsHisHeadUp", &[WormHider, Boid]),
            Event::WormHid { .. } => Self::new(WormHider, "WormHid", &[Boid]),
            Event::WormEaten { .. } => Self::new(Boid, "WormEaten", &[Boid]),
            Event::BoidCaught { .. } => Self::new(Boid, "BoidCaught", &[Boid]),
            Event::BoidBorn { parent_id, .. } => Self::new(parent_id.map_or(BoidAdder, |_| Boid), "BoidBorn", &[Boid]),
            Event::BoidDied { .. } => Self::new(Boid, "BoidDied", &[Boid]),
        }
    }
}
