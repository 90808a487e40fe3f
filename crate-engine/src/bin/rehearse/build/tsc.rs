//! Checks the types of a TypeScript module where `spacetime publish` would: if its project has `tsc`.

use crate::folder::{Home, Module};
use rehearsal_engine::program::{BuildMessage, Source};
use rehearsal_engine::project::paths;
use rehearsal_engine::value::Location;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The project's own compiler. A revision has none, since only its source is at hand.
pub fn find(module: &Module) -> Option<PathBuf> {
    let is_on_disk = module.source.root() == Source::SCRIPT_ROOT && !matches!(module.home, Home::Revision { .. });
    let tsc =
        module.path_from_here(if cfg!(windows) { "../node_modules/.bin/tsc.cmd" } else { "../node_modules/.bin/tsc" });
    std::path::absolute(tsc).ok().filter(|tsc| is_on_disk && tsc.is_file())
}

/// Fails, with the reason, if the compiler cannot be run. It does not see the variable `hidden`.
pub fn errors(module: &Module, hidden: Option<&str>) -> Result<Vec<BuildMessage>, String> {
    let Some(mut tsc) = find(module).map(Command::new) else { return Ok(Vec::new()) };
    hidden.into_iter().for_each(|name| _ = tsc.env_remove(name));
    let ran = tsc
        .args(["--noEmit", "--pretty", "false"])
        .current_dir(module.path_from_here(".."))
        .stdin(Stdio::null())
        .output();
    let ran = ran.map_err(|cause| format!("tsc cannot be run: {cause}"))?;
    let errors = Vec::from_iter(String::from_utf8_lossy(&ran.stdout).lines().filter_map(error));
    if errors.is_empty() && !ran.status.success() { Err(format!("tsc ended with {}", ran.status)) } else { Ok(errors) }
}

/// Reads `src/index.ts(3,5): error TS2322: Type 'string' is not assignable to type 'number'.`
fn error(line: &str) -> Option<BuildMessage> {
    let (place, message) = line.split_once("error TS")?;
    let at = || {
        let (file, numbers) = place.strip_suffix("): ")?.rsplit_once('(')?;
        let (line, column) = numbers.split_once(',')?;
        let (line, column): (u32, u32) = line.parse().ok().zip(column.parse().ok())?;
        Some(Location {
            file: paths::name_in("src", file).into(),
            line,
            column: column.saturating_sub(1),
            end_line: line,
            end_column: column,
        })
    };
    Some(BuildMessage::new(format!("TS{message}"), at()))
}
