//! Slips in the editor, after which a publish does not do what its author meant.

use crate::protocol::Slip;
use rehearsal_engine::host::ModuleInfo;
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Moment;

/// `module` is what the publish declares.
pub(super) fn find(publish: &Moment, module: Option<&ModuleInfo>) -> Option<Slip> {
    let source = publish.source()?;
    // The server cannot load such a module, and its message does not say why.
    if source.file(source.root()).is_some() && source.files.values().all(|text| text.trim().is_empty()) {
        return Some(Slip::EmptyModule);
    }
    if !publish.outcome.result.passed() {
        return None;
    }
    // A project may keep a dead file. It is a slip only when this publish is the one that brings or edits it.
    let running = publish.before.running_artifact().and_then(|running| running.source());
    let edited = source.files.iter().filter(|(path, text)| running.and_then(|it| it.file(path)) != Some(text));
    match edited.map(|(path, _)| path).find(|path| is_unnamed(source, path)) {
        Some(path) => Some(Slip::UnnamedFile(path.clone())),
        None => (module? == &ModuleInfo::default()).then_some(Slip::EmptyModule),
    }
}

/// Whether it is sure that no other file names this one, by a `mod` line or by its path.
fn is_unnamed(source: &Source, path: &str) -> bool {
    let Some(stem) = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs")) else { return false };
    let (name, file) = (stem.rsplit('/').next().unwrap_or(stem), path.rsplit('/').next().unwrap_or(path));
    // A plan reads its conversions by their names.
    let is_root = ["lib.rs", "main.rs", "build.rs"].contains(&file)
        || ["bin/", "../", "convert_"].iter().any(|start| path.starts_with(start));
    let names_it = |line: &str| {
        let code = line.split("//").next().unwrap_or(line);
        let words = || code.split(|it: char| it.is_whitespace() || it == ';').filter(|word| !word.is_empty());
        let mut declared = words().zip(words().skip(1)).filter(|(word, _)| word.ends_with("mod")).map(|(_, next)| next);
        // A macro may write `mod $name;`.
        declared.any(|it| it.trim_start_matches("r#") == name || it.starts_with('$'))
            || code.contains(&format!("{file}\""))
    };
    let mut others = source.files.iter().filter(|(other, _)| *other != path);
    !is_root && !others.any(|(_, text)| text.lines().any(names_it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_unnamed_only_where_that_is_sure() {
        for (root, path, expected) in [
            ("// mod views;", "views.rs", true),
            ("mod view; use views::*;", "views.rs", true),
            ("", "views/mod.rs", true),
            ("#[cfg(test)] pub(crate) mod views;", "views/mod.rs", false),
            ("mod r#type;", "type.rs", false),
            ("#[path = \"a/b.rs\"] mod c;", "a/b.rs", false),
            ("macro_rules! m { ($n:ident) => { mod $n; } }", "views.rs", false),
            ("", "bin/tool.rs", false),
            ("", "notes.txt", false),
        ] {
            assert_eq!(is_unnamed(&Source::from_iter([("lib.rs", root), (path, "")]), path), expected, "{root} {path}");
        }
    }
}
