//! A step is this list of stages. Each one's passes run after those of the ones before it.
//!
//! All stages share the boids, the world's numbers, the counters and the event log. What else a stage needs, it owns.

mod fields;
mod goals;
mod obstacles;
mod perches;
mod report;
mod rules;
mod sort;
mod stage;
mod turnover;
mod wings;
mod worms;

pub(crate) use fields::most_field_cells;
pub(super) use fields::require_room_for_fields;
pub(crate) use obstacles::{obstacle_texels, with_obstacles};
pub(super) use stage::{Change, Mark, Planning, Playing, Stage, Starting, Upcoming};
pub(super) use turnover::require_room_for_arrivals;
pub(super) use worms::require_room_for_worms;

use super::passes::Pass;
use crate::{gpu::Shader, scenario::Scenario};

stages! {
    obstacles: obstacles::Obstacles,
    goals: goals::Goals,
    sort: sort::Sort,
    rules: rules::Rules,
    perches: perches::Perches,
    wings: wings::Wings,
    worms: worms::WormRing,
    fields: fields::Fields,
    report: report::Inspector,
    turnover: turnover::Turnover,
}

macro_rules! stages {
    ($($name:ident: $stage:ty,)+) => {
        #[derive(Debug)]
        pub(super) struct Stages {
            $(pub $name: $stage,)+
        }

        impl Stages {
            pub fn new(start: &Starting<'_>) -> Self {
                Self { $($name: Stage::new(start),)+ }
            }

            pub fn passes(planning: Planning<'_>) -> Vec<Pass> {
                [$(<$stage>::passes(planning),)+].into_iter().flatten().collect()
            }

            pub fn migration_shaders(scenario: &Scenario) -> Vec<Shader> {
                [$(<$stage>::migration_shaders(scenario),)+].concat()
            }

            pub fn iter(&self) -> impl Iterator<Item = &dyn Stage> {
                [$(&self.$name as &dyn Stage,)+].into_iter()
            }

            pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Stage> {
                [$(&mut self.$name as &mut dyn Stage,)+].into_iter()
            }
        }
    };
}
use stages;
