//! The options of `spacetime build`, which `spacetime.json` gives as `build-options`.

use super::Files;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Flags {
    pub features: BTreeSet<String>,
    pub is_debug: bool,
    /// The folder that is searched for print statements, from the module's own. It is empty if none is.
    pub lint_dir: String,
    /// The options that Rehearsal does not know.
    pub unknown: Vec<String>,
}

impl Flags {
    /// A source keeps the options here, but for its features, which belong to a publish.
    pub const FILE: &str = "../build-options";

    /// `spacetime` splits the text at spaces, and knows no quotes.
    pub fn parse(text: &str) -> Flags {
        let mut flags =
            Flags { features: BTreeSet::new(), is_debug: false, lint_dir: "src".into(), unknown: Vec::new() };
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
            match name {
                "--debug" | "-d" => flags.is_debug = true,
                "--lint-dir" => flags.lint_dir = value().into(),
                "--features" => flags.features.extend(value().split(',').filter(|it| !it.is_empty()).map(String::from)),
                _ => flags.unknown.push(word.into()),
            }
        }
        flags
    }

    pub fn read(files: Files) -> Flags {
        Flags::parse(files(Self::FILE).unwrap_or_default())
    }

    /// What to keep in [`FILE`](Self::FILE), if anything.
    pub fn without_features(&self) -> Option<String> {
        let lint_dir = (self.lint_dir != "src").then(|| format!("--lint-dir={}", self.lint_dir));
        let words: Vec<_> =
            self.is_debug.then(|| "--debug".into()).into_iter().chain(lint_dir).chain(self.unknown.clone()).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }
}
