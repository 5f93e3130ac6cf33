//! A whole scenario in a URL: `#flock=2.`, the name of a base, a point, and then its packed text in URL-safe base64.
//!
//! The text is a line `# title` and the scenario's TOML. It is deflated as if it came after the base, so that whatever
//! they share costs next to nothing, and its CRC-32 comes first. A base is a file of `assets/links`: a preset as it once
//! was. Links depend on its every byte, so a base never changes, though its preset may.
//!
//! Version 1 has no base and no title: `#flock=1.` and then the TOML as zlib.
//!
//! A link is a fragment, so that it never reaches a server and no server limits its length.

use std::io::{self, Read, Write};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use flate2::{
    Compression,
    bufread::{DeflateDecoder, ZlibDecoder},
    write::DeflateEncoder,
};
use include_dir::{Dir, include_dir};

use crate::scenario::{Folder, Key, MAX_SCENARIO_BYTES, Scenario, ScenarioError};

static BASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/links");

const MARK: &str = "#flock=";
/// What one argument of a command holds on Linux, and enough for some thousands of painted obstacles.
const MAX_LINK_BYTES: usize = 128 << 10;
/// The base is chosen by how well it packs this much of the text.
const TRIAL_BYTES: usize = 8 << 10;
const LONGEST_TITLE: usize = 80;

impl Scenario {
    /// Whether `text` is meant as a link, whole or not.
    pub(crate) fn is_link(text: &str) -> bool {
        text.contains(MARK)
    }

    /// A link that opens this scenario on the page at the URL `page`. It has the names of its `files`,
    /// and not their contents.
    ///
    /// # Errors
    /// If it would be too long to open again.
    pub fn to_link(&self, page: &str) -> Result<String, ScenarioError> {
        self.to_titled_link(page, "")
    }

    /// As [`Scenario::to_link`], with a title for the viewer to show.
    ///
    /// # Errors
    /// If it would be too long to open again.
    pub fn to_titled_link(&self, page: &str, title: &str) -> Result<String, ScenarioError> {
        let text = format!("# {}\n{}", plain_title(title), self.to_toml()).into_bytes();
        let trial = |&(_, base): &(_, &[u8])| {
            deflate_after(base, &text[..text.len().min(TRIAL_BYTES)]).map_or(usize::MAX, |packed| packed.len())
        };
        let (name, base) = bases().min_by_key(trial).unwrap_or_default();
        let packed = deflate_after(base, &text).map_err(|error| fault(error.to_string()))?;
        let payload = BASE64_URL_SAFE_NO_PAD.encode([&crc32fast::hash(&text).to_le_bytes(), &packed[..]].concat());
        let link = format!("{page}{MARK}2.{name}.{payload}");
        check_length(&link)?;
        Ok(link)
    }

    /// The scenario in a link from [`Scenario::to_link`].
    ///
    /// # Errors
    /// If the link is cut off, damaged or from a newer version, or names a file.
    pub fn from_link(link: &str) -> Result<Self, ScenarioError> {
        Self::from_link_with(link, None)
    }

    /// `given` holds files that the user has handed over. It must not be one on a disk.
    pub(crate) fn from_link_with(link: &str, given: Option<&mut Folder>) -> Result<Self, ScenarioError> {
        Self::from_toml_in(&text_in(link)?, "link", &[], given)
    }

    /// What to call the scenario in a link.
    pub(crate) fn title_of_link(link: &str) -> String {
        let title = text_in(link).ok().and_then(|text| Some(plain_title(text.lines().next()?.strip_prefix("# ")?)));
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| "link".to_owned())
    }
}

/// A title may come from a stranger, and is offered as a file's name.
fn plain_title(title: &str) -> String {
    let spaced = title.replace(|letter: char| letter.is_control() || "/\\:".contains(letter), " ");
    spaced.trim_start_matches(['.', ' ']).chars().take(LONGEST_TITLE).collect::<String>().trim_end().to_owned()
}

/// Each with its name. The first is empty.
fn bases() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let named = |file: &'static include_dir::File<'_>| Some((file.path().file_stem()?.to_str()?, file.contents()));
    [Default::default()].into_iter().chain(BASES.files().filter_map(named))
}

/// The blocks that stand for `text` in a stream that begins with `base`.
fn deflate_after(base: &[u8], text: &[u8]) -> io::Result<Vec<u8>> {
    let mut stream = DeflateEncoder::new(Vec::new(), Compression::best());
    stream.write_all(base)?;
    stream.flush()?;
    stream.get_mut().clear();
    stream.write_all(text)?;
    stream.finish()
}

/// The base goes ahead of the blocks as one that is stored, as RFC 1951 lays that out.
fn inflate_after(base: &[u8], blocks: &[u8]) -> io::Result<Vec<u8>> {
    let (length, mut text) = (base.len() as u16, Vec::new());
    let stream = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), base, blocks].concat();
    DeflateDecoder::new(&stream[..]).take((base.len() + MAX_SCENARIO_BYTES) as u64 + 1).read_to_end(&mut text)?;
    Ok(text.split_off(base.len().min(text.len())))
}

fn text_in(link: &str) -> Result<String, ScenarioError> {
    check_length(link)?;
    let damaged = || fault("it is cut off or damaged; copy the whole link again");
    let decoded = |payload| BASE64_URL_SAFE_NO_PAD.decode(payload).map_err(|_| damaged());
    match link.split_once(MARK).and_then(|(_, rest)| rest.trim().split_once('.')).ok_or_else(damaged)? {
        ("1", payload) => Scenario::read_text(ZlibDecoder::new(&decoded(payload)?[..])).map_err(|_| damaged()),
        ("2", rest) => {
            let (name, payload) = rest.split_once('.').ok_or_else(damaged)?;
            let unknown = || fault(format!("it builds on `{name:.32}`, so it is damaged or from a newer version"));
            let ((_, base), packed) = (bases().find(|&(own, _)| own == name).ok_or_else(unknown)?, decoded(payload)?);
            let (&checksum, blocks) = packed.split_first_chunk().ok_or_else(damaged)?;
            let text = inflate_after(base, blocks).map_err(|_| damaged())?;
            // One that is too long has been cut here, and is refused for its length.
            let is_sound = text.len() > MAX_SCENARIO_BYTES || crc32fast::hash(&text) == u32::from_le_bytes(checksum);
            is_sound.then(|| String::from_utf8_lossy(&text).into_owned()).ok_or_else(damaged)
        }
        (version, _) => Err(fault(format!("its version is `{version:.16}`, and this program reads versions 1 and 2"))),
    }
}

fn check_length(link: &str) -> Result<(), ScenarioError> {
    let problem = format!("a link is at most {} KiB long; share a scenario file instead", MAX_LINK_BYTES >> 10);
    if link.len() <= MAX_LINK_BYTES { Ok(()) } else { Err(fault(problem)) }
}

fn fault(problem: impl Into<String>) -> ScenarioError {
    ScenarioError { origin: Some("link".to_owned()), ..ScenarioError::new(Key::default(), problem) }
}

#[test]
fn a_title_comes_back_and_is_never_a_path() {
    let scenario = Scenario::preset("vicsek").unwrap();
    for (given, shown) in
        [("Year 9, lesson 2", "Year 9, lesson 2"), ("../../a\\b\nseed = 1", "a b seed = 1"), ("", "link")]
    {
        let link = scenario.to_titled_link("", given).unwrap();
        assert_eq!(
            (Scenario::title_of_link(&link).as_str(), Scenario::from_link(&link)),
            (shown, Ok(scenario.clone()))
        );
    }
}
