//! What the window remembers from one start to the next, besides unsaved work. Losing it loses nothing of the user's.

use std::{fs, io::Write, path::Path};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{files, recovery::DataFolder};

const FILE: &str = "habits.toml";
const MOST_RECENT: usize = 8;

#[derive(Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(super) struct Habits {
    /// The address that links start with.
    pub web_viewer: String,
    /// The latest first.
    pub recent_files: Vec<String>,
}

impl Habits {
    pub fn read() -> Self {
        let text = DataFolder::file(FILE).ok().and_then(|path| fs::read_to_string(path).ok());
        let mut habits: Self = text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default();
        habits.recent_files.retain(|path| Path::new(path).is_file());
        habits
    }

    pub fn write(&self) -> Result<()> {
        let (path, text) = (DataFolder::file(FILE)?, toml::to_string(self)?);
        if *self != Self::read() {
            fs::create_dir_all(path.with_file_name(""))?;
            files::save(&path, |file| file.write_all(text.as_bytes()))?;
        }
        Ok(())
    }
}

/// Puts a file at the head of the list.
pub(super) fn note_file(recent: &mut Vec<String>, path: &Path) {
    let Some(path) = std::path::absolute(path).ok().and_then(|path| path.into_os_string().into_string().ok()) else {
        return;
    };
    if recent.first() != Some(&path) {
        recent.retain(|other| *other != path);
        recent.insert(0, path);
        recent.truncate(MOST_RECENT);
    }
}
