//! A name that is misspelt, not imported, or left out.

use super::{Line, advice};
use crate::editor::{Code, patch};
use rehearsal_host::program::{BuildAdvice, Mistake, Source};
use std::collections::BTreeSet;
use strsim::osa_distance;

const IMPORTS: &[&str] = &[
    "spacetimedb::AnonymousViewContext",
    "spacetimedb::ConnectionId",
    "spacetimedb::Filter",
    "spacetimedb::Identity",
    "spacetimedb::Query",
    "spacetimedb::ReducerContext",
    "spacetimedb::ScheduleAt",
    "spacetimedb::SpacetimeType",
    "spacetimedb::Table",
    "spacetimedb::TimeDuration",
    "spacetimedb::Timestamp",
    "spacetimedb::Uuid",
    "spacetimedb::ViewContext",
    "std::collections::BTreeMap",
    "std::collections::BTreeSet",
    "std::collections::HashMap",
    "std::collections::HashSet",
    "std::time::Duration",
];
const METHODS: &[&str] =
    &["count", "delete", "filter", "find", "insert", "iter", "sender", "timestamp", "try_insert", "update"];

fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

pub fn missing_field(line: &Line) -> Option<BuildAdvice> {
    let Mistake::MissingField { field, owner } = line.mistake? else { return None };
    let value = declared_default(line.source, field).unwrap_or("Default::default()");
    let value = if value.starts_with('"') { format!("{value}.into()") } else { value.into() };
    let patches = patch::fill_literals(line.source, owner, field, &value);
    let help =
        "Every literal needs every field. A column's `#[default(..)]` fills only the rows that are already stored.";
    advice(help, line.edit(format!("Add `{field}: {value}` wherever it is missing"), patches))
}

fn declared_default<'a>(source: &'a Source, field: &str) -> Option<&'a str> {
    Code::all(source).find_map(|code| {
        code.find(&["[", "default", "("]).find_map(|start| {
            let closer = code.closer(start + 2)?;
            let name = closer + 2 + usize::from(code.spelling(closer + 2) == "pub");
            (code.spelling(name) == field).then(|| code.text(start + 3..closer))
        })
    })
}

pub fn missing_import(line: &Line) -> Option<BuildAdvice> {
    let (Mistake::NotImported { path: name } | Mistake::UnknownName { name }) = line.mistake? else { return None };
    let known = IMPORTS.iter().copied().find(|path| last_segment(path) == last_segment(name));
    let path = Some(&**name).filter(|name| name.starts_with("crate::")).or(known)?;
    let first_item = line.code.find(&["use"]).next().filter(|&token| line.code.opener(token).is_none()).unwrap_or(0);
    let first_item = first_item - usize::from(line.code.spelling(first_item.wrapping_sub(1)) == "pub");
    let import = line.edit(format!("Import `{path}`"), [line.code.insert_before(first_item, format!("use {path};\n"))]);
    advice(format!("This file needs `use {path};`."), import)
}

pub fn near_miss(line: &Line) -> Option<BuildAdvice> {
    let (Mistake::UnknownName { name } | Mistake::UnknownMember { name, .. }) = line.mistake? else { return None };
    let token = line.culprit.clone().chain(line.tokens.clone()).find(|&token| line.code.spelling(token) == name)?;

    let library = IMPORTS.iter().map(|path| last_segment(path)).chain(METHODS.iter().copied());
    let words: BTreeSet<&str> = Code::all(line.source).flat_map(|code| code.words()).chain(library).collect();
    let distances = |word: &str| (osa_distance(&name.to_lowercase(), &word.to_lowercase()), osa_distance(name, word));
    let near = words.into_iter().filter(|word| word != name).map(|word| (distances(word), word));
    let mut near: Vec<_> = near.filter(|((distance, _), _)| *distance <= name.chars().count().max(3) / 3).collect();
    near.sort_unstable();
    near.truncate(3);
    let respell =
        |(_, word): &(_, &str)| line.edit(format!("Write `{word}`"), [line.code.replace(token..token + 1, *word)]);
    advice(format!("`{}` is spelled much like it.", near.first()?.1), near.iter().filter_map(respell))
}
