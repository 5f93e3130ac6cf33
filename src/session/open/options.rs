//! What a run is asked to start from, and the order in which those options apply.

use std::path::{Path, PathBuf};

use super::{InputFile, Loaded, ScenarioSource, StartingPoint};
use crate::{
    Scenario, Warning, WarningKind,
    options::OptionNames,
    scenario::{Folder, Override, Preset, ScenarioError, Seed, excerpt},
    session::{Result, bad_input},
    state::{Checkpoint, ColumnNames, FrameChoice, ReadOptions},
};

#[derive(Clone, Default)]
pub struct StartOptions {
    /// Left out, it is the checkpoint's or else the default preset.
    pub scenario: Option<ScenarioSource>,
    /// Of the largest species. The world grows to keep the density.
    pub count: Option<u32>,
    pub seed: Option<Seed>,
    /// These apply after the count.
    pub set: Vec<Override>,
    /// The boids to start from. The next three say how to read them.
    pub init: Option<InputFile>,
    pub frame: Option<FrameChoice>,
    pub columns: Option<ColumnNames>,
    pub trusts_tracks: bool,
    /// A checkpoint to go on from. The other options may repeat those of the run that saved it.
    pub resume: Option<PathBuf>,
    pub names: &'static OptionNames,
}

impl StartOptions {
    /// With no other option.
    pub fn of(scenario: ScenarioSource) -> Self {
        Self { scenario: Some(scenario), ..Self::default() }
    }

    /// Reads and checks all input.
    pub fn open(&self) -> Result<StartingPoint> {
        self.start_from(self.load(None)?)
    }

