//! Keeps the last unsaved scenario in the user's data folder, and offers it at the next start.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result};

use super::files;
use crate::{
    scenario::Folder,
    viewer::{Opening, Session, kept},
};

pub(super) struct Recovery {
    /// What the file held at the start, until the user has answered the offer.
    earlier: Option<String>,
    /// The session's revision at the last look, and the one that the file is up to date with.
    seen: u64,
    written: u64,
    /// Until it has written or used the file, that may hold another window's work.
    owns_file: bool,
}

impl Recovery {
    pub fn new() -> Self {
        Self {
            earlier: path().ok().and_then(|path| fs::read_to_string(path).ok()),
            seen: 0,
            written: 0,
            owns_file: false,
        }
    }

    /// The name of what there is to offer.
    pub fn offer(&self) -> Option<&str> {
        self.earlier.as_deref().map(kept::name_in)
    }

    pub fn accept(&mut self) -> Result<Opening> {
        let opening = kept::opening(self.earlier.as_deref().unwrap_or_default(), &mut Folder::of(&path()?));
        let opening = opening.with_context(|| format!("can't open {}", path().unwrap_or_default().display()))?;
        (self.earlier, self.owns_file) = (None, true);
        Ok(opening)
    }

    pub fn decline(&mut self, session: &Session) -> Result<()> {
        (self.earlier, self.owns_file) = (None, true);
        self.write(session)
    }

    pub fn is_behind(&self, session: &Session) -> bool {
        self.written != session.revision()
    }

    /// Call it now and then. It waits for a drag to end, since writing holds up a frame.
    pub fn look(&mut self, session: &Session) -> Result<()> {
        let has_settled = std::mem::replace(&mut self.seen, session.revision()) == session.revision();
        if has_settled && self.is_behind(session) { self.write(session) } else { Ok(()) }
    }

    pub fn write(&mut self, session: &Session) -> Result<()> {
        self.written = session.revision();
        let path = path()?;
        let folder = path.with_file_name("");
        let own = session
            .last_unsaved()
            .map(|document| kept::text_of(&document.name, &document.scenario.moved_to(&folder).0));
        self.owns_file |= own.is_some();
        let outcome = match own.as_ref().or(self.earlier.as_ref()) {
            _ if !self.owns_file => Ok(()),
            Some(text) => fs::create_dir_all(folder)
                .map_err(Into::into)
                .and_then(|()| files::save(&path, |file| file.write_all(text.as_bytes())).map(drop)),
            None if path.exists() => fs::remove_file(&path).map_err(Into::into),
            None => Ok(()),
        };
        outcome.context("unsaved changes can't be kept for the next start")
    }
}

fn path() -> Result<PathBuf> {
    Ok(dirs::data_local_dir().context("this user has no data folder")?.join("murmuration").join("unsaved.toml"))
}
