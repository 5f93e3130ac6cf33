//! Whether each track can be the path of one individual. If it can't, differences along it are no velocities, and the
//! file has been misread in some way.

use std::collections::HashMap;

use glam::DVec3;

use super::{Lost, Move, Recording, Sighting, Wrap, median, quantile};
use crate::options::OptionNames;

/// A move to or from a place like the origin that is this many times a track's quick ones shows that it marks a gap.
const TO_A_MARK: f64 = 4.0;
/// A jump is this many times the median move, and this share of the group's size. It is unlike the moves beside it.
const JUMP: [f64; 2] = [5.0, 0.2];
/// Real tracks have a few jumps. They are refused when those make up this share of the way, and so of the mean speed.
const MOST_JUMPED: f64 = 0.2;
/// Moves within the group are refused when their squares sum to this share of what random ids would give.
const MOST_SHUFFLED: f64 = 0.4;
/// It takes this many moves to tell.
const FEWEST_SHUFFLED: usize = 20;

impl Recording {
    /// Many trackers put an individual that they have lost at 0,0 or -1,-1. One that is really there comes and goes at
    /// its own pace.
    pub(super) fn leave_out_the_lost(&mut self) -> Vec<Lost> {
        let mark = |&end: &usize| {
            let place = self.sightings[end].individual.position;
            let is_even = place.x == place.y && (self.dimensions == 2 || place.x == place.z);
            (is_even && place.x <= 0.0 && place.x.fract() == 0.0).then_some(place)
        };
        if (0..self.sightings.len()).all(|end| mark(&end).is_none()) {
            return Vec::new();
        }
        let (mut plain, mut marked) = (HashMap::<_, Vec<f64>>::new(), Vec::new());
        for Move { ends, way, .. } in self.moves(Wrap::default()) {
            let track = self.sightings[ends[0]].track;
            match ends.iter().find_map(mark) {
                Some(place) => marked.push((track, place, way.length())),
                None => plain.entry(track).or_default().push(way.length()),
            }
        }
        let usual = median(plain.values().flatten().copied().collect()).unwrap_or_default();
        let quick: HashMap<_, _> = plain.into_iter().map(|(track, moves)| (track, quantile(moves, 0.75))).collect();
        let mut lost = Vec::<Lost>::new();
        for (track, place, length) in marked {
            let is_jump =
                quick.get(&track).copied().flatten().is_some_and(|quick| length > TO_A_MARK * quick.max(usual));
            if is_jump && lost.iter().all(|known| known.place != place) {
                let count = self.sightings.extract_if(.., |one| one.individual.position == place).count();
                lost.push(Lost { place, count });
            }
        }
        lost
    }

    /// Velocities of its own hold even where its tracks cross a box's sides. Then this gives the first such crossing.
    pub(super) fn check_continuity(&self, moves: &[Move], options: &OptionNames) -> Result<Option<String>, String> {
        let OptionNames { columns, wrap, trust_tracks, .. } = options;
        let trust = format!("If the tracks are right, give {trust_tracks}");
        let frames = || self.sightings.chunk_by(|one, next| one.frame == next.frame);
        let is_box = |frame: &[Sighting]| match frame {
            [low, high] => low.individual.position.truncate().cmplt(high.individual.position.truncate()).all(),
            _ => false,
        };
        if self.may_be_corners && frames().all(is_box) {
            return Err(format!(
                "`x1,y1,x2,y2` look like the corners of a box; for its middle, give {columns} x=x1+x2,y=y1+y2. \
                 If they are two individuals, give {trust_tracks}"
            ));
        }
        let ([positions, moving], whole) = (self.counts(), extent_of(&self.sightings));
        let (jumps, total) = (self.jumps(moves), moves.iter().map(|own| own.way.length()).sum::<f64>());
        let share = |jumps: &[&Move]| jumps.iter().map(|own| own.way.length()).sum::<f64>() / total;
        let is_across = |own: &&Move| {
            let axis = own.way.abs().max_position();
            own.way[axis].abs() > 0.8 * whole[axis].max(own.way.length())
        };
        let across: Vec<_> = jumps.iter().copied().filter(is_across).collect();
        let crossing = (share(&across) > MOST_JUMPED).then(|| {
            format!(
                "{} from one side to the other, as in a box that wraps; give its sides with {wrap}, as in 10,10. {trust}",
                self.first_of(&across)
            )
        });
        // With velocities of its own, a file needs no ids.
        if 2 * moving > positions {
            return Ok(crossing);
        }
        crossing.map_or(Ok(()), Err)?;
        let advice = format!("{columns} id=NAME says which column names the tracks, and a lost position must be empty");
        if share(&jumps) > MOST_JUMPED {
            let percent = 100.0 * share(&jumps);
            let first = self.first_of(&jumps);
            return Err(format!("{first}, and jumps are {percent:.0}% of the way; {advice}. {trust}"));
        }
        // An array has no column to choose: its own shape says who is who.
        if self.is_from_a_table() && self.is_shuffled(moves) {
            return Err(format!("the ids seem to be dealt out anew in each frame; {advice}. {trust}"));
        }
        Ok(None)
    }

