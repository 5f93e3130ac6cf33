//! What made an output, in a JSON file beside it. It holds no clock, so the same call gives the same bytes.

use std::{
    ffi::OsString,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::file::{OutputFile, is_stream, with_suffix};
use crate::{Gpu, Scenario, Simulation};

static ARGUMENTS: OnceLock<Vec<String>> = OnceLock::new();

#[derive(Clone, Serialize)]
pub(crate) struct Provenance(Value);

impl Provenance {
    /// Gives the program's arguments, once. Inside Python they are not those of the process.
    pub fn set_arguments(arguments: &[OsString]) {
        ARGUMENTS.get_or_init(|| arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect());
    }

    /// Of work that needs no GPU or scenario.
    pub fn of_call() -> Self {
        let arguments = ARGUMENTS.get().cloned().unwrap_or_default();
        Self(json!({ "program": "murmur", "version": env!("CARGO_PKG_VERSION"), "arguments": arguments }))
    }

    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Self {
        let adapter = gpu.device().adapter_info();
        let checksum =
            |(name, bytes): (String, std::sync::Arc<[u8]>)| (name, json!(format!("{:08x}", crc32fast::hash(&bytes))));
        let files: serde_json::Map<_, _> = scenario.files.sources().into_iter().map(checksum).collect();
        let provenance = Self::of_call()
            .with("adapter", &adapter.name)
            .with("driver", format!("{} {}", adapter.driver, adapter.driver_info).trim())
            .with("backend", adapter.backend.to_str())
            .with("software", gpu.is_software())
            .with("seed", &scenario.seed)
            .with("scenario", scenario.to_toml());
        if files.is_empty() { provenance } else { provenance.with("files", files) }
    }

    /// Of a run that started at `first_step` and has come this far.
    pub fn of_run(simulation: &Simulation, first_step: u64) -> Self {
        Self::new(simulation.gpu(), simulation.scenario())
            .with("first_step", first_step)
            .with("last_step", simulation.step_count())
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0[name] = json!(value);
        self
    }

    /// Does nothing for an output that is a stream, since nothing is beside that.
    pub fn write_beside(&self, output: &Path) -> io::Result<()> {
        let Some(path) = Self::path_beside(output) else { return Ok(()) };
        OutputFile::whole(&path, |file| writeln!(file, "{:#}", self.0))
    }

    /// What is beside `output` now.
    pub fn read_beside(output: &Path) -> Option<Self> {
        Self::parse(&fs::read(Self::path_beside(output)?).ok()?)
    }

    pub(super) fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(Value::is_object).map(Self)
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.0.get(name)?).ok()
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.get::<Vec<String>>("arguments")
            .is_some_and(|arguments| arguments.iter().any(|argument| argument.split('=').next() == Some(flag)))
    }

    /// The provenance of a file that continues an earlier output, whose own provenance is `earlier`.
    pub fn continuing(self, earlier: &Self) -> Self {
        let mut parts: Vec<Value> = earlier.get("earlier_parts").unwrap_or_default();
        let mut last = earlier.0.clone();
        last.as_object_mut().and_then(|entries| entries.shift_remove("earlier_parts"));
        parts.push(last);
        self.with("first_step", &earlier.0["first_step"]).with("earlier_parts", parts)
    }

    pub fn path_beside(output: &Path) -> Option<PathBuf> {
        (!is_stream(output)).then(|| with_suffix(output, ".provenance.json"))
    }

    /// Call it before replacing `output`, so that a kill can't leave the new file with the old provenance.
    pub fn remove_beside(output: &Path) -> io::Result<()> {
        Self::path_beside(output).filter(|path| path.exists()).map_or(Ok(()), fs::remove_file)
    }
}
