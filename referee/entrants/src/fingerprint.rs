//! A hash of what an entrant's authors wrote, by which copies and untouched starters are found.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use common::input::{folded, name_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files::{Files, digest};
use crate::language::extension;

/// A larger file is data, and is compared byte for byte by the hash that the version needs anyway.
const TEXT_BYTES: u64 = 1 << 20;
const DOCUMENTS: [&str; 6] = ["md", "pdf", "doc", "docx", "odt", "rtf"];

/// What an entrant's own files are, apart from their names, white space and the harness.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fingerprint {
    /// Each file is as a starter or the harness has it.
    Starter,
    /// The hash of the other files.
    Own(String),
}

/// The hash of each file's contents, with no white space if it is text.
#[derive(Default)]
pub(crate) struct FileHashes(BTreeSet<String>);

static STARTERS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    bots::any::starters::every_file().filter_map(|(_, text)| hash_text(text.as_bytes())).collect()
});

impl FileHashes {
    /// Those of the `files` that `counts` accepts. `exact` is from [`Files::hashes`].
    pub(crate) fn of(files: &Files, exact: &[Vec<u8>], counts: impl Fn(&Path) -> bool) -> Self {
        let all = files.paths.iter().zip(exact);
        let own = all.filter(|(path, _)| counts(path) && !is_paperwork(path));
        let hashes = own.filter_map(|(path, exact)| match small_text(&files.root.join(path)) {
            Some(text) => hash_text(&text),
            None => Some(digest([exact])),
        });
        FileHashes(hashes.collect())
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        self.0.extend(hash_text(text.as_bytes()));
    }

    /// There is none if there are no files to compare.
    pub(crate) fn fingerprint(&self, harness: Option<&FileHashes>) -> Option<Fingerprint> {
        let is_handed_out = |hash: &String| {
            STARTERS.contains(hash) || harness.is_some_and(|harness| harness.0.contains(hash))
        };
        let own: Vec<_> = self.0.iter().filter(|hash| !is_handed_out(hash)).collect();
        let found =
            if own.is_empty() { Fingerprint::Starter } else { Fingerprint::Own(digest(own)) };
        (!self.0.is_empty()).then_some(found)
    }
}

/// Whether a file is about the bot and its authors, and so differs between copies of one program.
fn is_paperwork(path: &Path) -> bool {
    let name = folded(&name_of(path));
    name == "bot.toml" || name.starts_with("readme") || DOCUMENTS.contains(&&*extension(path))
}

fn small_text(path: &Path) -> Option<Vec<u8>> {
    let file = File::open(path).ok()?;
    file.metadata().ok().filter(|data| data.len() <= TEXT_BYTES)?;
    let mut bytes = Vec::new();
    file.take(TEXT_BYTES).read_to_end(&mut bytes).ok()?;
    (!bytes.contains(&0)).then_some(bytes)
}

/// A blank file, such as an `__init__.py`, has no hash.
fn hash_text(text: &[u8]) -> Option<String> {
    let mut text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).to_vec();
    text.retain(|byte| !byte.is_ascii_whitespace());
    (!text.is_empty()).then(|| digest([text]))
}
