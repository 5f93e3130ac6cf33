//! Runs the simulation at its pace, and publishes what happens.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;
use tokio::sync::watch;

use super::{
    backlog::Backlog,
    hub::{Hub, LiveFrame},
    message::Route,
};
use crate::{
    Simulation,
    packed::{Follower, Header, PackedFrame, Packer, WormsOut},
};

/// A faster scenario takes several steps between two reads.
const MOST_TICKS_A_SECOND: f64 = 120.0;
/// However slow the pace, a waiting client is seen to within this time.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

pub(crate) struct Broadcast {
    hub: Arc<Hub>,
    follower: Follower,
    packer: Packer,
    /// How many events have taken each route, of all boids and not only the followed.
    counts: IndexMap<Route, u64>,
}

impl Broadcast {
    pub fn new(simulation: &mut Simulation, header: Header, follow: usize) -> Result<Self> {
        simulation.record_events();
        let follower = Follower::new(simulation, follow);
        let hub = Hub {
            has_audience: AtomicBool::new(false),
            backlog: watch::Sender::new(Backlog::new(follower.read(simulation)?.wait()?, WormsOut::of(simulation)?)),
            header: serde_json::to_string(&header)?.into(),
            frames: watch::Sender::default(),
        };
        let counts = IndexMap::from([(Route::STARTED, 1), (Route::ADDED, simulation.recent_count())]);
        Ok(Self { hub: Arc::new(hub), follower, packer: Packer::new(simulation, header), counts })
    }

    pub fn hub(&self) -> Arc<Hub> {
        self.hub.clone()
    }

    /// Runs from the first client on, until `should_stop`.
    pub fn run(mut self, simulation: &mut Simulation, should_stop: impl Fn() -> bool) -> Result<()> {
        let pace = simulation.scenario().steps_per_second;
        let steps = ((pace / MOST_TICKS_A_SECOND).ceil() as u64).min(simulation.batch_size());
        let (clock, mut due, mut sleep) = (Instant::now(), 0.0, Duration::ZERO);
        while !should_stop() {
            std::thread::sleep(sleep);
            let now = clock.elapsed().as_secs_f64();
            if !self.hub.has_audience.load(Ordering::Relaxed) {
                sleep = LONGEST_SLEEP;
                continue;
            }
            if self.hub.frames.receiver_count() > 0 {
                self.publish_frame(simulation, clock.elapsed())?;
            }
            if now >= due {
                self.advance(simulation, steps)?;
                // A backlog is dropped: a late run goes on at its pace, and doesn't race.
                due = f64::max(due + steps as f64 / pace, now);
            }
            sleep =
                Duration::from_secs_f64((due - clock.elapsed().as_secs_f64()).clamp(0.0, LONGEST_SLEEP.as_secs_f64()));
        }
        Ok(())
    }

    fn advance(&mut self, simulation: &mut Simulation, steps: u64) -> Result<()> {
        simulation.run(steps)?;
        let followed = self.follower.read(simulation)?;
        let (events, followed) = (simulation.take_events()?, followed.wait()?);
        *self.counts.entry(Route::MOVED).or_default() += steps * simulation.recent_count();
        for event in &events {
            *self.counts.entry(Route::of(event)).or_default() += 1;
        }
        self.hub.backlog.send_modify(|backlog| backlog.add(events, followed));
        Ok(())
    }

    fn publish_frame(&mut self, simulation: &Simulation, time: Duration) -> Result<()> {
        #[derive(Serialize)]
        struct Flow {
            #[serde(flatten)]
            route: Route,
            count: u64,
        }
        let flows: Vec<Flow> =
            self.counts.iter().filter(|&(_, &count)| count > 0).map(|(&route, &count)| Flow { route, count }).collect();
        let (asked, backlog) = (self.packer.ask(simulation)?, self.hub.backlog.borrow());
        let PackedFrame { step, boids: mut words, worms, scene } = self.packer.receive(asked, &backlog.worms)?;
        words.extend(worms);
        let (seconds, worms) = (time.as_secs_f64(), backlog.worms.pop_ups().len());
        let status =
            json!({ "step": step, "seconds": seconds, "worms": worms, "flows": flows, "scene": scene }).to_string();
        self.hub
            .frames
            .send_replace(LiveFrame { status: status.into(), packed: bytemuck::cast_slice(&words).to_vec().into() });
        Ok(())
    }
}
