//! A whole scenario in a URL: `#flock=1.` and then its TOML, as zlib in URL-safe base64.
//!
//! It is a fragment, so that it never reaches a server and no server limits its length. zlib's checksum finds damage.

use std::io::Read;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use flate2::{
    Compression,
    bufread::{ZlibDecoder, ZlibEncoder},
};

use crate::scenario::{Folder, Key, Scenario, ScenarioError};

const MARK: &str = "#flock=";
const LINK_VERSION: &str = "1";
/// What one argument of a command holds on Linux, and enough for some thousands of painted obstacles.
const MAX_LINK_BYTES: usize = 128 << 10;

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
        let mut packed = Vec::new();
        ZlibEncoder::new(self.to_toml().as_bytes(), Compression::best())
            .read_to_end(&mut packed)
            .map_err(|error| fault(error.to_string()))?;
        let link = format!("{page}{MARK}{LINK_VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(packed));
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
        check_length(link)?;
        let damaged = || fault("it is cut off or damaged; copy the whole link again");
        let (version, payload) =
            link.split_once(MARK).and_then(|(_, rest)| rest.trim().split_once('.')).ok_or_else(damaged)?;
        if version != LINK_VERSION {
            return Err(fault(format!(
                "its version is `{version:.16}`, and this program reads version {LINK_VERSION}"
            )));
        }
        let packed = BASE64_URL_SAFE_NO_PAD.decode(payload).map_err(|_| damaged())?;
        Self::from_toml_in(&Self::read_text(ZlibDecoder::new(&packed[..])).map_err(|_| damaged())?, "link", &[], given)
    }
}

fn check_length(link: &str) -> Result<(), ScenarioError> {
    let problem = format!("a link is at most {} KiB long; share a scenario file instead", MAX_LINK_BYTES >> 10);
    if link.len() <= MAX_LINK_BYTES { Ok(()) } else { Err(fault(problem)) }
}

fn fault(problem: impl Into<String>) -> ScenarioError {
    ScenarioError { origin: Some("link".to_owned()), ..ScenarioError::new(Key::default(), problem) }
}
