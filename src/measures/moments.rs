//! The mean and the spread of some values, by Welford's method.

#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    count: f64,
    pub mean: f64,
    /// Of the deviations from the mean.
    sum_of_squares: f64,
    pub last: Option<f64>,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        let deviation = value - self.mean;
        (self.count, self.last) = (self.count + 1.0, Some(value));
        self.mean += deviation / self.count;
        self.sum_of_squares += deviation * (value - self.mean);
    }

    /// The standard deviation.
    pub fn deviation(&self) -> f64 {
        (self.sum_of_squares / self.count).sqrt()
    }
}
