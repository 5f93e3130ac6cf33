//! A sweep's table as CSV. The same work goes on in it from where it was stopped.

use std::{path::Path, str::FromStr};

use serde_json::json;

use super::study::Sweep;
use crate::{
    Gpu, Sampling, Warning, WarningKind,
    output::{Provenance, ResumableTable, as_text, quoted},
    session::{
        Headway, Result, StartingPoint, Watcher, bad_input,
        outputs::{Content, Outputs},
    },
    state::Checkpoint,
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

impl Sweep {
    /// `gpu` is called once the output is checked, and `after_row` each time that a row is on the disk.
    pub(crate) fn write(
        &self,
        out: &Path,
        shard: Shard,
        gpu: impl FnOnce() -> Result<Gpu>,
        watcher: &dyn Watcher,
        after_row: impl Fn(RowCounts),
    ) -> Result<(Gpu, RowCounts)> {
        let (names, mut outputs) = (self.runs.options.names, Outputs::new(&self.runs.options, &self.runs.base));
        outputs.claim(names.out, out, Content::Sweep)?;
        let (gpu, runs): (_, Vec<_>) =
            (gpu()?, (shard.number - 1..self.runs.total).step_by(shard.of as usize).collect());
        let first = self.check(&gpu, &mut outputs.warnings)?;
        outputs.arm(watcher)?;
        let warnings = &mut outputs.warnings;
        let message = format!("it has none of the {} runs", self.runs.total);
        warnings.extend(runs.is_empty().then(|| Warning::new(WarningKind::Ignored, names.shard, message)));

        let (provenance, fingerprint) = self.describe(&gpu, shard, first)?;
        let (mut table, done_before) = self.open_table(out, &runs, fingerprint)?;
        let mut counts = RowCounts { total: runs.len(), done: done_before, done_before };
        let headway = Headway::new(self.sampling.steps.saturating_mul((runs.len() - done_before) as u64), watcher)?;
        let outcome = self.measure(&gpu, &runs[done_before..], &headway, |run, summary| {
            let cells: Vec<_> = self.measures(&summary).map(|cell| cell.to_string()).collect();
            table.add(&(self.label(run) + &cells.join(",")))?;
            self.warn_of_run(warnings, summary.warnings, run);
            counts.done += 1;
            after_row(counts);
            Ok(())
        });

        // Keep the warnings of the rows that an earlier call finished.
        let mut texts: Vec<String> =
            table.earlier_provenance().and_then(|saved| saved.get("warnings")).unwrap_or_default();
        let fresh = warnings.texts();
        texts.retain(|text| !fresh.contains(text));
        texts.iter().for_each(|text| log::warn!("{text}"));
        let is_whole = counts.done == runs.len();
        let provenance = provenance.with("runs", runs.len()).with("runs_done", counts.done).with("finished", is_whole);
        let finished = table.finish(provenance.with("warnings", [texts, fresh].concat()), is_whole);
        outcome?;
        Ok(finished.map(|()| (gpu, counts))?)
    }

    /// A run's labels as CSV, with a comma after each.
    fn label(&self, run: u64) -> String {
        let labels = self.runs.labels(run);
        labels.map(|value| quoted(&value.as_str().map_or_else(|| value.to_string(), as_text)) + ",").collect()
    }

    /// Opens the table, and returns how many of `runs` it already holds.
    fn open_table(&self, out: &Path, runs: &[u64], fingerprint: String) -> Result<(ResumableTable, usize)> {
        let header = self.columns().iter().map(|name| quoted(name)).collect::<Vec<_>>().join(",");
        let starts = [header.clone()].into_iter().chain(runs.iter().map(|&run| self.label(run)));
        let (mut table, lines) =
            ResumableTable::open(out, fingerprint, starts).map_err(|error| bad_input(format!("{error:#}")))?;
        match lines {
            0 => table.add(&header)?,
            _ => log::info!("{} of {} runs were done before", lines - 1, runs.len()),
        }
        Ok((table, lines.saturating_sub(1)))
    }

    /// The provenance, and a fingerprint of all that the rows depend on.
    fn describe(&self, gpu: &Gpu, shard: Shard, first: StartingPoint) -> Result<(Provenance, String)> {
        let (runs, Sampling { steps, burn_in, every, link_distance }) = (&self.runs, self.sampling);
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
