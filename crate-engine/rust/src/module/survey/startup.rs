//! Functions that the server runs as it loads a binary. The SDK exports such functions to register tables, and a module
//! can export its own, as with `#[unsafe(no_mangle)] extern "C" fn __setup__`. One of those may declare anything, or fail.

use super::Survey;
use crate::problem::Built;
use rehearsal_host::program::{BuildFailure, Unsupported};

const EXPORTING: [&str; 2] = ["no_mangle", "export_name"];

impl Survey<'_> {
    /// Fails as unsupported if the module seems to export one by hand.
    pub(super) fn check_startup_functions(&self) -> Built<()> {
        if !self.source.files.values().any(|text| EXPORTING.iter().any(|attribute| text.contains(attribute))) {
            return Ok(());
        }
        for code in self.all_code() {
            let exports = code.words().filter(|(_, word)| EXPORTING.contains(word));
            // The name is in the attribute, or else it is the function's, and both come before the body.
            let heads =
                exports.flat_map(|(start, _)| (start..code.lexemes.len()).take_while(|&at| code.spelling(at) != "{"));
            let mut names = heads.map(|at| (at, code.spelling(at).trim_matches('"')));
            if let Some((at, name)) = names.find(|(_, name)| runs_at_startup(name)) {
                let reason = format!("`{name}`, which the server runs when it loads the module");
                return Err(BuildFailure::Unsupported(Unsupported { reason, at: code.place(at) }).into());
            }
        }
        Ok(())
    }
}

fn runs_at_startup(export: &str) -> bool {
    matches!(export, "_initialize" | "__setup__") || export.starts_with("__preinit__")
}
