//! The rows of a recording's metrics: one for each frame and species.

use super::meter::{flock_cells, flock_columns};
use crate::{
    Warning, WarningKind,
    measures::{FrameMetrics, Link},
    state::{
        Lost, Recording, TrackOptions,
        table::{Cell, CellKind},
    },
    warning::keep_latest,
};

pub(crate) struct Survey {
    pub recording: Recording,
    link: Option<Link>,
    has_whole_frames: bool,
    pub warnings: Vec<Warning>,
}

impl Survey {
    /// Fills in the velocities that `recording` lacks.
    pub fn new(mut recording: Recording, link: Option<Link>, options: &TrackOptions) -> Result<Self, String> {
        let left_out = |Lost { place, count }| {
            let message =
                format!("left out {count} at {0},{0}, where the tracker puts those that it has lost", place.x);
            Warning::new(WarningKind::Ignored, "positions", message)
        };
        let mut warnings: Vec<_> = recording.complete(options)?.into_iter().map(left_out).collect();
        if let Some(crossing) = &recording.crossing {
            // The sides would cut flocks in two. Arrays are in open space unless their caller says otherwise.
            if link.is_some() && recording.is_from_a_table() {
                return Err(crossing.clone());
            }
            warnings.push(Warning::new(
                WarningKind::Ignored,
                "distances",
                format!("they are in open space, but {crossing}"),
            ));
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
        Ok(Self { recording, link, has_whole_frames, warnings })
    }

    pub fn columns(&self) -> Vec<(&'static str, CellKind)> {
        let step = ("step", if self.has_whole_frames { CellKind::Int64 } else { CellKind::Double });
        let start = [step].into_iter().chain(self.recording.times().first().map(|_| ("time", CellKind::Double)));
        let means = ["polarisation", "milling", "mean_speed", "nearest_distance"].map(|name| (name, CellKind::Measure));
        let own = start.chain([("species", CellKind::Text), ("count", CellKind::Int32)]).chain(means);
        own.chain(flock_columns(self.link, self.recording.dimensions())).collect()
    }

    /// The rows of the frame with this place in the recording, which call the species by `names`.
    pub fn rows<'a>(&mut self, place: usize, names: &'a [String]) -> Vec<Vec<Cell<'a>>> {
        let (frame, step) = (self.recording.frames()[place], self.recording.step(place));
        let step = if self.has_whole_frames { Cell::Whole(step as u64) } else { Cell::Double(step) };
        let wrap = self.recording.wrap.unwrap_or_default();
        let row = |(species, name): (usize, &'a String)| {
            let FrameMetrics { count, polarisation, milling, mean_speed, nearest_distance, flocks } =
                FrameMetrics::of(&self.recording.present(frame, species), wrap, self.link);
            keep_latest(&mut self.warnings, flocks.iter().flat_map(|flocks| flocks.warnings()));
            let start = [step].into_iter().chain(self.recording.times().get(place).copied().map(Cell::Double));
            let means = [polarisation, milling, mean_speed, nearest_distance].map(|mean| Cell::Float(mean as f32));
            let own = start.chain([Cell::Text(name), Cell::Whole(count.into())]).chain(means);
            own.chain(flock_cells(flocks, self.recording.dimensions())).collect()
        };
        names.iter().enumerate().map(row).collect()
    }
}
