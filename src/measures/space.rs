//! Distances in open space, or across the edges that wrap.

use glam::DVec3;

/// Along an axis that wraps, all positions lie within one period.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    /// Infinite along an axis that doesn't wrap.
    pub periods: DVec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Space {
    #[inline]
    pub(super) fn distance_squared(self, one: DVec3, other: DVec3) -> f64 {
        let direct = (one - other).abs();
        direct.min(self.periods - direct).length_squared()
    }

    /// The least and the most that the squared distance can be between a point of each.
    #[inline]
    pub(super) fn reach(self, one: Bounds, other: Bounds) -> (f64, f64) {
        let near = (one.low - other.high).max(other.low - one.high).max(DVec3::ZERO);
        let far = (one.high - other.low).max(other.high - one.low);
        let (least, most) = (near.min(self.periods - far), far.min(self.periods - near).min(self.periods / 2.0));
        (least.length_squared(), most.length_squared())
    }
}

impl Bounds {
    #[inline]
    pub fn at(point: DVec3) -> Self {
        Self { low: point, high: point }
    }

    pub fn of(points: impl Iterator<Item = DVec3>) -> Self {
        let nothing = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };
        points.fold(nothing, |Self { low, high }, point| Self { low: low.min(point), high: high.max(point) })
    }

    #[inline]
    pub fn size(self) -> DVec3 {
        self.high - self.low
    }
}
