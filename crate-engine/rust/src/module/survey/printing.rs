//! The print statements for which `spacetime publish` refuses a module before it builds it.

use crate::cargo::place;
use crate::syntax::resolve_path;
use rehearsal_host::program::{BuildMessage, Source};

/// The longer of two that overlap comes first.
const PRINTS: [&str; 5] = ["eprintln!", "eprint!", "println!", "print!", "dbg!"];
const MAX_REFUSALS: usize = 20;

/// The command searches plain text. So a comment counts, and so does a test, or a file that no `mod` line names.
///
/// `folder` is given from the module's own, and nothing is searched if it is empty.
pub(super) fn refusals<'a>(source: &'a Source, folder: &str) -> impl Iterator<Item = BuildMessage> + use<'a> {
    let prefix = resolve_path("../Cargo.toml", &format!("{folder}/*")).replace('*', "");
    let (is_on, holds_src) = (!folder.is_empty(), prefix.split('/').all(|part| matches!(part, "" | "..")));
    let files = source.files.iter().filter(move |(path, text)| {
        let is_inside = match path.strip_prefix(&prefix) {
            Some(rest) => !rest.starts_with("../"),
            None => holds_src,
        };
        is_on && is_inside && path.ends_with(".rs") && (text.contains("print") || text.contains("dbg!"))
    });
    let lines = files.flat_map(|(path, text)| (1..).zip(text.lines()).map(move |(number, line)| (path, number, line)));
    let refusals = lines.filter_map(|(path, number, line)| {
        let name = PRINTS.iter().find(|name| line.contains(**name))?;
        let message = format!("`spacetime publish` refuses a module that has `{name}` anywhere in its source");
        let help = "use `log::info!`, and take the word out of comments and tests too";
        Some(BuildMessage::new(message, Some(place(path, number))).with_help(help))
    });
    refusals.take(MAX_REFUSALS)
}
