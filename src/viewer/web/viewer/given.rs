//! The files that the user has handed to the page. A page can read no others, so a scenario that lacks one waits for it.

use std::{collections::HashMap, path::Path};

use super::{AnyError, WebViewer, address};
use crate::{
    geometry::{Asset, SourceFile},
    page::{Files, Venue},
    scenario::Folder,
    session::{InputFile, ScenarioSource, StartOptions},
    viewer::{Command, Opening, document::Edit, keeper::kept},
};

const NOT_GIVEN: &str = "this page has not been given it; drop it here, or choose it with Open";
/// Files that a mesh or a scenario may name, and that are nothing by themselves.
const PARTS: [&str; 5] = ["bin", "mtl", "jpg", "jpeg", "wgsl"];

#[derive(Default)]
pub(crate) struct Given {
    pub files: Files,
    /// With the document's opening when it began to wait.
    waiting: Option<(Wanted, u32)>,
    /// The scenario files that were opened, by the document's opening. Saving keeps their comments.
    pub texts: HashMap<u32, String>,
}

#[derive(Clone)]
pub(crate) enum Wanted {
    /// A scenario or a checkpoint.
    File(SourceFile),
    /// The link in the page's address.
    Address,
    /// A scenario that the browser has kept.
    Kept(String),
    /// A mesh or a picture, to add to the scenario.
    Asset(String),
}

impl Given {
    pub fn folder(&self) -> Folder {
        self.files.folder(NOT_GIVEN)
    }
}

impl WebViewer {
    /// Takes the files of one drop, or of one use of the picker.
    pub fn take_files(&mut self, files: Vec<SourceFile>) {
        let is_picture = |name: &str| has_ending(name, &["png", "svg"]);
        let (parts, documents): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(name, _)| Asset::has_name_of_one(name) || has_ending(name, &PARTS));
        parts.iter().for_each(|(name, bytes)| self.given.files.add(name, bytes.clone()));
        let waiting = self.given.waiting.take().filter(|&(_, opening)| opening == self.studio.document().opening);
        // A picture that comes with a mesh is its texture.
        let assets = parts.iter().map(|(name, _)| name).filter(|name| Asset::has_name_of_one(name));
        let asset = assets.min_by_key(|name| is_picture(name));
        let wanted = documents.into_iter().next().map(Wanted::File).or(waiting.map(|(wanted, _)| wanted));
        match wanted.or(asset.cloned().map(Wanted::Asset)) {
            Some(wanted) => self.want(wanted),
            None => self.studio.perform(Command::say("That is kept for a scenario or a mesh that names it.")),
        }
    }

    /// A failure is shown, and the flock stays.
    pub fn want(&mut self, wanted: Wanted) {
        if let Err(error) = self.open_wanted(wanted.clone()) {
            self.refuse(wanted, &error);
        }
    }

    pub fn refuse(&mut self, wanted: Wanted, error: &AnyError) {
        self.given.waiting = error.to_string().contains(NOT_GIVEN).then(|| (wanted, self.studio.document().opening));
        self.studio.perform(Command::complain(error));
    }

    fn open_wanted(&mut self, wanted: Wanted) -> Result<(), AnyError> {
        let mut folder = self.given.folder();
        match wanted {
            Wanted::File((name, bytes)) => {
                let options = StartOptions::of(ScenarioSource::File(InputFile::Memory(name, bytes)));
                let mut start = options.open_among(&mut folder)?;
                let text = start.text.take();
                self.open(Opening::of(&options, start))?;
                self.given.texts.extend(text.map(|text| (self.studio.document().opening, text)));
            }
            Wanted::Address => self.open_as_given(address::opening(&self.page, &mut folder)?)?,
            Wanted::Kept(text) => {
                self.open(kept::opening(&text, &mut folder)?)?;
                self.keeping.keeper.adopt(self.studio.document().opening, &text);
            }
            Wanted::Asset(name) => self.studio.try_perform(Command::Edit(Edit::AddFile(name, folder)))?,
        }
        Ok(())
    }
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
}
