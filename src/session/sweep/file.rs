//! A sweep's tables as CSV. The same work goes on in them from where it was stopped.

use std::{path::Path, str::FromStr};

use serde_json::json;

use super::{Sweep, tables::SweepTable};
use crate::{
    Gpu, Sampling, Scenario, Summary, Warning, WarningKind,
    output::{Plot, Provenance, ResumableTable, as_text, quoted},
    session::{
        Headway, Result, StartingPoint, Watcher, bad_input,
        outputs::{Content, Ending, Outputs},
    },
    state::{Cell, Checkpoint},
};

/// The runs that one of several machines takes. It is every `of`th, so that each has its share of the large flocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    number: u64,
    of: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let shard =
            numbers.map(|(number, of)| Self { number, of }).filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or("expected K/N with K from 1 to N, such as 3/8")
    }
}

/// Of a shard's runs.
#[derive(Clone, Copy)]
pub(crate) struct RowCounts {
    pub total: usize,
    pub done: usize,
    /// By earlier calls.
    pub done_before: usize,
}

/// Where a sweep's tables go.
pub(crate) struct SweepFiles<'a> {
    pub out: &'a Path,
    pub series: Option<&'a Path>,
    pub pairs: Option<&'a Path>,
    pub plot: Option<&'a Path>,
}

struct OpenTable {
    kind: SweepTable,
    file: ResumableTable,
    /// How many of the shard's runs it holds.
    done: usize,
    plot: Option<Plot>,
}

impl Sweep {
    /// `gpu` is called once the outputs are checked, and `after_row` each time that a run is on the disk.
    pub(crate) fn write(
        &self,
        SweepFiles { out, series, pairs, plot }: SweepFiles<'_>,
        shard: Shard,
        gpu: impl FnOnce() -> Result<Gpu>,
        watcher: &dyn Watcher,
        after_row: impl Fn(RowCounts),
    ) -> Result<(Gpu, RowCounts)> {
        let (names, mut outputs) = (self.runs.options.names, Outputs::new(&self.runs.options, &self.runs.base));
        let paths = [(names.out, Some(out)), (names.series, series), (names.pairs, pairs)];
        let paths: Vec<_> = paths.into_iter().filter_map(|(option, path)| Some((option, path?))).collect();
        paths.iter().try_for_each(|&(option, path)| outputs.claim(option, path, Content::Sweep))?;
        plot.map(|path| outputs.claim(names.plot, path, Content::Plot)).transpose()?;
        let (gpu, runs): (_, Vec<_>) =
            (gpu()?, (shard.number - 1..self.runs.total).step_by(shard.of as usize).collect());
        let first = self.check(&gpu, &Vec::from_iter(0..self.runs.total), &mut outputs.warnings)?;
        outputs.arm(watcher)?;
        let message = format!("it has none of the {} runs", self.runs.total);
        outputs.warnings.extend(runs.is_empty().then(|| Warning::new(WarningKind::Ignored, names.shard, message)));

        let (provenance, fingerprint) = self.describe(&gpu, shard, first)?;
        let open = |(kind, (_, path))| self.open_table(kind, path, &runs, &fingerprint, plot.is_some());
        let mut tables = self.tables().into_iter().zip(paths).map(open).collect::<Result<Vec<_>>>()?;
        let done_before = tables.iter().map(|table| table.done).min().unwrap_or(0);
        (done_before > 0).then(|| log::info!("{done_before} of {} runs were done before", runs.len()));
        let mut counts = RowCounts { total: runs.len(), done: done_before, done_before };
        let headway = Headway::new(self.sampling.steps.saturating_mul((runs.len() - done_before) as u64), watcher)?;
        let outcome = self.measure(&gpu, &runs[done_before..], &headway, |run, scenario, summary| {
            let mut lacking = tables.iter_mut().filter(|table| table.done == counts.done);
            lacking.try_for_each(|table| self.add_run(table, run, scenario, &summary))?;
            self.warn_of_run(&mut outputs.warnings, summary.warnings, run);
            counts.done += 1;
            after_row(counts);
            Ok(())
        });

        // Keep the warnings of the rows that an earlier call finished.
        let mut texts: Vec<String> =
            tables[0].file.earlier_provenance().and_then(|saved| saved.get("warnings")).unwrap_or_default();
        let fresh = outputs.warnings.texts();
        texts.retain(|text| !fresh.contains(text));
        texts.iter().for_each(|text| log::warn!("{text}"));
        let provenance = provenance.with("runs", runs.len()).with("warnings", [texts, fresh].concat());
        let plots: Vec<_> = tables.iter_mut().filter_map(|table| table.plot.take()).collect();
        let finish = |OpenTable { file, done, .. }| {
            let is_whole = done == runs.len();
            file.finish(provenance.clone().with("runs_done", done).with("finished", is_whole), is_whole)
        };
        let finished: Vec<_> = tables.into_iter().map(finish).collect();
        outcome?;
        finished.into_iter().collect::<anyhow::Result<()>>()?;
        if let Some(path) = plot {
            let file = outputs.draw(path, &Vec::from_iter(&plots))?;
            outputs.finish_one(file, Ending::of(&Ok(()), counts.done < counts.total), &provenance)?;
        }
        Ok((gpu, counts))
    }

