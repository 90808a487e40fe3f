//! Writes the modules that a plan publishes on its way. The user's functions are never edited.
//!
//! The server looks an accessor up among the canonical names first. So while the old table is still called `player`,
//! the new one cannot have that accessor. It gets `player_new`, and a trait called `player` takes the place of the one
//! that the macro would have made. Its one method moves the rows that are left, which is why no write is lost.

mod convert;
mod examples;
mod mover;
mod old_table;
mod spelling;

pub use convert::converter;
pub use examples::add_rows;
pub use old_table::keep;

use super::{Arguments, Code, Edit, Patch};
use rehearsal_database::schema::{Function, RowFilter, TableSchema};
use rehearsal_database::sql::rename_table;
use rehearsal_host::program::{Source, Staging};
use spelling::Home;

/// SDKs differ in whether an accessor lends its handle or gives it, so there is a candidate for each.
pub fn edits(source: &Source, staging: &Staging) -> Option<Vec<Edit>> {
    let borrows: &[&str] = if staging.moves.is_empty() { &[""] } else { &["", "&"] };
    borrows.iter().map(|borrow| patches(source, staging, borrow).map(Edit::new)).collect()
}

fn patches(source: &Source, staging: &Staging, borrow: &str) -> Option<Vec<Patch>> {
    let mut patches = Vec::new();
    for table in staging.tables() {
        let arguments = Arguments::of(source, "table", table.at.as_ref()?)?;
        patches.push(arguments.set("name", &format!("{:?}", staging.name_of(table)))?);
        if staging.is_detoured(table) {
            patches.extend(rename_indexes(source, table, &staging.suffix));
        }
    }
    for function in &staging.functions {
        patches.push(rename_function(source, function, &format!("{}{}", function.name, staging.suffix))?);
    }
    for filter in &staging.schema.filters {
        patches.extend(follow_names(source, filter, staging));
    }
    for moving in &staging.moves {
        let first = Home::of(source, &moving.targets.first()?.table)?;
        patches.push(first.append(&mover::module(&first, moving, staging.schema.case_policy)?));
        for table in moving.targets.iter().map(|target| &target.table) {
            let (home, arguments) = (Home::of(source, table)?, Arguments::of(source, "table", table.at.as_ref()?)?);
            patches.push(arguments.set("accessor", &mover::inner_accessor(table))?);
            let module = home.path_to(&first, &mover::module_name(moving));
            patches.push(home.append(&guard(&home, arguments.value("accessor")?, table, &module, borrow)));
        }
    }
    Some(patches)
}

/// An index's own name is the whole database's, and the table that is left behind has had it.
fn rename_indexes(source: &Source, table: &TableSchema, suffix: &str) -> Vec<Patch> {
    let lists = table.indexes.iter().filter_map(|it| Some((it, Arguments::around(source, it.at.as_ref()?)?)));
    let named = lists.filter(|(_, arguments)| arguments.value("name").is_some());
    named.filter_map(|(index, arguments)| arguments.set("name", &format!("\"{}{suffix}\"", index.name))).collect()
}

fn rename_function(source: &Source, function: &Function, name: &str) -> Option<Patch> {
    let at = function.at.as_ref()?;
    let (code, tokens) = Code::at(source, at)?;
    let word = if function.returns.is_some() { "procedure" } else { "reducer" };
    let keyword = code.find(&["fn"]).find(|&token| token + 1 >= tokens.start)?;
    let attribute = code.find(&[word]).rfind(|&token| token < keyword)?;
    match code.spelling(attribute + 1) {
        "(" => Arguments::around(source, &code.location(attribute + 2))?.set("name", &format!("{name:?}")),
        _ => Some(code.insert_after(attribute, format!("(name = {name:?})"))),
    }
}

/// A filter that went on naming the old table would leave the new one open to everybody.
fn follow_names(source: &Source, filter: &RowFilter, staging: &Staging) -> Option<Patch> {
    let (code, name) = Code::at(source, filter.at.as_ref()?)?;
    let end = code.find(&[";"]).find(|&token| token > name.start)?;
    let literal = (name.start..end).find(|&token| code.spelling(token).contains('"'))?;
    let rename =
        |sql: String, table: &TableSchema| rename_table(&sql, |word| table.answers_to(word), &staging.name_of(table));
    Some(code.replace(literal..literal + 1, staging.tables().fold(code.spelling(literal).into(), rename)))
}

fn guard(home: &Home, accessor: &str, table: &TableSchema, module: &str, borrow: &str) -> String {
    let (visibility, inner, name) = (home.visibility(), mover::inner_accessor(table), &table.accessor);
    let part = |name: &str, receiver: &str, handle: &str, first: &str| {
        format!(
            "#[allow(non_camel_case_types, dead_code)]
{visibility}trait {name} {{
    fn {accessor}(&self) -> {handle};
}}

impl {name} for spacetimedb::{receiver} {{
    fn {accessor}(&self) -> {handle} {{{first}
        self.{inner}()
    }}
}}"
        )
    };
    let writing = part(
        accessor,
        "Local",
        &format!("{borrow}{inner}__TableHandle"),
        &format!("\n        {module}::finish(self);"),
    );
    let mut parts = vec![format!(
        "/// A call that uses `{name}` first moves the rows that are left, and so never sees only some.\n{writing}"
    )];
    if home.module_mentions("ViewContext") || home.module_mentions(&format!("{name}__")) {
        parts.push(part(&format!("{name}__view"), "LocalReadOnly", &format!("{borrow}{inner}__ViewHandle"), ""));
        let query = format!("spacetimedb::query_builder::Table<{}>", home.row());
        parts.push(part(&format!("{name}__query"), "QueryBuilder", &query, ""));
    }
    let handles = ["TableHandle", "ViewHandle"].into_iter().filter(|it| home.module_mentions(&format!("{name}__{it}")));
    parts.extend(
        handles.map(|it| format!("#[allow(non_camel_case_types)]\n{visibility}type {name}__{it} = {inner}__{it};")),
    );
    parts.join("\n\n")
}

/// The text, four spaces further in.
fn indented(text: &str) -> String {
    let line = |line: &str| if line.trim().is_empty() { line.into() } else { format!("    {line}") };
    text.split_inclusive('\n').map(line).collect::<Vec<String>>().concat()
}

/// Such as `Pos { .. }` or `match it { .. }`, with an item on each line.
fn block(head: &str, items: impl IntoIterator<Item = String>) -> String {
    format!("{head} {{\n{}}}", items.into_iter().map(|item| indented(&item) + ",\n").collect::<String>())
}
