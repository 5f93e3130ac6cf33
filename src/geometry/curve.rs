//! The smooth curve through some points: a centripetal Catmull-Rom spline, which makes no loops or cusps of its own.

use glam::DVec3;

use crate::wgsl::from_shader;

/// The curve is measured at this many places for each segment that is asked for.
const FINENESS: usize = 2;

/// A curve as segments of one length.
#[derive(Debug)]
pub(crate) struct Curve {
    /// One more than there are segments. A closed one ends where it starts.
    pub points: Vec<DVec3>,
    pub segment_length: f64,
}

impl Curve {
    /// For each span between two of the points that it goes through.
    pub const SEGMENTS: usize = from_shader!("goals/path", SEGMENTS);

    /// It needs two points or more.
    pub fn through(points: &[DVec3], is_closed: bool) -> Self {
        let (count, spans) = (points.len(), Self::spans(points.len(), is_closed));
        // An open curve goes on straight at both ends.
        let point = |index: usize| match index {
            _ if is_closed => points[(index + count - 1) % count],
            0 => 2.0 * points[0] - points[1],
            _ if index > count => 2.0 * points[count - 1] - points[count - 2],
            _ => points[index - 1],
        };
        let samples = FINENESS * Self::SEGMENTS;
        let sample = |place: usize| {
            let span = (place / samples).min(spans - 1);
            between([0, 1, 2, 3].map(|index| point(span + index)), (place - span * samples) as f64 / samples as f64)
        };
        Self::evened(&(0..=spans * samples).map(sample).collect::<Vec<_>>(), spans * Self::SEGMENTS)
    }

    pub fn spans(points: usize, is_closed: bool) -> usize {
        points - usize::from(!is_closed)
    }

    fn evened(samples: &[DVec3], segments: usize) -> Self {
        let mut travelled = vec![0.0];
        for (index, [from, to]) in samples.array_windows().enumerate() {
            travelled.push(travelled[index] + from.distance(*to));
        }
        let segment_length = travelled[samples.len() - 1] / segments as f64;
        let point = |index: usize| {
            let wanted = index as f64 * segment_length;
            let next = travelled.partition_point(|&so_far| so_far < wanted).clamp(1, samples.len() - 1);
            let share = (wanted - travelled[next - 1]) / (travelled[next] - travelled[next - 1]).max(1e-30);
            samples[next - 1].lerp(samples[next], share.min(1.0))
        };
        Self { points: (0..=segments).map(point).collect(), segment_length }
    }
}

/// A share of the way from the second of four points to the third.
fn between([before, from, to, after]: [DVec3; 4], share: f64) -> DVec3 {
    let [early, own, late] =
        [(before, from), (from, to), (to, after)].map(|(one, next)| one.distance(next).sqrt().max(1e-9));
    let leaving = own * ((from - before) / early - (to - before) / (early + own)) + (to - from);
    let arriving = own * ((after - to) / late - (after - from) / (own + late)) + (to - from);
    let rest = 1.0 - share;
    from.lerp(to, share * share * (3.0 - 2.0 * share)) + share * rest * (rest * leaving - share * arriving)
}

#[test]
fn it_passes_through_its_points_with_no_corner() {
    let points = [[0.0, 0.0, 0.0], [40.0, 0.0, 10.0], [50.0, 30.0, 0.0], [0.0, 45.0, 0.0]].map(DVec3::from);
    for is_closed in [false, true] {
        let curve = Curve::through(&points, is_closed);
        let is_passed =
            |point: &DVec3| curve.points.iter().any(|near| near.distance(*point) < 0.6 * curve.segment_length);
        assert!(points.iter().all(is_passed));
        assert!(curve.points[curve.points.len() - 1].distance(points[if is_closed { 0 } else { 3 }]) < 1e-9);
        for [first, second, third] in curve.points.array_windows().copied() {
            assert!((first.distance(second) / curve.segment_length - 1.0).abs() < 0.02);
            assert!((second - first).angle_between(third - second) < 0.6);
        }
    }
}