    fn add_run(&self, table: &mut OpenTable, run: u64, scenario: &Scenario, summary: &Summary) -> Result<()> {
        let (label, mut lines) = (self.label(run), String::new());
        self.rows(table.kind, scenario, summary, |row| {
            lines.extend([&label, &row.iter().map(Cell::to_string).collect::<Vec<_>>().join(","), "\n"]);
        });
        table.file.add(&lines)?;
        table.done += 1;
        table.plot.iter_mut().try_for_each(|plot| add_to_plot(plot, lines.as_bytes(), false))
    }

    /// A run's labels as CSV, with a comma after each.
    fn label(&self, run: u64) -> String {
        let labels = self.runs.labels(run);
        labels.map(|value| quoted(&value.as_str().map_or_else(|| value.to_string(), as_text)) + ",").collect()
    }

    fn open_table(
        &self,
        kind: SweepTable,
        path: &Path,
        runs: &[u64],
        fingerprint: &str,
        is_drawn: bool,
    ) -> Result<OpenTable> {
        let header = self.columns(kind).iter().map(|name| quoted(name)).collect::<Vec<_>>().join(",");
        let rows = |run| match kind {
            SweepTable::Runs => Some(1),
            _ => self.runs.scenario(run).ok().map(|scenario| self.row_count(kind, &scenario)),
        };
        let groups =
            [(header.clone(), 1)].into_iter().chain(runs.iter().map_while(|&run| Some((self.label(run), rows(run)?))));
        // The bins make no difference to the other tables.
        let bins = self.sampling.bins.filter(|_| kind == SweepTable::Pairs);
        let of_bins = bins.map(|bins| format!("{:08x}", crc32fast::hash(format!("{bins:?}").as_bytes())));
        let opened = ResumableTable::open(path, fingerprint.to_owned() + &of_bins.unwrap_or_default(), groups);
        let (mut file, whole) = opened.map_err(|error| bad_input(format!("{error:#}")))?;
        let mut plot = is_drawn.then(|| self.plot(kind));
        if let Some((plot, earlier)) = plot.as_mut().zip(file.earlier_lines()?) {
            add_to_plot(plot, earlier, true)?;
        }
        if whole == 0 {
            file.add(&(header + "\n"))?;
        }
        Ok(OpenTable { kind, file, done: whole.saturating_sub(1), plot })
    }

    /// The provenance, and a fingerprint of all that the rows depend on.
    fn describe(&self, gpu: &Gpu, shard: Shard, first: StartingPoint) -> Result<(Provenance, String)> {
        let (runs, Sampling { steps, burn_in, every, link_distance, .. }) = (&self.runs, self.sampling);
        let vary: serde_json::Map<_, _> =
            runs.axes.iter().map(|axis| (axis.key.to_string(), json!(axis.values))).collect();
        let mut sweep = json!({
            "vary": vary, "count": runs.options.count, "seeds": runs.seeds,
            "steps": steps, "burn_in": burn_in, "every": every,
            "species": self.species, "shard": [shard.number, shard.of],
        });
        link_distance.into_iter().for_each(|distance| sweep["link"] = json!(distance));
        let base = &runs.base.scenario;
        let mut all =
            format!("{}{}{}{sweep}", env!("CARGO_PKG_VERSION"), gpu.description(), base.to_toml()).into_bytes();
        for file in runs.base.files.iter().filter(|file| file.is_file()) {
            all.extend(std::fs::read(file)?);
        }
        if runs.is_scaled() {
            all.extend(first.scenario.to_toml().bytes());
        }
        match first.state {
            Some(state) if first.resumed.is_some() => Checkpoint::new(first.scenario, state).write(&mut all)?,
            Some(state) => state.write_csv(base, &mut all)?,
            None => {}
        }
        Ok((Provenance::new(gpu, base).with("sweep", sweep), format!("{:08x}", crc32fast::hash(&all))))
    }
}

fn add_to_plot(plot: &mut Plot, lines: impl std::io::Read, has_header: bool) -> Result<()> {
    for row in csv::ReaderBuilder::new().has_headers(has_header).from_reader(lines).records() {
        plot.add(&Vec::from_iter(&row.map_err(anyhow::Error::from)?));
    }
    Ok(())
}
