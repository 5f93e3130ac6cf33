//! Measures a recording: a row for each frame and species, or for each species and distance. It needs no GPU.

use std::path::Path;

use super::{
    Headway, InputFile, Result, Results, Watcher, bad_input,
    outputs::{Content, Ending, Outputs},
    results::value,
};
use crate::{
    Warning,
    measures::{Bins, LinkDistance, Pairs},
    options::OptionNames,
    output::{Closed, Plot, Provenance, RecordingRows, Schema, TableFile, as_text, extension, quoted},
    scenario::World,
    state::{Cell, CellKind, ColumnNames, Recording, TrackOptions, Wrap},
};

pub enum RecordingSource<'a> {
    /// Several files are one recording.
    Files(&'a [InputFile]),
    /// The shape, the positions and any velocities, as [`Recording::from_arrays`] takes them.
    Arrays([usize; 3], &'a [f64], Option<&'a [f64]>),
}

pub struct MeasureOptions {
    pub link_distance: Option<LinkDistance>,
    pub frame_rate: Option<f64>,
    pub columns: Option<ColumnNames>,
    pub wrap: Option<Wrap>,
    pub trusts_tracks: bool,
    pub binning: Binning,
    pub names: &'static OptionNames,
}

/// How distances between pairs are put into bins.
#[derive(Clone, Copy, Default)]
pub struct Binning {
    pub width: Option<f64>,
    pub reach: Option<f64>,
}

impl Binning {
    /// Left to themselves, they reach as far as fits a box that wraps, or else over the `extent`.
    pub(super) fn bins(self, wrap: Wrap, extent: impl FnOnce() -> f64) -> Result<Bins> {
        let usual = || Some(Bins::reach_in(wrap)).filter(|reach| reach.is_finite()).unwrap_or_else(extent);
        Bins::new(self.width, self.reach, usual).map_err(bad_input)
    }
}

/// Where the measures of a recording go.
pub(crate) struct MeasureFiles<'a> {
    pub out: &'a Path,
    pub pairs: Option<&'a Path>,
    pub plot: Option<&'a Path>,
}

impl MeasureOptions {
    /// After a stop it gives the rows so far.
    pub fn measure(&self, source: RecordingSource<'_>, watcher: &dyn Watcher) -> Result<Results> {
        let (mut measured, warnings) = self.open(source)?;
        let (names, frames) = (measured.recording.species().to_vec(), measured.recording.frames().len());
        let mut results = Results::new(measured.columns().into_iter().map(|(name, _)| name));
        for frame in Headway::new(frames as u64, watcher)?.each(0..frames) {
            measured.rows(frame, &names).into_iter().for_each(|row| results.add(row.into_iter().map(value)));
        }
        Ok(Results { warnings: [warnings, measured.warnings].concat(), ..results })
    }

    /// A row for each species and bin of distance. After a stop they are those of the frames so far.
    pub fn pairs(&self, source: RecordingSource<'_>, watcher: &dyn Watcher) -> Result<Results> {
        let (measured, warnings) = self.open(source)?;
        let (recording, mut pairs) = (&measured.recording, self.no_pairs(&measured.recording)?);
        Headway::new(recording.frames().len() as u64, watcher)?
            .each(0..recording.frames().len())
            .for_each(|frame| add_pairs(&mut pairs, recording, frame));
        let mut results = Results::new(Pairs::COLUMNS.map(|(name, _)| name));
        pair_rows(&pairs, recording.species()).for_each(|row| results.add(row.into_iter().map(value)));
        Ok(Results { warnings: [warnings, measured.warnings].concat(), ..results })
    }

    /// Gives the recording, its [counts](Recording::counts) as it was read, and whether a stop cut the tables short.
    pub(crate) fn write(
        &self,
        files: &[InputFile],
        MeasureFiles { out, pairs: pairs_out, plot }: MeasureFiles<'_>,
        watcher: &dyn Watcher,
    ) -> Result<(Recording, [usize; 2], bool)> {
        let mut outputs = Outputs::of_recording(files);
        outputs.claim(self.names.out, out, Content::Metrics)?;
        pairs_out.map(|path| outputs.claim(self.names.pairs, path, Content::Metrics)).transpose()?;
        plot.map(|path| outputs.claim(self.names.plot, path, Content::Plot)).transpose()?;
        let (recording, warnings) = self.read(files)?;
        outputs.warnings.extend(warnings);
        let (species, counts) = (recording.species().to_vec(), recording.counts());
        let mut measured = self.rows_of(recording, files.first())?;
        let mut pairs = pairs_out.map_or(Ok(Vec::new()), |_| self.no_pairs(&measured.recording))?;

        outputs.arm(watcher)?;
        let mut table = PlottedTable::new(&mut outputs, out, &measured.columns(), &species, plot.map(|_| "Over time"))?;
        let mut of_pairs = pairs_out
            .map(|path| PlottedTable::new(&mut outputs, path, &Pairs::COLUMNS, &species, plot.map(|_| "Pairs")))
            .transpose()?;
        let (frames, names) = (measured.recording.frames().len(), table.species.clone());
        let headway = Headway::new(frames as u64, watcher)?;
        let outcome = headway.each(0..frames).try_for_each(|frame| {
            add_pairs(&mut pairs, &measured.recording, frame);
            measured.rows(frame, &names).iter().try_for_each(|row| table.add(row))
        });
        let paired = of_pairs
            .iter_mut()
            .try_for_each(|table| pair_rows(&pairs, &table.species.clone()).try_for_each(|row| table.add(&row)));
        let (outcome, is_cut_short) = (outcome.and(paired), headway.is_cut_short());
        outputs.warnings.extend(measured.warnings);

        let tables: Vec<_> = [table].into_iter().chain(of_pairs).collect();
        let drawn =
            plot.map(|path| outputs.draw(path, &Vec::from_iter(tables.iter().filter_map(|own| own.plot.as_ref()))));
        let closed =
            tables.into_iter().map(|own| Ok(own.file.close()?)).chain(drawn).map(|file| file.map(Closed::File));
        let ending = Ending::of(&outcome, is_cut_short);
        outputs.finish(closed, outcome, ending, &Provenance::of_call())?;
        Ok((measured.recording, counts, is_cut_short))
    }

