//! Files that the real build includes and Rehearsal was not given.
//!
//! `include_bytes!("map.bin")` names a file that is not text, and `include_str!(concat!(…))` one whose name only the
//! compiler works out. A function that uses either cannot run here. The file may also be missing, or have changed.

use super::Survey;
use crate::cargo::{digest, texts_in};
use crate::syntax::resolve_path;

const MACROS: [&str; 2] = ["include_bytes", "include_str"];

impl Survey<'_> {
    pub(super) fn note_unread_files(&mut self) {
        let is_spelled = self.source.files.values().any(|text| text.contains("include_"));
        for code in if is_spelled { self.all_code() } else { Vec::new() } {
            for (at, name) in code.words().filter(|(at, word)| MACROS.contains(word) && code.spelling(at + 1) == "!") {
                let path = texts_in(code.spelling(at + 3)).next().map(|path| resolve_path(code.path, path));
                if path.is_some_and(|path| self.source.file(&path).is_some()) {
                    continue;
                }
                let call = digest((at..code.end_where(at + 2, |_| true)).map(|at| code.spelling(at)));
                self.cannot_see(format!("the file that this `{name}!` names"), call, "may be missing", code.place(at));
                self.has_unread_files = true;
            }
        }
    }
}
