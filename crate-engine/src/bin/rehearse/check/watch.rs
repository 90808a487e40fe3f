//! `--watch`: a new verdict on each save, from a database that stays loaded.
//!
//! It polls the few files that a verdict is made from. That works alike in containers, on network drives, and with
//! editors that save by renaming.

use super::arguments::Arguments;
use super::bench::Bench;
use super::{Decision, Format, Side, output, settle};
use crate::terminal::{printable, remark};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

const PAUSE: Duration = Duration::from_millis(100);

/// When each file was last written, and its length.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn stamps(paths: impl IntoIterator<Item = PathBuf>) -> Stamps {
    let stamp = |path: &Path| fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok();
    paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

fn has_changed(seen: &Stamps) -> bool {
    stamps(seen.keys().cloned()) != *seen
}

/// A folder's stamp changes when a file is added to it.
fn inputs(arguments: &Arguments, sides: &[Side]) -> Vec<PathBuf> {
    let of_modules =
        sides.iter().flat_map(|side| side.module.source.files.keys().map(|file| side.module.path_from_here(file)));
    let of_modules = of_modules.flat_map(|file| [file.parent().map(Path::to_owned), Some(file)]).flatten();
    let configurations = sides
        .iter()
        .flat_map(|side| ["../spacetime.json", "../../spacetime.json"].map(|it| side.module.path_from_here(it)));
    let places = arguments.stages.places().map(PathBuf::from).filter(|place| place.is_file());
    of_modules.chain(configurations).chain(places).chain(arguments.files_of_the_publish()).collect()
}

/// It goes on until the process is stopped, or until nobody reads its output.
pub(super) fn watch(bench: &mut Bench) -> Result<ExitCode, String> {
    let arguments = bench.arguments;
    let (mut paths, mut is_first) = (inputs(arguments, &Side::all(arguments)?), true);
    loop {
        // The stamps are taken before the files are read, so that a save in between is not missed.
        let mut seen = stamps(paths.clone());
        let decided = Side::all(arguments).and_then(|sides| {
            paths = inputs(arguments, &sides);
            stamps(paths.clone()).into_iter().for_each(|(path, stamp)| _ = seen.entry(path).or_insert(stamp));
            let mut show_early = |early: &Decision| output::print(early, arguments).is_ok() && !has_changed(&seen);
            settle::settle(bench, sides, &mut show_early)
        });
        match decided {
            Ok(decision) if !has_changed(&seen) => output::print(&decision, arguments)?,
            Ok(_) => {}
            Err(cause) if is_first => return Err(cause),
            Err(cause) => remark(&format!("rehearse: {}\n", printable(&cause))),
        }
        is_first = false;
        if arguments.format() == Format::Text && !arguments.quiet {
            remark("watching for changes\n\n");
        }
        while !has_changed(&seen) {
            thread::sleep(PAUSE);
        }
        // An editor may write a file in several parts.
        thread::sleep(PAUSE / 4);
    }
}