    fn open(&self, source: RecordingSource<'_>) -> Result<(RecordingRows, Vec<Warning>)> {
        Ok(match source {
            RecordingSource::Files(files) => {
                let (recording, warnings) = self.read(files)?;
                (self.rows_of(recording, files.first())?, warnings)
            }
            RecordingSource::Arrays(shape, positions, velocities) => {
                let recording = Recording::from_arrays(shape, positions, velocities).map_err(bad_input)?;
                (self.rows_of(recording, None)?, Vec::new())
            }
        })
    }

    /// For each species of a recording that is complete.
    fn no_pairs(&self, recording: &Recording) -> Result<Vec<Pairs>> {
        if let Some(crossing) = recording.crossing.as_ref().filter(|_| recording.is_from_a_table()) {
            return Err(bad_input(crossing));
        }
        let wrap = recording.wrap.unwrap_or_default();
        let bins = self.binning.bins(wrap, || recording.extent())?;
        Ok(vec![Pairs::new(bins, wrap, recording.dimensions()); recording.species().len()])
    }

    fn read(&self, files: &[InputFile]) -> Result<(Recording, Vec<Warning>)> {
        let (mut unopened, mut columns) = (None, self.columns.clone().unwrap_or_default());
        columns.options = self.names;
        let inputs = files
            .iter()
            .map_while(|file| Some((file.open().map_err(|error| unopened = Some(error)).ok()?, file.path())));
        let read = Recording::read_files(inputs, &columns);
        let (mut recording, warnings) = unopened.map_or_else(|| Ok(read?), Err)?;
        recording.wrap = recording.wrap.or_else(|| wrap_beside(files.first()?.path()));
        Ok((recording, warnings))
    }

    fn rows_of(&self, recording: Recording, file: Option<&InputFile>) -> Result<RecordingRows> {
        let Self { frame_rate, wrap, trusts_tracks, names: option_names, .. } = *self;
        let origin = file.map_or(String::new(), |file| format!("{}: ", file.path().display()));
        RecordingRows::new(
            recording,
            self.link_distance,
            &TrackOptions { frame_rate, wrap, trusts_tracks, option_names },
        )
        .map_err(|problem| bad_input(origin + &problem))
    }
}

fn add_pairs(pairs: &mut [Pairs], recording: &Recording, frame: usize) {
    pairs
        .iter_mut()
        .enumerate()
        .for_each(|(species, own)| own.add(&recording.present(recording.frames()[frame], species)));
}

fn pair_rows<'a>(pairs: &'a [Pairs], species: &'a [String]) -> impl Iterator<Item = Vec<Cell<'a>>> {
    pairs.iter().zip(species).flat_map(|(own, name)| own.rows(name))
}

/// A table with a curve for each species, if it is to be drawn too.
struct PlottedTable {
    file: TableFile,
    /// Their names, as this file needs them.
    species: Vec<String>,
    plot: Option<Plot>,
}

impl PlottedTable {
    fn new(
        outputs: &mut Outputs,
        path: &Path,
        columns: &[(&str, CellKind)],
        species: &[String],
        title: Option<&'static str>,
    ) -> Result<Self> {
        let written = |name: &String| if extension(path) == "parquet" { name.clone() } else { quoted(&as_text(name)) };
        let names: Vec<_> = columns.iter().map(|&(name, _)| name.to_owned()).collect();
        let place =
            |wanted: &[&str]| names.iter().rposition(|name| wanted.contains(&name.as_str())).unwrap_or_default();
        let (x, by) = (place(&["step", "time", "r"]), place(&["species"]));
        Ok(Self {
            file: TableFile::new(outputs.open(path)?, &Schema::new(path, columns.iter().copied()), None)?,
            species: species.iter().map(written).collect(),
            plot: title.map(|title| Plot::new(title, names, x, vec![by], x.max(by) + 1)),
        })
    }

    fn add(&mut self, row: &[Cell<'_>]) -> Result<()> {
        self.plot.iter_mut().for_each(|plot| plot.add(&Vec::from_iter(row.iter().map(Cell::to_string))));
        Ok(self.file.add(row)?)
    }
}

/// CSV has no room to say how its world wraps, but a run's provenance does.
fn wrap_beside(path: &Path) -> Option<Wrap> {
    let scenario: toml::Table = Provenance::read_beside(path)?.get::<String>("scenario")?.parse().ok()?;
    Some(Wrap::of(&scenario.get("world")?.clone().try_into::<World>().ok()?))
}