    fn first_of(&self, jumps: &[&Move]) -> String {
        let Sighting { frame, individual, .. } = self.sightings[jumps[0].ends[1]];
        let place = individual.position.to_array().map(crate::digits::roughly)[..self.dimensions].join(",");
        format!("a track jumps to {place} in frame {frame}")
    }

    fn jumps<'a>(&self, moves: &'a [Move]) -> Vec<&'a Move> {
        let usual = median(moves.iter().map(|own| own.way.length()).filter(|&length| length > 0.0).collect());
        let (mut beside, whole) = (vec![[None; 2]; self.sightings.len()], extent_of(&self.sightings).length());
        for (index, Move { ends: [from, to], .. }) in (0_u32..).zip(moves) {
            (beside[*to][0], beside[*from][1]) = (Some(index), Some(index));
        }
        let size = |frame: &[Sighting]| {
            (frame[0].frame.to_bits(), if frame.len() > 1 { extent_of(frame).length() } else { whole })
        };
        let sizes: HashMap<_, _> = self.sightings.chunk_by(|one, next| one.frame == next.frame).map(size).collect();
        let is_jump = |&&Move { ends: [from, to], way, .. }: &&Move| {
            let (length, others) = (way.length(), [beside[from][0], beside[to][1]]);
            length > JUMP[0] * usual.unwrap_or_default()
                && length > JUMP[1] * sizes[&self.sightings[from].frame.to_bits()]
                && others != [None; 2]
                && others.into_iter().flatten().all(|other| moves[other as usize].way.distance(way) > length / 2.0)
        };
        moves.iter().filter(is_jump).collect()
    }

    /// With random ids, the variance of the moves is that of where they start plus that of where they end.
    fn is_shuffled(&self, moves: &[Move]) -> bool {
        let start = |own: &Move| self.sightings[own.ends[0]].individual.position;
        let (mut moved, mut at_random, mut count) = (0.0, 0.0, 0);
        let frames =
            moves.chunk_by(|one, next| self.sightings[one.ends[1]].frame == self.sightings[next.ends[1]].frame);
        for frame in frames.filter(|frame| frame.len() > 1) {
            let scatter = |of: &dyn Fn(&Move) -> DVec3| {
                let mean = frame.iter().map(of).sum::<DVec3>() / frame.len() as f64;
                frame.iter().map(|own| of(own).distance_squared(mean)).sum::<f64>()
            };
            moved += scatter(&|own| own.way);
            at_random += scatter(&start) + scatter(&|own| start(own) + own.way);
            count += frame.len();
        }
        count >= FEWEST_SHUFFLED && moved > MOST_SHUFFLED * at_random
    }
}

/// Of the box that holds them.
fn extent_of(sightings: &[Sighting]) -> DVec3 {
    let places = || sightings.iter().map(|one| one.individual.position);
    places().fold(DVec3::NEG_INFINITY, DVec3::max) - places().fold(DVec3::INFINITY, DVec3::min)
}
