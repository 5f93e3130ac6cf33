//! A call's keyword arguments, as the engine's options. One that is `None` counts as left out.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use murmuration::{
    scenario::Override,
    session::{Binning, InputFile, MeasureOptions, OptionNames, ScenarioSource, StartOptions, Value, parse},
};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::{calls::exception, values::value};

pub const NAMES: OptionNames =
    OptionNames { trust_tracks: "trust_tracks=True", link_distance: "link", ..OptionNames::KEYWORDS };

#[derive(FromPyObject)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl Keywords<'_> {
    fn value(&self, name: &str) -> PyResult<Option<Value>> {
        self.0.get_item(name)?.filter(|given| !given.is_none()).map(|given| value(&given, name, 0)).transpose()
    }

    /// A number is parsed from its text, so `count=1e4` and `count="10k"` are the same.
    fn parsed<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Option<T>> {
        let text = self.value(name)?.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        text.map(|text| parse(&text).map_err(|problem| wrong(name, problem))).transpose()
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.parsed(name, str::parse)
    }

    pub fn switch(&self, name: &str) -> PyResult<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn amount<T: TryFrom<u64>>(&self, name: &str, allowed: RangeInclusive<u64>) -> PyResult<T> {
        self.parsed(name, parse::amount(allowed))?.ok_or_else(|| wrong(name, "expected a whole number"))
    }

    /// The dotted keys of a dict, with their values.
    pub fn changes(&self, name: &str) -> PyResult<Vec<Override>> {
        let change = |(key, value): (String, _)| parse::change(&key, value).map_err(|error| exception(error.into()));
        match self.value(name)? {
            None => Ok(Vec::new()),
            Some(Value::Table(table)) => table.into_iter().map(change).collect(),
            Some(_) => Err(wrong(name, "expected a dict of dotted keys")),
        }
    }

    /// A path, or the bytes of a table.
    fn file(&self, name: &str) -> PyResult<Option<InputFile>> {
        match self.0.get_item(name)?.and_then(|given| given.cast_into::<PyBytes>().ok()) {
            Some(bytes) => Ok(Some(InputFile::Memory(name.into(), bytes.as_bytes().into()))),
            None => Ok(self.get(name)?.map(InputFile::at)),
        }
    }

    pub fn binning(&self) -> PyResult<Binning> {
        Ok(Binning { width: self.parsed("bin", parse::distance)?, reach: self.parsed("reach", parse::distance)? })
    }

    pub fn start_options(&self) -> PyResult<StartOptions> {
        let scenario = match self.value("scenario")? {
            Some(Value::Table(table)) => ScenarioSource::Settings(table),
            Some(Value::String(text)) => ScenarioSource::named_or_toml(&text),
            _ => return Err(wrong("scenario", "expected a preset's name, a path, a link, TOML or a dict")),
        };
        Ok(StartOptions {
            scenario: Some(scenario),
            count: self.parsed("count", parse::count)?,
            seed: self.get("seed")?,
            set: self.changes("set")?,
            init: self.file("init")?,
            frame: self.get("frame")?,
            columns: self.get("columns")?,
            trusts_tracks: self.switch("trust_tracks")?,
            resume: None,
            names: &NAMES,
        })
    }

    pub fn measure_options(&self) -> PyResult<MeasureOptions> {
        Ok(MeasureOptions {
            link_distance: self.get("link")?,
            frame_rate: self.parsed("fps", parse::frame_rate)?,
            columns: self.get("columns")?,
            wrap: self.get("wrap")?,
            trusts_tracks: self.switch("trust_tracks")?,
            binning: self.binning()?,
            names: &NAMES,
        })
    }
}

fn wrong(name: &str, problem: impl Display) -> PyErr {
    PyValueError::new_err(format!("{name}: {problem}"))
}
