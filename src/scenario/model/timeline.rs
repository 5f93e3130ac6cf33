//! Settings that change with the step. A track is a pure function of it, so a keyed run repeats and resumes.

use std::borrow::Cow;

use toml::Value;

use crate::scenario::{Colour, Key, Scenario, apply, as_number, choice, table};

/// The most tracks in one scenario.
pub const MAX_TRACKS: usize = 256;
/// The most keys of all tracks together.
pub const MAX_KEYS: usize = 16_384;

/// The values that one setting takes at some steps.
#[apply(table!)]
pub struct Track {
    /// The dotted key of a number, a list of numbers or a colour.
    pub key: String,
    /// The steps of its keys, rising.
    pub steps: Vec<u64>,
    /// Its value at each. Before the first and after the last it keeps the nearest.
    #[schemars(with = "Vec<serde_json::Value>")]
    pub values: Vec<Value>,
    /// How it gets from one to the next.
    #[serde(default)]
    pub ease: Ease,
}

/// How a value gets from one key to the next.
#[apply(choice!)]
#[derive(Default)]
pub enum Ease {
    /// At an even pace.
    #[default]
    Linear,
    /// With no corners, and never beyond the two.
    Smooth,
    /// It stays, and then jumps.
    Hold,
}

impl Track {
    /// In a valid scenario, the key of its setting.
    pub(crate) fn target(&self) -> Key {
        // A step asks often, and most keys need no parser.
        if self.key.contains(['"', '\'', ' ', '\t']) {
            self.key.parse().unwrap_or_default()
        } else {
            Key::of(&self.key)
        }
    }

    /// Whether it changes only the picture.
    pub(crate) fn is_for_show(&self) -> bool {
        match self.target().parts() {
            [table, ..] if table == "look" || table == "camera" => true,
            // The steps keep the wings' phase.
            [table, _, _, part] if table == "species" && part == "beat" => false,
            [table, _, part, ..] => (table == "species" || table == "fields") && part == "look",
            _ => false,
        }
    }

    pub(crate) fn moves_a_path(&self) -> bool {
        matches!(self.target().parts(), [list, _, part, ..] if list == "goals" && part == "points")
    }

    pub(crate) fn value_at(&self, step: f64) -> Value {
        let next = self.steps.partition_point(|&key| key as f64 <= step);
        if next == 0 || next == self.steps.len() || self.ease == Ease::Hold {
            return self.values[next.saturating_sub(1)].clone();
        }
        let span = (self.steps[next] - self.steps[next - 1]) as f64;
        let (share, [from, to]) =
            ((step - self.steps[next - 1] as f64) / span, [next - 1, next].map(|key| numbers_in(&self.values[key])));
        let slopes = (self.ease == Ease::Smooth).then(|| [next - 1, next].map(|key| self.slopes(key)));
        let mut numbers = (0..from.len()).map(|place| {
            let (from, to, rest) = (from[place], to[place], 1.0 - share);
            let Some([leaving, arriving]) = &slopes else { return from + share * (to - from) };
            let bend = span * share * rest * (rest * leaving[place] - share * arriving[place]);
            (from + share * share * (3.0 - 2.0 * share) * (to - from) + bend).clamp(from.min(to), from.max(to))
        });
        shaped_like(&self.values[0], &mut numbers)
    }

    /// At a key: a weighted harmonic mean of the slopes on both sides, or 0 at an end or a turn (Fritsch and Butland).
    /// That keeps each span's cubic between its ends.
    fn slopes(&self, key: usize) -> Vec<f64> {
        let own = numbers_in(&self.values[key]);
        if key == 0 || key + 1 == self.steps.len() {
            return vec![0.0; own.len()];
        }
        let [before, after] = [key - 1, key + 1].map(|other| numbers_in(&self.values[other]));
        let [early, late] = [key - 1, key].map(|from| (self.steps[from + 1] - self.steps[from]) as f64);
        let slope = |place: usize| {
            let (coming, going) = ((own[place] - before[place]) / early, (after[place] - own[place]) / late);
            let weights = (early + 2.0 * late, 2.0 * early + late);
            if coming * going > 0.0 { (weights.0 + weights.1) / (weights.0 / coming + weights.1 / going) } else { 0.0 }
        };
        (0..own.len()).map(slope).collect()
    }

    /// The sum of a number's values at the steps before `end`.
    fn total_before(&self, end: u64) -> f64 {
        let starts = || [0].into_iter().chain(self.steps.iter().copied()).take_while(|&start| start < end);
        // Each span is a cubic at most, whose mean over n steps is that of two places: a discrete Gauss rule.
        let of_span = |(start, end): (u64, u64)| {
            let count = (end - start) as f64;
            let (middle, spread) = (start as f64 + (count - 1.0) / 2.0, ((count * count - 1.0).max(0.0) / 12.0).sqrt());
            let at = |step: f64| as_number(&self.value_at(step)).unwrap_or_default();
            count * at(middle - spread).midpoint(at(middle + spread))
        };
        starts().zip(starts().skip(1).chain([end])).map(of_span).sum()
    }
}

