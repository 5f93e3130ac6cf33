//! Steps a simulation from frame to frame of a film.

use crate::{
    Scenario, Simulation, Warning, WarningKind,
    options::OptionNames,
    output::film::{Cadence, Film, Replay},
    packed::Header,
    session::{Headway, Result, bad_input},
};

/// Makes every frame. After a stop the film ends early, but never without a frame.
pub(crate) fn record(
    film: &mut dyn Film,
    simulation: &mut Simulation,
    cadence: &Cadence,
    headway: &Headway,
) -> Result<()> {
    for frame in 0..cadence.frames() {
        let (step, blend) = cadence.moment(frame);
        let steps = step - simulation.step_count();
        let lead_in = steps.min(film.lead_in());
        headway.run(simulation, steps - lead_in, |simulation| Ok(film.follow(simulation, false)?))?;
        for _ in 0..lead_in {
            headway.run(simulation, 1, |simulation| Ok(film.follow(simulation, true)?))?;
        }
        if simulation.step_count() == step || frame == 0 {
            film.add_frame(simulation, blend)?;
        }
        if headway.is_stopping() {
            break;
        }
    }
    simulation.finish_steps()?;
    Ok(film.catch_up()?)
}

/// As much of the flock as fits, and a warning about `subject` if that leaves some out.
pub(crate) fn replay_header(
    scenario: &Scenario,
    title: &str,
    cadence: &Cadence,
    megabytes: u64,
    subject: impl ToString,
    OptionNames { max_megabytes, every, .. }: &OptionNames,
) -> Result<(Header, Option<Warning>)> {
    let header = Replay::header(scenario, title, cadence, megabytes * 1_000_000).ok_or_else(|| {
        bad_input(format!("{} frames don't fit in {megabytes} MB; raise {max_megabytes} or {every}", cadence.frames()))
    })?;
    let warning = header.sampling().map(|sampling| {
        let message = format!("it shows {sampling}; a larger {max_megabytes} or {every} makes room for more");
        Warning::new(WarningKind::Sampled, subject, message)
    });
    Ok((header, warning))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Gpu,
        output::{
            Closed, NumberedFiles, Numbering,
            film::{Shoot, Shutter, Sink, Stills},
        },
        render::{Frame, Picture},
        session::{SessionError, Watcher},
    };

    struct Patient;

    impl Watcher for Patient {
        fn goes_on(&self, _: u64, _: u64) -> bool {
            true
        }
    }

    /// Destroys the device after the second picture.
    struct Losing(Stills, Gpu, u32);

    impl Sink for Losing {
        fn add(&mut self, picture: &Picture) -> anyhow::Result<()> {
            self.2 += 1;
            if self.2 == 2 {
                self.1.device().destroy();
            }
            self.0.add(picture)
        }

        fn close(self: Box<Self>) -> anyhow::Result<Closed> {
            panic!("a film of a lost device was finished")
        }
    }

    #[test]
    fn a_lost_device_fails_the_export_and_leaves_no_blank_frame() {
        let (folder, gpu) = (tempfile::tempdir().unwrap(), Gpu::new().unwrap());
        let mut simulation = Simulation::new(&gpu, &Scenario::preset("worms").unwrap()).unwrap();
        let names = Numbering::find(&folder.path().join("%d.png")).unwrap();
        let stills = Stills::Numbered(NumberedFiles::new(names, 0));
        let frame = Frame::new(simulation.scenario(), 64, 64);
        let mut film = Shoot::new(&simulation, frame, Shutter::INSTANT, Box::new(Losing(stills, gpu, 0)));
        let cadence = Cadence { skip: 0, steps: 5, steps_per_frame: 1.0 };

        let error = record(&mut film, &mut simulation, &cadence, &Headway::new(5, &Patient).unwrap()).unwrap_err();
        assert!(error.to_string().contains("the GPU failed"), "{error}");
        assert!(matches!(error, SessionError::Failed(_)));
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
