//! From QuickJS's words to places in the user's own files.

use crate::graph::{Graph, Unit};
use crate::parsing::Lines;
use crate::resolve::is_own;
use rehearsal_database::value::Location;
use rehearsal_host::program::{BuildMessage, Frame};
use rehearsal_syntax::{Kind, Origin};

const NAMELESS: &str = "<anonymous>";

/// The function, the file, and the line and the column from 0, of `    at rank (util.ts:12:5)`.
fn parts(line: &str) -> Option<(&str, &str, [u32; 2])> {
    let line = line.trim().strip_prefix("at ")?;
    let (function, place) = line.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", line));
    let mut parts = place.rsplitn(3, ':');
    let mut number = || parts.next()?.parse::<u32>().ok().map(|it| it.saturating_sub(1));
    let (column, line) = (number()?, number()?);
    Some((function, parts.next()?, [line, column]))
}

pub(crate) fn innermost_file(stack: &str) -> Option<&str> {
    stack.lines().find_map(parts).map(|(_, file, _)| file)
}

/// The frames in the user's own files, innermost first.
pub(crate) fn read(graph: &Graph, stack: &str) -> Vec<Frame> {
    let own = stack.lines().filter_map(parts).filter(|(_, file, _)| is_own(file));
    own.filter_map(|(function, file, place)| frame(function, file, graph.units.get(file)?, place)).collect()
}

fn frame(function: &str, file: &str, Unit { text, read, .. }: &Unit, place: [u32; 2]) -> Option<Frame> {
    let origin = read.origins[..read.origins.partition_point(|origin| origin.0 <= place)].last();
    let Origin(_, source, [line, column]) = origin.copied().unwrap_or(Origin(place, 0, place));
    let function = Some(function).filter(|name| !name.is_empty() && *name != NAMELESS);
    if let Some(source) = read.sources.get(source as usize) {
        let file = Some(source).filter(|it| is_own(it))?.trim_start_matches("../").trim_start_matches("src/").into();
        let at = Location { file, line: line + 1, column, end_line: line + 1, end_column: column };
        return Some(Frame { function: function.unwrap_or(NAMELESS).into(), at: Some(at) });
    }
    let lines = Lines::of(text);
    let bytes = lines.offset(line + 1, column)?..lines.offset(line + 1, u32::MAX)?;
    // A view is an arrow function with no name, in the statement that gives the view one.
    let mut bindings = read.outline.iter().flat_map(|statement| &statement.children);
    let around = bindings.find(|it| it.kind == Kind::Binding && it.bytes.contains(&bytes.start)).map(|it| &*it.name);
    Some(Frame { function: function.or(around).unwrap_or(NAMELESS).into(), at: Some(lines.location(file, &bytes)) })
}

/// The bundler's error, if QuickJS could not link the files for want of an export.
pub(crate) fn missing_export(graph: &Graph, thrown: &str) -> Option<BuildMessage> {
    let (name, _) = thrown.strip_prefix("SyntaxError: Could not find export '")?.split_once('\'')?;
    // QuickJS cuts a long name of a file short.
    let target = thrown.rsplit_once("in module '")?.1.trim_end_matches('\'');
    graph.units.iter().filter(|(file, _)| is_own(file)).find_map(|(file, unit)| {
        let leads_there =
            |specifier: &str| unit.links.iter().any(|(it, leads_to)| it == specifier && leads_to.starts_with(target));
        let mut imports = unit.read.imports.iter().filter(|it| leads_there(&it.specifier));
        let import = imports.find(|it| name == "default" || it.names.iter().any(|it| it == name))?;
        let message = format!("\"{name}\" is not exported by \"{}\"", import.specifier);
        Some(BuildMessage::new(message, Some(Lines::of(&unit.text).location(file, &import.bytes))))
    })
}
