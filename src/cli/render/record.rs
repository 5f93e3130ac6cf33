//! Steps a simulation from frame to frame of a film.

use anyhow::Result;

use crate::{
    Simulation,
    cli::progress::Progress,
    output::film::{Cadence, Film},
};

/// Makes every frame. After a signal the film ends early, but never without a frame.
pub(in crate::cli) fn record(
    film: &mut dyn Film,
    simulation: &mut Simulation,
    cadence: &Cadence,
    progress: &Progress,
) -> Result<()> {
    for frame in 0..cadence.frames() {
        let (step, blend) = cadence.moment(frame);
        let steps = step - simulation.step_count();
        let lead_in = steps.min(film.lead_in());
        progress.run(simulation, steps - lead_in, |simulation| film.follow(simulation, false))?;
        for _ in 0..lead_in {
            progress.run(simulation, 1, |simulation| film.follow(simulation, true))?;
        }
        if simulation.step_count() == step || frame == 0 {
            film.add_frame(simulation, blend)?;
        }
        if progress.is_stopping() {
            break;
        }
    }
    simulation.finish_steps()?;
    film.catch_up()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Gpu, Scenario,
        cli::failure,
        output::{
            Closed, NumberedFiles, Numbering,
            film::{Shoot, Shutter, Sink, Stills},
        },
        render::{Frame, Picture},
    };

    /// Destroys the device after the second picture.
    struct Losing(Stills, Gpu, u32);

    impl Sink for Losing {
        fn add(&mut self, picture: &Picture) -> Result<()> {
            self.2 += 1;
            if self.2 == 2 {
                self.1.device().destroy();
            }
            self.0.add(picture)
        }

        fn close(self: Box<Self>) -> Result<Closed> {
            panic!("a film of a lost device was finished")
        }
    }

    #[test]
    fn a_lost_device_fails_the_export_and_leaves_no_blank_frame() {
        let (folder, gpu) = (tempfile::tempdir().unwrap(), Gpu::new().unwrap());
        let mut simulation = Simulation::new(&gpu, &Scenario::preset("worms").unwrap()).unwrap();
        let names = Numbering::find(&folder.path().join("%d.png")).unwrap();
        let stills = Stills::Numbered(NumberedFiles::new(names, 0));
        let mut film = Shoot::new(
            &simulation,
            Frame::new(simulation.scenario(), 64, 64),
            Shutter::INSTANT,
            Box::new(Losing(stills, gpu, 0)),
        );
        let cadence = Cadence { skip: 0, steps: 5, steps_per_frame: 1.0 };

        let error = record(&mut film, &mut simulation, &cadence, &Progress::new(5, "steps").unwrap()).unwrap_err();
        assert!(error.to_string().contains("the GPU failed"), "{error}");
        assert_eq!(failure::report(&error), 1);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
