//! Picks the rows of one frame from a table that may have many, in any order.

use std::str::FromStr;

use crate::{options::OptionNames, scenario::parse_amount, text::quoted};

/// One frame of a trajectory or of a tracking file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FrameChoice {
    /// The rows with this value in the frame or step column.
    Number(f64),
    /// The rows with the highest value.
    Last,
}

impl FromStr for FrameChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("last") {
            return Ok(Self::Last);
        }
        let number = parse_amount(text).map(|amount| amount as f64).or_else(|| number(text));
        number.map(Self::Number).ok_or("expected a value of the file's frame or step column, or `last`")
    }
}

pub(super) enum Verdict {
    Take,
    Skip,
    /// It starts a later frame than that of the rows taken so far.
    StartAgain,
}

pub(super) struct FramePicker {
    choice: Option<FrameChoice>,
    /// The first row's cell, when no frame was chosen.
    only: Option<String>,
    /// Of the frames so far, the one that is nearest to the choice.
    best: Option<f64>,
    /// Rows that belong to no frame.
    pub unnumbered: u64,
    options: &'static OptionNames,
}

impl FramePicker {
    pub fn new(choice: Option<FrameChoice>, options: &'static OptionNames) -> Self {
        Self { choice, only: None, best: None, unnumbered: 0, options }
    }

    /// Decides what to do with a row, given its `cell` in the frame column, whose name is `column`.
    pub fn judge(&mut self, column: &str, cell: &str) -> Result<Verdict, String> {
        let Some(choice) = self.choice else {
            let first = self.only.get_or_insert_with(|| cell.to_owned());
            if first == cell || number(cell).is_some_and(|frame| Some(frame) == number(first)) {
                return Ok(Verdict::Take);
            }
            let OptionNames { frame, columns, .. } = self.options;
            return Err(format!(
                "`{column}` goes from {} to {}, so there are several frames; choose one with {frame} N or \
                 {frame} last. If every row is a boid of its own, give {columns} frame=",
                quoted(first),
                quoted(cell)
            ));
        };
        let Some(frame) = number(cell) else {
            self.unnumbered += 1;
            return Ok(Verdict::Skip);
        };
        let is_better = self.best.is_none_or(|best| match choice {
            FrameChoice::Number(wanted) => (frame - wanted).abs() < (best - wanted).abs(),
            FrameChoice::Last => frame > best,
        });
        self.best = if is_better { Some(frame) } else { self.best };
        Ok(match choice {
            FrameChoice::Last if is_better => Verdict::StartAgain,
            FrameChoice::Last if self.best == Some(frame) => Verdict::Take,
            FrameChoice::Number(wanted) if wanted == frame => Verdict::Take,
            _ => Verdict::Skip,
        })
    }

    /// The number of the chosen frame, once all rows have been judged.
    pub fn chosen(&self) -> Option<f64> {
        self.best
    }

    /// Whether the chosen frame was there.
    pub fn check(&self) -> Result<(), String> {
        let frame = self.options.frame;
        match (self.choice, self.best) {
            (Some(FrameChoice::Number(wanted)), Some(best)) if wanted != best => {
                Err(format!("{frame} {wanted} is not in it; the nearest is {best}"))
            }
            (Some(_), None) => Err(format!("no row has a number for its frame, so {frame} finds nothing")),
            _ => Ok(()),
        }
    }
}

pub(super) fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