    /// Likewise, but the scenario can name only the files that a user has handed over, which `given` holds.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn open_among(&self, given: &mut Folder) -> Result<StartingPoint> {
        self.start_in(self.load(Some(given))?, given)
    }

    /// The scenario as its file is now, under the same count, seed and changes.
    pub(crate) fn reread_in(&self, folder: &mut Folder) -> Result<Scenario> {
        let options = Self { init: None, frame: None, columns: None, resume: None, ..self.clone() };
        Ok(options.start_in(options.load(None)?, folder)?.scenario)
    }

    pub(crate) fn name(&self) -> &str {
        let named = self.scenario.as_ref().map(ScenarioSource::name);
        named.or_else(|| self.resume.as_deref()?.to_str()).unwrap_or(Preset::DEFAULT.name)
    }

    /// The scenario or checkpoint on a disk that `scenario` names.
    pub(crate) fn scenario_file(&self) -> Option<&Path> {
        if let Some(ScenarioSource::File(InputFile::Disk(path))) = &self.scenario { Some(path) } else { None }
    }

    /// Where paths in the scenario start from: beside its file, or else in the working folder.
    pub(crate) fn folder(&self) -> Folder {
        Folder::of(self.scenario_file().filter(|path| path.is_file()).unwrap_or(Path::new("")))
    }

    pub(crate) fn load(&self, given: Option<&mut Folder>) -> Result<Loaded> {
        let (OptionNames { count, init, frame, columns, resume, .. }, name) = (self.names, self.name());
        if self.init.is_some() && self.count.is_some() {
            return Err(bad_input(format!("{init} decides the counts; leave {count} out")));
        }
        if self.init.is_none() && (self.frame.is_some() || self.columns.is_some()) {
            return Err(bad_input(format!("{frame} and {columns} are about the file of {init}, which wasn't given")));
        }
        let named = self.scenario.as_ref().map(|source| source.load(given, self.names)).transpose()?;
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (text, path) = match (named, &self.resume) {
            (Some(Loaded::Checkpoint(..)), None) if self.init.is_some() => {
                return Err(bad_input(format!("{name} is a checkpoint, which has its own boids; leave {init} out")));
            }
            (named, None) => return Ok(named.unwrap_or_else(|| Loaded::Text(Preset::DEFAULT.text.to_owned()))),
            (Some(Loaded::Checkpoint(_, own, _)), Some(path)) if real(&own) != real(path) => {
                return Err(bad_input(format!("{name} is a checkpoint too; give that or {resume}")));
            }
            (Some(Loaded::Text(text)), Some(path)) => (Some(text), path),
            (_, Some(path)) => (None, path),
        };
        let checkpoint = Checkpoint::read(InputFile::Disk(path.clone()).open()?, &path.display().to_string())?;
        Ok(Loaded::Checkpoint(checkpoint.into(), path.clone(), text))
    }

    pub(crate) fn start_from(&self, loaded: Loaded) -> Result<StartingPoint> {
        let mut folder = self.folder();
        let start = self.start_in(loaded, &mut folder)?;
        Ok(StartingPoint { files: folder.opened(), ..start })
    }

    fn start_in(&self, loaded: Loaded, folder: &mut Folder) -> Result<StartingPoint> {
        let text = match loaded {
            Loaded::Text(text) => text,
            Loaded::Checkpoint(checkpoint, path, text) => {
                let named = text.map(|text| self.scenario_of(&text, folder)).transpose()?;
                return self.resume_from(*checkpoint, path, named, folder);
            }
        };
        let asked = self.scenario_of(&text, folder)?;
        let mut start =
            self.initialise(Scenario { seed: self.seed.clone().unwrap_or(asked.seed.clone()), ..asked.clone() })?;
        start.warnings.extend(self.unmet_changes(&asked, &start.counted_scenario(), false));
        Ok(StartingPoint { text: Some(text), ..start })
    }

    /// With the boids of `init`, if that is given.
    pub(crate) fn initialise(&self, scenario: Scenario) -> Result<StartingPoint> {
        let Some(file) = &self.init else { return Ok(StartingPoint::seeded(scenario)) };
        let mut columns = self.columns.clone().unwrap_or_default();
        columns.options = self.names;
        let options = ReadOptions { frame: self.frame, columns, trusts_tracks: self.trusts_tracks };
        let ((state, warnings), is_of_a_run) = file.boids(&scenario, &options)?;
        // A run may really have had no boids.
        if state.boids.is_empty() && scenario.total_count() > 0 && !is_of_a_run {
            let (name, count) = (file.path().display(), self.names.count);
            return Err(bad_input(format!("{name}: no row has a position; for an empty world, give {count} 0")));
        }
        Ok(StartingPoint { state: Some(state), warnings, ..StartingPoint::seeded(scenario) })
    }

    /// Warns of each change that a later option overrode, so that its value in `got` differs from that in `asked`.
    pub(crate) fn unmet_changes(&self, asked: &Scenario, got: &Scenario, is_varied: bool) -> Vec<Warning> {
        let OptionNames { set, seed, init, vary, .. } = *self.names;
        let later = [self.init.as_ref().map(|_| init), is_varied.then_some(vary)];
        let later = later.into_iter().flatten().collect::<Vec<_>>().join(" or ");
        let unmet = |Override { key, .. }: &Override| {
            let (asked, got) = (asked.get(key)?, got.get(key));
            let (was, is) = (excerpt(&asked), got.as_ref().map_or("nothing".to_owned(), excerpt));
            let rival = if key.parts() == ["seed"] && self.seed.is_some() { seed } else { &later };
            let message = format!("{was} became {is}, since {rival} applies after it");
            (got != Some(asked)).then(|| Warning::new(WarningKind::Changed, format!("{set} {key}"), message))
        };
        self.set.iter().filter_map(unmet).collect()
    }

    /// With the count, and then the changes.
    fn scenario_of(&self, text: &str, folder: &mut Folder) -> Result<Scenario, ScenarioError> {
        let asked = self.parse(text, &self.set, folder)?;
        asked.check_unkeyed(&self.set)?;
        let Some(count) = self.count else { return Ok(asked) };
        // A scenario may lack a key until a change gives it one.
        self.parse(text, &[], folder).unwrap_or(asked).scaled_to(count).with_in(&self.set, folder)
    }

    fn parse(&self, text: &str, changes: &[Override], folder: &mut Folder) -> Result<Scenario, ScenarioError> {
        Scenario::from_toml_in(text, self.name(), changes, Some(folder)).map_err(|mut error| {
            // The lines of a text that was made from data mean nothing to the user. Those of a file that it names do.
            if matches!(self.scenario, Some(ScenarioSource::Settings(_)))
                && error.origin.as_deref() == Some(self.name())
            {
                (error.origin, error.line) = (None, None);
            }
            error
        })
    }
}