/// In order, with a colour as its three channels.
pub(crate) fn numbers_in(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers_in).collect(),
        Value::String(text) => {
            Colour::try_from(text.clone()).iter().flat_map(|colour| colour.0).map(f64::from).collect()
        }
        _ => as_number(value).into_iter().collect(),
    }
}

pub(crate) fn shaped_like(model: &Value, numbers: &mut impl Iterator<Item = f64>) -> Value {
    match model {
        Value::Array(items) => Value::Array(items.iter().map(|item| shaped_like(item, numbers)).collect()),
        Value::String(_) => {
            String::from(Colour([(); 3].map(|()| numbers.next().unwrap_or_default().round() as u8))).into()
        }
        _ => numbers.next().unwrap_or_default().into(),
    }
}

impl Scenario {
    /// With each keyed setting as it is at `step`, which may lie between two. The step from t to t + 1 uses those at t.
    pub fn at(&self, step: f64) -> Cow<'_, Self> {
        let mut present = Cow::Borrowed(self);
        for track in &self.timeline {
            present.to_mut().take_on(track, step);
        }
        present
    }

    /// Gives the track's setting its value at `step`, and returns whether that changed it.
    pub(crate) fn take_on(&mut self, track: &Track, step: f64) -> bool {
        let (value, Some(held)) = (track.value_at(step), self.find_mut(&track.target())) else { return false };
        held.value().is_none_or(|old| numbers_in(&old) != numbers_in(&value)) && held.assign(value).is_some()
    }

    /// With each keyed number at its highest, which is what buffers and submits need room for.
    pub(crate) fn at_most(&self) -> Cow<'_, Self> {
        let mut widest = Cow::Borrowed(self);
        for track in &self.timeline {
            let numbered =
                track.steps.iter().zip(&track.values).filter_map(|(&step, value)| Some((step, as_number(value)?)));
            let highest = numbered.max_by(|one, other| one.1.total_cmp(&other.1));
            widest.to_mut().take_on(track, highest.map_or(0, |(step, _)| step) as f64);
        }
        widest
    }

    /// The tracks of the setting at `key`, of its parts, or of a list that it is a part of.
    pub(crate) fn tracks_of(&self, key: &Key) -> impl Iterator<Item = &Track> {
        self.timeline.iter().filter(move |track| track.target().overlaps(key))
    }

    pub(crate) fn is_keyed(&self, key: &Key) -> bool {
        self.tracks_of(key).next().is_some()
    }

    /// Likewise for the setting of species `index` at a dotted key within its table.
    pub(crate) fn has_keyed(&self, index: usize, within: &str) -> bool {
        !self.timeline.is_empty()
            && self.is_keyed(&within.split('.').fold(self.species_key(index), |key, part| key.child(part)))
    }

    pub(crate) fn has_moving_obstacles(&self) -> bool {
        self.is_keyed(&Key::of("obstacles"))
    }

    pub(crate) fn has_moving_paths(&self) -> bool {
        self.timeline.iter().any(Track::moves_a_path)
    }

    /// The sum of the number at `key` over the steps before `step`, if it is keyed.
    pub(crate) fn keyed_total(&self, key: &str, step: u64) -> Option<f64> {
        self.timeline.iter().find(|track| track.target() == Key::of(key)).map(|track| track.total_before(step))
    }

    /// The simulated time after this many steps.
    pub fn time_at(&self, step: u64) -> f64 {
        self.keyed_total("dt", step).unwrap_or(step as f64 * self.dt)
    }

    /// The seconds that wings and water have moved for at `step`. A keyed `dt` below the scenario's own slows them.
    pub(crate) fn seconds_at(&self, step: f64) -> f64 {
        let steps = self
            .keyed_total("dt", step as u64)
            .map(|whole| (whole + self.at(step.floor()).dt * step.fract()) / self.dt);
        steps.unwrap_or(step) / self.steps_per_second
    }

    /// Drops the tracks of a setting that is being removed. Those of later items of its list move up.
    pub(crate) fn drop_tracks_of(&mut self, removed: &Key) {
        self.timeline.retain(|track| !track.target().overlaps(removed));
        for track in &mut self.timeline {
            if let Some(moved) = track.target().after_removal_of(removed) {
                track.key = moved.to_string();
            }
        }
        // What is shelved within a table that is switched off still counts when that is back.
        let parts = removed.parts();
        let is_for_good = parts.last().is_some_and(|last| last.parse::<usize>().is_ok())
            || ["species", "fields"].map(Key::of).contains(&removed.parent());
        self.shelf.rekey(|key| {
            (!is_for_good || !key.overlaps(removed)).then(|| key.after_removal_of(removed).unwrap_or(key))
        });
    }
}
