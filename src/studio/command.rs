//! All that can be asked of a studio. The overlay and the platforms change it in no other way.

use std::fmt::Display;

use glam::{Vec2, Vec3};

use super::{
    camera::CameraMove,
    experiment::Design,
    history::{Direction, Grip},
};
use crate::{
    Error, GpuError, Push,
    scenario::RuleText,
    simulation::Stroke,
    studio::{Opening, document::Edit, player::Playback},
};

/// The slowest and fastest playback.
pub(crate) const SPEEDS: [f64; 2] = [1.0 / 16.0, 16.0];

/// A request to the studio. Those bound to keys are relative, since one slow frame may deliver several.
#[derive(Debug)]
pub(crate) enum Command {
    Open(Box<Opening>),
    /// The flock stays, and goes on under the edited scenario.
    Edit(Edit),
    /// Likewise, as a part of one change.
    EditWithin(Grip, Edit),
    /// Takes back the change of this grip, if that is the latest. It can't be redone.
    Retract(Grip),
    Go(Direction),
    /// Goes back to the unsaved document of this opening.
    Resume(u32),
    /// Keeps what is typed for a species' rule with the scenario, or drops it. It is no change that can be undone.
    Shelve(String, Option<RuleText>),
    /// The scenario is now in a file, and goes by this name.
    Saved(String),
    /// From the seed.
    Restart,
    /// With a seed that follows from the old one and the moment.
    Reseed,

    Play(Playback),
    PauseOrPlay,
    /// Pauses, and takes this many steps.
    Step(u64),
    /// Pauses, and replays or runs on to this step.
    Seek(u64),
    /// A multiple of the scenario's pace.
    Speed(f64),
    /// Multiplies it, within [`SPEEDS`].
    ScaleSpeed(f64),
    Push(Option<Push>),
    DropWorm(Vec3),
    Paint(Stroke),
    /// Inspects the boid that is drawn at this pixel.
    Pick(Vec2),
    StopInspecting,
    /// Finds where the boid is that is drawn at this pixel.
    Aim(Vec2),

    /// It takes the place of any other.
    Experiment(Box<Design>),
    StopExperiment,
    /// Starts the flock as the run of the experiment that has this number.
    OpenRun(usize),

    Camera(CameraMove),

    Notify(Notice),
    /// Clears this notice, unless another has replaced it.
    Dismiss(Notice),
    DismissWarnings,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
    /// The line of a shader's module that it is about.
    pub line: Option<usize>,
}

impl Notice {
    pub fn plain(text: impl Display) -> Self {
        Self { text: text.to_string(), is_error: false, line: None }
    }
}

impl Command {
    /// Makes an edit a part of this grip's change.
    pub fn within(self, grip: Option<Grip>) -> Self {
        match (self, grip) {
            (Self::Edit(edit), Some(grip)) => Self::EditWithin(grip, edit),
            (other, _) => other,
        }
    }

    pub fn say(text: impl Display) -> Self {
        Self::Notify(Notice::plain(text))
    }

    pub fn complain(error: impl Display) -> Self {
        Self::Notify(Notice { text: format!("{error:#}"), is_error: true, line: None })
    }

    /// As [`Command::complain`], with the line if a shader is at fault.
    pub fn report_failure(error: &Error) -> Self {
        let line = if let Error::Gpu(GpuError::Shader(fault)) = error { fault.line } else { None };
        Self::Notify(Notice { text: error.to_string(), is_error: true, line })
    }

    /// Opens it, or says why it could not be read.
    pub fn open(opening: Result<Opening, impl Display>) -> Self {
        opening.map_or_else(Self::complain, |opening| Self::Open(Box::new(opening)))
    }

    /// Says how something went that a platform did by itself.
    pub fn report(outcome: Result<String, impl Display>) -> Self {
        outcome.map_or_else(Self::complain, Self::say)
    }
}
