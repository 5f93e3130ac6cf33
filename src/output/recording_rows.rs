//! The rows of a recording's measures: one for each frame and species.

use crate::{
    Warning, WarningKind,
    measures::{Gauge, LinkDistance, Measured, Tabulated},
    state::{Cell, CellKind, Lost, Recording, TrackOptions},
    warning::keep_latest,
};

pub(crate) struct RecordingRows {
    pub recording: Recording,
    gauge: Gauge,
    has_whole_frames: bool,
    pub warnings: Vec<Warning>,
}

impl RecordingRows {
    /// Fills in the velocities that `recording` lacks.
    pub fn new(
        mut recording: Recording,
        link_distance: Option<LinkDistance>,
        options: &TrackOptions,
    ) -> Result<Self, String> {
        let left_out = |Lost { place, count }| {
            let message =
                format!("left out {count} at {0},{0}, where the tracker puts those that it has lost", place.x);
            Warning::new(WarningKind::Ignored, "positions", message)
        };
        let mut warnings: Vec<_> = recording.complete(options)?.into_iter().map(left_out).collect();
        let mut gauge = Gauge::new(
            Tabulated::Recording,
            &Measured { dimensions: recording.dimensions(), ..Measured::default() },
            link_distance,
        );
        if let Some(crossing) = &recording.crossing {
            // Arrays are in open space unless their caller says otherwise.
            let message = match (recording.is_from_a_table(), link_distance) {
                (false, _) => format!("they are in open space, but {crossing}"),
                (true, None) => {
                    gauge.leave_out_edges();
                    format!("those that need the box's size are left empty, since {crossing}")
                }
                (true, Some(_)) => return Err(crossing.clone()),
            };
            warnings.push(Warning::new(WarningKind::Ignored, "distances", message));
        }
        let message = match recording.counts() {
            [all, moving] if all == moving => None,
            [_, 0] => Some(
                "there are none, and no track is in two frames in a row, so only distances are measured".to_owned(),
            ),
            [all, moving] => {
                Some(format!("{} of {all} positions have none, and count for distances only", all - moving))
            }
        };
        warnings.extend(message.map(|message| Warning::new(WarningKind::Ignored, "velocities", message)));
        let has_whole_frames =
            (0..recording.frames().len()).map(|place| recording.step(place)).all(|step| step as u64 as f64 == step);
        Ok(Self { recording, gauge, has_whole_frames, warnings })
    }

    pub fn columns(&self) -> Vec<(&str, CellKind)> {
        let step = ("step", if self.has_whole_frames { CellKind::Int64 } else { CellKind::Double });
        let start = [step].into_iter().chain(self.recording.times().first().map(|_| ("time", CellKind::Double)));
        start.chain([("species", CellKind::Text)]).chain(self.gauge.columns()).collect()
    }

    /// The rows of the frame with this place in the recording, which call the species by `names`.
    pub fn rows<'a>(&mut self, place: usize, names: &'a [String]) -> Vec<Vec<Cell<'a>>> {
        let (frame, step) = (self.recording.frames()[place], self.recording.step(place));
        let step = if self.has_whole_frames { Cell::Whole(step as u64) } else { Cell::Double(step) };
        let wrap = self.recording.wrap.unwrap_or_default();
        let row = |(species, name): (usize, &'a String)| {
            let seen = self.gauge.observe(self.recording.present(frame, species), wrap);
            keep_latest(&mut self.warnings, seen.warnings());
            let start = [step].into_iter().chain(self.recording.times().get(place).copied().map(Cell::Double));
            start.chain([Cell::Text(name)]).chain(self.gauge.cells(&seen)).collect()
        };
        names.iter().enumerate().map(row).collect()
    }
}
