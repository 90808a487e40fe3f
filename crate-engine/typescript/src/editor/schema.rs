//! The edits that are a fix in one step.

use super::spelling::{literal, text};
use super::{indented, lists};
use crate::spots::{Spot, Spots};
use rehearsal_database::schema::{Column, TableSchema, ViewSchema, ViewShape};
use rehearsal_database::value::Location;
use rehearsal_host::program::{Edit, Patch};
use rehearsal_syntax::Kind;

/// Respells a property wherever it is declared or read, and the strings that name it.
pub fn keep_name<'a>(spots: &'a Spots<'a>, now: &str, published: &str) -> Edit {
    let respell = |it: Spot| {
        let bytes = &it.node.bytes;
        match it.node.kind {
            Kind::Member => Some(it.patch(bytes.end - now.len()..bytes.end, published)),
            Kind::Property if it.text() == now => Some(it.before(format!("{published}: "))),
            Kind::Property if it.text().starts_with(now) => {
                Some(it.patch(bytes.start..bytes.start + now.len(), published))
            }
            Kind::Text if it.parent().is_some_and(|it| it.node.kind == Kind::Array || it.is(Kind::Property, "tag")) => {
                Some(it.replace(text(published)))
            }
            _ => None,
        }
    };
    let is_parameter =
        |it: &Spot| it.parent().and_then(Spot::parent).is_some_and(|it| matches!(it.callee(), "reducer" | "procedure"));
    Edit::new(spots.all().filter(|it| it.node.name == now && !is_parameter(it)).filter_map(respell))
        .titled(format!("Keep the name `{published}`"))
        .costing(format!("Every property `{now}` in the module's code becomes `{published}`."))
}

pub fn set_name(options: Spot, name: &str, purpose: &str) -> Option<Edit> {
    Some(
        Edit::new([lists::set(options, "name", &text(name))?]).titled(format!("{purpose} with `name: {}`", text(name))),
    )
}

pub fn add_default<'a>(spots: &'a Spots<'a>, column: &Column, has_rows: bool) -> Option<Edit> {
    let (property, name, value) =
        (spots.at(&column.at)?, &column.accessor, literal(spots, &column.ty.zero()?, &column.ty)?);
    let shorthand = if property.text() == &**name { format!(": {name}") } else { String::new() };
    let edit = Edit::new([property.after(format!("{shorthand}.default({value})"))])
        .titled(format!("Add `.default({value})` to `{name}`"));
    Some(if has_rows { edit.costing(format!("The stored rows get `{name}: {value}`.")) } else { edit })
}

/// Copies a column from the published table, and gives it a value in every row that is written out.
pub fn restore_column<'a>(
    spots: &'a Spots<'a>,
    table: &TableSchema,
    old: &'a Spots<'a>,
    published: &TableSchema,
    position: usize,
) -> Option<Edit> {
    let gone = published.columns.get(position)?;
    let kept = published.columns[..position].iter().filter(|it| table.column_position(&it.name).is_some()).count();
    let list = spots.at(&table.columns.first()?.at)?.parent()?;
    let (name, value) = (&gone.accessor, literal(old, &gone.ty.zero()?, &gone.ty)?);
    let writes = spots.all().filter(|it| matches!(it.callee(), "insert" | "update"));
    let writes = writes
        .filter(|it| it.child().is_some_and(|callee| callee.inside().any(|it| it.is(Kind::Member, &table.accessor))));
    let rows = writes
        .filter_map(|it| it.argument(0))
        .filter(|row| row.children().all(|it| it.node.kind == Kind::Property && *it.node.name != **name));
    let filled = Vec::from_iter(rows.filter_map(|row| lists::push(row, &[format!("{name}: {value}")])));
    let cost = (!filled.is_empty()).then(|| format!("New rows get `{name}: {value}`."));
    let edit = Edit::new(filled.into_iter().chain([lists::insert(list, kept, &[old.at(&gone.at)?.text().into()])?]));
    Some(cost.into_iter().fold(edit, Edit::costing))
}

/// Takes such calls as `.unique()` out of a column's chain.
pub fn without_calls(column: Spot, methods: &[&str]) -> Vec<Patch> {
    let cut = |call: Spot| Some(call.patch(call.child()?.child()?.node.bytes.end..call.node.bytes.end, ""));
    column.inside().filter(|it| methods.contains(&it.callee())).filter_map(cut).collect()
}

pub fn drop_unique(column: Spot) -> Edit {
    let mut patches = without_calls(column, &["unique", "primaryKey"]);
    if let Some(first) = patches.first_mut().filter(|_| column.inside().all(|it| it.callee() != "index")) {
        first.text = ".index('btree')".into();
    }
    Edit::new(patches)
}

/// Has a view return nothing in place of its own `throw`, or else catch whatever is thrown.
pub fn avoid_throw<'a>(spots: &'a Spots<'a>, view: &ViewSchema, at: Option<&Location>) -> Option<Vec<Edit>> {
    let nothing = match view.shape {
        ViewShape::Vec => "return []",
        ViewShape::Option => "return undefined",
        ViewShape::Query => return None,
    };
    let body = spots.at(&view.at)?.children().next_back()?.value().children().next_back()?;
    let thrown = body.inside().filter(|it| at.is_some_and(|at| at.line == it.location().line)).find_map(|error| {
        let start = error.file.text[..error.node.bytes.start].strip_suffix("throw ")?.len();
        Some(
            Edit::new([error.patch(start..error.node.bytes.end, nothing)])
                .titled(format!("Write `{nothing}` in place of the `throw`")),
        )
    });
    let tried = if body.text().starts_with('{') && body.node.kind == Kind::Other {
        body.text().into()
    } else {
        format!("{{\n  return {};\n}}", body.text())
    };
    let caught =
        Edit::new([body.replace(format!("{{\n{}\n}}", indented(&format!("try {tried} catch {{\n  {nothing};\n}}"))))]);
    let caught =
        caught.titled("Return no rows if it throws").costing("Its readers then see no rows, and nothing is logged.");
    Some(thrown.into_iter().chain([caught]).collect())
}
