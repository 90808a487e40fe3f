//! What decides a module's binary, as a digest.

use crate::syntax::without_comments;
use rehearsal_host::program::{BuildOptions, Fingerprint, Source};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Keeps each file's digest for as long as its text stays, so that an edit costs one file.
#[derive(Default)]
pub(super) struct Fingerprinter(FxHashMap<String, File>);

struct File {
    text: Rc<str>,
    code: blake3::Hash,
    /// It may read a file as text, comments and all, as `include_str!("lib.rs")` does.
    may_quote: bool,
}

impl Fingerprinter {
    /// A plain comment that moves no token does not count, and nor does a variable that no file spells.
    pub fn of(&mut self, source: &Source, options: &BuildOptions) -> Fingerprint {
        self.0.retain(|path, file| source.file(path) == Some(&file.text));
        for (path, text) in &source.files {
            if !self.0.contains_key(path) {
                self.0.insert(path.clone(), File::read(path, text));
            }
        }
        let may_quote = self.0.values().any(|file| file.may_quote);
        let mut hasher = blake3::Hasher::new();
        let mut add = |kind: u8, name: &str, content: &[u8]| {
            hasher.update(&[kind]).update(blake3::hash(name.as_bytes()).as_bytes());
            hasher.update(blake3::hash(content).as_bytes());
        };
        for (path, text) in &source.files {
            add(b'f', path, if may_quote { text.as_bytes() } else { self.0[path].code.as_bytes() });
        }
        options.features.iter().for_each(|feature| add(b'+', feature, &[]));
        let is_spelled = |key: &str| source.files.values().any(|text| text.contains(key));
        options.env.iter().filter(|(key, _)| is_spelled(key)).for_each(|(key, value)| add(b'=', key, value.as_bytes()));
        Fingerprint(hasher.finalize().into())
    }
}

impl File {
    fn read(path: &str, text: &Rc<str>) -> File {
        let code = if path.ends_with(".rs") { without_comments(text) } else { text.to_string() };
        let may_quote = code.contains("include_") && code.contains(".rs\"");
        File { text: text.clone(), code: blake3::hash(code.as_bytes()), may_quote }
    }
}
