//! A name that is misspelt, not imported, or left out.

use super::{Advice, Line};
use crate::explain::case::Case;
use crate::explain::edit::{self, Code};
use rehearsal_host::program::Source;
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

pub fn missing_field(case: &Case, line: &Line) -> Option<Advice> {
    let mut quoted = line.quoted().filter(|_| line.message.starts_with("missing field"));
    let (field, owner) = (quoted.next()?, last_segment(quoted.last()?));
    let value = declared_default(case.source()?, field).unwrap_or("Default::default()");
    let value = if value.starts_with('"') { format!("{value}.into()") } else { value.into() };
    let patches = edit::fill_literals(case.source()?, owner, field, &value);
    let help =
        "Every literal needs every field. A column's `#[default(..)]` fills only the rows that are already stored.";
    Some(Advice::new(help, case.edit(format!("Add `{field}: {value}` wherever it is missing"), patches)))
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

pub fn missing_import(case: &Case, line: &Line) -> Option<Advice> {
    let name = match line.message.split_once("the trait `").filter(|_| line.message.ends_with("is not in scope")) {
        Some((_, rest)) => rest.split('`').next()?,
        None => {
            line.quoted().next().filter(|_| ["cannot find", "undeclared"].iter().any(|it| line.message.contains(it)))?
        }
    };
    let known = IMPORTS.iter().copied().find(|path| last_segment(path) == last_segment(name));
    let path = Some(name).filter(|name| name.starts_with("crate::")).or(known)?;
    let first_item = line.code.find(&["use"]).next().filter(|&token| line.code.opener(token).is_none()).unwrap_or(0);
    let first_item = first_item - usize::from(line.code.spelling(first_item.wrapping_sub(1)) == "pub");
    let import = case.edit(format!("Import `{path}`"), [line.code.insert_before(first_item, format!("use {path};\n"))]);
    Some(Advice::new(format!("This file needs `use {path};`."), import))
}

pub fn near_miss(case: &Case, line: &Line) -> Option<Advice> {
    let written =
        |name: &str| line.culprit.clone().chain(line.tokens.clone()).find(|&it| line.code.spelling(it) == name);
    let is_about_a_name =
        ["no method", "no field", "no variant", "no function", "cannot find", "unresolved", "undeclared"];
    let mut quoted: Vec<&str> = line.quoted().map(last_segment).collect();
    // In "struct `Player` has no field named `hp`", the name comes last.
    if line.message.contains("has no field") {
        quoted.reverse();
    }
    let name = *quoted.first().filter(|_| is_about_a_name.iter().any(|words| line.message.contains(words)))?;
    let token = written(name)?;

    let library = IMPORTS.iter().map(|path| last_segment(path)).chain(METHODS.iter().copied());
    let words: BTreeSet<&str> = Code::all(case.source()?).flat_map(|code| code.words()).chain(library).collect();
    let distances = |word: &str| (osa_distance(&name.to_lowercase(), &word.to_lowercase()), osa_distance(name, word));
    let near = words.into_iter().filter(|word| *word != name).map(|word| (distances(word), word));
    let mut near: Vec<_> = near.filter(|((distance, _), _)| *distance <= name.chars().count().max(3) / 3).collect();
    near.sort_unstable();
    near.truncate(3);
    let respell =
        |(_, word): &(_, &str)| case.edit(format!("Write `{word}`"), [line.code.replace(token..token + 1, *word)]);
    Some(Advice::new(format!("`{}` is spelled much like it.", near.first()?.1), near.iter().filter_map(respell)))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn only_the_near_miss_that_compiles_is_offered() {
        let diagnoses = recorded("compile/unknown-table", 3);
        check(
            &diagnoses,
            "
            compile-error (lib.rs:13): no method named `players` found for `LocalReadOnly`
            Help: `player` is spelled much like it.
            Fix: Write `player` => NoUpdateNeeded",
        );
    }

    #[test]
    fn the_trait_of_a_table_is_imported() {
        let diagnoses = recorded("compile/missing-accessor-trait-import", 3);
        check(
            &diagnoses,
            "
            compile-error (views.rs:6): no method named `player` found for `LocalReadOnly`: the trait
              `rehearsal_database::schema::player__view` is not in scope
            Help: This file needs `use rehearsal_database::schema::player__view;`.
            Fix: Import `rehearsal_database::schema::player__view` => UpdatePerformed",
        );
    }
}
