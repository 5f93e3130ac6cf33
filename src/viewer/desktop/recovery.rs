//! Keeps unsaved scenarios in the user's data folder, and offers them at the next start.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    files::{self, OpenFiles},
    watch::Watch,
};
use crate::{
    scenario::Folder,
    viewer::{
        Command, Studio,
        document::Document,
        keeper::{Drawer, Keeper, kept},
    },
};

/// Starts each line of a file's scenario as it was, under the work that began from it.
const ORIGINAL: &str = "#<";

pub(super) struct Recovery {
    pub keeper: Keeper<DataFolder>,
    /// The studio's revision at the last look, and the one that the files are up to date with.
    seen: u64,
    written: u64,
}

impl Recovery {
    pub fn new() -> Self {
        Self { keeper: Keeper::new(DataFolder), seen: 0, written: 0 }
    }

    /// Opens the work at this place among the offers. Its file's edits since then come in as any others do.
    pub fn accept(&mut self, index: usize, studio: &mut Studio, files: &mut OpenFiles) -> Result<()> {
        let Some(text) = self.keeper.take_offer(index) else { return Ok(()) };
        let place = DataFolder::path(1)?;
        let opening = kept::opening(&text, &mut Folder::of(&place));
        let opening = opening.with_context(|| format!("it stays in {}", place.with_file_name("").display()))?;
        studio.try_perform(Command::Open(Box::new(opening)))?;
        self.keeper.adopt(studio.document().opening, &text);
        let original: Vec<_> = text.lines().rev().map_while(|line| line.strip_prefix(ORIGINAL)).collect();
        let original = original.into_iter().rev().collect::<Vec<_>>().join("\n");
        files.watch(studio, Watch::since(Path::new(kept::name_in(&text)), original));
        Ok(())
    }

    pub fn is_behind(&self, studio: &Studio) -> bool {
        self.written != studio.revision()
    }

    /// Call it now and then. It waits for a drag to end, since writing holds up a frame.
    pub fn look(&mut self, studio: &Studio, files: &OpenFiles) -> Result<()> {
        let has_settled = std::mem::replace(&mut self.seen, studio.revision()) == studio.revision();
        if has_settled && self.is_behind(studio) { self.write(studio, files) } else { Ok(()) }
    }

    pub fn write(&mut self, studio: &Studio, files: &OpenFiles) -> Result<()> {
        self.written = studio.revision();
        let text = |document: Document| {
            let (watch, folder) = (files.watch_of(&document), DataFolder::path(1)?.with_file_name(""));
            let name = watch.map_or(Ok(document.name.clone().into()), |watch| std::path::absolute(&watch.path))?;
            let own = kept::text_of(&name.to_string_lossy(), &document.scenario.moved_to(&folder).0);
            let original = watch.iter().flat_map(|watch| watch.original.lines());
            Ok((document.opening, original.fold(own, |all, line| all + ORIGINAL + line + "\n")))
        };
        let texts = studio.unsaved().into_iter().map(text).collect::<Result<_>>();
        texts.and_then(|texts| self.keeper.keep(texts)).context("unsaved changes can't be kept for the next start")
    }
}

/// It holds `unsaved.toml`, `unsaved-2.toml` and so on.
pub(super) struct DataFolder;

impl DataFolder {
    fn path(number: u32) -> Result<PathBuf> {
        let name = if number == 1 { "unsaved.toml".to_owned() } else { format!("unsaved-{number}.toml") };
        Self::file(&name)
    }

    pub fn file(name: &str) -> Result<PathBuf> {
        Ok(dirs::data_local_dir().context("this user has no data folder")?.join("murmuration").join(name))
    }
}

impl Drawer for DataFolder {
    type Error = anyhow::Error;

    fn numbers(&self) -> Vec<u32> {
        let entries =
            Self::path(1).ok().and_then(|path| path.parent()?.read_dir().ok()).into_iter().flatten().flatten();
        let dated = |entry: fs::DirEntry| {
            let number = match entry.file_name().to_str()?.strip_prefix("unsaved")?.strip_suffix(".toml")? {
                "" => 1,
                rest => rest.strip_prefix('-')?.parse().ok()?,
            };
            Some(Reverse((entry.metadata().ok()?.modified().ok()?, number)))
        };
        let mut all: Vec<_> = entries.filter_map(dated).collect();
        all.sort();
        all.into_iter().map(|Reverse((_, number))| number).collect()
    }

    fn read(&self, number: u32) -> Option<String> {
        fs::read_to_string(Self::path(number).ok()?).ok()
    }

    fn reserve(&self) -> Result<u32> {
        fs::create_dir_all(Self::path(1)?.with_file_name(""))?;
        let mut number = 1;
        loop {
            match File::create_new(Self::path(number)?) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                made => return Ok(made.map(|_| number)?),
            }
        }
    }

    fn write(&self, number: u32, text: Option<&str>) -> Result<()> {
        match text {
            Some(text) => files::save(&Self::path(number)?, |file| file.write_all(text.as_bytes())).map(drop),
            None => Ok(fs::remove_file(Self::path(number)?)?),
        }
    }
}
