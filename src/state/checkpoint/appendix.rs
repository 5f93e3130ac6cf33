//! What a checkpoint holds of births, deaths, fields and the boids' memory: a `u32` count of parts, and then each one's name and contents,
//! both after a `u64` length.
//!
//! | Name | Holds |
//! |---|---|
//! | `lives` | A `LifeRecord` for each boid |
//! | `turnover` | A `TurnoverRecord` for each species |
//! | `next_id` | A `u64` |
//! | `memory.NAME` | A word for each boid |
//! | `field.NAME` | An `f32` for each cell |

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::{
    scenario::Scenario,
    state::{Life, State, Turnover},
};

const NO_PARENT: u64 = u64::MAX;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LifeRecord {
    /// The high word of the id.
    id_high: u32,
    row: u32,
    parent: u64,
    born: u64,
    birth_time: f64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TurnoverRecord {
    births: u64,
    deaths: u64,
    arrived: u64,
    owed: f64,
}

type Part<'a> = (String, Cow<'a, [u8]>);

pub(super) fn of<'a>(scenario: &Scenario, state: &'a State) -> Result<Vec<Part<'a>>, String> {
    let mut parts = Vec::new();
    if scenario.has_turnover() {
        let lives = state.whole_lives()?;
        let lives = state.boids.iter().zip(&*lives).map(|(boid, life)| LifeRecord {
            id_high: (boid.id >> 32) as u32,
            row: life.row.unwrap_or_default(),
            parent: life.parent.unwrap_or(NO_PARENT),
            born: life.born,
            birth_time: life.birth_time,
        });
        let record = |&Turnover { births, deaths, arrived, owed }| TurnoverRecord { births, deaths, arrived, owed };
        parts.push(owned("lives", lives));
        parts.push(owned("turnover", state.turnover.iter().map(record)));
        parts.push(owned("next_id", [state.first_free_id()]));
    }
    parts.extend(state.memory.iter().map(|(name, words)| (format!("memory.{name}"), cast_slice(words).into())));
    parts.extend(state.fields.iter().map(|(name, values)| (format!("field.{name}"), cast_slice(values).into())));
    Ok(parts)
}

fn owned<'a, Record: Pod>(name: &str, records: impl IntoIterator<Item = Record>) -> Part<'a> {
    (name.to_owned(), cast_slice(&Vec::from_iter(records)).to_vec().into())
}

/// Adds one part to a state that has its boids. An unknown one is refused, since to skip it would lose it.
pub(super) fn take_in(state: &mut State, name: &str, bytes: &[u8]) -> Result<(), String> {
    let for_each_boid = Some(state.boids.len());
    let taken = match name.split_once('.').unwrap_or((name, "")) {
        ("lives", "") => records(bytes, for_each_boid).map(|lives: Vec<LifeRecord>| {
            state.boids.iter_mut().zip(&lives).for_each(|(boid, life)| boid.id |= u64::from(life.id_high) << 32);
            let life = |LifeRecord { row, parent, born, birth_time, .. }| Life {
                parent: (parent != NO_PARENT).then_some(parent),
                born,
                birth_time,
                row: Some(row),
            };
            state.lives = lives.into_iter().map(life).collect();
        }),
        ("turnover", "") => records(bytes, None).map(|all| {
            let turnover =
                |TurnoverRecord { births, deaths, arrived, owed }| Turnover { births, deaths, arrived, owed };
            state.turnover = all.into_iter().map(turnover).collect();
        }),
        ("next_id", "") => records(bytes, Some(1)).map(|id| state.next_id = id[0]),
        ("memory", name) => {
            records(bytes, for_each_boid).map(|words| drop(state.memory.insert(name.to_owned(), words)))
        }
        ("field", name) => records(bytes, None).map(|values| drop(state.fields.insert(name.to_owned(), values))),
        _ => None,
    };
    let name = name.escape_default().to_string();
    taken.ok_or_else(|| format!("the checkpoint is damaged or from a newer program: its `{name:.64}` can't be read"))
}

/// `None` unless the bytes are whole records, and `count` of them if that is given.
fn records<Record: Pod>(bytes: &[u8], count: Option<usize>) -> Option<Vec<Record>> {
    let size = size_of::<Record>();
    (bytes.len() == size * count.unwrap_or(bytes.len() / size)).then(|| bytemuck::pod_collect_to_vec(bytes))
}
