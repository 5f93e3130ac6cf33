//! A larger or smaller flock at the same density.

use super::{Key, MAX_BOIDS, Scenario, ScenarioError, Vector};

/// Reads a count such as `250000`, `250,000`, `250k` or `1.5M`.
pub(crate) fn parse_count(text: &str) -> Result<u32, ScenarioError> {
    let fail = |problem: String| ScenarioError::new(Key::default(), problem);
    let lower = text.trim().to_lowercase();
    let (digits, unit) = [('k', 1e3), ('m', 1e6)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((lower.strip_suffix(suffix)?, unit)))
        .unwrap_or((&lower, 1.0));
    // "1,5M" has a decimal comma, and must not be read as 15M.
    let in_thousands = digits.split(',').skip(1).all(|group| group.len() == 3);
    let count = digits.replace([',', '_'], "").parse::<f64>().ok().map(|number| number * unit);
    match count.filter(|count| in_thousands && *count >= 0.0 && (count - count.round()).abs() < 1e-6) {
        Some(count) if count <= MAX_BOIDS.into() => Ok(count.round() as u32),
        Some(_) => Err(fail(format!("{text} boids are more than any adapter holds; the maximum is {MAX_BOIDS}"))),
        None => Err(fail(format!("expected a whole number of boids such as 5000, 250k or 1.5M, found `{text}`"))),
    }
}

impl Scenario {
    /// This scenario with `count` boids in its largest species, at the same density.
    ///
    /// The world's area or volume, the other species and the worm rate grow in proportion, and
    /// places and obstacles stretch with the world. A count of 0 empties the world as it is.
    #[must_use]
    pub fn scaled_to(&self, count: u32) -> Self {
        let mut scaled = self.clone();
        if count == 0 {
            scaled.species.values_mut().for_each(|species| species.count = 0);
        } else if self.flock_size() == 0 {
            scaled.species.values_mut().take(1).for_each(|species| species.count = count);
        } else {
            scaled.grow(f64::from(count) / f64::from(self.flock_size()));
        }
        scaled
    }

    fn grow(&mut self, factor: f64) {
        let stretch = factor.powf(1.0 / self.dimensions() as f64);
        let mut places: Vec<Option<&mut Vector>> = vec![Some(&mut self.world.size), self.camera.centre.as_mut()];
        for species in self.species.values_mut() {
            if species.count > 0 {
                species.count = ((f64::from(species.count) * factor).round() as u32).max(1);
            }
            if let Some(start) = &mut species.start {
                start.line.take_if(|_| factor > 1.0);
                places.extend([
                    start.centre.as_mut(),
                    start.size.as_mut(),
                    start.line.as_mut().map(|line| &mut line.position),
                ]);
            }
        }
        if let Some(worms) = &mut self.worms {
            worms.rate *= factor;
            places.extend(worms.planned.iter_mut().map(|worm| Some(&mut worm.position)));
        }
        places.push(self.pointer.as_mut().and_then(|pointer| pointer.position.as_mut()));
        for obstacle in &mut self.obstacles {
            obstacle.radius = obstacle.radius.map(|radius| radius * stretch);
            places.extend(
                [&mut obstacle.centre, &mut obstacle.size, &mut obstacle.from, &mut obstacle.to].map(Option::as_mut),
            );
        }
        for coordinate in places.into_iter().flatten().flat_map(|place| &mut place.0) {
            *coordinate *= stretch;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_type_them() {
        for (text, count) in [
            ("250k", 250_000),
            ("1M", 1_000_000),
            ("1.1m", 1_100_000),
            ("250,000", 250_000),
            ("1e5", 100_000),
            ("0", 0),
        ] {
            assert_eq!(parse_count(text), Ok(count));
        }
        assert!(["1,5M", "2.5", "-1", "nan", "inf", "many", "", "1e12"].iter().all(|text| parse_count(text).is_err()));
    }
}
