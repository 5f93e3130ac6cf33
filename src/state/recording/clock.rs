//! When each frame of a recording was taken.

use glam::DVec2;

use crate::{digits::roughly, options::OptionNames, text::quoted};

/// How far a frame rate may be from the times, besides their rounding. It lets 30 stand for 29.97.
const TOLERANCE: f64 = 0.01;
/// With fewer intervals than this on either side of their mean, the odd ones may be dropped frames and not rounding.
const LEAST_ROUNDED: usize = 3;
/// Trackers keep at least two decimals. Intervals of 0.1 and 0.2 in turn are taken at their word.
const COARSEST_ROUNDING: f64 = 0.01;

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::state) struct FrameTimes {
    /// For each frame, or empty. A frame whose rows have none has NaN.
    pub times: Vec<f64>,
    /// The name of their column.
    pub column: String,
    pub seconds_in_unit: f64,
    /// They count from the first frame, since seconds from 1970 mean nothing to a reader.
    pub has_dates: bool,
    /// What tells the frames apart is their times.
    pub numbers_are_times: bool,
    /// Those are not shown as the frames' numbers too.
    pub counts_frames: bool,
    /// By what share the rate may be off, if it was found from rounded times.
    pub doubt: f64,
}

impl FrameTimes {
    /// `frames` rise, each with the earliest and the latest time of its rows. Numbers of frames that are not whole can
    /// only be times.
    pub fn with_times(mut self, frames: &[(f64, Option<[f64; 2]>)], options: &OptionNames) -> Result<Self, String> {
        let has_times = frames.iter().any(|(_, times)| times.is_some());
        let has_fractions = frames.iter().any(|(number, _)| number.fract() != 0.0);
        self.numbers_are_times = self.counts_frames || has_fractions || (self.has_dates && !has_times);
        self.counts_frames |= self.numbers_are_times && self.has_dates;
        let spans: Vec<_> = match has_times {
            true => frames.iter().map(|(_, times)| times.unwrap_or([f64::NAN; 2])).collect(),
            false => frames.iter().filter(|_| self.numbers_are_times).map(|&(number, _)| [number; 2]).collect(),
        };
        let known: Vec<_> = frames.iter().zip(&spans).filter(|(_, [first, _])| !first.is_nan()).collect();
        let start = known.first().map_or(0.0, |(_, [first, _])| *first);
        let time = |&[first, _]: &[f64; 2]| match self.has_dates {
            true => ((first - start) * 1e6).round() / 1e6,
            false => first * self.seconds_in_unit,
        };
        self.times = spans.iter().map(time).collect();
        if !self.numbers_are_times && self.undo_rounding(&frames.iter().map(|(number, _)| *number).collect::<Vec<_>>())
        {
            return Ok(self);
        }
        if let Some([((one, _), _), ((next, _), _)]) =
            known.array_windows().find(|[(_, one), (_, next)]| one[1] >= next[0])
        {
            let (name, columns) = (quoted(&self.column), options.columns);
            return Err(format!("{name} doesn't rise from frame {one} to frame {next}; {columns} time= leaves it out"));
        }
        Ok(self)
    }

    /// A steady 30 frames a second, written with two decimals, seem 0.03 and 0.04 apart. If the times are such, this
    /// spaces them evenly again, by least squares.
    fn undo_rounding(&mut self, frames: &[f64]) -> bool {
        let known: Vec<_> = frames.iter().zip(&self.times).filter(|(_, time)| !time.is_nan()).collect();
        let (Some(&(&first, &start)), Some(&(_, &end))) = (known.first(), known.last()) else { return false };
        let points: Vec<_> = known.iter().map(|&(frame, time)| DVec2::new(frame - first, time - start)).collect();
        let mean = points.iter().sum::<DVec2>() / points.len() as f64;
        let moments: DVec2 = points.iter().map(|point| (point.x - mean.x) * (point - mean)).sum();
        let (interval, rounding) = (moments.y / moments.x, self.rounding());
        let error = |offset: DVec2| offset.y - interval * offset.x;
        let lean =
            |side: f64| points.array_windows().filter(|[one, next]| side * error(next - one) > 0.01 * rounding).count();
        let is_rounded = interval > 0.0
            && rounding < COARSEST_ROUNDING.max(0.4 * interval)
            && points.iter().all(|point| error(point - mean).abs() < 0.6 * rounding)
            && lean(1.0).min(lean(-1.0)) >= LEAST_ROUNDED;
        if is_rounded {
            self.times = frames.iter().map(|frame| start + interval * (frame - first)).collect();
            self.doubt = rounding / (end - start);
        }
        is_rounded
    }

    /// Times the frames by this rate, which is exact where a file's times are rounded. It must agree with those.
    pub fn set_rate(&mut self, frames: &[f64], rate: f64, options: &OptionNames) -> Result<(), String> {
        let OptionNames { fps, columns, .. } = options;
        let Some(first) = self.times.iter().position(|time| !time.is_nan()) else {
            self.times = frames.iter().map(|frame| frame / rate).collect();
            return Ok(());
        };
        let (mut counts, rounding) = (vec![0.0], self.rounding().min(0.5 / rate));
        let tolerance = TOLERANCE + self.doubt;
        for place in 1..frames.len() {
            let time = self.times[place] - self.times[place - 1];
            let count =
                if self.numbers_are_times { (time * rate).round().max(1.0) } else { frames[place] - frames[place - 1] };
            if (time - count / rate).abs() > rounding.max(tolerance * count / rate) {
                return Err(format!(
                    "{} has {} from frame {} to frame {}, where {fps} {rate} would have {}; leave {fps} out, or the \
                     times with {columns} time=",
                    quoted(&self.column),
                    roughly(time),
                    frames[place - 1],
                    frames[place],
                    roughly(count / rate),
                ));
            }
            counts.push(counts[place - 1] + count);
        }
        let start = self.times[first] - counts[first] / rate;
        // An interval may be within the rounding of a wrong rate, but their sum drifts away.
        let is_adrift = |(time, count): (&f64, &f64)| {
            (time - start - count / rate).abs() > 2.0 * rounding + tolerance * count / rate
        };
        if self.times.iter().zip(&counts).any(is_adrift) {
            let name = quoted(&self.column);
            return Err(format!(
                "{name} runs at another rate than {fps} {rate}; leave {fps} out, or the times with {columns} time="
            ));
        }
        self.times = counts.into_iter().map(|count| start + count / rate).collect();
        Ok(())
    }

    /// How far rounding may have put the time between two frames off.
    fn rounding(&self) -> f64 {
        let is_multiple = |time: &f64, unit: f64| time.is_nan() || (time / unit - (time / unit).round()).abs() < 1e-4;
        let mut units = (0..=6).map(|places| 0.1_f64.powi(places));
        let unit = units.find(|&unit| self.times.iter().all(|time| is_multiple(time, unit))).unwrap_or(0.0);
        // Rounding gives one of the two multiples that lie round the true interval, so it is never a whole unit off.
        0.95 * unit
    }
}
